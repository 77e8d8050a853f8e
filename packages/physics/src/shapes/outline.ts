// Chains and concave polygons, cut into convex pieces. The 2D plane is X/Z here, and outlines run from X towards Z.

import { Quat, Vec3 } from '@orrery/maths';
import { invalidArgument } from '@orrery/runtime/engine';
import { HULL } from '../state/codes.js';
import { MIN_SIZE } from './definition.js';
import { alignedMoments, MomentSum } from './moments.js';
import type { OutlineCorner, PlacedPart, Solid } from './solid.js';

const ZERO: Vec3 = { x: 0, y: 0, z: 0 };

/** Twice the area of a triangle: above 0 if it turns from X towards Z. */
const turnOf = (a: Vec3, b: Vec3, c: Vec3): number => (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
const towards = (from: Vec3, to: Vec3 | undefined): Vec3 => (to ? Vec3.normalize(Vec3.sub(to, from)) : ZERO);

function outwardOf(from: Vec3, to: Vec3): Vec3 {
  const { x, z } = towards(from, to);
  return { x: z, y: 0, z: 0 - x };
}

/** Editors repeat points, and close an outline by repeating its first. */
function withoutRepeats(points: readonly Vec3[], isLoop: boolean): Vec3[] {
  const kept = [points[0]!];
  for (const point of points) if (Vec3.distance(point, kept.at(-1)!) >= MIN_SIZE) kept.push(point);
  if (isLoop && kept.length > 1 && Vec3.distance(kept[0]!, kept.at(-1)!) < MIN_SIZE) kept.pop();
  return kept;
}

/** `corners` index `points`. Two of them make a segment, both of whose sides are bare. */
function pieceOf(points: readonly Vec3[], corners: readonly number[], isLoop: boolean): PlacedPart {
  const count = points.length;
  const at = (index: number): Vec3 | undefined => points[isLoop ? (index + count) % count : index];
  const position = points[corners[0]!]!;
  const vertices = corners.map((corner) => Vec3.sub(points[corner]!, position));
  const sum = new MomentSum(ZERO);
  const faces = vertices.map((from, i) => {
    const next = (i + 1) % vertices.length;
    sum.addTriangle([ZERO, from, vertices[next]!], turnOf(ZERO, from, vertices[next]!) / 2);
    return { normal: outwardOf(from, vertices[next]!), corners: [i, next] };
  });
  const isSegment = corners.length === 2;
  const outline = corners.map((corner, i): OutlineCorner => {
    const isBare = isSegment || corners[(i + 1) % corners.length] === (corner + 1) % count;
    return {
      point: vertices[i]!,
      backward: towards(points[corner]!, at(corner - 1)),
      forward: towards(points[corner]!, at(corner + 1)),
      normal: isBare ? faces[i]!.normal : ZERO,
    };
  });
  const reach = vertices.reduce((most, vertex) => Math.max(most, Vec3.length(vertex)), 0);
  const moments = isSegment ? alignedMoments(reach, ZERO, Vec3.scale(vertices[1]!, 0.5)) : sum.total();
  const solid: Solid = {
    kind: HULL,
    radius: 0,
    half: ZERO,
    moments,
    reach,
    vertices,
    extremes: vertices,
    faces,
    outline,
  };
  return { solid, position, rotation: Quat.create(), material: undefined };
}

export function chainParts(operation: string, given: readonly Vec3[], isLoop: boolean): PlacedPart[] {
  const isClosed = isLoop || (given.length > 3 && Vec3.distance(given[0]!, given.at(-1)!) < MIN_SIZE);
  const points = withoutRepeats(given, isClosed);
  if (points.length < 2) throw invalidArgument(operation, "the chain's points are all in one place.");
  const count = isClosed && points.length > 2 ? points.length : points.length - 1;
  return Array.from({ length: count }, (_, i) => pieceOf(points, [i, (i + 1) % points.length], isClosed));
}

function requireSimple(operation: string, points: readonly Vec3[], given: readonly Vec3[]): void {
  const after = (i: number): Vec3 => points[(i + 1) % points.length]!;
  for (const [i, a] of points.entries()) {
    for (let k = i + 2; k < points.length; k++) {
      const [b, c, d] = [after(i), points[k]!, after(k)];
      if (turnOf(a, b, c) * turnOf(a, b, d) >= 0 || turnOf(c, d, a) * turnOf(c, d, b) >= 0) continue;
      const problem = `the polygon crosses itself, between points ${given.indexOf(a)} and ${given.indexOf(c)}. Untangle it, or use a chain.`;
      throw invalidArgument(operation, problem);
    }
  }
}

/** Ear clipping. Each triangle ends with the ear's base, from its last corner to its first. */
function triangulate(operation: string, points: readonly Vec3[]): number[][] {
  const ring = [...points.keys()];
  const triangles: number[][] = [];
  for (let at = 0, tries = 0; ring.length > 2; ) {
    const corners = [0, 1, 2].map((i) => ring[(at + i) % ring.length]!);
    const [a, b, c] = corners.map((corner) => points[corner]!) as [Vec3, Vec3, Vec3];
    const isInside = (p: Vec3): boolean =>
      turnOf(a, b, p) >= 0 &&
      turnOf(b, c, p) >= 0 &&
      turnOf(c, a, p) >= 0 &&
      ![a, b, c].some((q) => Vec3.equals(p, q));
    const turn = turnOf(a, b, c);
    // When no ear is left, what remains has no area.
    const isFlat = tries > ring.length && Math.abs(turn) < MIN_SIZE * Vec3.distance(a, b);
    if (isFlat || (turn > 1e-12 && !ring.some((corner) => isInside(points[corner]!)))) {
      if (!isFlat) triangles.push(corners);
      ring.splice((at + 1) % ring.length, 1);
      tries = 0;
    } else if (++tries > 2 * ring.length + 1) {
      throw invalidArgument(operation, 'the polygon overlaps itself. Untangle it, or use a chain.');
    }
    at = (at + 1) % ring.length;
  }
  return triangles;
}

/** Hertel and Mehlhorn's method: removes each cut whose two sides make a convex piece together. */
function mergeConvex(points: readonly Vec3[], triangles: number[][]): number[][] {
  const byEdge = new Map<number, number[]>();
  const keyOf = (from: number, to: number): number => from * points.length + to;
  const pieces = new Set<number[]>();
  for (let piece of triangles) {
    const [a, b, c] = piece as [number, number, number];
    for (const [from, to] of [
      [a, b],
      [b, c],
    ] as const) {
      const other = byEdge.get(keyOf(to, from));
      if (!other) continue;
      const startAt = (ring: number[], corner: number): number[] => [
        ...ring.slice(ring.indexOf(corner)),
        ...ring.slice(0, ring.indexOf(corner)),
      ];
      const joined = [...startAt(piece, to).slice(0, -1), ...startAt(other, from).slice(0, -1)];
      const at = (i: number): Vec3 => points[joined[i % joined.length]!]!;
      if (joined.length > 8 || joined.some((_, i) => turnOf(at(i), at(i + 1), at(i + 2)) <= 1e-12)) continue;
      pieces.delete(other);
      piece = joined;
    }
    pieces.add(piece);
    for (const [i, corner] of piece.entries())
      byEdge.set(keyOf(corner, piece[(i + 1) % piece.length]!), piece);
  }
  return [...pieces];
}

export function polygonParts(operation: string, given: readonly Vec3[]): PlacedPart[] {
  const all = withoutRepeats(given, true);
  const points = all.filter((point, i) => turnOf(all.at(i - 1)!, point, all[(i + 1) % all.length]!) !== 0);
  requireSimple(operation, points, given);
  const area = points.reduce((sum, point, i) => sum + turnOf(points[0]!, points.at(i - 1)!, point), 0);
  if (Math.abs(area) < MIN_SIZE * MIN_SIZE)
    throw invalidArgument(
      operation,
      "the polygon's points lie on one line. Give it some area, or use a chain.",
    );
  if (area < 0) points.reverse();
  return mergeConvex(points, triangulate(operation, points)).map((corners) => pieceOf(points, corners, true));
}
