// The sinks. A void voxel, or one below 0.01 Pa, loses all its gas and energy to a tally, which the ledger books.
import { VACUUM_PRESSURE } from '../src/gas/model';
import {
  CHUNK_CELLS,
  CHUNK_EMPTIED_MAP,
  CHUNK_ENERGY,
  CHUNK_GASES,
  CHUNK_GRID,
  GAS_AMOUNTS,
  GAS_BYTES,
  GAS_ID,
  GRID_HEIGHT,
  GRID_PRESSURE_SCALE,
  GRID_ROW_BYTES,
  GRID_SAFE_ENERGY,
  GRID_WIDTH,
  TALLY_CLEANED_UP,
  TALLY_ROW_BYTES,
  TALLY_VENTED,
  VOID,
} from '../src/storage/records';
import { gasesEnd, pointerAt } from './records';
import { anyLane, mayNeedEmptying, pressureOf } from './rules';
import { amountAt, heatAt } from './voxel';

function moveToTally(value: usize, sum: usize): void {
  const quanta = u64(load<f64>(value));
  const low = load<u64>(sum) + quanta;
  store<u64>(sum, low);
  if (low < quanta) store<u64>(sum, load<u64>(sum, 8) + 1, 8);
  store<f64>(value, 0);
}

function emptyIfDue(chunk: usize, at: usize, tally: usize): bool {
  const energy = pointerAt(chunk, CHUNK_ENERGY) + at;
  const amount = amountAt(chunk, at);
  if (f64x2.extract_lane(amount, 0) === 0) return false;
  const isVoid = load<i32>(pointerAt(chunk, CHUNK_CELLS) + (at >> 1)) === VOID;
  const scale = v128.load64_splat(pointerAt(chunk, CHUNK_GRID), GRID_PRESSURE_SCALE);
  if (!isVoid && f64x2.extract_lane(pressureOf(amount, heatAt(chunk, at), scale), 0) >= VACUUM_PRESSURE)
    return false;

  const sums = tally + (isVoid ? TALLY_VENTED : TALLY_CLEANED_UP);
  moveToTally(energy, sums);
  for (let gas = pointerAt(chunk, CHUNK_GASES); gas < gasesEnd(chunk); gas += GAS_BYTES) {
    moveToTally(pointerAt(gas, GAS_AMOUNTS) + at, sums + (1 + load<i32>(gas, GAS_ID)) * TALLY_ROW_BYTES);
  }
  const emptiedMap = pointerAt(chunk, CHUNK_EMPTIED_MAP);
  if (emptiedMap) store<u8>(emptiedMap + (at >> 3), 1);
  return true;
}

/** Empties a plane's void and near-vacuum voxels into the tally, and returns whether there were any. */
export function cleanPlane(chunk: usize, plane: usize, tally: usize): bool {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const energies = pointerAt(chunk, CHUNK_ENERGY);
  const cells = pointerAt(chunk, CHUNK_CELLS);
  const rowBytes = pointerAt(grid, GRID_ROW_BYTES);
  const lastRow = plane + rowBytes * pointerAt(grid, GRID_HEIGHT);
  const lastColumn = pointerAt(grid, GRID_WIDTH) * 8;
  const safeEnergy = v128.load64_splat(grid, GRID_SAFE_ENERGY);
  let emptied = false;
  for (let row = plane + rowBytes; row <= lastRow; row += rowBytes) {
    const last = row + lastColumn;
    for (let at = row + 8; at <= last; at += 16) {
      const kinds = v128.load32x2_s(cells + (at >> 1));
      if (!anyLane(mayNeedEmptying(v128.load(energies + at), safeEnergy, kinds))) continue;
      if (emptyIfDue(chunk, at, tally)) emptied = true;
      if (at < last && emptyIfDue(chunk, at + 8, tally)) emptied = true;
    }
  }
  return emptied;
}
