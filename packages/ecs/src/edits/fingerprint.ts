import type { ComponentStore } from '../storage/component-store.js';
import { UNNAMED_SET_UP } from '../storage/entity-table.js';
import { type Cell, hashOfCell } from '../values/cells.js';
import type { Leaf } from '../values/leaf.js';
import { mixNumber, mixText, mixWord } from '../values/mix.js';
import { isGiven, type Row } from '../values/rows.js';
import type { Draft } from './draft.js';

// Terms are summed, so the order in which a game defines or gives things does not matter.

function hashValues({ leafSeeds }: ComponentStore, leaves: readonly Leaf[], row: Row): number {
  let sum = 0;
  for (let i = 0; i < leaves.length; i++) {
    const leaf = leaves[i]!;
    const stored = row[leaf.column];
    const seed = leafSeeds[leaf.column]!;
    sum = (sum + (typeof stored === 'number' ? mixNumber(seed, stored) : hashOther(seed, leaf, stored))) | 0;
  }
  return sum;
}

function hashOther(seed: number, { type }: Leaf, stored: unknown): number {
  if (stored === undefined || type === 'transient') return 0;
  return typeof stored === 'string' ? mixText(seed, stored) : mixWord(seed, hashOfCell(stored as Cell));
}

/** The primary keys that hold text. Numbers are no names: a counter or a body's id is reused on another branch. */
function hashNames(store: ComponentStore, row: Row): number {
  let sum = 0;
  for (const { field, isUnique } of store.indexes) {
    if (isUnique && isGiven(field, row) && field.leaves.some((leaf) => leaf.type === 'string'))
      sum += hashValues(store, field.leaves, row);
  }
  return sum | 0;
}

/** Its name if it has one, or else its saved components, values and targets. The lowest bit is set if it has none. */
function hashDraft({ first, pairs }: Draft): number {
  let names = 0;
  let sum = 0;
  for (let entry = first; entry; entry = entry.next) {
    const { store, row } = entry;
    if (store.schema.isTransient) continue;
    if (store.indexes.length > 0) names = (names + hashNames(store, row)) | 0;
    sum = (sum + store.seed + hashValues(store, store.schema.leaves, row)) | 0;
  }
  if (pairs) {
    for (const { relation, target } of pairs) sum = (sum + mixNumber(relation.seed, target as number)) | 0;
  }
  return names === 0 ? sum | UNNAMED_SET_UP : names & ~UNNAMED_SET_UP;
}

/** A hash of the tick and of what an entity is created as, with the flag `UNNAMED_SET_UP`. */
export function fingerprintOf(draft: Draft, tickCount: number): number {
  draft.hash ??= hashDraft(draft);
  const flag = tickCount === 0 ? draft.hash & UNNAMED_SET_UP : 0;
  return (mixWord(mixWord(draft.hash, 0), tickCount) & ~UNNAMED_SET_UP) | flag;
}
