import { set, type ViewParts, type ViewPlugin, type ViewSession } from '@orrery/toolkit/view';
import { Grid3x3 } from 'lucide-preact';
import thumbnails from '../../thumbnails.json' with { type: 'json' };
import { sandPlugin as headless } from '../index.js';
import { SandState } from './state.js';
import { styles } from './styles.js';
import { createSandTools } from './tools.js';
import { createSandView } from './view.js';

export type { SandOperations } from '../index.js';

function view(session: ViewSession): ViewParts {
  const state = new SandState(session);
  return {
    engines: { sand: { icon: Grid3x3 } },
    views: [createSandView(session, state)],
    tools: createSandTools(session, state),
    styles,
    thumbnails,
    onFrame: (frame) => state.apply(frame),
    onProject: () => set(state.follows)(false),
  };
}

export const sandPlugin: ViewPlugin = { ...headless, view };
