import { CONDUCTION, KELVIN_SCALE } from '../src/gas/model';
import { GRID_ARRAY_BYTES, GRID_BARRIER_SCALE } from '../src/storage/records';
import { isFlat, pointerAt } from './records';

/** The heat capacity with which an open face would conduct as this barrier does. */
export function capacityAcrossBarrier(grid: usize, barrier: usize, capacity: v128): v128 {
  const open = v128.load(barrier);
  const conductance = v128.load(barrier + (isFlat(grid) ? 2 : 3) * pointerAt(grid, GRID_ARRAY_BYTES));
  const scale = f64x2.splat((load<f64>(grid, GRID_BARRIER_SCALE) * KELVIN_SCALE) / CONDUCTION);
  const shut = f64x2.pmin(f64x2.mul(conductance, scale), capacity);
  return f64x2.add(f64x2.mul(open, capacity), f64x2.mul(f64x2.sub(f64x2.splat(1), open), shut));
}
