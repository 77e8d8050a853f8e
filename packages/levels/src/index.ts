export type { Int3 } from '@orrery/maths';
export type { FileContents } from '@orrery/runtime/text';
export { type DeckPlan, deckTiles, readDeckPlan } from './deck-plan.js';
export { describeLevel, type LevelDescription } from './describe.js';
export { type Level, type ReadLevelOptions, readLevel } from './read-level.js';
export {
  type TiledLayer,
  type TiledMap,
  type TiledObject,
  type TiledObjectLayer,
  type TiledTile,
  type TiledTileset,
  tileFlips,
} from './tiled/map.js';
export { outlinesOf, type TiledOutline } from './tiled/outlines.js';
export { flattenVoxels } from './vox/flatten.js';
export type { VoxInstance, VoxModel, VoxWorld } from './vox/world.js';
