// One voxel's totals, for the rare paths that do not sweep a plane.
import { CHUNK_ENERGY, CHUNK_GASES, GAS_AMOUNTS, GAS_BYTES, GAS_HEAT_CAPACITY } from '../src/storage/records';
import { gasesEnd, pointerAt } from './records';
import { share } from './rules';

export function amountAt(chunk: usize, at: usize): v128 {
  let amount: f64 = 0;
  for (let gas = pointerAt(chunk, CHUNK_GASES); gas < gasesEnd(chunk); gas += GAS_BYTES) {
    amount += load<f64>(pointerAt(gas, GAS_AMOUNTS) + at);
  }
  return f64x2.splat(amount);
}

export function capacityAt(chunk: usize, at: usize): v128 {
  let capacity: f64 = 0;
  for (let gas = pointerAt(chunk, CHUNK_GASES); gas < gasesEnd(chunk); gas += GAS_BYTES) {
    capacity += load<f64>(pointerAt(gas, GAS_AMOUNTS) + at) * load<f64>(gas, GAS_HEAT_CAPACITY);
  }
  return f64x2.splat(capacity);
}

export function heatAt(chunk: usize, at: usize): v128 {
  return share(v128.load64_splat(pointerAt(chunk, CHUNK_ENERGY) + at), capacityAt(chunk, at));
}
