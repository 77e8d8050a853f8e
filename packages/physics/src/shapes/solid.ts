// A shape at its final size, with its mass properties.

import { Quat, Vec3 } from '@orrery/maths';
import type { Material } from '../materials.js';
import type { Space } from '../space.js';
import {
  BOX,
  CAPSULE,
  COMPOUND,
  CONE,
  CYLINDER,
  DOMAIN,
  GRID,
  HEIGHT_FIELD,
  HULL,
  MESH,
  SPHERE,
} from '../state/codes.js';
import { parseScale } from './definition.js';
import { buildHull, buildPolygon, type Hull } from './hull.js';
import { buildMesh, type Mesh } from './mesh.js';
import { alignedMoments, axesOf, MomentSum, type Moments } from './moments.js';
import { chainParts, polygonParts } from './outline.js';
import { Scaler, UNIT_SCALE } from './scaler.js';
import type { AnyShape, CompoundPart } from './types.js';

export interface PlacedPart {
  readonly solid: Solid;
  readonly position: Vec3;
  readonly rotation: Quat;
  readonly material: Material | undefined;
}

export type OutlineCorner = Readonly<Record<'point' | 'backward' | 'forward' | 'normal', Vec3>>;

/** What the kernel's `Geometry` holds. */
export interface Solid {
  readonly kind: number;
  readonly radius: number;
  readonly half: Vec3;
  readonly moments: Moments;
  /** Points whose bounds are the shape's bounds. */
  readonly extremes: readonly Vec3[];
  readonly reach: number;
  readonly vertices?: readonly Vec3[];
  readonly faces?: Hull['faces'];
  readonly mesh?: Mesh;
  readonly parts?: readonly PlacedPart[];
  readonly gridSize?: Vec3;
  /** For a piece of a chain or a concave polygon. */
  readonly outline?: readonly OutlineCorner[];
}

const AXES = ['x', 'y', 'z'] as const;
const ZERO: Vec3 = { x: 0, y: 0, z: 0 };

function centred(
  kind: number,
  radius: number,
  half: Vec3,
  extent: Vec3,
  reach: number,
  moments: Moments,
): Solid {
  return { kind, radius, half, moments, reach, extremes: [extent, Vec3.scale(extent, -1)] };
}

/** A ball swept along a segment of half-length `h`. With none, it is a sphere or a circle. */
function rounded(kind: number, isPlanar: boolean, r: number, h: number): Solid {
  // The measures of the straight middle and of the two caps, their spreads across, and a cap's centre.
  const [middle, caps, middleAcross, capsAcross, capCentre] = isPlanar
    ? [4 * r * h, Math.PI * r * r, (r * r) / 3, (r * r) / 4, (4 * r) / (3 * Math.PI)]
    : [2 * Math.PI * r * r * h, (4 / 3) * Math.PI * r * r * r, (r * r) / 4, (r * r) / 5, (3 * r) / 8];
  const measure = middle + caps;
  const across = (middle * middleAcross + caps * capsAcross) / measure;
  const along = ((middle * h * h) / 3 + caps * (capsAcross + h * h + 2 * h * capCentre)) / measure;
  const upright = (width: number, height: number): Vec3 =>
    isPlanar ? { x: width, y: 0, z: height } : { x: width, y: height, z: width };
  return centred(
    kind,
    r,
    upright(0, h),
    upright(r, r + h),
    r + h,
    alignedMoments(measure, upright(across, along)),
  );
}

function box(half: Vec3, isPlanar: boolean): Solid {
  const { x, y, z } = half;
  const moments = alignedMoments(4 * x * z * (isPlanar ? 1 : 2 * y), {
    x: (x * x) / 3,
    y: (y * y) / 3,
    z: (z * z) / 3,
  });
  return centred(BOX, 0, half, half, Vec3.length(half), moments);
}

function turned(isCone: boolean, r: number, h: number): Solid {
  const half = { x: r, y: h, z: r };
  const volume = 2 * Math.PI * r * r * h;
  const moments = isCone
    ? alignedMoments(
        volume / 3,
        { x: 0.15 * r * r, y: 0.15 * h * h, z: 0.15 * r * r },
        { x: 0, y: -h / 2, z: 0 },
      )
    : alignedMoments(volume, { x: (r * r) / 4, y: (h * h) / 3, z: (r * r) / 4 });
  return centred(isCone ? CONE : CYLINDER, 0, half, half, Math.sqrt(r * r + h * h), moments);
}

function fromPoints(kind: number, vertices: readonly Vec3[], moments: Moments): Solid {
  const reach = vertices.reduce((most, vertex) => Math.max(most, Vec3.length(vertex)), 0);
  return { kind, radius: 0, half: ZERO, moments, reach, vertices, extremes: vertices };
}

/** The owner's scale along a turned part's own axes. It must stretch each of them without bending it. */
function scaleAlong(scaler: Scaler, rotation: Quat): Vec3 {
  const { owner } = scaler;
  const [x, y, z] = axesOf(rotation).map((axis) => {
    const factor =
      owner[AXES.reduce((best, next) => (Math.abs(axis[next]) > Math.abs(axis[best]) ? next : best))];
    const isBent = AXES.some((name) => Math.abs(axis[name] * (owner[name] - factor)) > 1e-6 * factor);
    return isBent ? scaler.refuse('be sheared, because one of its parts is turned. Scale it evenly') : factor;
  });
  return { x: x!, y: y!, z: z! };
}

function placePart(scaler: Scaler, part: CompoundPart): PlacedPart {
  const { operation, space } = scaler;
  const turn =
    part.rotation === undefined ? space.noTurn : space.parseRotation(operation, 'rotation', part.rotation);
  const rotation = space.isPlanar ? quatOfAngle(turn.x) : turn;
  const isBall = 'radius' in part.shape && !('height' in part.shape);
  const scale = part.scale ? parseScale(operation, space, part.scale) : UNIT_SCALE;
  return {
    solid: build(
      new Scaler(operation, space, isBall ? scaler.owner : scaleAlong(scaler, rotation), scale),
      part.shape,
    ),
    position: part.position ? scaler.point(space.parseVector(operation, 'position', part.position)) : ZERO,
    rotation,
    material: (part.material ?? part.shape.material) as Material | undefined,
  };
}

function compound(parts: readonly PlacedPart[]): Solid {
  const sum = new MomentSum(parts[0]!.position);
  const extremes: Vec3[] = [];
  let reach = 0;
  for (const { solid, position, rotation } of parts) {
    sum.addPlaced(solid.moments, position, rotation);
    reach = Math.max(reach, Vec3.length(position) + solid.reach);
    const { centre, half } = boundsOf(solid);
    const axes = axesOf(rotation);
    const extent = Vec3.create();
    for (const [i, name] of AXES.entries())
      for (const row of AXES) extent[row] += Math.abs(axes[i]![row]) * half[name];
    const middle = Vec3.add(position, Quat.rotate(rotation, centre));
    extremes.push(Vec3.sub(middle, extent), Vec3.add(middle, extent));
  }
  return { kind: COMPOUND, radius: 0, half: ZERO, moments: sum.total(), reach, extremes, parts };
}

function build(scaler: Scaler, shape: AnyShape): Solid {
  const { operation, space } = scaler;
  const { isPlanar } = space;
  switch (shape.type) {
    case 'sphere':
      return rounded(SPHERE, false, scaler.length(shape.radius, 'x', 'y', 'z'), 0);
    case 'circle':
      return rounded(SPHERE, true, scaler.length(shape.radius, 'x', 'z'), 0);
    case 'capsule': {
      const radius = scaler.length(shape.radius, 'x', isPlanar ? 'x' : 'z');
      return rounded(
        CAPSULE,
        isPlanar,
        radius,
        Math.max(0, scaler.length(shape.height, isPlanar ? 'z' : 'y') / 2 - radius),
      );
    }
    case 'cuboid':
    case 'box':
      return box(scaler.halfOf(space.parseVector(operation, 'size', shape.size)), isPlanar);
    case 'cylinder':
    case 'cone':
      return turned(
        shape.type === 'cone',
        scaler.length(shape.radius, 'x', 'z'),
        scaler.length(shape.height, 'y') / 2,
      );
    case 'convex-hull':
    case 'convex-polygon': {
      const hull = (isPlanar ? buildPolygon : buildHull)(operation, scaler.points(shape.points as number[]));
      return { ...fromPoints(HULL, hull.vertices, hull.moments), faces: hull.faces };
    }
    case 'triangle-mesh': {
      const points = scaler.points(shape.points as number[]);
      const mesh = buildMesh(operation, points, shape.indices!, shape.inertia);
      return { ...fromPoints(MESH, points, mesh.moments), mesh };
    }
    case 'polygon':
      return compound(polygonParts(operation, scaler.points(shape.points as number[])));
    case 'chain':
      return compound(chainParts(operation, scaler.points(shape.points as number[]), shape.isLoop === true));
    case 'compound':
      return compound(shape.parts.map((part) => placePart(scaler, part as CompoundPart)));
    default:
      throw new Error(`A ${shape.type} is built by buildGrid.`);
  }
}

/** What `checkSolid` has built and no context has taken yet. A large mesh is slow to build twice. */
const checked = /* @__PURE__ */ new WeakMap<AnyShape, Solid>();

/** Throws unless a parsed shape makes a sound solid. */
export function checkSolid(operation: string, space: Space, shape: AnyShape): void {
  checked.set(shape, buildSolid(operation, space, shape, UNIT_SCALE));
}

/** `shape` must have been parsed. */
export function buildSolid(operation: string, space: Space, shape: AnyShape, scale: Vec3): Solid {
  const ready = Vec3.equals(scale, UNIT_SCALE) ? checked.get(shape) : undefined;
  checked.delete(shape);
  return ready ?? build(new Scaler(operation, space, scale), shape);
}

export function buildGrid(operation: string, space: Space, size: Vec3, cellSize: Vec3, scale: Vec3): Solid {
  const scaler = new Scaler(operation, space, scale);
  const half = scaler.halfOf(cellSize);
  const far = { x: 2 * half.x * size.x, y: 2 * half.y * size.y, z: 2 * half.z * size.z };
  if (Math.max(far.x, far.y, far.z) > DOMAIN) scaler.refuse(`be wider than ${DOMAIN} m`);
  const { moments } = box(Vec3.scale(far, 0.5), space.isPlanar);
  const placed = { ...moments, center: Vec3.scale(far, 0.5) };
  return {
    kind: GRID,
    radius: 0,
    half,
    moments: placed,
    reach: Vec3.length(far),
    extremes: [ZERO, far],
    gridSize: size,
  };
}

/** Its `half` holds half of a cell's width and depth, and the scale of its heights. */
export function buildHeightField(
  operation: string,
  space: Space,
  samples: Vec3,
  spacing: Vec3,
  range: readonly number[],
  scale: Vec3,
): Solid {
  const cells = buildGrid(operation, space, { x: samples.x - 1, y: 1, z: samples.z - 1 }, spacing, scale);
  const { x, z } = cells.extremes[1]!;
  const [low, high] = range.map((height) => new Scaler(operation, space, scale).coordinate(height, 'y'));
  return {
    ...cells,
    kind: HEIGHT_FIELD,
    half: { ...cells.half, y: scale.y },
    reach: Vec3.length({ x, y: Math.max(-low!, high!), z }),
    extremes: [
      { x: 0, y: low!, z: 0 },
      { x, y: high!, z },
    ],
    gridSize: samples,
  };
}

export function boundsOf({ extremes }: Solid): { centre: Vec3; half: Vec3 } {
  const [low, high] = [Vec3.copy(extremes[0]!), Vec3.copy(extremes[0]!)];
  for (const point of extremes) {
    for (const axis of AXES) {
      low[axis] = Math.min(low[axis], point[axis]);
      high[axis] = Math.max(high[axis], point[axis]);
    }
  }
  return { centre: Vec3.lerp(low, high, 0.5), half: Vec3.scale(Vec3.sub(high, low), 0.5) };
}

/** The radius of a ball that fits inside it, or inside its thinnest piece. For a mesh, it is a guess from the bounds. */
export function innerRadiusOf(solid: Solid): number {
  const { kind, radius, parts, faces, vertices, moments } = solid;
  const least = (values: readonly number[]): number => values.reduce((a, b) => Math.min(a, b));
  if (radius > 0) return radius;
  if (parts) return least(parts.map((part) => innerRadiusOf(part.solid)));
  if (faces)
    return least(
      faces.map(({ normal, corners }) => Vec3.dot(normal, Vec3.sub(vertices![corners[0]!]!, moments.center))),
    );
  const { x, y, z } = kind === MESH ? boundsOf(solid).half : solid.half;
  // What is 2D has no height, and is none the thinner for it.
  const thinnest = Math.min(x, kind === MESH || y > 0 ? y : x, z);
  return kind === CONE || kind === MESH ? thinnest / 2 : thinnest;
}

/** A turn in the X/Z plane. */
export function quatOfAngle(angle: number): Quat {
  return Quat.fromAxisAngle({ x: 0, y: 1, z: 0 }, -angle);
}
