import type { Int3 } from '@orrery/maths';
import { HIDDEN, SOLID } from './painter.js';

/** The exposed faces of one chunk: four vertices and two anticlockwise triangles each. */
export interface VoxelMesh {
  readonly faceCount: number;
  /** x, y and z of each vertex, in voxels from the chunk's origin. */
  readonly positions: Float32Array;
  /** x, y and z of each vertex as -1, 0 or 1, and then its voxel's kind. */
  readonly normals: Int8Array;
  /** Red, green, blue and alpha of each vertex. A colour-only update writes to this array. */
  readonly colors: Uint8Array;
  /** Shared between meshes, so never write to it. */
  readonly indices: Uint32Array;
  /** The index in the chunk of each face's voxel. */
  readonly voxels: Uint32Array;
}

/** The kinds of a chunk's voxels. */
export interface KindGrid {
  readonly size: Int3;
  readonly kinds: Uint8Array;
}

/** The six sides, in the order that neighbours are listed. Side `s ^ 1` faces side `s`. */
export const SIDES: readonly Int3[] = [
  { x: -1, y: 0, z: 0 },
  { x: 1, y: 0, z: 0 },
  { x: 0, y: -1, z: 0 },
  { x: 0, y: 1, z: 0 },
  { x: 0, y: 0, z: -1 },
  { x: 0, y: 0, z: 1 },
];

// biome-ignore format: one side a line
const CORNERS = [
  0,0,0, 0,0,1, 0,1,1, 0,1,0,
  1,0,0, 1,1,0, 1,1,1, 1,0,1,
  0,0,0, 1,0,0, 1,0,1, 0,0,1,
  0,1,0, 0,1,1, 1,1,1, 1,1,0,
  0,0,0, 0,1,0, 1,1,0, 1,0,0,
  0,0,1, 1,0,1, 1,1,1, 0,1,1,
];

/** The height of fluid in a relief, in voxels. */
const FLOOR_HEIGHT = 0.125;

let sharedIndices = /* @__PURE__ */ new Uint32Array(0);

function indicesFor(faceCount: number): Uint32Array {
  if (sharedIndices.length < 6 * faceCount) {
    const pattern = [0, 1, 2, 0, 2, 3];
    sharedIndices = new Uint32Array(12 * faceCount).map((_, at) => 4 * Math.floor(at / 6) + pattern[at % 6]!);
  }
  return sharedIndices.subarray(0, 6 * faceCount);
}

/** Calls `visit` with the coordinates of each voxel on one side of a chunk. */
export function visitSide(size: Int3, side: number, visit: (x: number, y: number, z: number) => void): void {
  const normal = SIDES[side]!;
  const first = (axis: keyof Int3): number => (normal[axis] > 0 ? size[axis] - 1 : 0);
  const end = (axis: keyof Int3): number => (normal[axis] < 0 ? 1 : size[axis]);
  const [x0, x1, y0, y1, z1] = [first('x'), end('x'), first('y'), end('y'), end('z')];
  for (let z = first('z'); z < z1; z++)
    for (let y = y0; y < y1; y++) for (let x = x0; x < x1; x++) visit(x, y, z);
}

/** The kinds with a border of one voxel, taken from the neighbours. */
function pad({ size, kinds }: KindGrid, neighbors: readonly (KindGrid | undefined)[]): Uint8Array {
  const row = size.x + 2;
  const plane = row * (size.y + 2);
  const padded = new Uint8Array(plane * (size.z + 2));
  for (let z = 0, from = 0; z < size.z; z++) {
    for (let y = 0; y < size.y; y++) {
      const to = 1 + (y + 1) * row + (z + 1) * plane;
      for (let x = 0; x < size.x; x++) padded[to + x] = kinds[from++]!;
    }
  }
  neighbors.forEach((other, side) => {
    if (!other) return;
    const normal = SIDES[side]!;
    const shift = (axis: keyof Int3): number =>
      1 + (normal[axis] > 0 ? size[axis] : normal[axis] * other.size[axis]);
    const offset = shift('x') + shift('y') * row + shift('z') * plane;
    const { x: width, y: height } = other.size;
    visitSide(other.size, side ^ 1, (x, y, z) => {
      padded[offset + x + y * row + z * plane] = other.kinds[x + width * (y + height * z)]!;
    });
  });
  return padded;
}

/** Each exposed face as `8·voxel + side`. */
function findFaces(size: Int3, padded: Uint8Array, isRelief: boolean): number[] {
  const row = size.x + 2;
  const plane = row * (size.y + 2);
  const faces: number[] = [];
  for (let z = 0, face = 0; z < size.z; z++) {
    for (let y = 0; y < size.y; y++) {
      for (let x = 0, at = 1 + (y + 1) * row + (z + 1) * plane; x < size.x; x++, at++, face += 8) {
        const kind = padded[at]!;
        if (kind === HIDDEN) continue;
        const covering = isRelief ? kind : 1;
        if (padded[at - 1]! < covering) faces.push(face);
        if (padded[at + 1]! < covering) faces.push(face + 1);
        if (padded[at - row]! < covering) faces.push(face + 2);
        if (padded[at + row]! < covering) faces.push(face + 3);
        if (padded[at - plane]! < covering) faces.push(face + 4);
        if (padded[at + plane]! < covering) faces.push(face + 5);
      }
    }
  }
  return faces;
}

/** Builds the faces that touch hidden space. Their colours start at zero. */
export function buildMesh(
  grid: KindGrid,
  neighbors: readonly (KindGrid | undefined)[],
  isRelief: boolean,
): VoxelMesh {
  const { x: width, y: height } = grid.size;
  const faces = findFaces(grid.size, pad(grid, neighbors), isRelief);
  const faceCount = faces.length;
  const positions = new Float32Array(12 * faceCount);
  const normals = new Int8Array(16 * faceCount);
  const voxels = new Uint32Array(faceCount);
  for (let face = 0, vertex = 0; face < faceCount; face++) {
    const side = faces[face]! & 7;
    const voxel = faces[face]! >>> 3;
    const normal = SIDES[side]!;
    const kind = grid.kinds[voxel]!;
    const top = isRelief && kind !== SOLID ? FLOOR_HEIGHT : 1;
    const row = Math.floor(voxel / width);
    const z = Math.floor(row / height);
    voxels[face] = voxel;
    for (let corner = 12 * side; corner < 12 * side + 12; corner += 3, vertex++) {
      positions[3 * vertex] = voxel - row * width + CORNERS[corner]!;
      positions[3 * vertex + 1] = row - z * height + CORNERS[corner + 1]!;
      positions[3 * vertex + 2] = z + top * CORNERS[corner + 2]!;
      normals[4 * vertex] = normal.x;
      normals[4 * vertex + 1] = normal.y;
      normals[4 * vertex + 2] = normal.z;
      normals[4 * vertex + 3] = kind;
    }
  }
  const colors = new Uint8Array(16 * faceCount);
  return { faceCount, positions, normals, colors, indices: indicesFor(faceCount), voxels };
}

/** Gives each face its colour, and tells whether any has changed. */
export function writeColors(mesh: VoxelMesh, faceColors: Uint32Array): boolean {
  const words = new Uint32Array(mesh.colors.buffer);
  let hasChanged = false;
  for (let face = 0, at = 0; at < words.length; face++, at += 4) {
    const color = faceColors[face]!;
    if (words[at] === color) continue;
    words[at] = words[at + 1] = words[at + 2] = words[at + 3] = color;
    hasChanged = true;
  }
  return hasChanged;
}

/** One mesh for a grid of cells, of which every one but 0 is solid. All faces are white. */
export function meshCells(size: Int3, cells: Uint8Array): VoxelMesh {
  const mesh = buildMesh({ size, kinds: cells.map((cell) => (cell ? SOLID : HIDDEN)) }, [], false);
  mesh.colors.fill(255);
  return mesh;
}
