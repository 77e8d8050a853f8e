import type { FireDelta, FireDeltas, FireSimulator } from '@orrery/fire-core';
import { deltasWhere } from '../service.js';

/** The fuel of a whole target, in units. */
export interface TargetFuel {
  readonly burntBefore: number;
  readonly burntNow: number;
  readonly left: number;
}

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

/** Sums over one target's hits, and those of `cells` that are its own. */
export function sumFuel(
  fire: FireSimulator,
  hits: readonly FireDelta[],
  cells: Iterable<number>,
): TargetFuel {
  const sum = { burntBefore: 0, burntNow: 0, left: 0 };
  // From the deltas, since a change may have rewritten these cells after they burnt.
  for (const { before, fuelBurnt } of hits) {
    sum.burntBefore += before.burnHistory;
    sum.burntNow += fuelBurnt;
    sum.left += before.fuel - fuelBurnt;
  }
  const counted = new Set(hits.map(({ cellIndex }) => cellIndex));
  for (const cell of cells) {
    const { targetId, burnHistory, fuel } = fire.getCell(cell);
    if (counted.has(cell) || targetId !== hits[0]!.before.targetId) continue;
    sum.burntBefore += burnHistory;
    sum.left += fuel;
  }
  return sum;
}

/** A flood fill from one target's hits through the cells that have its id. */
export function cellsJoinedTo(fire: FireSimulator, hits: readonly FireDelta[]): Set<number> {
  const { targetId } = hits[0]!.before;
  const cells = new Set(hits.map(({ cellIndex }) => cellIndex));
  for (const cell of cells) {
    for (const next of fire.grid.neighborsOf(cell))
      if (!cells.has(next) && fire.getCell(next).targetId === targetId) cells.add(next);
  }
  return cells;
}
