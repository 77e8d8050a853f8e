import { Vec3 } from '@orrery/maths';
import { invalidArgument } from '@orrery/runtime/engine';
import { areaVectorOf, MomentSum, type Moments } from './moments.js';

export interface Mesh {
  /** Six for each triangle, as the kernel's `Geometry.indices`. */
  readonly indices: Int32Array;
  readonly isClosed: boolean;
  readonly moments: Moments;
}

/** Modelling tools repeat a point wherever normals or textures break, but the surface goes on. */
function weld(points: readonly Vec3[]): number[] {
  const firsts = new Map<string, number>();
  return points.map(({ x, y, z }, index) => {
    const key = `${x} ${y} ${z}`;
    if (!firsts.has(key)) firsts.set(key, index);
    return firsts.get(key)!;
  });
}

/** Fills in each edge's neighbour. Returns whether every edge is matched by one that runs the other way. */
function joinEdges(indices: Int32Array, pointCount: number): boolean {
  const edges = new Map<number, { first: number; uses: number; balance: number }>();
  const farCorner = (at: number): number => indices[at - (at % 3) + ((at + 2) % 3)]!;
  for (let start = 0; start < indices.length; start += 6) {
    for (let at = start; at < start + 3 && indices[start]! >= 0; at++) {
      const [from, to] = [indices[at]!, indices[start + ((at + 1) % 3)]!];
      const key = Math.min(from, to) * pointCount + Math.max(from, to);
      const edge = edges.get(key) ?? { first: at, uses: 0, balance: 0 };
      edges.set(key, edge);
      edge.balance += Math.sign(to - from);
      // A triangle's own back face is no neighbour.
      if (farCorner(at) === farCorner(edge.first) || ++edge.uses > 1) continue;
      indices[at + 3] = farCorner(edge.first);
      indices[edge.first + 3] = farCorner(at);
    }
  }
  return [...edges.values()].every(({ balance }) => balance === 0);
}

export function buildMesh(
  operation: string,
  points: readonly Vec3[],
  given: ArrayLike<number>,
  inertia: 'solid' | 'shell' | undefined,
): Mesh {
  const welded = weld(points);
  const indices = new Int32Array(2 * given.length).fill(-1);
  const shell = new MomentSum(points[given[0]!]!);
  const solid = new MomentSum(points[given[0]!]!);
  const slivers: number[] = [];
  for (let at = 0; at < given.length; at += 3) {
    const corners = [0, 1, 2].map((i) => welded[given[at + i]!]!);
    if (new Set(corners).size < 3) continue;
    const triangle = corners.map((corner) => points[corner]!);
    const area = Vec3.length(areaVectorOf(triangle));
    // One without area still closes the surface, but nothing can touch it.
    if (area < 1e-14) slivers.push(2 * at);
    indices.set(corners, 2 * at);
    shell.addTriangle(triangle, area);
    solid.addCone(triangle);
  }
  const [surface, volume] = [shell.total(), solid.total()];
  if (!(surface.measure > 1e-12)) throw invalidArgument(operation, 'the mesh has no triangle with any area.');
  const hasVolume = Math.abs(volume.measure) > 1e-7 * surface.measure * Math.sqrt(surface.measure);
  const isClosed = joinEdges(indices, points.length) && hasVolume;
  if (inertia === 'solid' && !isClosed) {
    throw invalidArgument(
      operation,
      "inertia 'solid' needs a closed mesh whose triangles all wind the same way. Use 'shell'.",
    );
  }
  for (const at of slivers) indices[at] = -1;
  if (isClosed && volume.measure < 0) {
    for (let at = 0; at < indices.length; at += 6) {
      if (indices[at]! >= 0)
        indices.set(
          [0, 2, 1, 5, 4, 3].map((i) => indices[at + i]!),
          at,
        );
    }
  }
  const isSolid = isClosed && inertia !== 'shell';
  return { indices, isClosed, moments: isSolid ? { ...volume, measure: Math.abs(volume.measure) } : surface };
}
