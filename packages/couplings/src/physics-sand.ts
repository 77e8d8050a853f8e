export type { PixelBodyProperties } from './sand/pixel-bodies.js';
export type { SandLink, SandTerrainState, SandTile } from './sand/state.js';
export {
  definePixelBodies,
  defineSandTerrain,
  type PixelBodies,
  type PixelBodiesOptions,
  type SandTerrain,
  type SandTerrainOptions,
} from './sand/terrain.js';
