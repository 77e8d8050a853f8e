import { FACE, GEOMETRY, OUTLINE_CORNER, PART } from '../kernel-records.js';
import { encodeMaterial } from '../materials.js';
import { HEIGHT_FIELD } from '../state/codes.js';
import type { Kernel } from '../state/kernel.js';
import { numbersOf, sizeOf, writeRecord } from '../state/layout.js';
import { List, writeVec } from '../state/table.js';
import { axesOf, inertiaOf, isIsotropic } from './moments.js';
import { boundsOf, innerRadiusOf, type Solid } from './solid.js';
import { stackingSizeOf } from './stacking.js';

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
  const {
    vertices = [],
    faces = [],
    parts = [],
    outline = [],
    mesh,
    gridSize = { x: 0, y: 0, z: 0 },
    moments,
  } = solid;
  const partAddresses = parts.map((part) => write(operation, kernel, part.solid, allocations).address);
  const indices = mesh?.indices ?? faces.flatMap((face) => face.corners);
  const [header, faceBytes, partBytes] = [(sizeOf(GEOMETRY) + 7) & ~7, sizeOf(FACE), sizeOf(PART)];
  const outlineAt = header + faceBytes * faces.length + partBytes * parts.length;
  const verticesAt = outlineAt + sizeOf(OUTLINE_CORNER) * outline.length;
  const indicesAt = verticesAt + 24 * vertices.length;
  const cellsAt = indicesAt + 4 * indices.length;
  const cellBytes = solid.kind === HEIGHT_FIELD ? 4 : 1;
  const address = heap.allocate(cellsAt + cellBytes * gridSize.x * gridSize.y * gridSize.z, operation);
  allocations.push(address);

  const itemsAddress = address + (solid.gridSize ? cellsAt : header);
  const { centre, half } = boundsOf(solid);
  writeRecord(heap, address, GEOMETRY, {
    kind: solid.kind,
    count: mesh ? indices.length / 6 : parts.length + vertices.length,
    faceCount: faces.length,
    isClosed: mesh?.isClosed,
    vertices: address + verticesAt,
    indices: address + indicesAt,
    items: itemsAddress,
    sizeX: gridSize.x,
    sizeY: gridSize.y,
    sizeZ: gridSize.z,
    radius: solid.radius,
    reach: solid.reach,
    half: solid.half,
    aabb: [centre, half].flatMap(numbersOf),
    center: moments.center,
    inertia: inertiaOf(moments),
    innerRadius: innerRadiusOf(solid),
    stackingSize: stackingSizeOf(solid),
    isIsotropic: isIsotropic(moments),
    outline: address + outlineAt,
    outlineCount: outline.length,
  });
  for (const [i, corner] of outline.entries())
    writeRecord(heap, address + outlineAt + i * sizeOf(OUTLINE_CORNER), OUTLINE_CORNER, corner);
  for (const [i, vertex] of vertices.entries())
    writeVec(heap.f64, ((address + verticesAt) >> 3) + 3 * i, vertex);
  heap.i32.set(indices, (address + indicesAt) >> 2);
  let start = 0;
  for (const [i, { normal, corners }] of faces.entries()) {
    writeRecord(heap, itemsAddress + i * faceBytes, FACE, { normal, start, count: corners.length });
    start += corners.length;
  }
  for (const [i, { material, position, rotation }] of parts.entries()) {
    writeRecord(heap, itemsAddress + i * partBytes, PART, {
      geometryAddress: partAddresses[i],
      hasMaterial: material !== undefined,
      material: material && encodeMaterial(material),
      frame: [...axesOf(rotation), position].flatMap(numbersOf),
    });
  }
  if (mesh || parts.length > 0) {
    kernel.calls.indexPieces(address);
    allocations.push(new List(kernel, address + GEOMETRY.nodes.offset).addressOf(0));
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
