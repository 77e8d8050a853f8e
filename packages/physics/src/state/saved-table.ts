import type { Block } from '@orrery/runtime';
import {
  type BlockCache,
  BlockPages,
  badCheckpoint,
  requireField,
  type SavedBlocks,
  type SavedPages,
} from '@orrery/runtime/engine';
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
  readonly pages: SavedPages;
  readonly count: number;
  /** The chunks in which the table differs, including any that the checkpoint lacks. */
  readonly changed: readonly number[];
  #chunk = -1;
  #fields: Block['fields'] = {};

  constructor(pages: SavedPages, count: number) {
    this.pages = pages;
    this.count = count;
    this.changed = [...pages.changed.keys()];
  }

  /** Of a field that has one number. */
  read(slot: number, name: string): number {
    return this.columnOf(slot, name)[slot % CHUNK]!;
  }

  readAll<Names>(slot: number, layout: Layout<Names>, name: keyof Names & string): number[] {
    const { length } = layout[name];
    return Array.from(
      this.columnOf(slot, name).subarray((slot % CHUNK) * length, ((slot % CHUNK) + 1) * length),
    );
  }

  /** A field's values for the whole chunk that holds this slot. */
  columnOf(slot: number, name: string): Column {
    if (slot >> CHUNK_BITS !== this.#chunk) {
      this.#chunk = slot >> CHUNK_BITS;
      this.#fields = this.pages.at(this.#chunk)!.fields;
    }
    return this.#fields[name] as Column;
  }

  /** Visits the changed chunks as ranges of slots below `count`. */
  forEachChange(count: number, visit: (start: number, end: number) => void): void {
    for (const chunk of this.changed)
      if (chunk * CHUNK < count) visit(chunk * CHUNK, Math.min(count, (chunk + 1) * CHUNK));
  }
}

/** Saves the fields of a table that name it as blocks of named columns, so that a diff names the field that differs. */
export class SavedTable {
  readonly #table: Table;
  readonly #name: string;
  readonly #columns: readonly (Field & { readonly name: string })[];
  /** The same for the kernel. */
  readonly #columnList: number;
  readonly #mark: number;
  readonly #pages: BlockPages;
  readonly #markChunk = (chunk: number): void => this.#pages.markChanged(chunk);

  constructor(table: Table, cache: BlockCache, name: string, layout: Layout, mark: number = CHANGED) {
    this.#mark = mark;
    this.#table = table;
    this.#pages = new BlockPages(cache, name, (chunk) => this.#read(chunk));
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
    this.#table.takeChanges(this.#mark, this.#markChunk);
  }

  /** Takes its changes out of `blocks`, checks their form, and makes room for them. */
  plan(blocks: SavedBlocks): SavedChunks {
    const pages = this.#pages.plan(blocks);
    if (blocks.isOwn && pages.changed.size === 0) return new SavedChunks(pages, this.#table.count);
    const count = pages.lengthFrom(this.#table.count, CHUNK, (block) => this.#packingOf(block).count);
    this.#table.reserve(count);
    return new SavedChunks(pages, count);
  }

  load({ pages, count }: SavedChunks): void {
    if (pages.changed.size === 0) return;
    this.#table.resize(count);
    for (const [chunk, block] of pages.changed) if (block) this.#write(chunk, block);
    pages.adopt();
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
    this.#table.findFreeSlots(chunk * CHUNK, chunk * CHUNK + count);
  }
}
