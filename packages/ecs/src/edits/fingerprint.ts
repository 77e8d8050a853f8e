import type { ComponentStore } from '../storage/component-store.js';
import { UNNAMED_SET_UP } from '../storage/entity-table.js';
import { type Cell, hashOfCell } from '../values/cells.js';
import type { Leaf } from '../values/leaf.js';
import { mixNumber, mixText, mixWord } from '../values/mix.js';
import { isGiven, type Row } from '../values/rows.js';
import type { Draft } from './draft.js';

// Terms are summed, so the order in which a game defines or gives things does not matter.

function hashValues(store: ComponentStore, leaves: readonly Leaf[], row: Row): number {
  let sum = 0;
  for (let i = 0; i < leaves.length; i++) {
    const { column, type } = leaves[i]!;
    const stored = row[column];
    const seed = store.leafSeeds[column]!;
    if (typeof stored === 'string') sum += mixText(seed, stored);
    else if (stored === undefined || type === 'transient') continue;
    else
      sum += typeof stored === 'number' ? mixNumber(seed, stored) : mixWord(seed, hashOfCell(stored as Cell));
  }
  return sum | 0;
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

/**
 * A hash of the tick and of what an entity is created as: its name if it has one, or else its saved components,
 * values and targets. The lowest bit is the flag `UNNAMED_SET_UP`.
 */
export function fingerprintOf({ first, pairs }: Draft, tickCount: number): number {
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
  const flag = tickCount === 0 && names === 0 ? UNNAMED_SET_UP : 0;
  return (mixNumber(names === 0 ? sum : names, tickCount) & ~UNNAMED_SET_UP) | flag;
}
