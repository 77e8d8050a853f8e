import type { NumericArray } from '@orrery/maths';
import type { BlockCache, BlockContents, BlockSlot, Listeners } from '@orrery/runtime/engine';
import type { ComponentSchema, FieldSchema, PartSchema } from '../definitions/schema.js';
import { type Column, type Leaf, load, store } from '../values/leaf.js';
import { type Row, readComponent, readValue, type Struct } from '../values/rows.js';
import { KeyIndex } from './key-index.js';
import type { Ownership } from './ownership.js';
import { Presence } from './presence.js';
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
  /** Blocks that this store has saved or checked, by their `fields`. A restore need not read them again. */
  readonly knownBlocks: WeakMap<object, { readonly header: unknown; readonly packed: PackedPage }> =
    new WeakMap();
  /** By field: the callbacks in progress that hold its columns. */
  readonly borrowers: number[];
  readonly #objectLeaves: readonly Leaf[];
  readonly #wholeColumns: (NumericArray | undefined)[];
  readonly #cache: BlockCache;
  readonly #ownership: Ownership;
  readonly #save: PageSaver;

  constructor(schema: ComponentSchema, cache: BlockCache, ownership: Ownership, save: PageSaver) {
    this.schema = schema;
    this.presence = new Presence(schema.name, schema.isTransient);
    this.indexOfField = schema.fields.map((field) =>
      field.kind === 'primary-key' || field.kind === 'index' ? new KeyIndex(field) : undefined,
    );
    this.indexes = this.indexOfField.filter((index) => index !== undefined);
    this.transientLeaves = schema.leaves.filter((leaf) => leaf.type === 'transient');
    this.borrowers = schema.fields.map(() => 0);
    this.#objectLeaves = schema.leaves.filter((leaf) => !leaf.arrayType);
    this.#wholeColumns = schema.leaves.map(() => undefined);
    this.#cache = cache;
    this.#ownership = ownership;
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
    return part.is === 'field'
      ? readValue(part.shape, columns, at, out)
      : readComponent(part, columns, at, out);
  }

  /** The slot must be absent. Whatever the row does not give takes its default. */
  insert(slot: number, row: Row): void {
    const { columns, block } = this.pageAt(slot >> PAGE_SHIFT);
    const { leaves } = this.schema;
    for (let i = 0; i < leaves.length; i++) {
      store(leaves[i]!, columns[i]!, slot & PAGE_MASK, row[i] ?? leaves[i]!.initial);
    }
    this.presence.slots.add(slot);
    this.#ownership.note(slot, this.schema.index);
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
    if (field.kind !== 'transient') block!.markChanged();
  }

  /** Bypasses indexes. */
  writeLeaf(slot: number, leaf: Leaf, stored: unknown): void {
    const { columns, block } = this.pages[slot >> PAGE_SHIFT]!;
    store(leaf, columns[leaf.column]!, slot & PAGE_MASK, stored);
    if (leaf.type !== 'transient') block!.markChanged();
  }

  /** For restores: replaces which of a page's slots have the component, and leaves the values to the caller. */
  loadPresence(page: number, present: Int32Array): void {
    const current = this.presence.slots.wordsOfPage(page);
    for (let i = 0; i < PAGE_WORDS; i++) {
      for (let gained = present[i]! & ~current[i]!; gained !== 0; gained &= gained - 1) {
        this.#ownership.note(page * PAGE_SIZE + i * 32 + lowestBit(gained), this.schema.index);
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

  /** A number leaf's column for at least `slotCount` slots. It is a new array only if the last was too short. */
  wholeColumn(leaf: Leaf, slotCount: number): NumericArray {
    const current = this.#wholeColumns[leaf.column];
    if (current && current.length >= slotCount) return current;
    const length = Math.max(slotCount, (current?.length ?? 0) * 2, 1);
    const whole = new leaf.arrayType!(pageCountFor(length) * PAGE_SIZE);
    if (!current) this.lentLeaves.push(leaf);
    this.#wholeColumns[leaf.column] = whole;
    for (const page of this.pages) {
      if (!page) continue;
      const view = this.#createColumn(leaf, page.index) as Uint8Array;
      view.set(page.columns[leaf.column] as Uint8Array);
      page.columns[leaf.column] = view;
    }
    return whole;
  }

  #createColumn(leaf: Leaf, pageIndex: number): Column {
    if (!leaf.arrayType) return new Array<unknown>(PAGE_SIZE).fill(undefined);
    const whole = this.#wholeColumns[leaf.column];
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
