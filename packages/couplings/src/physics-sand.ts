export {
  defineSandTerrain,
  type SandTerrain,
  type SandTerrainOptions,
  type SandTerrainState,
} from './sand/terrain.js';
