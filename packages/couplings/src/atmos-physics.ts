export { defineWalls, type WallsOptions, type WallsState } from './air/walls.js';
export { defineWindDrag, type WindDragOptions } from './air/wind-drag.js';
