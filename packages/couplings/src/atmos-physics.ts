export type { GasTransform } from './air/gas-grid.js';
export { defineWalls, type Walls, type WallsOptions, type WallsState } from './air/walls.js';
export { defineWindDrag, type WindDragOptions } from './air/wind-drag.js';
