// Shapes as line segments: six numbers each, in the shape's own frame.

import { cos, Quat, sin, Vec3 } from '@orrery/maths';
import type { Solid } from '../shapes/solid.js';
import { BOX, CAPSULE, CONE, CYLINDER, SPHERE } from '../state/codes.js';

const SEGMENTS = 24;
const X: Vec3 = { x: 1, y: 0, z: 0 };
const Y: Vec3 = { x: 0, y: 1, z: 0 };
const Z: Vec3 = { x: 0, y: 0, z: 1 };

type Line = readonly [Vec3, Vec3];

/** `share` of a whole circle, from `u` towards `v`. */
function arc(center: Vec3, u: Vec3, v: Vec3, radius: number, share: number = 1): Line[] {
  const at = (step: number): Vec3 => {
    const angle = (2 * Math.PI * step) / SEGMENTS;
    return Vec3.add(center, Vec3.add(Vec3.scale(u, radius * cos(angle)), Vec3.scale(v, radius * sin(angle))));
  };
  return Array.from({ length: SEGMENTS * share }, (_, step) => [at(step), at(step + 1)]);
}

function boxLines({ x, y, z }: Vec3): Line[] {
  const corner = (bits: number): Vec3 => ({
    x: bits & 1 ? x : -x,
    y: bits & 2 ? y : -y,
    z: bits & 4 ? z : -z,
  });
  return [0, 1, 2, 3, 4, 5, 6, 7].flatMap((from) =>
    [1, 2, 4].flatMap((bit): Line[] =>
      from & bit || (y === 0 && (from | bit) & 2) ? [] : [[corner(from), corner(from | bit)]],
    ),
  );
}

/** A ball is a capsule with no length. */
function capsuleLines({ radius, half }: Solid, isFlat: boolean): Line[] {
  const [up, sides] = isFlat ? [Z, [X]] : [Y, [X, Z]];
  const isBall = Vec3.length(half) === 0;
  const lines = sides.flatMap((side) =>
    [1, -1].flatMap((sense): Line[] => {
      const [end, out] = [Vec3.scale(half, sense), Vec3.scale(side, sense * radius)];
      const cap = arc(end, side, Vec3.scale(up, sense), radius, 0.5);
      return isBall ? cap : [...cap, [Vec3.add(out, half), Vec3.sub(out, half)]];
    }),
  );
  // The spoke shows how a circle has turned.
  if (isFlat) return isBall ? [...lines, [half, Vec3.scale(X, radius)]] : lines;
  return [
    ...lines,
    ...(isBall ? [1] : [1, -1]).flatMap((sense) => arc(Vec3.scale(half, sense), X, Z, radius)),
  ];
}

function roundLines({ kind, half }: Solid): Line[] {
  const top = kind === CONE ? 0 : half.x;
  const sides = [X, Z].flatMap((side) =>
    [1, -1].map(
      (sense): Line => [
        { ...Vec3.scale(side, sense * half.x), y: -half.y },
        { ...Vec3.scale(side, sense * top), y: half.y },
      ],
    ),
  );
  const ends = (kind === CONE ? [-1] : [-1, 1]).flatMap((sense) =>
    arc(Vec3.scale(Y, sense * half.y), X, Z, half.x),
  );
  return [...sides, ...ends];
}

/** Each edge of a hull's faces or of a mesh's triangles, once. */
function edgeLines({ vertices = [], faces = [], mesh }: Solid): Line[] {
  const edges = new Map<number, Line>();
  const addLoop = (corners: ArrayLike<number>): void => {
    for (let i = 0; i < corners.length; i++) {
      const [from, to] = [corners[i]!, corners[(i + 1) % corners.length]!];
      edges.set(Math.min(from, to) * vertices.length + Math.max(from, to), [vertices[from]!, vertices[to]!]);
    }
  };
  for (const { corners } of faces) addLoop(corners);
  for (let at = 0; mesh && at < mesh.indices.length; at += 6)
    if (mesh.indices[at]! >= 0) addLoop(mesh.indices.subarray(at, at + 3));
  return [...edges.values()];
}

function linesOf(solid: Solid, isFlat: boolean): Line[] {
  const { kind, parts } = solid;
  if (kind === BOX) return boxLines(solid.half);
  if (kind === SPHERE || kind === CAPSULE) return capsuleLines(solid, isFlat);
  if (kind === CYLINDER || kind === CONE) return roundLines(solid);
  if (!parts) return edgeLines(solid);
  return parts.flatMap(({ solid: part, position, rotation }) => {
    const place = (point: Vec3): Vec3 => Vec3.add(position, Quat.rotate(rotation, point));
    return linesOf(part, isFlat).map(([from, to]): Line => [place(from), place(to)]);
  });
}

const flatten = (lines: readonly Line[]): Float64Array =>
  Float64Array.from(lines.flatMap(([from, to]) => [from.x, from.y, from.z, to.x, to.y, to.z]));

export function wireOf(solid: Solid, isFlat: boolean): Float64Array {
  return flatten(linesOf(solid, isFlat));
}

/** The corners of a box that reaches 1 from its middle. */
export function unitBoxWire(): Float64Array {
  return flatten(boxLines({ x: 1, y: 1, z: 1 }));
}
