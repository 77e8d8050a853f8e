import type { BlockSlot, Id } from '@orrery/runtime/engine';
import { MATERIAL_MASK } from '../cells/bits.js';
import type { SandLayer, SandPoint } from '../cells/rect.js';
import type { Grid } from '../storage/grid.js';
import { hasChangedSince } from '../storage/regions.js';
import type { Layers } from './blueprint.js';
import type { Writer } from './writer.js';

export type SandRegionId = Id<'sand-region'>;

/** All of a protected region but its blueprint. */
export interface RegionState extends SandPoint {
  readonly id: SandRegionId;
  readonly identity: number;
  readonly key?: string;
  readonly clears: boolean;
  /** Cells a second. */
  rate: number;
  /** The part of a cell's repair that is left over from earlier ticks. */
  credit: number;
  /** The next cell to look at, counted from the bottom left, so that walls grow from the ground. */
  cursor: number;
  /** How many cells have been found intact since anything nearby changed. The name is part of saves. */
  sound: number;
}

/** Cells a second. */
export const MAX_RATE = 10_000_000;
/** The most cells that one region compares in a tick, beyond those that it repairs. */
const SCAN_BUDGET = 4096;

/** A place that grows back toward a blueprint. It costs nothing while it is whole. */
export class ProtectedRegion {
  readonly id: SandRegionId;
  readonly identity: number;
  readonly key: string | undefined;
  readonly width: number;
  readonly height: number;
  readonly state: RegionState;
  readonly layers: Layers;
  readonly slot: BlockSlot;
  readonly #grid: Grid;

  constructor(grid: Grid, state: RegionState, layers: Layers) {
    this.#grid = grid;
    this.state = state;
    this.layers = layers;
    const { width, height, cells, background } = layers;
    this.id = state.id;
    this.identity = state.identity;
    this.key = state.key;
    this.width = width;
    this.height = height;
    this.slot = grid.cache.add(`region ${state.id}`, () => ({
      header: { width, height },
      fields: { cells, ...(background && { background }) },
    }));
  }

  get isIntact(): boolean {
    return this.state.sound >= this.layers.cells.length;
  }

  noticeChanges(sinceRevision: number): void {
    const { state, width, height } = this;
    const rect = { x: state.x, y: state.y, width, height };
    if (state.sound > 0 && hasChangedSince(this.#grid, rect, sinceRevision)) state.sound = 0;
  }

  repair(writer: Writer, tickRate: number): void {
    const { state } = this;
    if (this.isIntact) return;
    const { width, height, cells, background } = this.layers;
    state.credit += state.rate / tickRate;
    for (
      let budget = SCAN_BUDGET;
      budget > 0 && !this.isIntact;
      state.cursor = (state.cursor + 1) % cells.length
    ) {
      const column = state.cursor % width;
      const row = height - 1 - Math.floor(state.cursor / width);
      const [x, y] = [state.x + column, state.y + row];
      const front = cells[row * width + column]!;
      const back = background?.[row * width + column] ?? 0;
      const isFrontWrong = this.#isWrong(writer, x, y, front, 'foreground');
      const isBackWrong = this.#isWrong(writer, x, y, back, 'background');
      if (!isFrontWrong && !isBackWrong) {
        state.sound++;
        budget--;
        continue;
      }
      if (state.credit < 1) break;
      state.credit--;
      if (isFrontWrong) writer.write(x, y, front);
      if (isBackWrong) writer.write(x, y, back, 'background');
    }
    state.credit %= 1;
  }

  #isWrong(writer: Writer, x: number, y: number, wanted: number, layer: SandLayer): boolean {
    return (wanted !== 0 || this.state.clears) && ((writer.read(x, y, layer) ^ wanted) & MATERIAL_MASK) !== 0;
  }
}
