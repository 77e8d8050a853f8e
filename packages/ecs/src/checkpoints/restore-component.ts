import type { Block } from '@orrery/runtime';
import { badCheckpoint, incompatibleCheckpoint } from '@orrery/runtime/engine';
import type { ComponentStore } from '../storage/component-store.js';
import type { Key, KeyIndex } from '../storage/key-index.js';
import { noticeColumnWrites } from '../storage/notice-writes.js';
import { placesOf, unpack } from '../storage/packing.js';
import { countBits, EMPTY_PAGE, PAGE_SHIFT, PAGE_SIZE, PAGE_WORDS } from '../storage/slot-set.js';
import { readValue } from '../values/rows.js';
import { type ReadPage, readPage } from './read-page.js';
import type { EntityRestore } from './restore-entities.js';

/** The pages to replace. Undefined empties one. */
type Changes = Map<number, (ReadPage & { readonly block: Block }) | undefined>;

function requireAlive(block: Block, present: Int32Array, alive: Int32Array): void {
  for (let i = 0; i < PAGE_WORDS; i++) {
    if (present[i]! & ~alive[i]!) throw badCheckpoint(`${block.key} belongs to an entity that is not alive`);
  }
}

function requireUniqueKeys(index: KeyIndex, changes: Changes): void {
  const keys = new Set<Key>();
  for (const change of changes.values()) {
    if (!change) continue;
    const { present, columns } = change.packed;
    for (let at = countBits(present) - 1; at >= 0; at--) {
      const key = index.keyAt(columns, at);
      const owner = index.ownerOf(key);
      if (keys.has(key) || (owner !== undefined && !changes.has(owner >> PAGE_SHIFT))) {
        const value = JSON.stringify(readValue(index.field.shape, columns, at));
        throw incompatibleCheckpoint(
          `two entities would have the primary key ${index.field.name} ${value}. Migrate the save.`,
        );
      }
      keys.add(key);
    }
  }
}

function loadPage(store: ComponentStore, index: number, change: ReturnType<Changes['get']>): void {
  const page = store.pageAt(index);
  const present = change?.packed.present ?? EMPTY_PAGE;
  const places = placesOf(present);
  store.loadPresence(index, present);
  for (const leaf of store.schema.leaves) {
    const column = page.columns[leaf.column]!;
    if (Array.isArray(column)) {
      // Lets go of absent slots' objects. A transient value stays if its slot does.
      for (let at = 0; at < PAGE_SIZE; at++) {
        column[at] = present[at >> 5]! & (1 << at) ? (column[at] ?? leaf.initial) : undefined;
      }
    }
    if (change && leaf.type !== 'transient') unpack(change.packed.columns[leaf.column]!, column, places);
  }
  page.packed = change?.packed;
  if (change?.isExact === false) page.block!.markChanged();
  else page.block!.adopt(change?.block);
}

/** Checks one component's blocks, and returns what commits them, or undefined if they are in place already. */
export function planComponent(
  store: ComponentStore,
  blocks: ReadonlyMap<number, Block>,
  entities: EntityRestore,
): (() => void) | undefined {
  noticeColumnWrites(store);
  const changes: Changes = new Map();
  for (const [index, block] of blocks) {
    const isInPlace = store.pages[index]?.block?.holds(block);
    if (isInPlace && !entities.changesPage(index)) continue;
    const read = readPage(store, block);
    requireAlive(block, read.packed.present, entities.aliveInPage(index));
    if (!isInPlace) changes.set(index, { ...read, block });
  }
  for (let index = 0; index < store.pages.length; index++) {
    if (!blocks.has(index) && store.presence.slots.sizeOfPage(index) > 0) changes.set(index, undefined);
  }
  if (changes.size === 0) return undefined;
  for (const index of store.indexes) if (index.isUnique) requireUniqueKeys(index, changes);

  return () => {
    // Every old key goes before any new one comes, because a key may move between pages.
    const keyedPages = store.indexes.length > 0 ? [...changes.keys()] : [];
    for (const page of keyedPages) store.presence.slots.forEachSlot((slot) => store.deleteKeys(slot), page);
    for (const [page, change] of changes) loadPage(store, page, change);
    for (const page of keyedPages) store.presence.slots.forEachSlot((slot) => store.addKeys(slot), page);
  };
}
