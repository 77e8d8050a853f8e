import type { Grid } from '../storage/grid.js';
import { VoxelVessel } from '../storage/voxel.js';
import { type Edge, LinkGroups } from './groups.js';
import { type CellRef, compareLinks, describeCell, type LinkSet } from './link.js';

/** The links in force, resolved to storage, in an order that does not depend on how they were created. */
export class LinkNetwork {
  readonly cells: VoxelVessel[] = [];
  readonly edges: readonly Edge[];
  readonly groups: LinkGroups;

  constructor(sets: readonly LinkSet[], gridWithId: (id: number) => Grid | undefined) {
    const indexes = new Map<string, number>();
    const indexOf = (cell: CellRef): number => {
      const key = describeCell(cell);
      if (!indexes.has(key)) {
        const chunk = gridWithId(cell.simulation)!.chunkOf(cell)!;
        indexes.set(key, this.cells.push(new VoxelVessel(chunk, chunk.slotOf(cell))) - 1);
      }
      return indexes.get(key)!;
    };
    this.edges = sets
      .flatMap((set) => set.links.map((link, place) => ({ link, set, place })))
      .sort((a, b) => compareLinks(a.link, b.link))
      .map((edge) => ({ ...edge, first: indexOf(edge.link.first), second: indexOf(edge.link.second) }));
    this.groups = new LinkGroups(this);
  }
}
