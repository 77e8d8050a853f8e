import { Table } from '@orrery/runtime';
import { compareText, invalidArgument, isSameData } from '@orrery/runtime/engine';

/** For each run of 64 cells, the sorted keys of the things that cover any of them. */
export type CellIndex<Key extends number | string> = Table<Key[]>;

type Covering<Key> = readonly [key: Key, cells: readonly number[]];

const runOf = (cell: number): number => Math.floor(cell / 64);

const compareKeys = <Key extends number | string>(a: Key, b: Key): number =>
  typeof a === 'number' ? a - (b as number) : compareText(a, b as string);

function keysByRun<Key>(things: Iterable<Covering<Key>>): Map<number, Set<Key>> {
  const runs = new Map<number, Set<Key>>();
  for (const [key, cells] of things)
    for (const cell of cells) runs.set(runOf(cell), (runs.get(runOf(cell)) ?? new Set<Key>()).add(key));
  return runs;
}

const keysIn = <Key extends number | string>(index: CellIndex<Key>, run: number): readonly Key[] =>
  (index.get(run) ?? []) as readonly Key[];

/** The things that may cover one of these cells. */
export function keysNear<Key extends number | string>(
  index: CellIndex<Key>,
  cells: readonly number[],
): Set<Key> {
  return new Set([...new Set(cells.map(runOf))].flatMap((run) => keysIn(index, run)));
}

export function addToIndex<Key extends number | string>(
  index: CellIndex<Key>,
  things: Iterable<Covering<Key>>,
): void {
  for (const [run, keys] of keysByRun(things))
    index.set(run, [...keysIn(index, run), ...keys].sort(compareKeys));
}

export function removeFromIndex<Key extends number | string>(
  index: CellIndex<Key>,
  things: Iterable<Covering<Key>>,
): void {
  for (const [run, keys] of keysByRun(things)) {
    const rest = keysIn(index, run).filter((key) => !keys.has(key));
    if (rest.length > 0) index.set(run, rest);
    else index.delete(run);
  }
}

export function createIndex<Key extends number | string>(things: Iterable<Covering<Key>>): CellIndex<Key> {
  const index = new Table<Key[]>();
  addToIndex(index, things);
  return index;
}

/** Refuses a saved index that is not that of these things. */
export function checkIndex<Key extends number | string>(
  operation: string,
  index: CellIndex<Key>,
  things: Iterable<Covering<Key>>,
): void {
  if (!isSameData([...createIndex(things)], [...index]))
    throw invalidArgument(operation, 'does not list what covers each cell.', 'state.index');
}
