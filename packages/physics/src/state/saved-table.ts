import type { Block } from '@orrery/runtime';
import { type BlockCache, type BlockSlot, badCheckpoint, requireField } from '@orrery/runtime/engine';
import { COLUMN } from '../kernel-records.js';
import { CHANGED, CHUNK_BITS } from './codes.js';
import { bytesOf, type Field, type Layout, sizeOf, writeRecord } from './layout.js';
import type { Table } from './table.js';

export const CHUNK: number = 1 << CHUNK_BITS;

type Column = Int32Array | Float32Array | Float64Array;
const COLUMN_TYPES = { i32: Int32Array, f32: Float32Array, f64: Float64Array } as const;

interface Packing {
  /** Of the table that it is for. */
  readonly name: string;
  readonly count: number;
  readonly bytes: Uint8Array;
}

/** By a block's `fields`. */
const packings = /* @__PURE__ */ new WeakMap<object, Packing>();

const paddedSize = (column: Field, count: number): number => (count * bytesOf(column) + 7) & ~7;

/** A table's chunks in a checkpoint. */
export class SavedChunks {
  readonly blocks: Block[] = [];
  count: number = 0;

  /** Of a field that has one number. */
  read(slot: number, name: string): number {
    return this.blocks[slot >> CHUNK_BITS]!.fields[name]![slot % CHUNK] as number;
  }

  readAll<Names>(slot: number, layout: Layout<Names>, name: keyof Names & string): number[] {
    const column = this.blocks[slot >> CHUNK_BITS]!.fields[name] as Column;
    const { length } = layout[name];
    return Array.from(column.subarray((slot % CHUNK) * length, ((slot % CHUNK) + 1) * length));
  }
}

/** Saves the fields of a table that name it as blocks of named columns, so that a diff names the field that differs. */
export class SavedTable {
  readonly #table: Table;
  readonly #cache: BlockCache;
  readonly #name: string;
  readonly #columns: readonly (Field & { readonly name: string })[];
  /** The same for the kernel. */
  readonly #columnList: number;
  readonly #mark: number;
  readonly #slots: BlockSlot[] = [];

  constructor(table: Table, cache: BlockCache, name: string, layout: Layout, mark: number = CHANGED) {
    this.#mark = mark;
    this.#table = table;
    this.#cache = cache;
    this.#name = name;
    this.#columns = Object.entries(layout).flatMap(([key, field]) =>
      field.block === name ? { ...field, name: key } : [],
    );
    const { heap } = table.kernel;
    this.#columnList = heap.allocate(sizeOf(COLUMN) * (this.#columns.length + 1));
    for (const [i, column] of this.#columns.entries())
      writeRecord(heap, this.#columnList + i * sizeOf(COLUMN), COLUMN, {
        offset: column.offset,
        bytes: bytesOf(column),
      });
  }

  markChanged(slot: number): void {
    this.#table.markChanged(slot, this.#mark);
  }

  /** Hands the table's marks on to its blocks. Call it before a capture or a restore. */
  collectChanges(): void {
    const { changes } = this.#table;
    for (let chunk = 0; chunk < changes.length; chunk++) {
      if ((changes[chunk]! & this.#mark) === 0) continue;
      changes[chunk]! &= ~this.#mark;
      this.#slotOf(chunk).markChanged();
    }
  }

  /** Takes its blocks out of `blocks`, checks their form, and makes room for them. */
  plan(blocks: Map<string, Block>): SavedChunks {
    const saved = new SavedChunks();
    for (let chunk = 0; saved.count === chunk * CHUNK; chunk++) {
      const block = blocks.get(`${this.#name}/${chunk}`);
      if (!block) break;
      blocks.delete(block.key);
      saved.blocks.push(block);
      saved.count += this.#packingOf(block).count;
    }
    this.#table.reserve(saved.count);
    return saved;
  }

  /** The chunks in which the table differs from `saved`, including any that `saved` lacks. */
  staleChunks(saved: SavedChunks): number[] {
    const stale: number[] = [];
    for (let chunk = Math.max(saved.blocks.length, this.#slots.length) - 1; chunk >= 0; chunk--) {
      if (!this.#slotOf(chunk).holds(saved.blocks[chunk])) stale.push(chunk);
    }
    return stale;
  }

  /** Returns the chunks that it had to load or clear. */
  load(saved: SavedChunks): number[] {
    const stale = this.staleChunks(saved);
    this.#table.resize(saved.count);
    for (const chunk of stale) {
      const block = saved.blocks[chunk];
      if (block) this.#write(chunk, block);
      this.#slots[chunk]!.adopt(block);
    }
    return stale;
  }

  #slotOf(chunk: number): BlockSlot {
    while (this.#slots.length <= chunk) {
      const index = this.#slots.length;
      this.#slots.push(this.#cache.add(`${this.#name}/${index}`, () => this.#read(index)));
    }
    return this.#slots[chunk]!;
  }

  #copy(chunk: number, count: number, isPacking: boolean): number {
    const { kernel, stride } = this.#table;
    const records = this.#table.addressOf(chunk * CHUNK);
    return kernel.calls.copyColumns(this.#columnList, records, stride, count, kernel.staging, isPacking);
  }

  #read(chunk: number): Pick<Block, 'fields'> | undefined {
    const count = Math.min(CHUNK, this.#table.count - chunk * CHUNK);
    if (count <= 0) return undefined;
    const { heap, staging } = this.#table.kernel;
    // One buffer for all the columns costs far less than one each.
    const bytes = heap.u8.slice(staging, this.#copy(chunk, count, true));
    const fields: Record<string, Column> = {};
    let start = 0;
    for (const column of this.#columns) {
      fields[column.name] = new COLUMN_TYPES[column.number](bytes.buffer, start, count * column.length);
      start += paddedSize(column, count);
    }
    packings.set(fields, { name: this.#name, count, bytes });
    return { fields };
  }

  /** A block's columns as the kernel packs them. Those from elsewhere are checked and packed once. */
  #packingOf(block: Block): Packing {
    const known = packings.get(block.fields);
    if (known?.name === this.#name) return known;
    const first = this.#columns[0]!;
    const count = Math.floor((block.fields[first.name]?.length ?? 0) / first.length);
    if (!(count >= 1 && count <= CHUNK)) throw badCheckpoint(`${block.key} holds ${count} records`);
    const bytes = new Uint8Array(this.#columns.reduce((sum, column) => sum + paddedSize(column, count), 0));
    let start = 0;
    for (const column of this.#columns) {
      const values = requireField<Column>(
        block,
        column.name,
        COLUMN_TYPES[column.number],
        count * column.length,
      );
      const [min, max] = column.range ?? [-Infinity, Infinity];
      const wrong = values.findIndex((value) => value < min || value > max);
      if (wrong >= 0)
        throw badCheckpoint(
          `${block.key}.${column.name}[${wrong}] is ${values[wrong]}, outside ${min} to ${max}`,
        );
      bytes.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength), start);
      start += paddedSize(column, count);
    }
    const packing = { name: this.#name, count, bytes };
    packings.set(block.fields, packing);
    return packing;
  }

  #write(chunk: number, block: Block): void {
    const { heap, staging } = this.#table.kernel;
    const { bytes, count } = this.#packingOf(block);
    heap.u8.set(bytes, staging);
    this.#copy(chunk, count, false);
  }
}
