// For Orrery's own packages. Nothing here is promised to users.

export { describeFileProblem } from './files.js';
export { countBodies, observeSand } from './operations/observations.js';
export { restoreEitherWay } from './operations/opening.js';
export { drawFigure, type Figure } from './output/figure.js';
export { roomiestPlane } from './output/plane.js';
export { drawSand, encodeSand, homeOf, watchSand, zoomFor } from './output/sand-picture.js';
export {
  type LevelOptions,
  type Origin,
  originOf,
  readSource,
  sceneOfGame,
  scenesWith,
  toMetadata,
} from './project/origin.js';
export { type OwnWorld, rebuildWorld } from './project/rebuild.js';
