import { Int3 } from '@orrery/maths';
import type { Part } from './parts.js';
import type { Region } from './region.js';

export interface RegionSummary {
  readonly anchor: Int3;
  readonly voxelCount: number;
  readonly isOpenToSpace: boolean;
}

export interface RoomChange {
  readonly type: 'split' | 'merge' | 'breach' | 'seal';
  readonly before: readonly RegionSummary[];
  readonly after: readonly RegionSummary[];
}

function summarize({ anchor, voxelCount, openParts }: Region): RegionSummary {
  return { anchor, voxelCount, isOpenToSpace: openParts.size > 0 };
}

const byAnchor = (a: RegionSummary, b: RegionSummary): number => Int3.compare(a.anchor, b.anchor);

/** Compares the rooms before and after one update, by the voxels that they share. */
export class RoomChanges {
  readonly #old = new Map<Region, { readonly summary: RegionSummary; readonly heirs: Set<Part> }>();

  /** Before the update: some of a room's voxels will be in the part `heir`. */
  note(region: Region, heir: Part): void {
    if (!this.#old.has(region)) this.#old.set(region, { summary: summarize(region), heirs: new Set() });
    this.#old.get(region)!.heirs.add(heir);
  }

  /** After the update: splits, then merges, breaches and seals by room. */
  list(regionOf: (part: Part) => Region | undefined): RoomChange[] {
    const changes: RoomChange[] = [];
    const sources = new Map<Region, RegionSummary[]>();
    for (const { summary, heirs } of [...this.#old.values()].sort((a, b) => byAnchor(a.summary, b.summary))) {
      const regions = [...new Set([...heirs].flatMap((part) => regionOf(part) ?? []))];
      for (const region of regions) sources.set(region, [...(sources.get(region) ?? []), summary]);
      if (regions.length > 1)
        changes.push({ type: 'split', before: [summary], after: regions.map(summarize).sort(byAnchor) });
    }
    const results = [...sources].map(([region, before]) => ({ room: summarize(region), before }));
    for (const { room, before } of results.sort((a, b) => byAnchor(a.room, b.room))) {
      if (before.length > 1) changes.push({ type: 'merge', before, after: [room] });
      const flipped = before.filter(({ isOpenToSpace }) => isOpenToSpace !== room.isOpenToSpace);
      if (flipped.length > 0)
        changes.push({ type: room.isOpenToSpace ? 'breach' : 'seal', before: flipped, after: [room] });
    }
    return changes;
  }
}
