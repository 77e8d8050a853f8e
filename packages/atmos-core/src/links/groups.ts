import type { Chunk } from '../storage/chunk.js';
import type { VoxelVessel } from '../storage/voxel.js';
import type { Link, LinkSet } from './link.js';

export interface Edge {
  readonly link: Link;
  readonly set: LinkSet;
  /** The link's index in its set. */
  readonly place: number;
  /** Indexes into the cells that it is listed with. */
  readonly first: number;
  readonly second: number;
}

/** Links with their cells. No link outside the group has one of those cells, so it can be worked out alone. */
export interface LinkGroup {
  readonly cells: readonly VoxelVessel[];
  readonly edges: readonly Edge[];
}

/** For each cell, one cell that stands for all those that links connect it to: union-find. */
function rootsOf({ cells, edges }: LinkGroup): number[] {
  const parents = cells.map((_, index) => index);
  const rootOf = (cell: number): number => {
    let at = cell;
    while (parents[at] !== at) {
      parents[at] = parents[parents[at]!]!;
      at = parents[at]!;
    }
    return at;
  };
  for (const { first, second } of edges) parents[rootOf(first)] = rootOf(second);
  return parents.map((_, cell) => rootOf(cell));
}

/** Splits links into connected components, and joins those that lie in the same chunks, which sleep together. */
function splitIntoGroups(whole: LinkGroup): LinkGroup[] {
  const roots = rootsOf(whole);
  const chunksByRoot = new Map<number, Set<string>>();
  for (const [cell, root] of roots.entries())
    chunksByRoot.set(
      root,
      (chunksByRoot.get(root) ?? new Set<string>()).add(whole.cells[cell]!.chunk.blockPrefix),
    );
  const groups = new Map<string, { cells: VoxelVessel[]; edges: Edge[] }>();
  const groupByRoot = new Map(
    Array.from(chunksByRoot, ([root, chunks]) => {
      const key = [...chunks].sort().join();
      if (!groups.has(key)) groups.set(key, { cells: [], edges: [] });
      return [root, groups.get(key)!];
    }),
  );
  const places = whole.cells.map((cell, index) => groupByRoot.get(roots[index]!)!.cells.push(cell) - 1);
  for (const { first, second, ...edge } of whole.edges)
    groupByRoot.get(roots[first]!)!.edges.push({ ...edge, first: places[first]!, second: places[second]! });
  return [...groups.values()];
}

/** Finds the links that a tick must visit. Between sleeping chunks, links have nothing left to move. */
export class LinkGroups {
  readonly #groups: LinkGroup[];
  readonly #indexesByChunk = new Map<Chunk, Set<number>>();

  constructor(whole: LinkGroup) {
    this.#groups = splitIntoGroups(whole);
    for (const [index, { cells }] of this.#groups.entries())
      for (const { chunk } of cells)
        this.#indexesByChunk.set(chunk, (this.#indexesByChunk.get(chunk) ?? new Set<number>()).add(index));
  }

  /** Those with a cell in one of these chunks, in an order that does not depend on the chunks'. */
  touching(chunks: readonly Chunk[]): LinkGroup[] {
    if (this.#groups.length === 0) return [];
    const indexes = new Set<number>();
    for (const chunk of chunks) for (const index of this.#indexesByChunk.get(chunk) ?? []) indexes.add(index);
    return [...indexes].sort((a, b) => a - b).map((index) => this.#groups[index]!);
  }
}
