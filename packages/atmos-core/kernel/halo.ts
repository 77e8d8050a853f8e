import {
  CHUNK_ENERGY,
  CHUNK_GASES,
  CHUNK_GRID,
  CHUNK_NEIGHBORS,
  GAS_AMOUNTS,
  GAS_BYTES,
  GAS_ID,
  GRID_SIDES,
  SIDE_BYTES,
  SIDE_COUNT,
  SIDE_LIST,
  SIDE_TO_HALO,
  SIDE_TO_NEIGHBOR,
} from '../src/storage/records';
import { findAmounts, gasesEnd, isFlat, pointerAt } from './records';

function pullField(side: usize, own: usize, theirs: usize): void {
  const start = pointerAt(side, SIDE_LIST);
  const end = start + pointerAt(side, SIDE_COUNT) * 4;
  const halo = own + pointerAt(side, SIDE_TO_HALO);
  if (theirs === 0) {
    for (let entry = start; entry < end; entry += 4) store<i64>(halo + load<usize>(entry), 0);
    return;
  }
  const facing = theirs + pointerAt(side, SIDE_TO_NEIGHBOR);
  for (let entry = start; entry < end; entry += 4) {
    const at = load<usize>(entry);
    store<i64>(halo + at, load<i64>(facing + at));
  }
}

/** Copies the neighbours' facing voxels around a chunk, after which a seam is an ordinary face. */
export function pullHalo(chunk: usize): void {
  const grid = pointerAt(chunk, CHUNK_GRID);
  for (let index = 0; index < (isFlat(grid) ? 4 : 6); index++) {
    const side = grid + GRID_SIDES + index * SIDE_BYTES;
    const neighbor = pointerAt(chunk, CHUNK_NEIGHBORS + 4 * index);
    pullField(side, pointerAt(chunk, CHUNK_ENERGY), neighbor ? pointerAt(neighbor, CHUNK_ENERGY) : 0);
    for (let gas = pointerAt(chunk, CHUNK_GASES); gas < gasesEnd(chunk); gas += GAS_BYTES) {
      pullField(
        side,
        pointerAt(gas, GAS_AMOUNTS),
        neighbor ? findAmounts(neighbor, load<i32>(gas, GAS_ID)) : 0,
      );
    }
  }
}
