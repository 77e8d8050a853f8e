import type { Suite } from '../measure.js';

// Loaded on demand, so that one suite's rival libraries never disturb another's timings.
export const suites: Readonly<Record<string, () => Promise<{ suite: Suite }>>> = {
  atmos: () => import('./atmos/index.js'),
  ecs: () => import('./ecs/index.js'),
  fire: () => import('./fire/index.js'),
  lockstep: () => import('./lockstep/index.js'),
  physics: () => import('./physics/index.js'),
  replay: () => import('./replay/index.js'),
  rollback: () => import('./rollback/index.js'),
  sand: () => import('./sand/index.js'),
  station: () => import('./station/index.js'),
  three: () => import('./three/index.js'),
  viewer: () => import('./viewer/index.js'),
};
