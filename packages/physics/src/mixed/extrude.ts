// A 2D solid as the prism that 3D colliders meet. A prism's mass is never used, so it keeps the flat one's moments.

import { Quat, Vec3 } from '@orrery/maths';
import type { PlacedPart, Solid } from '../shapes/solid.js';
import { BOX, CAPSULE, COMPOUND, CYLINDER, GRID, HULL, SPHERE } from '../state/codes.js';

function upright(solid: Solid, kind: number, x: number, height: number, z: number): Solid {
  const half = { x, y: height, z };
  const reach = Vec3.length(kind === CYLINDER ? { ...half, z: 0 } : half);
  return { kind, radius: 0, half, reach, moments: solid.moments, extremes: [half, Vec3.scale(half, -1)] };
}

function extrudePolygon({ vertices = [], faces = [] }: Solid, height: number): Partial<Solid> {
  const count = vertices.length;
  const ring = [...vertices.keys()];
  const sides = faces.map(({ normal, corners: [from, to] }) => ({
    normal,
    corners: [from!, to!, to! + count, from! + count],
  }));
  return {
    vertices: [-height, height].flatMap((y) => vertices.map((vertex) => ({ ...vertex, y }))),
    faces: [
      ...sides,
      { normal: Vec3.create(0, -1, 0), corners: ring },
      { normal: Vec3.create(0, 1, 0), corners: ring.map((index) => index + count) },
    ],
  };
}

/** A capsule becomes a box and two cylinders. */
function piecesOf(part: PlacedPart, height: number): PlacedPart[] {
  const { solid, position, rotation } = part;
  const { radius, half } = solid;
  if (solid.kind !== CAPSULE || half.z === 0) return [{ ...part, solid: extrude(solid, height) }];
  const ends = [-1, 1].map((sense) => ({
    ...part,
    solid: upright(solid, CYLINDER, radius, height, radius),
    position: Vec3.add(position, Quat.rotate(rotation, Vec3.scale(half, sense))),
  }));
  return [{ ...part, solid: upright(solid, BOX, radius, height, half.z) }, ...ends];
}

/** `height` is half its thickness. It is centred on the plane, except that a grid starts there. */
export function extrude(solid: Solid, height: number): Solid {
  const { kind, radius, half } = solid;
  if (kind === SPHERE || (kind === CAPSULE && half.z === 0))
    return upright(solid, CYLINDER, radius, height, radius);
  if (kind === BOX) return upright(solid, BOX, half.x, height, half.z);
  const levels = kind === GRID ? [0, 2 * height] : [-height, height];
  const tall = {
    ...solid,
    reach: Vec3.length(Vec3.create(solid.reach, levels[1], 0)),
    extremes: levels.flatMap((y) => solid.extremes.map((point) => ({ ...point, y }))),
  };
  if (kind === GRID) return { ...tall, half: { ...half, y: height } };
  if (kind === HULL) return { ...tall, ...extrudePolygon(solid, height) };
  const whole = { solid, position: Vec3.create(), rotation: Quat.create(), material: undefined };
  const pieces = (solid.parts ?? [whole]).map((part) => piecesOf(part, height));
  // Each part keeps its index, and the ends of capsules follow.
  const parts = [...pieces.map(([first]) => first!), ...pieces.flatMap(([, ...ends]) => ends)];
  return { ...tall, kind: COMPOUND, radius: 0, parts };
}
