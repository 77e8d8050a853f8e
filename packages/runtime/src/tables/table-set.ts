import { BlockCache } from '../checkpoints/block-cache.js';
import { BlockList } from '../checkpoints/block-list.js';
import type { Block, Checkpoint } from '../checkpoints/checkpoint.js';
import { badCheckpoint } from '../checkpoints/validate.js';
import { invalidArgument } from '../checks/arguments.js';
import { compareText, type Data, immutableCopy } from '../data/plain-data.js';
import { show } from '../errors.js';
import { blockOf, FrozenRows, LiveRows, type TableKey, tableKeyOf } from './rows.js';
import { type AnyTable, isTable, Table, tableOver } from './table.js';

export type Tables = Readonly<Record<string, AnyTable>>;

const pathOf = (name: string): string => `state.${name}`;

function tablesFor(names: readonly string[], create: (path: string, name: string) => AnyTable): Tables {
  return Object.fromEntries(names.map((name) => [name, create(pathOf(name), name)]));
}

/** A system's state as its plain data and its tables. */
export function splitState(state: object): { plain: Record<string, unknown>; tables: Tables } {
  const entries = Object.entries(state);
  return {
    plain: Object.fromEntries(entries.filter(([, value]) => !isTable(value))),
    tables: Object.fromEntries(entries.filter(([, value]) => isTable(value))),
  };
}

export function namesOf(tables: Tables): string[] {
  return Object.keys(tables).sort();
}

/** The blocks in which these tables would be saved. */
export function blocksOf(tables: Tables): Block[] {
  return Object.entries(tables)
    .flatMap(([name, table]) =>
      Array.from(table, ([key, record]) => blockOf(pathOf(name), key, record as Data)),
    )
    .sort((a, b) => compareText(a.key, b.key));
}

/** Copies that cannot change, for a definition's starting state. */
export function frozenTables(operation: string, tables: Tables): Tables {
  const odd = Object.keys(tables).find((name) => name.includes('['));
  if (odd) throw invalidArgument(operation, `the name of the table ${show(odd)} has a "[". Rename it.`);
  const blocks = BlockList.from(blocksOf(tables));
  return tablesFor(namesOf(tables), (path, name) =>
    tableOver(new FrozenRows(path, blocks, tables[name]!.size)),
  );
}

function recordIn(block: Block): Data {
  if (Object.keys(block.fields).length > 0) throw badCheckpoint(`${block.key} has fields`);
  return immutableCopy('restoreCheckpoint', block.key, block.header) as Data;
}

/** The tables of a checkpoint, checked, as copies that may be changed. */
export function readTables(names: readonly string[], blocks: readonly Block[]): Tables {
  const list = BlockList.from(blocks);
  const tables = tablesFor(
    names,
    (path) =>
      new Table<unknown, TableKey>(
        list.under(`${path}[`).map((block) => [tableKeyOf(path, block.key), recordIn(block)]),
      ),
  );
  if (Object.values(tables).reduce((count, { size }) => count + size, 0) === blocks.length) return tables;
  throw badCheckpoint('one of its blocks belongs to no table');
}

/** The tables of one running system. */
export class TableSet {
  /** Sorted. */
  readonly names: readonly string[];
  /** The same objects for the system's whole life, restores included. */
  readonly live: Tables;
  readonly #cache = new BlockCache();
  readonly #rows: LiveRows[] = [];

  constructor(start: Tables, beforeWrite: (operation: string, path: string) => void) {
    this.names = namesOf(start);
    this.live = tablesFor(this.names, (path, name) => {
      const rows = new LiveRows(path, {
        cache: this.#cache,
        beforeWrite: (operation) => beforeWrite(operation, path),
      });
      for (const [key, record] of start[name]!) rows.load(key, record as Data);
      this.#rows.push(rows);
      return tableOver(rows);
    });
  }

  capture(): BlockList {
    return this.#cache.capture();
  }

  snapshot(): Tables {
    const blocks = this.capture();
    return tablesFor(this.names, (path, name) =>
      tableOver(new FrozenRows(path, blocks, this.live[name]!.size)),
    );
  }

  /** `isOwn` says that this system captured the checkpoint. */
  planRestore(checkpoint: Checkpoint): { readonly isOwn: boolean; load(): void } {
    const blocks = this.#cache.compare(checkpoint);
    const changes = this.#rows.flatMap((rows) =>
      blocks.takeChanges(`${rows.path}[`).map(([blockKey, block]) => {
        const record = block && (blocks.isOwn ? block.header : recordIn(block));
        // A copy of the block too, since later restores will trust it.
        const kept = block && !blocks.isOwn ? { ...block, header: record! } : block;
        return { rows, key: tableKeyOf(rows.path, blockKey), block: kept };
      }),
    );
    blocks.requireAllTaken();
    return {
      isOwn: blocks.isOwn,
      load() {
        for (const { rows, key, block } of changes) rows.load(key, block?.header)?.adopt(block);
      },
    };
  }
}
