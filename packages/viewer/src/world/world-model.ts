import { classificationCodes } from '@orrery/api';
import { Int3 } from '@orrery/maths';
import type { FireChunk, GasChunk, VoxelBox, VoxelChunk } from '@orrery/sim-drawer';
import { boundsOf } from '@orrery/sim-drawer';
import type { WorkbenchResult } from '@orrery/workbench';
import { batch, type Signal, signal } from '@preact/signals';

type Frame = WorkbenchResult<'readFrame'>;
type GridFrame = Frame['grids'][number];
type PhysicsFrame = Frame['physics'][number];
export type ShapeFrame = PhysicsFrame['shapes'][number];
export type BodyColumns = NonNullable<PhysicsFrame['bodies']>;
export type LinkSetFrame = Frame['linkSets'][number];

interface GridOf<Kind, Chunk> {
  readonly kind: Kind;
  /** The same from frame to frame. */
  readonly key: string;
  readonly label: string;
  readonly member: string;
  readonly isFlat: boolean;
  /** Metres. */
  readonly voxelSide: number;
  /** Voxels along x by which it is drawn aside, so that the simulations of one gas world stand in a row. */
  readonly shift: number;
  /** The first and last x that were not space when its chunks last came or went. */
  readonly span: readonly [number, number];
  /** Unchanged chunks are the same objects as before. */
  readonly chunks: readonly Chunk[];
  readonly bounds: VoxelBox | undefined;
}

export type GasGrid = GridOf<'gas', GasChunk> & { readonly simulation: number };
export type Grid = GasGrid | GridOf<'fire', FireChunk>;

export interface BodySet {
  readonly member: string;
  readonly shapes: ReadonlyMap<number, ShapeFrame>;
  readonly bodies: BodyColumns;
  readonly lines: PhysicsFrame['lines'];
}

/** The values of `BodyColumns.states`. */
export const bodyStates = { static: 0, kinematic: 1, awake: 2, asleep: 3 } as const;

/** Voxels between simulations. */
const GAP = 4;

export const gasGridKey = (member: string, simulation: number): string => `gas ${simulation} ${member}`;
const placeOf = ({ x, y, z }: Int3): string => `${x},${y},${z}`;

export function isInBox({ min, max }: VoxelBox, voxel: Int3): boolean {
  return Int3.equals(Int3.min(max, Int3.max(min, voxel)), voxel);
}

export function chunkHolding(grid: Grid, voxel: Int3): Grid['chunks'][number] | undefined {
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

function mergeChunks(old: readonly VoxelChunk[], { chunks, positions }: GridFrame): readonly VoxelChunk[] {
  if (chunks.length === 0 && !positions) return old;
  const byPlace = new Map([...old, ...chunks].map((chunk) => [placeOf(chunk.position), chunk]));
  return positions ? positions.map((position) => byPlace.get(placeOf(position))!) : [...byPlace.values()];
}

function spanOf(chunks: readonly GasChunk[], bounds: VoxelBox | undefined): Grid['span'] {
  let [min, max] = [Infinity, -Infinity];
  for (const { origin, size, classification } of chunks) {
    classification.forEach((code, index) => {
      if (code === classificationCodes.void) return;
      min = Math.min(min, origin.x + (index % size.x));
      max = Math.max(max, origin.x + (index % size.x));
    });
  }
  return min <= max ? [min, max] : [bounds?.min.x ?? 0, bounds?.max.x ?? 0];
}

function mergeGrids(old: readonly Grid[], frames: readonly GridFrame[]): Grid[] {
  const rightEdges = new Map<string, number>();
  return frames.map((frame) => {
    const { kind, member } = frame;
    const siblings = frames.filter((other) => other.member === member);
    const key = frame.kind === 'gas' ? gasGridKey(member, frame.simulation) : `fire ${member}`;
    const before = old.find((grid) => grid.key === key);
    const chunks = mergeChunks(before?.chunks ?? [], frame);
    const bounds = frame.positions ? boundsOf(chunks) : before?.bounds;
    const edge = rightEdges.get(member);
    const span =
      before && !frame.positions
        ? before.span
        : spanOf(frame.kind === 'gas' && siblings.length > 1 ? (chunks as GasChunk[]) : [], bounds);
    const shift = edge === undefined ? 0 : edge + GAP - span[0];
    rightEdges.set(member, shift + span[1] + 1);
    const label = siblings.length > 1 ? `${member} ${siblings.indexOf(frame) + 1}` : member;
    if (before?.chunks === chunks && before.shift === shift && before.label === label) return before;
    return { isFlat: false, voxelSide: 1, ...frame, kind, key, label, shift, span, chunks, bounds } as Grid;
  });
}

function mergeBodies(old: readonly BodySet[], { member, shapes, bodies, lines }: PhysicsFrame): BodySet {
  const before = old.find((set) => set.member === member);
  if (before && !bodies && !lines) return before;
  const columns = bodies ?? before!.bodies;
  const used = new Set(columns.shapeKeys);
  const known = [...(before?.shapes.values() ?? []), ...shapes].filter(({ key }) => used.has(key));
  return {
    member,
    bodies: columns,
    lines: lines ?? before?.lines,
    shapes: new Map(known.map((shape) => [shape.key, shape])),
  };
}

function setIfChanged<T>(list: Signal<readonly T[]>, items: readonly T[]): void {
  const old = list.peek();
  if (old.length !== items.length || items.some((item, at) => item !== old[at])) list.value = items;
}

/** The page's copy of what can be drawn. A signal changes only when its part of the world has. */
export class WorldModel {
  readonly grids: Signal<readonly Grid[]> = signal([]);
  readonly linkSets: Signal<readonly LinkSetFrame[]> = signal([]);
  readonly bodySets: Signal<readonly BodySet[]> = signal([]);

  apply(frame: Frame): void {
    batch(() => {
      setIfChanged(this.grids, mergeGrids(this.grids.peek(), frame.grids));
      setIfChanged(
        this.bodySets,
        frame.physics.map((physics) => mergeBodies(this.bodySets.peek(), physics)),
      );
      if (JSON.stringify(frame.linkSets) !== JSON.stringify(this.linkSets.peek()))
        this.linkSets.value = frame.linkSets;
    });
  }

  gridWithKey(key: string | undefined): Grid | undefined {
    return this.grids.value.find((grid) => grid.key === key);
  }

  /** Whether all the world is 2D bodies, which are best seen upright and from the side. */
  get isPlanar(): boolean {
    const shapes = this.bodySets.value.flatMap((set) => [...set.shapes.values()]);
    return (
      this.grids.value.length === 0 &&
      shapes.length > 0 &&
      shapes.every(({ dimension }) => dimension === '2d')
    );
  }
}
