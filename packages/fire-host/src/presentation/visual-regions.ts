import type { FireSimulator } from '@orrery/fire-core';
import { wholeNumber } from '@orrery/fire-core/internal';
import { callIsolated, requireSchema } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import { callbackShape, objectWith } from '../shapes.js';
import { type Cluster, type RegionShape, TiledField } from './tiles.js';

export interface VisualRegion extends RegionShape {
  /** Its place in the pool, below the capacity. A region keeps it as it grows and moves. */
  readonly slot: number;
}

/** The game's pool of particle systems, meshes or volumes. */
export interface RegionPresenter {
  /** Starts or updates the effect in the region's slot. */
  show(region: VisualRegion): void;
  /** Also comes before a slot passes to another region. */
  hide(slot: number): void;
}

export interface VisualRegionsOptions {
  readonly fire: FireSimulator;
  readonly presenter?: RegionPresenter | undefined;
  /** The most regions at once. The kinds take turns, each with its largest first. Default 32. */
  readonly capacity?: number | undefined;
  /** The side of the cubes in which cells are gathered. Regions are made of cubes that touch. Default 4. */
  readonly tileSize?: number | undefined;
  /** The intensity, from 0 to 1, below which a cell is not shown. Default 0.1. */
  readonly threshold?: number | undefined;
  /** Gets whatever the presenter throws. Default: `console.error`. */
  readonly onError?: ((error: unknown) => void) | undefined;
}

export interface VisualRegionCounters {
  /** Regions that do not fit the pool now. */
  readonly dropped: number;
  /** The rest are totals so far. */
  readonly shown: number;
  readonly hidden: number;
  readonly presenterFailures: number;
}

const massOf = ({ shape }: Cluster): number => shape.cellCount * shape.intensity;

/**
 * Clusters fire, smoke, steam and ash into a bounded pool of regions, following the deltas. It is a view: it changes
 * nothing, is in no hash, and rebuilds itself from the fields after a restore.
 *
 * It gathers cells into cubes of `tileSize` (4), joins those that touch, and keeps the largest of each kind first.
 * A region keeps its `slot` as it grows and moves. What the presenter throws is counted and stops nothing.
 */
export class VisualRegions {
  readonly #options: VisualRegionsOptions;
  readonly #fields: TiledField[];
  readonly #unsubscribers: (() => void)[];
  readonly #counters = { dropped: 0, shown: 0, hidden: 0, presenterFailures: 0 };
  #slots: (Cluster | undefined)[];

  constructor(options: VisualRegionsOptions) {
    const shape = z.strictObject({
      fire: objectWith<FireSimulator>(['onStep', 'captureField'], 'a fire simulation'),
      presenter: z.optional(objectWith<RegionPresenter>(['show', 'hide'], 'an object with show and hide')),
      capacity: z._default(wholeNumber(1, 65_536), 32),
      tileSize: z._default(wholeNumber(1, 2048), 4),
      threshold: z._default(z.number().check(z.gte(0), z.lte(1)), 0.1),
      onError: z.optional(callbackShape<VisualRegionsOptions['onError']>()),
    });
    const checked = requireSchema('VisualRegions', 'options', options, shape);
    const { fire, capacity, tileSize, threshold } = checked;
    this.#options = checked;
    this.#slots = new Array(capacity).fill(undefined);
    this.#fields = (['fire', 'smoke', 'steam', 'ash'] as const).map(
      (kind) => new TiledField(kind, fire.grid, tileSize, threshold),
    );
    this.#rebuild();
    this.#unsubscribers = [
      fire.onRestored(() => this.#rebuild()),
      fire.onStep(({ deltas }) => {
        if (deltas.count === 0) return;
        for (const field of this.#fields) field.update(deltas.cellIndices, deltas.before, deltas.after);
        this.#present(this.#choose());
      }),
    ];
  }

  /** In order of slot. */
  get regions(): VisualRegion[] {
    return this.#slots.flatMap((cluster, slot) => (cluster ? [{ ...cluster.shape, slot }] : []));
  }

  get counters(): VisualRegionCounters {
    return { ...this.#counters };
  }

  /** Hides every region, and stops following the fire. */
  dispose(): void {
    for (const unsubscribe of this.#unsubscribers) unsubscribe();
    this.#present([]);
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #rebuild(): void {
    const cells = this.#options.fire.captureField();
    for (const field of this.#fields) field.reset(cells);
    this.#present(this.#choose());
  }

  #choose(): Cluster[] {
    const ranked = this.#fields
      .flatMap(({ clusters }) =>
        clusters.toSorted((a, b) => massOf(b) - massOf(a)).map((cluster, rank) => ({ cluster, rank })),
      )
      .sort((a, b) => a.rank - b.rank);
    this.#counters.dropped = Math.max(0, ranked.length - this.#slots.length);
    return ranked.slice(0, this.#slots.length).map(({ cluster }) => cluster);
  }

  #present(chosen: readonly Cluster[]): void {
    const old = this.#slots;
    const next: (Cluster | undefined)[] = old.map(() => undefined);
    const newcomers = chosen.filter((cluster) => {
      let slot = old.indexOf(cluster);
      if (slot < 0) {
        const tiles = new Set(cluster.tiles);
        slot = old.findIndex(
          (was, at) =>
            !next[at] && was?.shape.kind === cluster.shape.kind && was.tiles.some((tile) => tiles.has(tile)),
        );
      }
      if (slot >= 0) next[slot] = cluster;
      return slot < 0;
    });
    const ended = old.flatMap((was, slot) => (was && !next[slot] ? [slot] : []));
    for (const cluster of newcomers) next[next.indexOf(undefined)] = cluster;
    this.#slots = next;

    for (const slot of ended) this.#tell('hidden', (presenter) => presenter.hide(slot));
    next.forEach((cluster, slot) => {
      if (cluster && cluster !== old[slot])
        this.#tell('shown', (presenter) => presenter.show({ ...cluster.shape, slot }));
    });
  }

  #tell(counter: 'shown' | 'hidden', call: (presenter: RegionPresenter) => void): void {
    const { presenter, onError } = this.#options;
    this.#counters[counter]++;
    if (presenter && !callIsolated(() => call(presenter), onError)) this.#counters.presenterFailures++;
  }
}
