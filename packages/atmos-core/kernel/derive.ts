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
} from '../src/storage/records';
import { gasesEnd, holdsTwoGases, pointerAt } from './records';
import { anyLane, pressureOf, quantaPerPascal, share, solidMask, temperatureOf, zero } from './rules';

/** Sheets: pressure, quanta per pascal (0 in a solid, which closes its faces), amount. */
export const FOR_REQUESTS = 0;
/** Sheets: amount, heat, then each gas's mole fraction. */
export const FOR_TRANSPORT = 1;
/** Sheets: heat capacity, temperature. */
export const FOR_CONDUCTION = 2;

/**
 * Returns whether a voxel has outgrown exact arithmetic, which only FOR_REQUESTS looks for. `isPair` promises
 * exactly two gases, and compiles to a loop with no loop over gases inside it.
 */
// @inline
function derivePlane(purpose: i32, isPair: bool, chunk: usize, plane: usize, set: usize): bool {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const sheet = pointerAt(grid, GRID_SHEET_BYTES);
  const firstGas = pointerAt(chunk, CHUNK_GASES);
  const lastGas = gasesEnd(chunk);
  const firstAmounts = isPair ? pointerAt(firstGas, GAS_AMOUNTS) : 0;
  const secondAmounts = isPair ? pointerAt(firstGas + GAS_BYTES, GAS_AMOUNTS) : 0;
  const firstHeatCapacity = v128.load64_splat(firstGas, GAS_HEAT_CAPACITY);
  const secondHeatCapacity = v128.load64_splat(firstGas + GAS_BYTES, GAS_HEAT_CAPACITY);
  const energies = pointerAt(chunk, CHUNK_ENERGY);
  const cells = pointerAt(chunk, CHUNK_CELLS);
  const pressureScale = v128.load64_splat(grid, GRID_PRESSURE_SCALE);
  const capacityScale = v128.load64_splat(grid, GRID_CAPACITY_SCALE);
  const end = plane + pointerAt(grid, GRID_PLANE_BYTES);
  let largest = zero();
  // Slot 0 is a corner that nothing reads, and slot 1 is aligned.
  for (let at = plane + 8, out = set + 8; at < end; at += 16, out += 16) {
    const first = isPair ? v128.load(firstAmounts + at) : zero();
    const second = isPair ? v128.load(secondAmounts + at) : zero();
    let amount = f64x2.add(first, second);
    let capacity = isPair
      ? f64x2.add(f64x2.mul(first, firstHeatCapacity), f64x2.mul(second, secondHeatCapacity))
      : zero();
    for (let gas = firstGas; !isPair && gas < lastGas; gas += GAS_BYTES) {
      const held = v128.load(pointerAt(gas, GAS_AMOUNTS) + at);
      amount = f64x2.add(amount, held);
      capacity = f64x2.add(capacity, f64x2.mul(held, v128.load64_splat(gas, GAS_HEAT_CAPACITY)));
    }
    const energy = v128.load(energies + at);
    const heat = share(energy, capacity);
    if (purpose === FOR_REQUESTS) {
      const solid = solidMask(v128.load32x2_s(cells + (at >> 1)));
      v128.store(out, pressureOf(amount, heat, pressureScale));
      v128.store(out + sheet, v128.andnot(quantaPerPascal(heat, capacityScale), solid));
      v128.store(out + sheet * 2, amount);
      largest = f64x2.pmax(largest, f64x2.pmax(amount, energy));
    } else if (purpose === FOR_TRANSPORT) {
      v128.store(out, amount);
      v128.store(out + sheet, heat);
      if (isPair) {
        v128.store(out + sheet * 2, share(first, amount));
        v128.store(out + sheet * 3, share(second, amount));
      }
      for (
        let gas = firstGas, to = out + sheet * 2;
        !isPair && gas < lastGas;
        gas += GAS_BYTES, to += sheet
      ) {
        v128.store(to, share(v128.load(pointerAt(gas, GAS_AMOUNTS) + at), amount));
      }
    } else {
      v128.store(out, capacity);
      v128.store(out + sheet, temperatureOf(heat));
    }
  }
  return anyLane(f64x2.gt(largest, f64x2.splat(OVERFLOW_QUANTA)));
}

type Derive = (chunk: usize, plane: usize, set: usize) => bool;

/** Each case is a function of its own, which leaves its loop all the registers. */
export function deriveFor(purpose: i32, target: usize): Derive {
  if (holdsTwoGases(target)) {
    if (purpose === FOR_REQUESTS)
      return (chunk, plane, set) => derivePlane(FOR_REQUESTS, true, chunk, plane, set);
    if (purpose === FOR_TRANSPORT)
      return (chunk, plane, set) => derivePlane(FOR_TRANSPORT, true, chunk, plane, set);
    return (chunk, plane, set) => derivePlane(FOR_CONDUCTION, true, chunk, plane, set);
  }
  if (purpose === FOR_REQUESTS)
    return (chunk, plane, set) => derivePlane(FOR_REQUESTS, false, chunk, plane, set);
  if (purpose === FOR_TRANSPORT)
    return (chunk, plane, set) => derivePlane(FOR_TRANSPORT, false, chunk, plane, set);
  return (chunk, plane, set) => derivePlane(FOR_CONDUCTION, false, chunk, plane, set);
}
