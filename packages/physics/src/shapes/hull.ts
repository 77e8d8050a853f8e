import { Vec3 } from '@orrery/maths';
import { invalidArgument, OrreryError } from '@orrery/runtime/engine';
import { MIN_SIZE } from './definition.js';
import { areaVectorOf, MomentSum, type Moments } from './moments.js';

export interface Hull {
  readonly vertices: readonly Vec3[];
  /** A polygon's faces are its edges. */
  readonly faces: readonly { readonly normal: Vec3; readonly corners: readonly number[] }[];
  readonly moments: Moments;
}

const MAX_TRIANGLES = 8188;
/** Points this near a plane or a line, as a share of the shape's size, lie on it. It forgives single precision. */
const FLATNESS = 1e-6;

type Triangle = readonly [Vec3, Vec3, Vec3];

function bestOf<T>(items: readonly T[], score: (item: T) => number): T {
  let [best, highest] = [items[0] as T, -Infinity];
  for (const item of items) {
    const value = score(item);
    if (value > highest) [best, highest] = [item, value];
  }
  return best;
}

/** Whether `point` is strictly in front of a triangle. Exact, because a wrong answer would tear the hull. */
function isInFront([a, b, c]: Triangle, point: Vec3, size: number): boolean {
  const estimate = Vec3.dot(Vec3.cross(Vec3.sub(b, a), Vec3.sub(c, a)), Vec3.sub(point, a));
  if (Math.abs(estimate) > 1e-13 * size * size * size) return estimate > 0;
  const [u, v, w] = [b, c, point].map((p) =>
    Object.values(Vec3.sub(p, a)).map((d) => BigInt(d * 2 ** 32)),
  ) as [bigint[], bigint[], bigint[]];
  const term = (i: number, j: number, k: number): bigint => w[i]! * (u[j]! * v[k]! - u[k]! * v[j]!);
  return term(0, 1, 2) + term(1, 2, 0) + term(2, 0, 1) > 0n;
}

/** The outline of points in a plane, anticlockwise about `normal`, without those that lie on its edges. */
function outlineOf(points: readonly Vec3[], normal: Vec3, tolerance: number): Vec3[] {
  const far = bestOf(points, (point) => Vec3.distance(point, points[0]!));
  const farther = bestOf(points, (point) => Vec3.distance(point, far));
  const chain = (from: Vec3, to: Vec3, candidates: readonly Vec3[]): Vec3[] => {
    const outward = Vec3.normalize(Vec3.cross(Vec3.sub(to, from), normal));
    const heightOf = (point: Vec3): number => Vec3.dot(Vec3.sub(point, from), outward);
    const outside = candidates.filter((point) => heightOf(point) > tolerance);
    if (outside.length === 0) return [from];
    const apex = bestOf(outside, heightOf);
    return [...chain(from, apex, outside), ...chain(apex, to, outside)];
  };
  return [...chain(far, farther, points), ...chain(farther, far, points)];
}

function triangulate(operation: string, points: readonly Vec3[], size: number): Triangle[] {
  const a = bestOf(points, (point) => Vec3.distance(point, points[0]!));
  const b = bestOf(points, (point) => Vec3.distance(point, a));
  const c = bestOf(points, (point) => Vec3.length(areaVectorOf([a, b, point])));
  const up = Vec3.normalize(areaVectorOf([a, b, c]));
  const heightOf = (point: Vec3): number => Vec3.dot(Vec3.sub(point, a), up);
  const d = bestOf(points, (point) => Math.abs(heightOf(point)));
  if (Math.abs(heightOf(d)) < Math.max(MIN_SIZE / 2, 4 * FLATNESS * size)) {
    throw invalidArgument(
      operation,
      "the hull's points lie in one plane. Give it some thickness, or use a triangle mesh.",
    );
  }
  const [p, q] = heightOf(d) > 0 ? [c, b] : [b, c];
  let triangles: Triangle[] = [
    [a, p, q],
    [p, a, d],
    [q, p, d],
    [a, q, d],
  ];
  // Far points first: most of the rest then turn out to be inside.
  const middle = Vec3.lerp(a, b, 0.5);
  for (const point of [...points].sort((u, v) => Vec3.distance(v, middle) - Vec3.distance(u, middle))) {
    const seen = new Set(triangles.filter((triangle) => isInFront(triangle, point, size)));
    if (seen.size === 0) continue;
    const edges = [...seen].flatMap((triangle) =>
      triangle.map((from, i) => [from, triangle[(i + 1) % 3]!] as const),
    );
    const horizon = edges.filter(([from, to]) => !edges.some((edge) => edge[0] === to && edge[1] === from));
    triangles = [
      ...triangles.filter((triangle) => !seen.has(triangle)),
      ...horizon.map((edge) => [...edge, point] as const),
    ];
    if (triangles.length > MAX_TRIANGLES) {
      throw new OrreryError('limit-exceeded', operation, 'the hull has more than 4096 corners. Simplify it.');
    }
  }
  return triangles;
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

/** The convex hull of points on the grid, with triangles in one plane joined into one face. */
export function buildHull(operation: string, given: readonly Vec3[]): Hull {
  const points = [...new Map(given.map((point) => [`${point.x} ${point.y} ${point.z}`, point])).values()];
  const size = sizeOf(points);
  const triangles = triangulate(operation, points, size);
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
  const vertices = outlineOf(points, up, FLATNESS * size);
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
    faces.every(({ normal }, i) => Vec3.dot(Vec3.sub(point, vertices[i]!), normal) < -1e-3 * size),
  );
  if (inner >= 0) {
    throw invalidArgument(
      operation,
      `the polygon is concave at point ${inner}. Split it into the convex parts of a compound.`,
    );
  }
  return { vertices, faces, moments: sum.total() };
}
