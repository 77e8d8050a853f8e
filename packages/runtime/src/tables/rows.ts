// Where a table keeps its records. Each record is one block, whose key reads as its path: `state.huts[12]`.
import type { BlockCache, BlockSlot } from '../checkpoints/block-cache.js';
import type { BlockList } from '../checkpoints/block-list.js';
import type { Block } from '../checkpoints/checkpoint.js';
import { badCheckpoint } from '../checkpoints/validate.js';
import { compareText, type Data } from '../data/plain-data.js';
import { OrreryError, show } from '../errors.js';

export type TableKey = number | string;

export interface Rows {
  /** The table's name in messages. */
  readonly path: string;
  readonly size: number;
  get(key: TableKey): Data | undefined;
  /** Sorted. The array never changes; a later call may give another. */
  keys(): readonly TableKey[];
  /** Undefined deletes. */
  write(operation: string, key: TableKey, record: Data | undefined): void;
}

const NO_FIELDS = /* @__PURE__ */ Object.freeze({});

export function isTableKey(key: unknown): key is TableKey {
  return typeof key === 'string' || Number.isFinite(key);
}

export function blockKeyOf(path: string, key: TableKey): string {
  return `${path}[${typeof key === 'number' ? key : JSON.stringify(key)}]`;
}

export function tableKeyOf(path: string, blockKey: string): TableKey {
  const text = blockKey.slice(path.length + 1, -1);
  let key: unknown;
  try {
    key = JSON.parse(text);
  } catch {
    // It is refused below.
  }
  if (isTableKey(key) && blockKeyOf(path, key) === blockKey) return key;
  throw badCheckpoint(`${show(blockKey)} names no record`);
}

export function blockOf(path: string, key: TableKey, record: Data): Block {
  return { key: blockKeyOf(path, key), header: record, fields: NO_FIELDS };
}

/** Numbers rise, and come before strings. */
function compareKeys(a: TableKey, b: TableKey): number {
  if (typeof a === 'number') return typeof b === 'number' ? a - b : -1;
  return typeof b === 'number' ? 1 : compareText(a, b);
}

/** The stack that a live table belongs to. */
interface Owner {
  readonly cache: BlockCache;
  beforeWrite(operation: string): void;
}

interface Row {
  record: Data;
  slot?: BlockSlot | undefined;
}

/** Records that can change: a running system's or, with no owner, those of a table that is still being filled. */
export class LiveRows implements Rows {
  readonly path: string;
  readonly #owner: Owner | undefined;
  readonly #rows = new Map<TableKey, Row>();
  #keys: readonly TableKey[] | undefined;

  constructor(path: string, owner?: Owner) {
    this.path = path;
    this.#owner = owner;
  }

  get size(): number {
    return this.#rows.size;
  }

  get(key: TableKey): Data | undefined {
    return this.#rows.get(key)?.record;
  }

  keys(): readonly TableKey[] {
    this.#keys ??= [...this.#rows.keys()].sort(compareKeys);
    return this.#keys;
  }

  write(operation: string, key: TableKey, record: Data | undefined): void {
    this.#owner?.beforeWrite(operation);
    this.load(key, record)?.markChanged();
  }

  /** Writes past the owner's guard, and returns the record's slot. */
  load(key: TableKey, record: Data | undefined): BlockSlot | undefined {
    const held = this.#rows.get(key);
    if (held && record !== undefined) {
      held.record = record;
      return held.slot;
    }
    if (!held && record === undefined) return undefined;
    this.#keys = undefined;
    if (record === undefined) {
      this.#rows.delete(key);
      held!.slot?.remove();
      return undefined;
    }
    const row: Row = { record };
    row.slot = this.#owner?.cache.add(blockKeyOf(this.path, key), () => ({
      header: row.record,
      fields: NO_FIELDS,
    }));
    this.#rows.set(key, row);
    return row.slot;
  }
}

export function refuseWrite(operation: string, path: string): never {
  const problem = `${path} is read-only here. Change it inside a tick or a command.`;
  throw new OrreryError('read-only', operation, problem);
}

/** A table as it was at one moment. It reads a checkpoint's blocks, so making it copies nothing. */
export class FrozenRows implements Rows {
  readonly path: string;
  readonly size: number;
  readonly #blocks: BlockList;
  #keys: readonly TableKey[] | undefined;

  constructor(path: string, blocks: BlockList, size: number) {
    this.path = path;
    this.size = size;
    this.#blocks = blocks;
  }

  get(key: TableKey): Data | undefined {
    return isTableKey(key) ? this.#blocks.get(blockKeyOf(this.path, key))?.header : undefined;
  }

  keys(): readonly TableKey[] {
    this.#keys ??= this.#blocks
      .under(`${this.path}[`)
      .map(({ key }) => tableKeyOf(this.path, key))
      .sort(compareKeys);
    return this.#keys;
  }

  write(operation: string): void {
    refuseWrite(operation, this.path);
  }
}
