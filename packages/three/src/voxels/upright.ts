import type { Object3D } from 'three';

/** Lays a grid, whose z is up, in a scene whose y is up, as the couplings do by default. `side` is a cell's, in metres. */
export function standUpright(grid: Object3D, side: number): void {
  grid.matrixAutoUpdate = false;
  grid.matrix.set(side, 0, 0, 0, 0, 0, side, 0, 0, side, 0, 0, 0, 0, 0, 1);
  grid.matrixWorldNeedsUpdate = true;
}
