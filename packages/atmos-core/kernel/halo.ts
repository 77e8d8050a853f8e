import {
  CHUNK_DIVERGENCE,
  CHUNK_ENERGY,
  CHUNK_GASES,
  CHUNK_GRID,
  CHUNK_NEIGHBORS,
  GAS_AMOUNTS,
  GAS_BYTES,
  GAS_ID,
  GRID_SIDES,
  GRID_WIDTH,
  SIDE_BYTES,
  SIDE_COUNT,
  SIDE_LIST,
  SIDE_TO_HALO,
  SIDE_TO_NEIGHBOR,
} from '../src/storage/records';
import { findAmounts, gasesEnd, isFlat, pointerAt } from './records';
import { zero } from './vectors';

/** `runBytes` is how far each listed slot starts a contiguous run: a whole row, or one voxel on the x sides. */
function pullField(side: usize, runBytes: usize, own: usize, theirs: usize): void {
  const start = pointerAt(side, SIDE_LIST);
  const end = start + pointerAt(side, SIDE_COUNT) * 4;
  const halo = own + pointerAt(side, SIDE_TO_HALO);
  const facing = theirs + pointerAt(side, SIDE_TO_NEIGHBOR);
  if (runBytes === 8) {
    for (let entry = start; entry < end; entry += 4) {
      const at = load<usize>(entry);
      store<i64>(halo + at, theirs ? load<i64>(facing + at) : 0);
    }
    return;
  }
  for (let entry = start; entry < end; entry += runBytes >> 1) {
    let at = load<usize>(entry);
    const last = at + runBytes - 8;
    for (; at < last; at += 16) v128.store(halo + at, theirs ? v128.load(facing + at) : zero());
    if (at === last) store<i64>(halo + at, theirs ? load<i64>(facing + at) : 0);
  }
}

function pullSingles(side: usize, own: usize, theirs: usize): void {
  const start = pointerAt(side, SIDE_LIST);
  const halo = own + (load<i32>(side, SIDE_TO_HALO) >> 1);
  const facing = theirs + (load<i32>(side, SIDE_TO_NEIGHBOR) >> 1);
  for (let entry = start, end = start + pointerAt(side, SIDE_COUNT) * 4; entry < end; entry += 4) {
    const at = load<usize>(entry) >> 1;
    store<i32>(halo + at, load<i32>(facing + at));
  }
}

/** Copies the neighbours' facing voxels around a chunk, after which a seam is an ordinary face. */
export function pullHalo(chunk: usize): void {
  const grid = pointerAt(chunk, CHUNK_GRID);
  for (let index = 0; index < (isFlat(grid) ? 4 : 6); index++) {
    const side = grid + GRID_SIDES + index * SIDE_BYTES;
    const runBytes: usize = index < 2 ? 8 : pointerAt(grid, GRID_WIDTH) * 8;
    const neighbor = pointerAt(chunk, CHUNK_NEIGHBORS + 4 * index);
    if (neighbor)
      pullSingles(side, pointerAt(chunk, CHUNK_DIVERGENCE), pointerAt(neighbor, CHUNK_DIVERGENCE));
    pullField(
      side,
      runBytes,
      pointerAt(chunk, CHUNK_ENERGY),
      neighbor ? pointerAt(neighbor, CHUNK_ENERGY) : 0,
    );
    for (let gas = pointerAt(chunk, CHUNK_GASES); gas < gasesEnd(chunk); gas += GAS_BYTES) {
      pullField(
        side,
        runBytes,
        pointerAt(gas, GAS_AMOUNTS),
        neighbor ? findAmounts(neighbor, load<i32>(gas, GAS_ID)) : 0,
      );
    }
  }
}
