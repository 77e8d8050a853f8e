import type { NumericArray } from '@orrery/maths';
import type { Block } from '@orrery/runtime';
import {
  arrayKindOf,
  badCheckpoint,
  incompatibleCheckpoint,
  isRecord,
  requireField,
  restating,
  show,
} from '@orrery/runtime/engine';
import type { ComponentStore, PackedPage } from '../storage/component-store.js';
import { findInvalid } from '../storage/packing.js';
import { PRESENT } from '../storage/save-page.js';
import { countBits, PAGE_WORDS } from '../storage/slot-set.js';
import { cellOfData } from '../values/cells.js';
import type { Column, Leaf } from '../values/leaf.js';
import { toStored } from '../values/stored.js';

const OPERATION = 'restoreCheckpoint';

export interface ReadPage {
  readonly packed: PackedPage;
  /** Whether saving the page would give this block again. It would not if the game has changed its fields. */
  readonly isExact: boolean;
}

function cannotHold({ name, type }: Leaf, value: unknown): Error {
  return incompatibleCheckpoint(
    `the checkpoint has ${show(value)} in ${name}, which is now ${type} and cannot hold it.`,
  );
}

/** For a field whose number type the game has changed. Every value must survive as it is. */
function convertNumbers(leaf: Leaf, saved: NumericArray): Column {
  const column = new leaf.arrayType!(saved.length);
  for (let i = 0; i < saved.length; i++) {
    column[i] = Number(saved[i]);
    if (column[i] !== saved[i] || !Number.isFinite(column[i])) throw cannotHold(leaf, saved[i]);
  }
  return column;
}

function readObjects(leaf: Leaf, saved: readonly unknown[]): Column {
  const read = leaf.type === 'ref' ? cellOfData : toStored;
  return restating({ code: 'incompatible-checkpoint', note: 'A saved value does not fit.' }, () =>
    Array.from(saved, (data) => read(OPERATION, leaf, data)),
  );
}

function readColumn(block: Block, leaf: Leaf, saved: unknown, count: number, isPlain: boolean): Column {
  const kind = Array.isArray(saved) ? 'Array' : arrayKindOf(saved);
  if (kind === undefined || (saved as unknown[]).length !== count) {
    throw badCheckpoint(`${block.key}.${leaf.key} should have ${count} values`);
  }
  if ((kind === 'Array') !== (leaf.arrayType === undefined)) {
    const was = kind === 'Array' ? 'strings or references' : 'numbers';
    throw incompatibleCheckpoint(`the checkpoint has ${was} in ${leaf.name}, which is now ${leaf.type}.`);
  }
  if (!leaf.arrayType) return readObjects(leaf, saved as unknown[]);
  const isSameType = kind === leaf.arrayType.name;
  const column = isSameType
    ? requireField(block, leaf.key, leaf.arrayType)
    : convertNumbers(leaf, saved as NumericArray);
  // A key or a reactive field compares stored numbers, so there a boolean must be exactly 0 or 1.
  const isExactBoolean = leaf.type === 'bool' && !(isSameType && isPlain);
  const at = isExactBoolean
    ? (column as Uint8Array).findIndex((byte) => byte > 1)
    : findInvalid(leaf, column);
  if (at >= 0) throw cannotHold(leaf, column[at]);
  return column;
}

function defaultColumn(leaf: Leaf, count: number): Column {
  const column = leaf.arrayType ? new leaf.arrayType(count) : new Array<unknown>(count);
  return (column as unknown[]).fill(leaf.initial);
}

/** Checks a component's block against today's fields, by name. */
export function readPage(store: ComponentStore, block: Block): ReadPage {
  const known = store.knownBlocks.get(block.fields);
  if (known && known.header === block.header) return { packed: known.packed, isExact: true };

  const present = requireField(block, PRESENT, Int32Array, PAGE_WORDS);
  const count = countBits(present);
  const header = block.header ?? {};
  if (count === 0 || !isRecord(header)) throw badCheckpoint(`${block.key} is malformed`);
  const saved = new Map<string, unknown>([...Object.entries(block.fields), ...Object.entries(header)]);
  saved.delete(PRESENT);
  let isExact = true;
  const columns = store.schema.leaves.map((leaf) => {
    if (leaf.type === 'transient') return [];
    const values = saved.get(leaf.key);
    saved.delete(leaf.key);
    isExact &&= values !== undefined && arrayKindOf(values) === leaf.arrayType?.name;
    if (values === undefined) return defaultColumn(leaf, count);
    const { kind } = store.schema.fields.find((field) => field.leaves.includes(leaf))!;
    return readColumn(block, leaf, values, count, kind === 'plain');
  });
  const [unknown] = saved.keys();
  if (unknown !== undefined) {
    throw incompatibleCheckpoint(
      `the checkpoint has the field ${show(`${store.schema.name}.${unknown}`)}, which the registry lacks or does not save. Define it, or migrate the save.`,
    );
  }
  const packed = { present, columns };
  if (isExact) store.knownBlocks.set(block.fields, { header: block.header, packed });
  return { packed, isExact };
}
