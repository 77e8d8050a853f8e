// Flames. A real one is far thinner than a voxel, so heat alone would not carry it from one to the next. Instead, a voxel
// beside hot gas burns just fast enough to reach its ignition point in Δx/S, with S the flame's speed, and then burns
// out. This runs as a tick begins, before flow has spread a spark's heat.
import { stepsFor } from '../gas/pace.js';
import type { Chunk } from '../storage/chunk.js';
import type { Side } from '../storage/layout.js';
import type { Store } from '../storage/store.js';
import type { Reaction } from './reaction.js';

/** Takes a flame through a share of one voxel, and returns whether anything burnt. */
type Burn = (chunk: Chunk, slot: number, reaction: Reaction, share: number) => boolean;

/** Temperatures by slot, for a chunk that had a voxel hot enough to light any reaction when the round began. */
type HeatMap = Float64Array | undefined;

export class Flames {
  readonly #reactions: readonly Reaction[];
  readonly #lowestIgnition: number;
  readonly #heatMaps = new WeakMap<Chunk, { readonly revision: number; readonly map: HeatMap }>();

  constructor(reactions: readonly Reaction[]) {
    this.#reactions = reactions.filter(({ flame }) => flame);
    this.#lowestIgnition = Math.min(...this.#reactions.map(({ minTemperature }) => minTemperature));
  }

  spread(store: Store, awake: readonly Chunk[], burn: Burn): void {
    for (const reaction of this.#reactions) {
      const voxels = (reaction.flame!.speed * store.deltaSeconds) / store.pace.voxelSize;
      const rounds = stepsFor(voxels, 1);
      for (let round = 0; round < rounds && this.#burnRound(awake, reaction, voxels / rounds, burn); round++);
    }
  }

  #burnRound(awake: readonly Chunk[], reaction: Reaction, share: number, burn: Burn): boolean {
    // Two sleeping chunks have nothing left to light in each other.
    const fuelled = new Set<Chunk>();
    for (const chunk of awake) {
      if (reaction.canHappenAmong(chunk.amounts)) fuelled.add(chunk);
      for (const near of chunk.neighbors)
        if (near && reaction.canHappenAmong(near.amounts)) fuelled.add(near);
    }
    // All temperatures are read before anything burns, so that the order of chunks cannot show.
    const work = Array.from(fuelled, (chunk) => ({
      chunk,
      own: this.#heatMapOf(chunk),
      beside: chunk.neighbors.map((near) => near && this.#heatMapOf(near)),
    }));
    let hasBurnt = false;
    for (const { chunk, own, beside } of work) {
      if (!own && !beside.some(Boolean)) continue;
      for (const slot of chunk.layout.slots) {
        const exposure = exposureOf(chunk, slot, own, beside, reaction.minTemperature);
        if (exposure > 0 && burn(chunk, slot, reaction, share * exposure)) hasBurnt = true;
      }
    }
    return hasBurnt;
  }

  #heatMapOf(chunk: Chunk): HeatMap {
    const { revision, store, layout } = chunk;
    const known = this.#heatMaps.get(chunk);
    if (known?.revision === revision) return known.map;
    const start = store.batch.scratch >> 3;
    const isHot = store.kernel.measureTemperatures(chunk.record, store.batch.scratch) >= this.#lowestIgnition;
    const map = isHot ? store.heap.f64.slice(start, start + layout.slotCount) : undefined;
    this.#heatMaps.set(chunk, { revision, map });
    return map;
  }
}

/** 1 for a hot voxel, and otherwise the largest open fraction of its faces that have hot gas behind them. */
function exposureOf(chunk: Chunk, slot: number, own: HeatMap, beside: HeatMap[], ignition: number): number {
  if (own && own[slot]! >= ignition) return 1;
  const { layout, barriers } = chunk;
  let exposure = 0;
  for (let index = 0; index < layout.sides.length; index++) {
    const side: Side = layout.sides[index]!;
    const temperature = layout.isAlong(slot, side)
      ? beside[index]?.[slot + side.toNeighbor]
      : own?.[slot + side.toHalo];
    if (temperature === undefined || temperature < ignition) continue;
    exposure = Math.max(exposure, barriers.openFractionAt(index & 1 ? slot : slot + side.toHalo, index >> 1));
  }
  return exposure;
}
