export { defineSandTerrain, type SandTerrainOptions, type SandTerrainState } from './sand/terrain.js';
