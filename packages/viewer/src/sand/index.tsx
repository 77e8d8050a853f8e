import { Hourglass } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Extension, View } from '../extension.js';
import { SandControls, SandReadout, SandSettings } from './panels.js';
import { SandCanvas } from './sand-canvas.js';
import { SandState } from './state.js';
import { createSandTools } from './tools.js';

export const sandExtension: Extension = (session) => {
  const state = new SandState(session);

  function Canvas(): JSX.Element {
    const canvas = useRef<HTMLCanvasElement>(null);
    useLayoutEffect(() => {
      const created = new SandCanvas(canvas.current!, session, state);
      return () => created.dispose();
    }, []);
    return <canvas ref={canvas} aria-label="Sand view" />;
  }

  const view: View = {
    id: 'sand',
    label: 'Sand',
    icon: Hourglass,
    hint: 'Right-drag or middle-drag pans, the wheel zooms.',
    isAvailable: () => session.membersOf('sand').length > 0,
    Canvas,
    Controls: () => <SandControls state={state} />,
    Settings: () => <SandSettings state={state} />,
    Readout: () => <SandReadout state={state} />,
  };
  return { views: [view], tools: createSandTools(session, state) };
};
