import {
  CHUNK_GAS_COUNT,
  CHUNK_GASES,
  GAS_AMOUNTS,
  GAS_BYTES,
  GAS_ID,
  GRID_IS_FLAT,
  GRID_PLANE_BYTES,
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
