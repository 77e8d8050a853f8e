import type { View, ViewSession } from '@orrery/toolkit/view';
import { Hourglass } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { SandControls, SandReadout, SandSettings } from './panels.js';
import { SandCanvas } from './sand-canvas.js';
import type { SandState } from './state.js';

export function createSandView(session: ViewSession, state: SandState): View {
  function Canvas(): JSX.Element {
    const canvas = useRef<HTMLCanvasElement>(null);
    useLayoutEffect(() => {
      const created = new SandCanvas(canvas.current!, session, state);
      return () => created.dispose();
    }, []);
    return <canvas ref={canvas} aria-label="Sand view" />;
  }

  return {
    id: 'sand',
    label: 'Sand',
    icon: Hourglass,
    hint: 'Right-drag or middle-drag pans, the wheel zooms.',
    isAvailable: () => session.membersOf('sand').length > 0,
    isPreferred: true,
    Canvas,
    Controls: () => <SandControls state={state} />,
    Settings: () => <SandSettings state={state} />,
    Readout: () => <SandReadout state={state} />,
    frameOptions: () => ({ sand: state.pictureRequest }),
  };
}
