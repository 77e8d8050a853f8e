// The triangles or edges that wrap a set of points.

import { Vec3 } from '@orrery/maths';
import { invalidArgument, OrreryError } from '@orrery/runtime/engine';
import { MIN_SIZE } from './definition.js';
import { areaVectorOf } from './moments.js';

const MAX_TRIANGLES = 8188;
/** Points this near a plane or a line, as a share of the shape's size, lie on it. It forgives single precision. */
export const FLATNESS = 1e-6;

export type Triangle = readonly [Vec3, Vec3, Vec3];

export function bestOf<T>(items: readonly T[], score: (item: T) => number): T {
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
export function outlineOf(points: readonly Vec3[], normal: Vec3, tolerance: number): Vec3[] {
  const far = bestOf(points, (point) => Vec3.distance(point, points[0]!));
  const farther = bestOf(points, (point) => Vec3.distance(point, far));
  const chain = (from: Vec3, to: Vec3, candidates: readonly Vec3[]): Vec3[] => {
    const outward = Vec3.normalize(Vec3.cross(Vec3.sub(to, from), normal));
    const heightOf = (point: Vec3): number => Vec3.dot(Vec3.sub(point, from), outward);
    const outside = candidates.filter((point) => point !== to && heightOf(point) > tolerance);
    if (outside.length === 0) return [from];
    const apex = bestOf(outside, heightOf);
    return [...chain(from, apex, outside), ...chain(apex, to, outside)];
  };
  return [...chain(far, farther, points), ...chain(farther, far, points)];
}

export function triangulate(operation: string, points: readonly Vec3[], size: number): Triangle[] {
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
