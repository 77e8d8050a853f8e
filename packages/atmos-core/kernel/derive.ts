// Each phase first turns one plane of stored state into a "set" of scratch planes, which stays in the cache.
import { OVERFLOW_QUANTA } from '../src/gas/model';
import {
  CHUNK_CELLS,
  CHUNK_ENERGY,
  CHUNK_GASES,
  CHUNK_GRID,
  GAS_AMOUNTS,
  GAS_BYTES,
  GAS_HEAT_CAPACITY,
  GRID_CAPACITY_SCALE,
  GRID_PLANE_BYTES,
  GRID_PRESSURE_SCALE,
  GRID_SHEET_BYTES,
  SOLID,
} from '../src/storage/records';
import { gasesEnd, pointerAt } from './records';
import { pressureOf, quantaPerPascal, share, temperatureOf, zero } from './rules';

/** Sheets: pressure, quanta per pascal (0 in a solid, which closes its faces), amount. */
export const FOR_REQUESTS = 0;
/** Sheets: amount, heat, then each gas's mole fraction. */
export const FOR_TRANSPORT = 1;
/** Sheets: heat capacity, temperature. */
export const FOR_CONDUCTION = 2;

/** Returns whether a voxel has outgrown exact arithmetic, which only FOR_REQUESTS looks for. */
// @inline
export function derivePlane(purpose: i32, chunk: usize, plane: usize, set: usize): bool {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const sheet = pointerAt(grid, GRID_SHEET_BYTES);
  const firstGas = pointerAt(chunk, CHUNK_GASES);
  const lastGas = gasesEnd(chunk);
  const energies = pointerAt(chunk, CHUNK_ENERGY);
  const cells = pointerAt(chunk, CHUNK_CELLS);
  const pressureScale = v128.load64_splat(grid, GRID_PRESSURE_SCALE);
  const capacityScale = v128.load64_splat(grid, GRID_CAPACITY_SCALE);
  const end = plane + pointerAt(grid, GRID_PLANE_BYTES);
  let largest = zero();
  // Slot 0 is a corner that nothing reads, and slot 1 is aligned.
  for (let at = plane + 8, out = set + 8; at < end; at += 16, out += 16) {
    let amount = zero();
    let capacity = zero();
    for (let gas = firstGas; gas < lastGas; gas += GAS_BYTES) {
      const held = v128.load(pointerAt(gas, GAS_AMOUNTS) + at);
      amount = f64x2.add(amount, held);
      capacity = f64x2.add(capacity, f64x2.mul(held, v128.load64_splat(gas, GAS_HEAT_CAPACITY)));
    }
    const energy = v128.load(energies + at);
    const heat = share(energy, capacity);
    if (purpose === FOR_REQUESTS) {
      const isSolid = i32x4.eq(v128.load32x2_s(cells + (at >> 1)), i32x4.splat(SOLID));
      const solidMask = i32x4.shuffle(isSolid, isSolid, 0, 0, 2, 2);
      v128.store(out, pressureOf(amount, heat, pressureScale));
      v128.store(out + sheet, v128.andnot(quantaPerPascal(heat, capacityScale), solidMask));
      v128.store(out + 2 * sheet, amount);
      largest = f64x2.pmax(largest, f64x2.pmax(amount, energy));
    } else if (purpose === FOR_TRANSPORT) {
      v128.store(out, amount);
      v128.store(out + sheet, heat);
      for (let gas = firstGas, to = out + 2 * sheet; gas < lastGas; gas += GAS_BYTES, to += sheet) {
        v128.store(to, share(v128.load(pointerAt(gas, GAS_AMOUNTS) + at), amount));
      }
    } else {
      v128.store(out, capacity);
      v128.store(out + sheet, temperatureOf(heat));
    }
  }
  return v128.any_true(f64x2.gt(largest, f64x2.splat(OVERFLOW_QUANTA)));
}
