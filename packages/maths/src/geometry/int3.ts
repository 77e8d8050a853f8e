/** A position or size on a grid, in whole numbers. */
export type Int3 = {
  readonly x: number;
  readonly y: number;
  readonly z: number;
};

// Adding zero turns -0 into 0, so that equal positions are also deeply equal.
const floorDivide = (a: number, b: number): number => Math.floor(a / b) + 0;

export const Int3 = {
  create(x: number = 0, y: number = 0, z: number = 0): Int3 {
    return { x, y, z };
  },
  add(a: Int3, b: Int3): Int3 {
    return { x: a.x + b.x, y: a.y + b.y, z: a.z + b.z };
  },
  sub(a: Int3, b: Int3): Int3 {
    return { x: a.x - b.x, y: a.y - b.y, z: a.z - b.z };
  },
  /** Multiplies each component: a chunk's position times its size is its first voxel. */
  mul(a: Int3, b: Int3): Int3 {
    return { x: a.x * b.x + 0, y: a.y * b.y + 0, z: a.z * b.z + 0 };
  },
  /** Divides and rounds down, below zero too: the chunk that holds a voxel. */
  floorDiv(a: Int3, size: Int3): Int3 {
    return { x: floorDivide(a.x, size.x), y: floorDivide(a.y, size.y), z: floorDivide(a.z, size.z) };
  },
  /** What `floorDiv` leaves, never negative: a voxel's place in its chunk. */
  floorMod(a: Int3, size: Int3): Int3 {
    return Int3.sub(a, Int3.mul(Int3.floorDiv(a, size), size));
  },
  min(a: Int3, b: Int3): Int3 {
    return { x: Math.min(a.x, b.x), y: Math.min(a.y, b.y), z: Math.min(a.z, b.z) };
  },
  max(a: Int3, b: Int3): Int3 {
    return { x: Math.max(a.x, b.x), y: Math.max(a.y, b.y), z: Math.max(a.z, b.z) };
  },
  equals(a: Int3, b: Int3): boolean {
    return a.x === b.x && a.y === b.y && a.z === b.z;
  },
  /** Orders by z, then y, then x, as `toIndex` does. */
  compare(a: Int3, b: Int3): number {
    return a.z - b.z || a.y - b.y || a.x - b.x;
  },
  /** `x + y·width + z·width·height`. */
  toIndex(a: Int3, size: Int3): number {
    return a.x + size.x * (a.y + size.y * a.z);
  },
  fromIndex(index: number, size: Int3): Int3 {
    const row = Math.floor(index / size.x);
    return { x: index % size.x, y: row % size.y, z: Math.floor(row / size.y) };
  },
};
