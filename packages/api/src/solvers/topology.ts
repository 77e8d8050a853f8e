import { type Chunk, type GasWorld, VoxelVessel } from '@orrery/atmos-core/internal';
import { frozenCopy } from '@orrery/runtime/engine';
import { type AtmosChunk, type ChunkHandles, requireSlot } from '../chunk.js';
import { cellOf } from '../engine/lookup.js';
import type { WorldState } from '../engine/world-state.js';
import type { AtmosLink } from '../links/link.js';
import type { CellRef } from '../positions.js';

/** Which neighbours a solver sees. */
export interface NeighborSelection {
  /** Names the selection in checkpoints. Change it when `links` changes its meaning. */
  readonly key: string;
  /** Includes the ordinary neighbours of every voxel, which costs a walk over the whole world. Default false. */
  readonly includeCartesian?: boolean | undefined;
  /** Picks links. It runs only when topology or registration changes, so it must be pure. Default: all. */
  readonly links?: ((link: AtmosLink) => boolean) | undefined;
}

export interface NeighborEdge {
  readonly first: CellRef;
  readonly second: CellRef;
  /** Undefined between ordinary neighbours. */
  readonly link: AtmosLink | undefined;
  /** The link set's. Between ordinary neighbours it is their barrier's, or 1. */
  readonly openFraction: number;
}

export interface Neighbor {
  readonly cell: CellRef;
  readonly chunk: AtmosChunk;
  readonly index: number;
  /** Undefined for an ordinary neighbour. */
  readonly link: AtmosLink | undefined;
}

export interface ChunkTopology {
  getNeighborCount(index: number): number;
  /** Ordinary neighbours in the order -x, +x, -y, +y, -z, +z, and then linked ones. */
  getNeighbors(index: number): Neighbor[];
}

/** `link` is undefined between ordinary neighbours. */
export type EdgeVisitor = (
  firstChunk: AtmosChunk,
  firstIndex: number,
  secondChunk: AtmosChunk,
  secondIndex: number,
  link: AtmosLink | undefined,
) => void;

/** Adjacency, whatever the voxels are: a solver must skip solid and void ones itself. */
export interface Topology {
  /** Each adjacency once: ordinary ones, and then links in canonical order. */
  getOwnedEdges(): readonly NeighborEdge[];
  /** The same edges by chunk and index, without an object for each. */
  forEachOwnedEdge(visit: EdgeVisitor): void;
  forChunk(chunk: AtmosChunk): ChunkTopology;
}

type Network = GasWorld['links']['network'];
type Incidence = Map<number, { readonly other: VoxelVessel; readonly link: AtmosLink }[]>;

/** One solver's view of one state of the links. */
export class CompiledTopology implements Topology {
  readonly network: Network;
  readonly #gas: GasWorld;
  readonly #handles: ChunkHandles;
  readonly #includesCartesian: boolean;
  readonly #edges: NeighborEdge[] = [];
  readonly #visits: Parameters<EdgeVisitor>[] = [];
  /** Only for chunks with a selected endpoint, by slot. */
  readonly #incidence = new Map<Chunk, Incidence>();

  constructor(state: WorldState, handles: ChunkHandles, selection: NeighborSelection | undefined) {
    this.#gas = state.gas;
    this.#handles = handles;
    this.network = state.gas.links.network;
    this.#includesCartesian = selection?.includeCartesian === true;
    if (!selection) return;
    const { cells, edges } = this.network;
    for (const { first, second, set, link: stored } of edges) {
      const link = frozenCopy('tick', 'link', stored) as AtmosLink;
      if (!state.readOnly(() => selection.links?.(link) ?? !selection.links)) continue;
      this.#edges.push({
        first: link.first,
        second: link.second,
        link,
        get openFraction() {
          return set.openFraction;
        },
      });
      this.#visits.push([...this.#locate(cells[first]!), ...this.#locate(cells[second]!), link]);
      this.#connect(cells[first]!, cells[second]!, link);
      this.#connect(cells[second]!, cells[first]!, link);
    }
  }

  getOwnedEdges(): NeighborEdge[] {
    const edges: NeighborEdge[] = [];
    this.#forEachCartesianEdge((a, i, b, j) => {
      const [first, second] = [a.getCell(i), b.getCell(j)];
      const chunk = this.#handles.require('getOwnedEdges', a);
      const axis = second.x > first.x ? 0 : second.y > first.y ? 1 : 2;
      const openFraction = chunk.barriers.get(chunk.layout.slots[i]!, axis)?.open ?? 1;
      edges.push({ first, second, link: undefined, openFraction });
    });
    return edges.concat(this.#edges);
  }

  forEachOwnedEdge(visit: EdgeVisitor): void {
    this.#forEachCartesianEdge(visit);
    for (const edge of this.#visits) visit(...edge);
  }

  forChunk(handle: AtmosChunk): ChunkTopology {
    const chunk = this.#handles.require('forChunk', handle);
    const sides = this.#includesCartesian ? chunk.layout.sides : [];
    const incidence = this.#incidence.get(chunk);
    const describe = (voxel: VoxelVessel, link: AtmosLink | undefined): Neighbor => ({
      cell: cellOf(voxel),
      chunk: this.#handles.of(voxel.chunk),
      index: voxel.chunk.layout.indexOf(voxel.slot),
      link,
    });
    return {
      getNeighborCount(index) {
        const slot = requireSlot('getNeighborCount', chunk, index);
        let count = incidence?.get(slot)?.length ?? 0;
        for (const side of sides)
          if (chunk.neighbors[side.index] || !chunk.layout.isAlong(slot, side)) count++;
        return count;
      },
      getNeighbors(index) {
        const voxel = new VoxelVessel(chunk, requireSlot('getNeighbors', chunk, index));
        return [
          ...sides.flatMap((side) => voxel.across(side) ?? []).map((other) => describe(other, undefined)),
          ...(incidence?.get(voxel.slot) ?? []).map(({ other, link }) => describe(other, link)),
        ];
      },
    };
  }

  #forEachCartesianEdge(visit: EdgeVisitor): void {
    for (const { layout, chunks } of this.#includesCartesian ? this.#gas.grids : []) {
      for (const chunk of chunks) {
        const handle = this.#handles.of(chunk);
        for (let index = 0; index < layout.voxelCount; index++) {
          const slot = layout.slots[index]!;
          for (let positive = 1; positive < layout.sides.length; positive += 2) {
            const side = layout.sides[positive]!;
            const isSeam = layout.isAlong(slot, side);
            const other = isSeam ? chunk.neighbors[positive] : chunk;
            if (!other) continue;
            const otherIndex = layout.indexOf(slot + (isSeam ? side.toNeighbor : side.toHalo));
            visit(handle, index, isSeam ? this.#handles.of(other) : handle, otherIndex, undefined);
          }
        }
      }
    }
  }

  #locate({ chunk, slot }: VoxelVessel): [AtmosChunk, number] {
    return [this.#handles.of(chunk), chunk.layout.indexOf(slot)];
  }

  #connect({ chunk, slot }: VoxelVessel, other: VoxelVessel, link: AtmosLink): void {
    const incidence: Incidence = this.#incidence.get(chunk) ?? new Map();
    this.#incidence.set(chunk, incidence.set(slot, [...(incidence.get(slot) ?? []), { other, link }]));
  }
}
