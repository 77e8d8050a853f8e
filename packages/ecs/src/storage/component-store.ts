import type { BlockCache, BlockContents, BlockSlot, Listeners } from '@orrery/runtime/engine';
import type { ComponentSchema, FieldSchema, PartSchema } from '../definitions/schema.js';
import type { Cell } from '../values/cells.js';
import { writeFloats } from '../values/floats.js';
import { type Column, type Leaf, load, store } from '../values/leaf.js';
import { mixText } from '../values/mix.js';
import { type Row, readComponent, readValue, type Struct } from '../values/rows.js';
import { type ColumnCell, createColumnCell } from './column-cell.js';
import type { ComponentMasks } from './component-masks.js';
import { KeyIndex } from './key-index.js';
import { LentValues } from './lent-values.js';
import { Presence } from './presence.js';
import { RetiredColumn } from './retired-columns.js';
import { ShadowColumns } from './shadow-columns.js';
import { lowestBit, PAGE_MASK, PAGE_SHIFT, PAGE_SIZE, PAGE_WORDS, pageCountFor } from './slot-set.js';
import type { RemovalListener, Watchers } from './watchers.js';

/** A page as a checkpoint holds it: only the slots that have the component, packed in order. */
export interface PackedPage {
  readonly present: Int32Array;
  /** By leaf. A transient leaf's is empty. */
  readonly columns: readonly Column[];
}

export interface Page {
  readonly index: number;
  /** By leaf. What a number column holds for slots without the component means nothing. */
  readonly columns: Column[];
  /** Undefined for a transient component. */
  readonly block: BlockSlot | undefined;
  /** What the last checkpoint or restore saw, which raw writes are detected against. */
  packed: PackedPage | undefined;
}

export type PageSaver = (store: ComponentStore, page: Page) => BlockContents | undefined;

/**
 * One component in one context. Values live in pages that are allocated on first use. When a field is lent as
 * whole columns, its pages become views of those; later pages stand alone until the next loan. So creating
 * entities never moves a column that a callback holds.
 */
export class ComponentStore {
  readonly schema: ComponentSchema;
  readonly presence: Presence;
  /** Hashes of its name and of each leaf's, for fingerprints. */
  readonly seed: number;
  readonly leafSeeds: Int32Array;
  readonly pages: (Page | undefined)[] = [];
  readonly indexes: readonly KeyIndex[];
  /** By field. */
  readonly indexOfField: readonly (KeyIndex | undefined)[];
  /** By field, for the fields that anyone has watched. */
  readonly watchers: (Watchers | undefined)[] = [];
  /** By the field or component whose last value they want. */
  readonly removalListeners: { readonly part: PartSchema; readonly listeners: Listeners<RemovalListener> }[] =
    [];
  readonly transientLeaves: readonly Leaf[];
  /** Leaves whose columns the host has seen, and so may have written at any time since. */
  readonly lentLeaves: Leaf[] = [];
  /** Each column doubles, so these are shorter in all than the ones in use. */
  readonly retiredColumns: RetiredColumn[] = [];
  /** One for each field that has a codec. */
  readonly lentValues: readonly LentValues[];
  /** Only while recording. */
  shadows: ShadowColumns | undefined = undefined;
  /** Blocks that this store has saved or checked, by their `fields`. A restore need not read them again. */
  readonly knownBlocks: WeakMap<object, { readonly header: unknown; readonly packed: PackedPage }> =
    new WeakMap();
  /** By field: the callbacks in progress that hold its columns. */
  readonly borrowers: number[];
  /** By field: what `columnsOf` lends for a struct. */
  readonly columnViews: (object | undefined)[] = [];
  readonly #objectLeaves: readonly Leaf[];
  readonly #wholeColumns: (ColumnCell | undefined)[];
  readonly #cache: BlockCache;
  readonly #masks: ComponentMasks;
  readonly #save: PageSaver;

  constructor(schema: ComponentSchema, cache: BlockCache, masks: ComponentMasks, save: PageSaver) {
    this.schema = schema;
    this.presence = new Presence(schema.name, schema.isTransient);
    this.seed = mixText(0, schema.name);
    this.leafSeeds = Int32Array.from(schema.leaves, (leaf) => mixText(this.seed, leaf.key));
    this.lentValues = schema.fields
      .filter(({ shape }) => shape.leaf?.codec)
      .map((field) => new LentValues(field));
    this.indexOfField = schema.fields.map((field) =>
      field.kind === 'primary-key' || field.kind === 'index' ? new KeyIndex(field) : undefined,
    );
    this.indexes = this.indexOfField.filter((index) => index !== undefined);
    this.transientLeaves = schema.leaves.filter((leaf) => leaf.type === 'transient');
    this.borrowers = schema.fields.map(() => 0);
    this.#objectLeaves = schema.leaves.filter((leaf) => !leaf.arrayType);
    this.#wholeColumns = schema.leaves.map(() => undefined);
    this.#cache = cache;
    this.#masks = masks;
    this.#save = save;
  }

  has(slot: number): boolean {
    return this.presence.slots.has(slot);
  }

  /** The columns of the page that holds a present slot. */
  columnsAt(slot: number): readonly Column[] {
    return this.pages[slot >> PAGE_SHIFT]!.columns;
  }

  /** The slot must be present. */
  read(slot: number, part: PartSchema, out?: Struct): unknown {
    const columns = this.columnsAt(slot);
    const at = slot & PAGE_MASK;
    const value =
      part.is === 'field' ? readValue(part.shape, columns, at, out) : readComponent(part, columns, at, out);
    return this.lentValues.length === 0 ? value : this.#lendValues(slot, part, value);
  }

  /** The slot must be present, and the leaf a reference. */
  cellAt(slot: number, leaf: Leaf): Cell {
    return this.columnsAt(slot)[leaf.column]![slot & PAGE_MASK] as Cell;
  }

  /** The slot must be absent. Whatever the row does not give takes its default. */
  insert(slot: number, row: Row): void {
    const { columns, block } = this.pageAt(slot >> PAGE_SHIFT);
    const { leaves } = this.schema;
    for (let i = 0; i < leaves.length; i++) {
      store(leaves[i]!, columns[i]!, slot & PAGE_MASK, row[i] ?? leaves[i]!.initial);
    }
    if (this.shadows) this.#acceptInShadows(slot, leaves);
    this.presence.slots.add(slot);
    this.#masks.note(slot, this.schema.index);
    if (this.indexes.length > 0) this.addKeys(slot);
    block?.markChanged();
  }

  /** The slot must be present. */
  delete(slot: number): void {
    const { columns, block } = this.pages[slot >> PAGE_SHIFT]!;
    if (this.indexes.length > 0) this.deleteKeys(slot);
    const objectLeaves = this.#objectLeaves;
    for (let i = 0; i < objectLeaves.length; i++) {
      (columns[objectLeaves[i]!.column] as unknown[])[slot & PAGE_MASK] = undefined;
    }
    for (let i = 0; i < this.lentValues.length; i++) this.lentValues[i]!.bySlot.delete(slot);
    this.presence.slots.delete(slot);
    block?.markChanged();
  }

  differs(slot: number, field: FieldSchema, row: Row): boolean {
    const columns = this.columnsAt(slot);
    for (const leaf of field.leaves) {
      if (load(leaf, columns[leaf.column]!, slot & PAGE_MASK) !== row[leaf.column]) return true;
    }
    return false;
  }

  /** The slot must be present, and the row must give the field. */
  write(slot: number, field: FieldSchema, row: Row): void {
    const index = this.indexOfField[field.index];
    if (index) {
      index.delete(index.keyAt(this.columnsAt(slot), slot & PAGE_MASK), slot);
      index.add(index.keyInRow(row), slot);
    }
    const { columns, block } = this.pages[slot >> PAGE_SHIFT]!;
    const { leaves } = field;
    for (let i = 0; i < leaves.length; i++) {
      const leaf = leaves[i]!;
      store(leaf, columns[leaf.column]!, slot & PAGE_MASK, row[leaf.column]);
    }
    if (this.shadows) this.#acceptInShadows(slot, leaves);
    if (field.kind === 'ref') this.#endLoan(slot, field);
    if (field.kind !== 'transient') block!.markChanged();
  }

  /** For a present slot and a plain field of floats. Returns false, and writes nothing, unless the value fits. */
  writeFloats(slot: number, field: FieldSchema, value: unknown): boolean {
    const { columns, block } = this.pages[slot >> PAGE_SHIFT]!;
    if (!writeFloats(field, columns, slot & PAGE_MASK, value)) return false;
    if (this.shadows) this.#acceptInShadows(slot, field.leaves);
    block!.markChanged();
    return true;
  }

  /** Bypasses indexes and lent values. */
  writeLeaf(slot: number, leaf: Leaf, stored: unknown): void {
    const { columns, block } = this.pages[slot >> PAGE_SHIFT]!;
    store(leaf, columns[leaf.column]!, slot & PAGE_MASK, stored);
    this.shadows?.accept(slot, leaf);
    if (leaf.type !== 'transient') block!.markChanged();
  }

  /** For restores: replaces which of a page's slots have the component, and leaves the values to the caller. */
  loadPresence(page: number, present: Int32Array): void {
    const current = this.presence.slots.wordsOfPage(page);
    for (let i = 0; i < PAGE_WORDS; i++) {
      for (let gained = present[i]! & ~current[i]!; gained !== 0; gained &= gained - 1) {
        this.#masks.note(page * PAGE_SIZE + i * 32 + lowestBit(gained), this.schema.index);
      }
    }
    this.presence.slots.loadPage(page, present);
  }

  addKeys(slot: number): void {
    for (const index of this.indexes) index.add(index.keyAt(this.columnsAt(slot), slot & PAGE_MASK), slot);
  }

  deleteKeys(slot: number): void {
    for (const index of this.indexes) index.delete(index.keyAt(this.columnsAt(slot), slot & PAGE_MASK), slot);
  }

  pageAt(index: number): Page {
    return (index < this.pages.length ? this.pages[index] : undefined) ?? this.#createPage(index);
  }

  columnCellOf(leaf: Leaf): ColumnCell {
    this.#wholeColumns[leaf.column] ??= createColumnCell();
    return this.#wholeColumns[leaf.column]!;
  }

  /** Gives a number leaf a whole column of at least `slotCount` slots, unless it has one. */
  growWholeColumn(leaf: Leaf, slotCount: number): void {
    const cell = this.columnCellOf(leaf);
    const current = cell.get();
    if (current && current.length >= slotCount) return;
    const length = Math.max(slotCount, (current?.length ?? 0) * 2, 1);
    const whole = new leaf.arrayType!(pageCountFor(length) * PAGE_SIZE);
    if (current) this.retiredColumns.push(new RetiredColumn(leaf, current));
    else this.lentLeaves.push(leaf);
    cell.replace(whole);
    for (const page of this.pages) {
      if (!page) continue;
      const view = this.#createColumn(leaf, page.index) as Uint8Array;
      view.set(page.columns[leaf.column] as Uint8Array);
      page.columns[leaf.column] = view;
    }
    this.shadows?.follow(leaf, whole);
  }

  /** Takes the lent columns and values, as they are now, for what a replay would have. */
  acceptWrites(slotCount: number): void {
    for (const { bySlot } of this.lentValues) for (const lent of bySlot.values()) lent.recorded = lent.cell;
    if (this.shadows) {
      this.shadows.acceptAll(slotCount);
      return;
    }
    this.shadows = new ShadowColumns();
    for (const leaf of this.lentLeaves) this.shadows.follow(leaf, this.columnCellOf(leaf).get()!);
  }

  #acceptInShadows(slot: number, leaves: readonly Leaf[]): void {
    for (const leaf of leaves) this.shadows!.accept(slot, leaf);
  }

  #endLoan(slot: number, field: FieldSchema): void {
    for (const lent of this.lentValues) if (lent.field === field) lent.bySlot.delete(slot);
  }

  #lendValues(slot: number, part: PartSchema, read: unknown): unknown {
    for (const lent of this.lentValues) {
      if (part === lent.field) return lent.valueAt(slot, this.cellAt(slot, lent.leaf));
      if (part.is === 'component')
        (read as Struct)[lent.field.key] = lent.valueAt(slot, this.cellAt(slot, lent.leaf));
    }
    return read;
  }

  #createColumn(leaf: Leaf, pageIndex: number): Column {
    if (!leaf.arrayType) return new Array<unknown>(PAGE_SIZE).fill(undefined);
    const whole = this.#wholeColumns[leaf.column]?.get();
    const start = pageIndex * PAGE_SIZE;
    return whole && start < whole.length
      ? whole.subarray(start, start + PAGE_SIZE)
      : new leaf.arrayType(PAGE_SIZE);
  }

  #createPage(index: number): Page {
    const { name, leaves, isTransient } = this.schema;
    const page: Page = {
      index,
      columns: leaves.map((leaf) => this.#createColumn(leaf, index)),
      block: isTransient
        ? undefined
        : this.#cache.add(`component:${name}:${index}`, () => this.#save(this, page)),
      packed: undefined,
    };
    while (this.pages.length <= index) this.pages.push(undefined);
    this.pages[index] = page;
    return page;
  }
}
