import type { FireDelta, FireDeltas } from '@orrery/fire-core';
import { deltasWhere } from '../service.js';

/** The cells that lost fuel to fire, by owner, in order of target id. Those without an owner come under 0. */
export function hitsIn(deltas: FireDeltas): [targetId: number, cells: FireDelta[]][] {
  const hits = new Map<number, FireDelta[]>();
  for (const delta of deltasWhere(deltas, (position) => deltas.fuelBurnt[position]! > 0)) {
    const { targetId } = delta.before;
    if (!hits.has(targetId)) hits.set(targetId, []);
    hits.get(targetId)!.push(delta);
  }
  return [...hits].sort(([a], [b]) => a - b);
}
