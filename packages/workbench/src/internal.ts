// For Orrery's own packages. Nothing here is promised to users.

export { describeFileProblem } from './files.js';
export { drawFigure } from './output/figure.js';
export { Means } from './project/means.js';
export {
  type LevelOptions,
  type OpenedScene,
  type Origin,
  originFor,
  originOf,
  readSource,
  toMetadata,
} from './project/origin.js';
export { type OwnWorld, type Rebuilt, rebuildWorld } from './project/rebuild.js';
