import type { NumericArray } from '@orrery/maths';
import type { Data } from '@orrery/runtime';
import { type BlockContents, OrreryError } from '@orrery/runtime/engine';
import type { Cell } from '../values/cells.js';
import type { Column } from '../values/leaf.js';
import type { ComponentStore, PackedPage, Page } from './component-store.js';
import type { EntityTable } from './entity-table.js';
import { findInvalid, type Places, pack, placesOf, startsWith } from './packing.js';
import { PAGE_SIZE } from './slot-set.js';

/** The field of a component's block that marks its slots. No leaf can have this key. */
export const PRESENT = '#present';

function requireValidNumbers(
  entities: EntityTable,
  store: ComponentStore,
  page: Page,
  { columns }: PackedPage,
  { list }: Places,
): void {
  for (const leaf of store.lentLeaves) {
    const at = findInvalid(leaf, columns[leaf.column]!);
    if (at < 0) continue;
    const entity = entities.entityAt(page.index * PAGE_SIZE + (list ? list[at]! : at));
    const problem = `a raw write has left ${columns[leaf.column]![at]} in ${leaf.name} of entity ${entity}. Set a valid value, or restore a checkpoint.`;
    const code = Number.isFinite(columns[leaf.column]![at]) ? 'invalid-argument' : 'not-finite';
    throw new OrreryError(code, 'captureCheckpoint', problem);
  }
}

/** Numbers go into the block's fields, and strings and references into its header, all by leaf key. */
export function savePage(
  entities: EntityTable,
  store: ComponentStore,
  page: Page,
): BlockContents | undefined {
  const { slots } = store.presence;
  const before = page.packed?.present;
  page.packed = undefined;
  if (slots.sizeOfPage(page.index) === 0) return undefined;
  const words = slots.wordsOfPage(page.index);
  // Values change far more often than who has them, and comparing is cheaper than a new buffer.
  const present = before && startsWith(before, words) ? before : words.slice();
  const places = placesOf(present);
  const fields: Record<string, NumericArray> = { [PRESENT]: present };
  let header: Record<string, Data> | undefined;
  const columns = store.schema.leaves.map((leaf): Column => {
    if (leaf.type === 'transient') return [];
    const column = pack(leaf, page.columns[leaf.column]!, places);
    if (Array.isArray(column)) {
      header ??= {};
      header[leaf.key] =
        leaf.type === 'ref' ? column.map((cell) => (cell as Cell).data) : (column as string[]);
    } else {
      fields[leaf.key] = column;
    }
    return column;
  });
  const packed = { present, columns };
  requireValidNumbers(entities, store, page, packed, places);
  page.packed = packed;
  store.knownBlocks.set(fields, { header, packed });
  return header ? { header, fields } : { fields };
}
