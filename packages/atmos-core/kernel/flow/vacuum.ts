// The sinks. A void voxel, or one below 0.01 Pa, loses all its gas and energy to a tally, which the ledger books.

import { VACUUM_PRESSURE } from '../../src/gas/model';
import {
  CHUNK_CELLS,
  CHUNK_EMPTIED_MAP,
  CHUNK_ENERGY,
  CHUNK_GASES,
  CHUNK_GRID,
  GAS_AMOUNTS,
  GAS_BYTES,
  GAS_ID,
  GRID_PLANE_BYTES,
  GRID_PRESSURE_SCALE,
  GRID_SAFE_ENERGY,
  SOLID,
  TALLY_CLEANED_UP,
  TALLY_ROW_BYTES,
  TALLY_VENTED,
  VOID,
} from '../../src/storage/records';
import { endPlaneOf, firstPlaneOf, firstVoxelOf, gasesEnd, lastVoxelOf, maskOf, pointerAt } from '../records';
import { anyLane, zero } from '../vectors';
import { amountAt, capacityAt, heatAt } from '../voxel';

function moveToTally(value: usize, sum: usize): void {
  const quanta = u64(load<f64>(value));
  const low = load<u64>(sum) + quanta;
  store<u64>(sum, low);
  if (low < quanta) store<u64>(sum, load<u64>(sum, 8) + 1, 8);
  store<f64>(value, 0);
}

function emptyVoxel(chunk: usize, at: usize, tally: usize): void {
  const isVoid = load<i32>(pointerAt(chunk, CHUNK_CELLS) + (at >> 1)) === VOID;
  const sums = tally + (isVoid ? TALLY_VENTED : TALLY_CLEANED_UP);
  moveToTally(pointerAt(chunk, CHUNK_ENERGY) + at, sums);
  for (let gas = pointerAt(chunk, CHUNK_GASES); gas < gasesEnd(chunk); gas += GAS_BYTES) {
    moveToTally(pointerAt(gas, GAS_AMOUNTS) + at, sums + (1 + load<i32>(gas, GAS_ID)) * TALLY_ROW_BYTES);
  }
  const emptiedMap = pointerAt(chunk, CHUNK_EMPTIED_MAP);
  if (emptiedMap) store<u8>(emptiedMap + (at >> 3), 1);
}

/** Empties a chunk's void and near-vacuum voxels into the tally, and returns whether there were any. */
export function cleanUp(chunk: usize, tally: usize): bool {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const energies = pointerAt(chunk, CHUNK_ENERGY);
  const cells = pointerAt(chunk, CHUNK_CELLS);
  const mask = maskOf(grid, 2);
  const safeEnergy = v128.load64_splat(grid, GRID_SAFE_ENERGY);
  const pressureScale = v128.load64_splat(grid, GRID_PRESSURE_SCALE);
  const solid = i64x2.splat(SOLID);
  const space = i64x2.splat(VOID);
  let emptied = false;
  for (let plane = firstPlaneOf(grid); plane < endPlaneOf(grid); plane += pointerAt(grid, GRID_PLANE_BYTES)) {
    for (let place = firstVoxelOf(grid), last = lastVoxelOf(grid); place <= last; place += 16) {
      const at = plane + place;
      const kinds = v128.load32x2_s(cells + (at >> 1));
      const isVoid = i64x2.eq(kinds, space);
      const canHold = v128.andnot(v128.load32x2_s(mask + (place >> 1)), i64x2.eq(kinds, solid));
      const isSuspect = v128.and(v128.or(f64x2.lt(v128.load(energies + at), safeEnergy), isVoid), canHold);
      if (!anyLane(isSuspect)) continue;
      const amount = amountAt(chunk, at);
      const holdsGas = v128.and(isSuspect, f64x2.gt(amount, zero()));
      if (!anyLane(holdsGas)) continue;
      const pressure = f64x2.mul(f64x2.mul(amount, heatAt(chunk, at, capacityAt(chunk, at))), pressureScale);
      const lanes = i64x2.bitmask(
        v128.and(holdsGas, v128.or(isVoid, f64x2.lt(pressure, f64x2.splat(VACUUM_PRESSURE)))),
      );
      if (lanes & 1) emptyVoxel(chunk, at, tally);
      if (lanes & 2) emptyVoxel(chunk, at + 8, tally);
      if (lanes) emptied = true;
    }
  }
  return emptied;
}
