// How much of a shape lies under a plane. Its surface is cut at the plane, and each piece spans a tetrahedron with a point
// of the plane, so the lid adds nothing. A 2D shape is a prism one metre thick.

import { cos, pow, Quat, sin, Vec3 } from '@orrery/maths';
import type { Geometry } from '../shapes/geometry-cache.js';
import { buildSolid, type Solid } from '../shapes/solid.js';
import { BOX, CAPSULE, CONE, CYLINDER, SPHERE } from '../state/codes.js';

export interface Displacement {
  /** Cubic metres, or square metres in 2D. */
  readonly volume: number;
  /** Its middle. */
  readonly center: Vec3;
  /** Of the cut: how fast the volume grows as it sinks. */
  readonly area: number;
}

type Triangle = readonly [Vec3, Vec3, Vec3];

const SEGMENTS = 16;

const arc = (radius: number, from: number, to: number, lift: number, steps: number): [number, number][] =>
  Array.from({ length: steps + 1 }, (_, step) => {
    const angle = Math.PI * (from + ((to - from) * step) / steps);
    return [radius * cos(angle), lift + radius * sin(angle)];
  });

const fan = (corners: readonly Vec3[]): Triangle[] =>
  corners.slice(2).map((corner, i) => [corners[0]!, corners[i + 1]!, corner]);

/** The sides between rings, and lids on the first and the last. */
function skin(rings: readonly (readonly Vec3[])[]): Triangle[] {
  const sides = rings.slice(1).flatMap((ring, level) =>
    ring.flatMap((corner, i) => {
      const [below, next] = [rings[level]!, (i + 1) % ring.length];
      return fan([corner, ring[next]!, below[next]!, below[i]!]);
    }),
  );
  return [...sides, ...fan(rings[0]!), ...fan(rings.at(-1)!)];
}

function convexSurface(
  { kind, radius, half, vertices = [], faces = [] }: Solid,
  isPlanar: boolean,
): Triangle[] {
  const prism = (ring: readonly (readonly number[])[], height: number): Triangle[] =>
    skin([-height, height].map((y) => ring.map(([x, z]) => ({ x: x!, y, z: z! }))));
  const lathe = (profile: readonly (readonly number[])[]): Triangle[] =>
    skin(
      profile.map(([r, y]) =>
        arc(r!, 0, 2, 0, SEGMENTS)
          .slice(1)
          .map(([x, z]) => ({ x, y: y!, z })),
      ),
    );
  const { x, y, z } = half;
  const isRound = kind === SPHERE || kind === CAPSULE;
  if (kind === BOX)
    return prism(
      [
        [x, z],
        [-x, z],
        [-x, -z],
        [x, -z],
      ],
      isPlanar ? 0.5 : y,
    );
  if (isPlanar)
    return prism(
      isRound
        ? [...arc(radius, 0, 1, z, SEGMENTS), ...arc(radius, 1, 2, -z, SEGMENTS)]
        : vertices.map((v) => [v.x, v.z]),
      0.5,
    );
  if (isRound) return lathe([...arc(radius, -0.5, 0, -y, 4), ...arc(radius, 0, 0.5, y, 4)]);
  if (kind === CYLINDER || kind === CONE)
    return lathe([
      [x, -y],
      [kind === CONE ? 0 : x, y],
    ]);
  return faces.flatMap(({ corners }) => fan(corners.map((corner) => vertices[corner]!)));
}

const volumeUnder = ([a, b, c]: Triangle, apex: Vec3): number =>
  Vec3.dot(Vec3.sub(a, apex), Vec3.cross(Vec3.sub(b, apex), Vec3.sub(c, apex))) / 6;

/** Facing outwards. An open mesh has none. */
function surfaceOf(solid: Solid, isPlanar: boolean): Triangle[] {
  const { parts, mesh, vertices, moments } = solid;
  if (parts) {
    return parts.flatMap(({ solid: part, position, rotation }) =>
      surfaceOf(part, isPlanar).map(
        (corners) =>
          corners.map((corner) => Vec3.add(position, Quat.rotate(rotation, corner))) as unknown as Triangle,
      ),
    );
  }
  if (mesh) {
    const starts = Array.from({ length: mesh.isClosed ? mesh.indices.length / 6 : 0 }, (_, i) => 6 * i);
    return starts
      .filter((at) => mesh.indices[at]! >= 0)
      .flatMap((at) => fan([0, 1, 2].map((i) => vertices![mesh.indices[at + i]!]!)));
  }
  const triangles = convexSurface(solid, isPlanar).flatMap(([a, b, c]): Triangle[] => {
    const volume = volumeUnder([a, b, c], moments.center);
    return volume === 0 ? [] : [volume > 0 ? [a, b, c] : [a, c, b]];
  });
  // Flat faces inside a round shape fall short of its volume, so they are moved out.
  const excess =
    moments.measure / triangles.reduce((sum, triangle) => sum + volumeUnder(triangle, moments.center), 0);
  const [across, tall] =
    isPlanar || solid.radius === 0 ? [Math.sqrt(excess), 1] : Array(2).fill(pow(excess, 1 / 3));
  const grow = ({ x, y, z }: Vec3): Vec3 => ({ x: x * across, y: y * tall, z: z * across });
  return triangles.map((corners) => corners.map(grow) as unknown as Triangle);
}

const surfaces = /* @__PURE__ */ new WeakMap<Geometry, readonly Triangle[]>();

function ballUnder(radius: number, up: Vec3, level: number): Displacement {
  const depth = Math.max(0, Math.min(2 * radius, level + radius));
  const drop = (3 * (2 * radius - depth) * (2 * radius - depth)) / (4 * (3 * radius - depth));
  return {
    volume: (Math.PI * depth * depth * (3 * radius - depth)) / 3,
    center: Vec3.scale(up, -drop),
    area: Math.PI * depth * (2 * radius - depth),
  };
}

/** All in the shape's own frame. The plane lies `level` metres along `up`. */
export function displacementOf(geometry: Geometry, up: Vec3, level: number): Displacement {
  const { shape, space } = geometry.definition;
  if (shape.type === 'sphere') return ballUnder(geometry.reach, up, level);
  if (!surfaces.has(geometry))
    surfaces.set(geometry, surfaceOf(buildSolid('fluid', space, shape, geometry.scale), space.isPlanar));
  const apex = Vec3.scale(up, Math.min(level, geometry.reach));
  const moment = Vec3.create();
  let [volume, area] = [0, 0];
  for (const corners of surfaces.get(geometry)!) {
    const wet: Vec3[] = [];
    for (let i = 0; i < 3; i++) {
      const [from, to] = [corners[i]!, corners[(i + 1) % 3]!];
      const [start, end] = [Vec3.dot(from, up) - level, Vec3.dot(to, up) - level];
      if (start < 0) wet.push(from);
      if (start < 0 !== end < 0) wet.push(Vec3.lerp(from, to, start / (start - end)));
    }
    for (const [a, b, c] of fan(wet)) {
      const piece = volumeUnder([a, b, c], apex);
      volume += piece;
      area -= Vec3.dot(Vec3.cross(Vec3.sub(b, a), Vec3.sub(c, a)), up) / 2;
      for (const corner of [a, b, c, apex]) Vec3.add(moment, Vec3.scale(corner, piece / 4), moment);
    }
  }
  return { volume, center: volume > 0 ? Vec3.scale(moment, 1 / volume) : moment, area: Math.max(0, area) };
}
