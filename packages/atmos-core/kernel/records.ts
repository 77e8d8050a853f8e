import {
  CHUNK_BARRIERS,
  CHUNK_GAS_COUNT,
  CHUNK_GASES,
  CHUNK_GRID,
  CHUNK_VELOCITY,
  GAS_AMOUNTS,
  GAS_BYTES,
  GAS_ID,
  GRID_DEPTH,
  GRID_HAS_EXPANSION_WORK,
  GRID_HEIGHT,
  GRID_IS_FLAT,
  GRID_LAYERING,
  GRID_MASKS,
  GRID_PLANE_BYTES,
  GRID_ROW_BYTES,
  GRID_SHEET_BYTES,
  GRID_SINGLES_BYTES,
  GRID_WIDTH,
} from '../src/storage/records';

// @inline
export function pointerAt(record: usize, offset: i32): usize {
  return load<usize>(record + offset);
}

// @inline
export function isFlat(grid: usize): bool {
  return load<i32>(grid, GRID_IS_FLAT) !== 0;
}

/** The byte offset of a chunk's first real plane. A flat chunk has no halo below it. */
// @inline
export function firstPlaneOf(grid: usize): usize {
  return isFlat(grid) ? 0 : pointerAt(grid, GRID_PLANE_BYTES);
}

// @inline
export function gasesEnd(chunk: usize): usize {
  return pointerAt(chunk, CHUNK_GASES) + pointerAt(chunk, CHUNK_GAS_COUNT) * GAS_BYTES;
}

/** A chunk's array for a gas, or 0. */
export function findAmounts(chunk: usize, id: i32): usize {
  for (let gas = pointerAt(chunk, CHUNK_GASES); gas < gasesEnd(chunk); gas += GAS_BYTES) {
    if (load<i32>(gas, GAS_ID) === id) return pointerAt(gas, GAS_AMOUNTS);
  }
  return 0;
}

/** The byte offset just past a chunk's last real plane. */
// @inline
export function endPlaneOf(grid: usize): usize {
  return firstPlaneOf(grid) + pointerAt(grid, GRID_PLANE_BYTES) * pointerAt(grid, GRID_DEPTH);
}

// Sweeps run straight through a plane, over the halo between its rows, and masks idle what is not theirs.
// Offsets count doubles, so those of a field of singles are half as large.

// @inline
export function firstVoxelOf(grid: usize): usize {
  return pointerAt(grid, GRID_ROW_BYTES) + 8;
}

// @inline
export function lastVoxelOf(grid: usize): usize {
  return pointerAt(grid, GRID_ROW_BYTES) * pointerAt(grid, GRID_HEIGHT) + 8 * pointerAt(grid, GRID_WIDTH);
}

/** Along x and y a sweep starts in the halo, to take in the seam. It always starts on an aligned slot. */
// @inline
export function firstFaceOf(grid: usize, axis: i32): usize {
  return axis === 1 ? 8 : firstVoxelOf(grid) - (axis === 0 ? 16 : 0);
}

// @inline
export function strideOf(grid: usize, axis: i32): usize {
  return axis === 0 ? 8 : pointerAt(grid, axis === 1 ? GRID_ROW_BYTES : GRID_PLANE_BYTES);
}

// @inline
export function axisCountOf(grid: usize): i32 {
  return isFlat(grid) ? 2 : 3;
}

/** The mask of the faces along an axis. That along z is also the mask of the real voxels. */
// @inline
export function maskOf(grid: usize, axis: i32): usize {
  return pointerAt(grid, GRID_MASKS) + usize(axis) * pointerAt(grid, GRID_SHEET_BYTES);
}

// @inline
export function velocitiesOf(chunk: usize, axis: i32): usize {
  return (
    pointerAt(chunk, CHUNK_VELOCITY) +
    usize(axis) * pointerAt(pointerAt(chunk, CHUNK_GRID), GRID_SINGLES_BYTES)
  );
}

/** The open fractions of the faces along an axis, or 0 in a chunk without barriers. */
// @inline
export function openingsOf(chunk: usize, axis: i32): usize {
  const barriers = pointerAt(chunk, CHUNK_BARRIERS);
  return barriers ? barriers + usize(axis) * pointerAt(pointerAt(chunk, CHUNK_GRID), GRID_SINGLES_BYTES) : 0;
}

/** From a face's open fraction to its conductance. */
// @inline
export function toConductance(grid: usize): usize {
  return usize(axisCountOf(grid)) * pointerAt(grid, GRID_SINGLES_BYTES);
}

// @inline
export function hasGravity(grid: usize): bool {
  return load<f64>(grid, GRID_LAYERING) !== 0;
}

// @inline
export function hasExpansionWork(grid: usize): bool {
  return load<i32>(grid, GRID_HAS_EXPANSION_WORK) !== 0;
}
