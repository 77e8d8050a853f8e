import { Int3 } from '@orrery/maths';
import { boundsOf, type VoxelBox, type VoxelChunk, voxelCountOf } from '@orrery/sim-drawer/core';
import type { GridFrame } from '@orrery/toolkit';
import { type Cell, type Grid, type GridView, keepIfSame, type StoredCell } from '@orrery/toolkit/view';
import { type Signal, signal } from '@preact/signals';

/** Voxels between the grids of one member. */
const GAP = 4;

const placeOf = ({ x, y, z }: Int3): string => `${x},${y},${z}`;

export function chunkHolding(grid: Grid, voxel: Int3): VoxelChunk | undefined {
  const { x, y, z } = voxel;
  return grid.chunks.find(
    ({ origin, size }) =>
      x >= origin.x &&
      x < origin.x + size.x &&
      y >= origin.y &&
      y < origin.y + size.y &&
      z >= origin.z &&
      z < origin.z + size.z,
  );
}

export function locate(cell: Cell): StoredCell | undefined {
  const chunk = chunkHolding(cell.grid, cell.voxel);
  return chunk && { ...cell, chunk, index: Int3.toIndex(Int3.sub(cell.voxel, chunk.origin), chunk.size) };
}

function mergeChunks(old: readonly VoxelChunk[], { chunks, positions }: GridFrame): readonly VoxelChunk[] {
  if (chunks.length === 0 && !positions) return old;
  const byPlace = new Map([...old, ...chunks].map((chunk) => [placeOf(chunk.position), chunk]));
  return positions ? positions.map((position) => byPlace.get(placeOf(position))!) : [...byPlace.values()];
}

function spanOf(chunks: readonly VoxelChunk[], view: GridView, bounds: VoxelBox | undefined): Grid['span'] {
  let [min, max] = [Infinity, -Infinity];
  for (const chunk of chunks) {
    const { origin, size } = chunk;
    for (let index = voxelCountOf(chunk) - 1; index >= 0; index--) {
      if (view.isSpace?.(chunk, index)) continue;
      min = Math.min(min, origin.x + (index % size.x));
      max = Math.max(max, origin.x + (index % size.x));
    }
  }
  return min <= max ? [min, max] : [bounds?.min.x ?? 0, bounds?.max.x ?? 0];
}

/** Grids of a kind that has no view are left out. */
function mergeGrids(old: readonly Grid[], frames: readonly GridFrame[], views: readonly GridView[]): Grid[] {
  const rightEdges = new Map<string, number>();
  return frames.flatMap((frame): Grid | [] => {
    const { kind, member } = frame;
    const view = views.find((each) => each.kind === kind);
    if (!view) return [];
    const siblings = frames.filter((other) => other.member === member);
    const target = { member, ...view.targetOf?.(frame) };
    const key = `${kind} ${JSON.stringify(target)}`;
    const before = old.find((grid) => grid.key === key);
    const known = before?.chunks ?? [];
    const chunks = keepIfSame(known, mergeChunks(known, frame));
    const bounds = frame.positions ? boundsOf(chunks) : before?.bounds;
    const edge = rightEdges.get(member);
    const span =
      before && !frame.positions ? before.span : spanOf(siblings.length > 1 ? chunks : [], view, bounds);
    const shift = edge === undefined ? 0 : edge + GAP - span[0];
    rightEdges.set(member, shift + span[1] + 1);
    const label = siblings.length > 1 ? `${member} ${siblings.indexOf(frame) + 1}` : member;
    if (before?.chunks === chunks && before.shift === shift && before.label === label) return before;
    const { isFlat = bounds?.min.z === bounds?.max.z, voxelSide = 1 } = frame;
    return { ...frame, isFlat, voxelSide, key, label, target, view, shift, span, chunks, bounds };
  });
}

/** The page's copy of the grids. The signal changes only when one of them has. */
export class Grids {
  readonly all: Signal<readonly Grid[]> = signal([]);

  apply(frames: readonly GridFrame[], views: readonly GridView[]): void {
    const old = this.all.peek();
    this.all.value = keepIfSame(old, mergeGrids(old, frames, views));
  }

  withKey(key: string | undefined): Grid | undefined {
    return this.all.value.find((grid) => grid.key === key);
  }

  /** One for each kind that the project has. */
  get views(): GridView[] {
    return [...new Set(this.all.value.map(({ view }) => view))];
  }
}
