import { Hasher, Int3 } from '@orrery/maths';
import { compareText } from '@orrery/runtime/engine';
import { Parcel } from '../gas/parcel.js';
import type { Grid } from '../storage/grid.js';

/**
 * Hashes the gas field in global coordinates: amounts, energy and velocity. Voxels with none of them do not count, and
 * the rest are summed, so neither chunk size nor sleep can show.
 */
export function computeDigest(grid: Grid): bigint {
  const { layout, store } = grid;
  const { gases } = store.rules;
  const idsByName = [...gases.keys()].sort((a, b) => compareText(gases[a]!.name, gases[b]!.name));
  const parcel = new Parcel(gases);
  const hasher = new Hasher();
  const values = new Float64Array(7);
  let sum = 0n;
  for (const chunk of grid.chunks) {
    for (const [index, slot] of layout.slots.entries()) {
      values[3] = chunk.read(slot, parcel).energy;
      for (const axis of layout.strides.keys())
        values[4 + axis] = store.heap.f32[chunk.velocityIndex(axis, slot)]!;
      if (parcel.amount === 0 && values[4] === 0 && values[5] === 0 && values[6] === 0) continue;
      const { x, y, z } = Int3.add(chunk.origin, Int3.fromIndex(index, layout.size));
      values.set([x, y, z]);
      hasher.reset().array(values);
      for (const id of idsByName)
        if (parcel.amounts[id]) hasher.string(gases[id]!.name).number(parcel.amounts[id]);
      sum += hasher.digest();
    }
  }
  return hasher.reset().bigint(sum).digest();
}
