import { formatHash, Hasher, type Vec3 } from '@orrery/maths';
import {
  hashData,
  invalidArgument,
  OrreryError,
  requireBoolean,
  requireChoice,
  requireInteger,
  requireObject,
  requireOptions,
  wrongValue,
} from '@orrery/runtime/engine';
import { parseMaterial } from '../materials.js';
import { parseScalar, present, type Space } from '../space.js';
import { DOMAIN } from '../state/codes.js';
import type { AnyShape, CompoundPart } from './types.js';

/** Metres. */
export const MIN_SIZE = 1e-4;
const LIMITS = {
  hullPoints: 2 ** 16,
  meshPoints: 2 ** 22,
  meshIndices: 3 * 2 ** 21,
  parts: 2 ** 14,
  polygonPoints: 2 ** 12,
} as const;

const CONVEX_3D = ['sphere', 'capsule', 'cuboid', 'cylinder', 'cone', 'convex-hull'] as const;
const CONVEX_2D = ['circle', 'capsule', 'box', 'convex-polygon'] as const;
const KEYS: Readonly<Record<AnyShape['type'], readonly string[]>> = {
  sphere: ['radius'],
  circle: ['radius'],
  capsule: ['radius', 'height'],
  cylinder: ['radius', 'height'],
  cone: ['radius', 'height'],
  cuboid: ['size'],
  box: ['size'],
  'convex-hull': ['points'],
  'convex-polygon': ['points'],
  'triangle-mesh': ['points', 'indices', 'inertia'],
  compound: ['parts'],
  'voxel-grid': ['grid'],
  'tile-grid': ['grid'],
  'height-field': ['grid'],
  polygon: ['points'],
  chain: ['points', 'isLoop'],
};

/** A checked shape. Its numbers are on the grid, its points are flat arrays, and all of it is frozen. */
export interface Definition {
  readonly shape: AnyShape;
  readonly space: Space;
  /** The same for equal shapes. */
  readonly key: string;
}

const definitions = /* @__PURE__ */ new WeakMap<object, Definition>();

function requireList(
  operation: string,
  name: string,
  value: unknown,
  min: number,
  max: number,
): ArrayLike<unknown> {
  const list = value as ArrayLike<unknown>;
  if (typeof value !== 'object' || !Number.isInteger(list?.length) || list.length < min) {
    throw wrongValue(operation, name, `an array of at least ${min} items`, value);
  }
  if (list.length <= max) return list;
  throw new OrreryError(
    'limit-exceeded',
    operation,
    `${name} has ${list.length} items, and the limit is ${max}.`,
  );
}

function parsePoints(operation: string, space: Space, value: unknown, type: unknown): readonly number[] {
  const fewest = type === 'chain' ? 2 : 3;
  const maxPoints =
    type === 'triangle-mesh'
      ? LIMITS.meshPoints
      : type === 'polygon'
        ? LIMITS.polygonPoints
        : LIMITS.hullPoints;
  const width = space.isPlanar ? 2 : 3;
  const isFlat = typeof (value as ArrayLike<unknown>)?.[0] === 'number';
  const list = requireList(
    operation,
    'points',
    value,
    isFlat ? fewest * width : fewest,
    maxPoints * (isFlat ? width : 1),
  );
  if (isFlat && list.length % width !== 0) {
    throw invalidArgument(
      operation,
      `points has ${list.length} coordinates, which is not a multiple of ${width}.`,
    );
  }
  const coordinates = isFlat
    ? Array.from(list, (coordinate, i) => parseScalar(operation, `points[${i}]`, coordinate))
    : Array.from(list).flatMap((point, i) =>
        Object.values(present(space, space.parseVector(operation, `points[${i}]`, point))),
      );
  return Object.freeze(coordinates);
}

function parseIndices(operation: string, value: unknown, pointCount: number): readonly number[] {
  const list = requireList(
    operation,
    'indices',
    value ?? [...Array(pointCount).keys()],
    3,
    LIMITS.meshIndices,
  );
  if (list.length % 3 !== 0)
    throw invalidArgument(operation, `the mesh has ${list.length} corners, which is not a multiple of 3.`);
  return Object.freeze(
    Array.from(list, (index, i) => requireInteger(operation, `indices[${i}]`, index, 0, pointCount - 1)),
  );
}

function parseExtent(operation: string, name: string, space: Space, value: unknown, min: number): Vec3 {
  const extent = space.parseVector(operation, name, value);
  for (const [axis, size] of Object.entries(present(space, extent))) {
    if (size < min - 2 ** -33 || size <= 0) {
      const wanted = min > 0 ? `at least ${min}` : 'above 0';
      throw new OrreryError(
        min > 0 ? 'invalid-argument' : 'invalid-scale',
        operation,
        `${name}.${axis} must be ${wanted}, but is ${size}.`,
      );
    }
  }
  return extent;
}

export function parseSize(operation: string, name: string, space: Space, value: unknown): Vec3 {
  return parseExtent(operation, name, space, value, MIN_SIZE);
}

/** In 2D its `y` is 1. */
export function parseScale(operation: string, space: Space, value: unknown): Vec3 {
  const scale = parseExtent(operation, 'scale', space, value, 0);
  return space.isPlanar ? { ...scale, y: 1 } : scale;
}

function parsePart(operation: string, space: Space, part: CompoundPart): object {
  const { shape, position, rotation, scale, material } = requireOptions(operation, part, [
    'shape',
    'position',
    'rotation',
    'scale',
    'material',
  ]);
  requireChoice(operation, "a part's shape.type", shape?.type, space.isPlanar ? CONVEX_2D : CONVEX_3D);
  const parsed: Record<string, unknown> = { shape: parseShape(operation, space, shape).shape };
  if (position !== undefined)
    parsed.position = present(space, space.parseVector(operation, 'position', position));
  if (rotation !== undefined)
    parsed.rotation = space.toRotation(space.parseRotation(operation, 'rotation', rotation));
  if (scale !== undefined) parsed.scale = present(space, parseScale(operation, space, scale));
  if (material !== undefined) parsed.material = parseMaterial(operation, material);
  Object.values(parsed).forEach(Object.freeze);
  return Object.freeze(parsed);
}

function parseValue(
  operation: string,
  space: Space,
  key: string,
  value: unknown,
  soFar: Record<string, unknown>,
): unknown {
  switch (key) {
    case 'size':
      return Object.freeze(present(space, parseSize(operation, key, space, value)));
    case 'points':
      return parsePoints(operation, space, value, soFar.type);
    case 'indices':
      return parseIndices(operation, value, (soFar.points as number[]).length / 3);
    case 'isLoop':
      return (value !== undefined && requireBoolean(operation, key, value)) || undefined;
    case 'inertia':
      return value === undefined ? undefined : requireChoice(operation, key, value, ['solid', 'shell']);
    case 'parts': {
      const parts = requireList(operation, key, value, 1, LIMITS.parts);
      return Object.freeze(Array.from(parts, (part) => parsePart(operation, space, part as CompoundPart)));
    }
    case 'grid':
      return requireInteger(operation, "grid, which is a grid's id,", value, 1);
    default:
      return parseScalar(operation, key, value, MIN_SIZE - 2 ** -33, DOMAIN);
  }
}

function keyOf(space: Space, shape: Record<string, unknown>): string {
  if (!shape.points && !shape.parts) return space.dimension + JSON.stringify(shape);
  const { points, indices, ...rest } = shape as { points?: number[]; indices?: number[] };
  const arrays = [Float64Array.from(points ?? []), Int32Array.from(indices ?? [])];
  return space.dimension + formatHash(hashData(new Hasher(), [rest, arrays]).digest());
}

/** Checks a shape's numbers. Whether they make a sound solid is for `buildSolid` to say. */
export function parseShape(operation: string, space: Space, value: unknown): Definition {
  const known = definitions.get(value as object);
  if (known?.space === space) return known;
  const given = requireObject(operation, 'shape', value, 'an object with a type');
  const types = space.isPlanar
    ? ([...CONVEX_2D, 'polygon', 'chain', 'compound', 'tile-grid'] as const)
    : ([...CONVEX_3D, 'triangle-mesh', 'compound', 'voxel-grid', 'height-field'] as const);
  const type = requireChoice<AnyShape['type']>(
    operation,
    `a ${space.dimension.toUpperCase()} shape's type`,
    given.type,
    types,
  );
  requireOptions(operation, given, ['type', ...KEYS[type], 'material']);
  const shape: Record<string, unknown> = { type };
  for (const key of KEYS[type]) {
    const parsed = parseValue(operation, space, key, given[key], shape);
    if (parsed !== undefined) shape[key] = parsed;
  }
  if (given.material !== undefined) shape.material = parseMaterial(operation, given.material as object);
  if (type === 'capsule' && (shape.height as number) + 2 ** -31 < 2 * (shape.radius as number)) {
    throw invalidArgument(
      operation,
      `a capsule's height includes its caps, so ${given.height} is too low for the radius ${given.radius}.`,
    );
  }
  const definition = { shape: Object.freeze(shape) as unknown as AnyShape, space, key: keyOf(space, shape) };
  definitions.set(shape, definition);
  return definition;
}
