import type { FireColumns, FireGrid } from '@orrery/fire-core';
import {
  buildColumns,
  cellLayout,
  columnNames,
  EMPTY_CELL,
  environmentLayout,
  materialLayout,
  transportLayout,
  writeBits,
} from '@orrery/fire-core/internal';
import type { Block } from '@orrery/runtime';
import type { BlockCache, BlockContents, BlockSlot } from '@orrery/runtime/engine';
import type { CellRange } from '../device/upload.js';

const BLOCK_SHIFT = 12;

const masks = /* @__PURE__ */ (() => ({
  heat: writeBits(0, cellLayout.heat, -1),
  gases: writeBits(0, transportLayout.smoke, -1) | writeBits(0, transportLayout.steam, -1),
  burning: writeBits(0, transportLayout.burning, -1),
  history: writeBits(0, materialLayout.burnHistory, -1),
  resistance: writeBits(0, environmentLayout.spreadResistance, -1),
}))();

/** The CPU's copy of the published tick, which serves reads, hashes and checkpoints. It holds data and no rule. */
export class Mirror {
  readonly field: FireColumns;
  /** One for each run of 4,096 cells. A run of untouched air has no block. */
  readonly slots: BlockSlot[] = [];
  burningCount: number = 0;
  burntCount: number = 0;
  /** Cells that hold heat, smoke or steam. */
  restlessCount: number = 0;
  resistantCount: number = 0;
  readonly #cellCount: number;

  constructor({ cellCount }: FireGrid, start: FireColumns, cache: BlockCache) {
    this.#cellCount = cellCount;
    this.field = buildColumns((name) => start[name].slice());
    for (let block = 0; block << BLOCK_SHIFT < cellCount; block++) {
      this.slots.push(cache.add(`cells:${String(block).padStart(4, '0')}`, () => this.#read(block)));
    }
    this.#tally(this.field, 0, cellCount, 1);
  }

  rangeOf(block: number): CellRange {
    return [block << BLOCK_SHIFT, Math.min(this.#cellCount, (block + 1) << BLOCK_SHIFT)];
  }

  /** The blocks that hold these cells, which are in order. */
  blocksOf(cells: Uint32Array): number[] {
    const blocks: number[] = [];
    let last = -1;
    for (let i = 0; i < cells.length; i++) {
      if (cells[i]! >>> BLOCK_SHIFT === last) continue;
      last = cells[i]! >>> BLOCK_SHIFT;
      blocks.push(last);
    }
    return blocks;
  }

  /** Call after writing to `field`. */
  noteChanges(cells: Uint32Array, before: FireColumns, after: FireColumns): void {
    this.#tally(before, 0, cells.length, -1);
    this.#tally(after, 0, cells.length, 1);
    for (const block of this.blocksOf(cells)) this.slots[block]!.markChanged();
  }

  /** Replaces a block's cells with a checked block's, or with air. */
  load(block: number, saved: Block | undefined): void {
    const [start, end] = this.rangeOf(block);
    this.#tally(this.field, start, end, -1);
    for (const name of columnNames) {
      if (saved) this.field[name].set(saved.fields[name] as Uint32Array, start);
      else this.field[name].fill(name === 'cells' ? EMPTY_CELL : 0, start, end);
    }
    this.#tally(this.field, start, end, 1);
    this.slots[block]!.adopt(saved);
  }

  #read(block: number): BlockContents | undefined {
    const [start, end] = this.rangeOf(block);
    const { cells, transport, materials, environment, targetIds } = this.field;
    for (let i = start; i < end; i++) {
      if ((cells[i]! ^ EMPTY_CELL) | transport[i]! | materials[i]! | environment[i]! | targetIds[i]!) {
        return { fields: { ...buildColumns((name) => this.field[name].slice(start, end)) } };
      }
    }
    return undefined;
  }

  #tally(
    { cells, transport, materials, environment }: FireColumns,
    start: number,
    end: number,
    sign: number,
  ): void {
    const { heat, gases, burning, history, resistance } = masks;
    let [alight, burnt, restless, resistant] = [0, 0, 0, 0];
    for (let i = start; i < end; i++) {
      if (transport[i]! & burning) alight++;
      else if (materials[i]! & history) burnt++;
      if ((cells[i]! & heat) | (transport[i]! & gases)) restless++;
      if (environment[i]! & resistance) resistant++;
    }
    this.burningCount += sign * alight;
    this.burntCount += sign * burnt;
    this.restlessCount += sign * restless;
    this.resistantCount += sign * resistant;
  }
}
