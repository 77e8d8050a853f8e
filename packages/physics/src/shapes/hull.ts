import { Vec3 } from '@orrery/maths';
import { invalidArgument } from '@orrery/runtime/engine';
import { flattenFaces, straightenEdges } from './flatten.js';
import { areaVectorOf, MomentSum, type Moments } from './moments.js';
import { bestOf, FLATNESS, outlineOf, triangulate } from './wrap.js';

export interface Hull {
  readonly vertices: readonly Vec3[];
  /** A polygon's faces are its edges. */
  readonly faces: readonly { readonly normal: Vec3; readonly corners: readonly number[] }[];
  readonly moments: Moments;
}

function sizeOf(points: readonly Vec3[]): number {
  return (
    2 *
    Vec3.distance(
      points[0]!,
      bestOf(points, (point) => Vec3.distance(point, points[0]!)),
    )
  );
}

/** The convex hull of points on the grid, with triangles that are nearly in one plane joined into one face. */
export function buildHull(operation: string, given: readonly Vec3[]): Hull {
  const points = [...new Map(given.map((point) => [`${point.x} ${point.y} ${point.z}`, point])).values()];
  const size = sizeOf(points);
  const exact = triangulate(operation, points, size);
  const flattened = flattenFaces(exact, size);
  const triangles = flattened ? triangulate(operation, flattened, size) : exact;
  const corners = [...new Set(triangles.flat())];
  const sum = new MomentSum(corners[0]!);
  const facesAt = new Map<Vec3, Set<Vec3>[]>(corners.map((corner) => [corner, []]));
  const indices = new Map<Vec3, number>();
  const faces: Hull['faces'][number][] = [];
  // Large triangles have the truest normals.
  const bySize = triangles
    .map((triangle) => ({ triangle, area: areaVectorOf(triangle) }))
    .sort((u, v) => Vec3.length(v.area) - Vec3.length(u.area));
  for (const { triangle, area } of bySize) {
    sum.addCone(triangle);
    if (facesAt.get(triangle[0])!.some((face) => face.has(triangle[1]) && face.has(triangle[2]))) continue;
    const normal = Vec3.normalize(area);
    const level = Vec3.dot(triangle[0], normal) - FLATNESS * size;
    const inPlane = new Set(corners.filter((corner) => Vec3.dot(corner, normal) >= level));
    for (const corner of inPlane) facesAt.get(corner)!.push(inPlane);
    const outline = outlineOf([...inPlane], normal, FLATNESS * size);
    if (outline.length < 3) continue;
    for (const corner of outline) if (!indices.has(corner)) indices.set(corner, indices.size);
    faces.push({ normal, corners: outline.map((corner) => indices.get(corner)!) });
  }
  return { vertices: [...indices.keys()], faces, moments: sum.total() };
}

/** A convex polygon in the X/Z plane, from its corners in any order. */
export function buildPolygon(operation: string, points: readonly Vec3[]): Hull {
  const up = Vec3.create(0, 1, 0);
  const size = sizeOf(points);
  const vertices = straightenEdges(outlineOf(points, up, FLATNESS * size), size);
  if (vertices.length < 3)
    throw invalidArgument(operation, "the polygon's points lie on one line. Give it some area.");
  const sum = new MomentSum(vertices[0]!);
  const faces = vertices.map((from, i) => {
    const next = (i + 1) % vertices.length;
    const fan = [vertices[0]!, from, vertices[next]!];
    sum.addTriangle(fan, areaVectorOf(fan).y);
    return { normal: Vec3.normalize(Vec3.cross(Vec3.sub(vertices[next]!, from), up)), corners: [i, next] };
  });
  const inner = points.findIndex((point) =>
    faces.every(({ normal }, i) => Vec3.dot(Vec3.sub(point, vertices[i]!), normal) < -2e-3 * size),
  );
  if (inner >= 0) {
    throw invalidArgument(
      operation,
      `the polygon is concave at point ${inner}. Split it into the convex parts of a compound.`,
    );
  }
  return { vertices, faces, moments: sum.total() };
}
