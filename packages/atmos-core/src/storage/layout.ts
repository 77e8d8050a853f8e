import { Int3 } from '@orrery/maths';
import { Heap } from '@orrery/runtime/engine';

/** Voxel coordinates lie within ± this. */
export const MAX_COORDINATE: number = 2 ** 30 - 1;

export type Coordinates = { readonly x: number; readonly y: number; readonly z?: number | undefined };

/** A layout as checkpoints hold it. */
export type GridShape = { readonly chunkSize: Int3; readonly flat: boolean };

/** One side of a chunk. Sides go -x, +x, -y, +y, -z, +z, so `index ^ 1` is the opposite and `index >> 1` the axis. */
export interface Side {
  readonly index: number;
  readonly step: Int3;
  /** The real voxels along it. */
  readonly slots: Int32Array;
  /** From any slot to the next one in this direction, which from `slots` is in the halo. */
  readonly toHalo: number;
  /** From one of `slots` to the facing slot of the neighbouring chunk. */
  readonly toNeighbor: number;
}

/**
 * Where a chunk's voxels sit in its fields. A field has a one-voxel halo, which holds copies of the neighbours'
 * facing voxels; a "slot" is an index into a field, and an "index" counts real voxels only.
 */
export class Layout {
  readonly size: Int3;
  readonly isFlat: boolean;
  readonly voxelCount: number;
  /** Even, so that every row starts equally aligned. */
  readonly rowSlots: number;
  readonly planeSlots: number;
  readonly slotCount: number;
  /** One field of doubles, with room for the kernel's vectors to run past either end. */
  readonly arrayBytes: number;
  /** Likewise, one field of singles. */
  readonly singlesBytes: number;
  /** One field of singles without the halo above and below. */
  readonly windBytes: number;
  /** One scratch plane of doubles. */
  readonly sheetBytes: number;
  readonly strides: readonly number[];
  /** By index. */
  readonly slots: Int32Array;
  /** Four if flat, otherwise six. */
  readonly sides: readonly Side[];

  constructor(size: Int3, isFlat: boolean) {
    this.size = Object.freeze({ x: size.x, y: size.y, z: size.z });
    this.isFlat = isFlat;
    this.voxelCount = size.x * size.y * size.z;
    this.rowSlots = size.x + 2 + (size.x & 1);
    this.planeSlots = this.rowSlots * (size.y + 2);
    this.slotCount = this.planeSlots * (isFlat ? 1 : size.z + 2);
    this.arrayBytes = Heap.footprint(8 * this.slotCount + 32);
    this.singlesBytes = Heap.footprint(4 * this.slotCount + 32);
    this.windBytes = Heap.footprint(4 * this.planeSlots * size.z);
    this.sheetBytes = Heap.footprint(8 * this.planeSlots + 32);
    this.strides = [1, this.rowSlots, this.planeSlots].slice(0, isFlat ? 2 : 3);
    const places = Array.from({ length: this.voxelCount }, (_, index) => Int3.fromIndex(index, size));
    this.slots = Int32Array.from(places, ({ x, y, z }) => this.slotAt(x, y, z));
    this.sides = this.strides.flatMap((stride, axis) =>
      [-1, 1].map((direction, end) => {
        const name = (['x', 'y', 'z'] as const)[axis]!;
        return {
          index: 2 * axis + end,
          step: { ...Int3.create(), [name]: direction },
          slots: this.slots.filter((_, index) => places[index]![name] === end * (size[name] - 1)),
          toHalo: direction * stride,
          toNeighbor: -direction * stride * (size[name] - 1),
        };
      }),
    );
  }

  get shape(): GridShape {
    return { chunkSize: { ...this.size }, flat: this.isFlat };
  }

  /** From coordinates within the chunk. */
  slotAt(x: number, y: number, z: number): number {
    return x + 1 + (y + 1) * this.rowSlots + (this.isFlat ? 0 : z + 1) * this.planeSlots;
  }

  /** A real voxel's coordinate within the chunk, along one axis. */
  coordinateOf(slot: number, axis: number): number {
    if (axis === 0) return (slot % this.rowSlots) - 1;
    if (axis === 1) return Math.floor((slot % this.planeSlots) / this.rowSlots) - 1;
    return this.isFlat ? 0 : Math.floor(slot / this.planeSlots) - 1;
  }

  indexOf(slot: number): number {
    const { x, y } = this.size;
    return this.coordinateOf(slot, 0) + x * (this.coordinateOf(slot, 1) + y * this.coordinateOf(slot, 2));
  }

  /** Whether a step through `side` leaves the chunk. */
  isAlong(slot: number, side: Side): boolean {
    const axis = side.index >> 1;
    const length = axis === 0 ? this.size.x : axis === 1 ? this.size.y : this.size.z;
    return this.coordinateOf(slot, axis) === (side.index & 1) * (length - 1);
  }
}

export const MAX_CHUNK_SIDE = 512;
export const MAX_CHUNK_VOXELS: number = 64 * 64 * 64;

export function isChunkSize({ x, y, z }: Int3, isFlat: boolean): boolean {
  const sidesFit = [x, y, z].every((side) => Number.isInteger(side) && side >= 1 && side <= MAX_CHUNK_SIDE);
  return sidesFit && x * y * z <= MAX_CHUNK_VOXELS && (!isFlat || z === 1);
}

export function isChunkPosition({ size, isFlat }: Layout, { x, y, z }: Int3): boolean {
  const fits = (place: number, length: number): boolean => (Math.abs(place) + 1) * length <= MAX_COORDINATE;
  return fits(x, size.x) && fits(y, size.y) && (isFlat ? z === 0 : fits(z, size.z));
}

export function showPosition({ x, y, z = 0 }: Coordinates): string {
  return `${x},${y},${z}`;
}
