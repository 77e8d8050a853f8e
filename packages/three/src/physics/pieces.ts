import { type InstancedMesh, Matrix4, type Mesh, type Object3D, Vector3 } from 'three';

/** One mesh, or one instance of an instanced mesh. */
export interface Piece {
  /** The vertices that its triangles use, in the mesh's own axes. */
  readonly points: readonly Vector3[];
  /** Three for each triangle. */
  readonly indices: readonly number[];
  /** From the mesh's axes to the collider's. It may scale, shear and mirror. */
  readonly matrix: Matrix4;
}

/** Reads through `getVertexPosition`, which handles interleaved, quantised, morphed and skinned vertices. */
function readTriangles(mesh: Mesh): Omit<Piece, 'matrix'> {
  const { index, drawRange, attributes } = mesh.geometry;
  const end = Math.min((index ?? attributes.position)?.count ?? 0, drawRange.start + drawRange.count);
  const points: Vector3[] = [];
  const indices: number[] = [];
  const pointOfVertex = new Map<number, number>();
  for (let at = drawRange.start; at < end - ((end - drawRange.start) % 3); at++) {
    const vertex = index ? index.getX(at) : at;
    if (!pointOfVertex.has(vertex))
      pointOfVertex.set(vertex, points.push(mesh.getVertexPosition(vertex, new Vector3())) - 1);
    indices.push(pointOfVertex.get(vertex)!);
  }
  return { points, indices };
}

/** Every mesh from `object` down, in the axes that `fromWorld` leads to. A node that `filter` refuses hides its children too. */
export function listPieces(
  object: Object3D,
  fromWorld: Matrix4,
  filter: (node: Object3D) => boolean,
): Piece[] {
  const below = object.children.filter(filter).flatMap((child) => listPieces(child, fromWorld, filter));
  const mesh = object as Mesh & Partial<InstancedMesh>;
  const triangles = mesh.isMesh ? readTriangles(mesh) : undefined;
  if (!triangles?.indices.length) return below;
  const matrix = fromWorld.clone().multiply(mesh.matrixWorld);
  if (!mesh.isInstancedMesh) return [{ ...triangles, matrix }, ...below];
  const instances = Array.from({ length: mesh.count }, (_, instance) => ({
    ...triangles,
    matrix: new Matrix4().fromArray(mesh.instanceMatrix!.array, 16 * instance).premultiply(matrix),
  }));
  return [...instances, ...below];
}
