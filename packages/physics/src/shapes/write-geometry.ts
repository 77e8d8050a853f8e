import { encodeMaterial } from '../materials.js';
import type { Kernel } from '../state/kernel.js';
import { writeVec } from '../state/table.js';
import { axesOf, inertiaOf } from './moments.js';
import { boundsOf, innerRadiusOf, type Solid } from './solid.js';

// Sizes and offsets of the classes in `kernel/shapes/geometry.ts`, in bytes.
const HEADER = 248;
const RADIUS = 40;
const TREE = 224;
const INNER_RADIUS = 240;
const FACE = 32;
const PART = 144;

/** A solid in the kernel's memory. */
export interface Written {
  readonly address: number;
  /** Of its faces, parts or cells. */
  readonly itemsAddress: number;
  /** All that has to be freed. */
  readonly allocations: readonly number[];
}

function write(
  operation: string,
  kernel: Kernel,
  solid: Solid,
  allocations: number[],
): Omit<Written, 'allocations'> {
  const { heap } = kernel;
  const { vertices = [], faces = [], parts = [], mesh, gridSize = { x: 0, y: 0, z: 0 }, moments } = solid;
  const partAddresses = parts.map((part) => write(operation, kernel, part.solid, allocations).address);
  const indices = mesh?.indices ?? faces.flatMap((face) => face.corners);
  const verticesAt = HEADER + FACE * faces.length + PART * parts.length;
  const indicesAt = verticesAt + 24 * vertices.length;
  const cellsAt = indicesAt + 4 * indices.length;
  const address = heap.allocate(cellsAt + gridSize.x * gridSize.y * gridSize.z, operation);
  allocations.push(address);

  const { i32, f64 } = heap;
  const itemsAddress = address + (solid.gridSize ? cellsAt : HEADER);
  const count = mesh ? indices.length / 6 : parts.length + vertices.length;
  const pointers = [address + verticesAt, address + indicesAt, itemsAddress];
  const sizes = [gridSize.x, gridSize.y, gridSize.z];
  i32.set([solid.kind, count, faces.length, mesh?.isClosed ? 1 : 0, ...pointers, ...sizes], address >> 2);
  const { centre, half } = boundsOf(solid);
  const vectors = [solid.half, centre, half, moments.center].flatMap(({ x, y, z }) => [x, y, z]);
  f64.set([solid.radius, solid.reach, ...vectors, ...inertiaOf(moments)], (address + RADIUS) >> 3);
  f64[(address + INNER_RADIUS) >> 3] = innerRadiusOf(solid);
  for (const [i, vertex] of vertices.entries()) writeVec(f64, ((address + verticesAt) >> 3) + 3 * i, vertex);
  i32.set(indices, (address + indicesAt) >> 2);
  let start = 0;
  for (const [i, { normal, corners }] of faces.entries()) {
    writeVec(f64, (itemsAddress + i * FACE) >> 3, normal);
    i32.set([start, corners.length], (itemsAddress + i * FACE + 24) >> 2);
    start += corners.length;
  }
  for (const [i, { material, position, rotation }] of parts.entries()) {
    const at = itemsAddress + i * PART;
    i32.set([partAddresses[i]!, material ? 1 : 0], at >> 2);
    if (material) f64.set(encodeMaterial(material), (at + 8) >> 3);
    for (const [k, column] of [...axesOf(rotation), position].entries())
      writeVec(f64, ((at + 48) >> 3) + 3 * k, column);
  }
  if (mesh || parts.length > 0) {
    kernel.calls.indexPieces(address);
    allocations.push(heap.i32[(address + TREE) >> 2]!);
  }
  return { address, itemsAddress };
}

export function writeGeometry(operation: string, kernel: Kernel, solid: Solid): Written {
  const allocations: number[] = [];
  try {
    return { ...write(operation, kernel, solid, allocations), allocations };
  } catch (error) {
    for (const address of allocations) kernel.heap.free(address);
    throw error;
  }
}
