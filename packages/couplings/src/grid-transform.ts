import { type Int3, pow, type Vec2, type Vec3 } from '@orrery/maths';
import { invalidArgument, requireNumber, requireOptions, show, wrongValue } from '@orrery/runtime/engine';

export type WorldAxis = '+x' | '-x' | '+y' | '-y' | '+z' | '-z';

/** A place in a grid, in cells. `z` defaults to 0. */
export interface CellPosition {
  readonly x: number;
  readonly y: number;
  readonly z?: number | undefined;
}

export interface GridTransformOptions {
  /** Metres: the corner of cell 0, 0, 0 from which the grid's axes run. Default: the world's origin. */
  readonly origin?: Readonly<Vec3> | undefined;
  /** Metres: one length, or one for each of the grid's axes. Default 1. */
  readonly cellSize?: number | Readonly<Vec3> | undefined;
  /** Instead of `cellSize`, for gas: the world's m³ a voxel. */
  readonly voxelVolume?: number | undefined;
  /** Where the grid's x, y and z point. Default `['+x', '+z', '+y']`, which stands a z-up grid in a y-up world. */
  readonly axes?: readonly [WorldAxis, WorldAxis, WorldAxis] | undefined;
}

/** Where a grid lies in the physics world. Members that end in `2D` are for the X/Z plane, which cuts layer 0. */
export interface GridTransform {
  readonly origin: Readonly<Vec3>;
  /** Along the grid's axes. */
  readonly cellSize: Readonly<Vec3>;
  readonly axes: readonly [WorldAxis, WorldAxis, WorldAxis];
  /** From fractional cells to metres. */
  toWorld(position: CellPosition): Vec3;
  /** From metres to fractional cells. */
  toGrid(point: Readonly<Vec3>): Vec3;
  cellAt(point: Readonly<Vec3>): Int3;
  cellAt2D(point: Readonly<Vec2>): Int3;
  centerOf(cell: CellPosition): Vec3;
  centerOf2D(cell: CellPosition): Vec2;
  /** Turns a direction or a velocity from the grid's axes to the world's, and keeps its length. */
  turnToWorld(vector: CellPosition): Vec3;
  /** The inverse of `turnToWorld`. */
  turnToGrid(vector: Readonly<Vec3>): Vec3;
}

type Axis = keyof Vec3;

export const AXES: readonly Axis[] = ['x', 'y', 'z'];

const OPERATION = 'defineGridTransform';

export function mapAxes(along: (axis: Axis) => number): Vec3 {
  return { x: along('x'), y: along('y'), z: along('z') };
}

function parseAxes(axes: unknown): GridTransform['axes'] {
  const isAxis = (axis: unknown): boolean => typeof axis === 'string' && /^[+-][xyz]$/.test(axis);
  if (Array.isArray(axes) && axes.length === 3 && axes.every(isAxis)) {
    if (new Set(axes.map((axis) => axis[1])).size === 3) return Object.freeze([axes[0], axes[1], axes[2]]);
  }
  const found = Array.isArray(axes) ? `[${axes.map(show).join(', ')}]` : show(axes);
  const problem = `must name each world axis once, as in ["+x", "-y", "+z"], but is ${found}.`;
  throw invalidArgument(OPERATION, problem, 'axes');
}

function parseCellSize({ cellSize, voxelVolume }: GridTransformOptions): number | Readonly<Vec3> {
  if (voxelVolume === undefined) return cellSize === undefined ? 1 : cellSize;
  if (cellSize !== undefined) throw invalidArgument(OPERATION, 'give a cellSize or a voxelVolume, not both.');
  // To a nanometre, so that 8 m³ gives exactly 2 m.
  return Math.round(1e9 * pow(requireNumber(OPERATION, 'voxelVolume', voxelVolume, 1e-9), 1 / 3)) / 1e9;
}

/** Places a grid of gas, fire or sand in the world. Its axes stay parallel to the world's, so cells map exactly. */
export function defineGridTransform(options: GridTransformOptions = {}): GridTransform {
  requireOptions(OPERATION, options, ['origin', 'cellSize', 'voxelVolume', 'axes']);
  const { origin: corner = { x: 0, y: 0, z: 0 } } = options;
  const size = parseCellSize(options);
  const origin = mapAxes((axis) => requireNumber(OPERATION, `origin.${axis}`, corner?.[axis]));
  const cellSize = mapAxes((axis) =>
    typeof size === 'object' && size !== null
      ? requireNumber(OPERATION, `cellSize.${axis}`, size[axis], 0.0001, 1e6)
      : requireNumber(OPERATION, 'cellSize', size, 0.0001, 1e6),
  );
  const axes = parseAxes(options.axes ?? ['+x', '+z', '+y']);
  const [alongX, alongY, alongZ] = axes.map((axis) => axis[1]) as [Axis, Axis, Axis];
  const [signX, signY, signZ] = axes.map((axis) => (axis[0] === '+' ? 1 : -1)) as [number, number, number];

  function turnToWorld({ x, y, z = 0 }: CellPosition): Vec3 {
    const vector = { x: 0, y: 0, z: 0 };
    vector[alongX] += signX * x;
    vector[alongY] += signY * y;
    vector[alongZ] += signZ * z;
    return vector;
  }
  function turnToGrid(vector: Readonly<Vec3>): Vec3 {
    return { x: signX * vector[alongX] + 0, y: signY * vector[alongY] + 0, z: signZ * vector[alongZ] + 0 };
  }
  function toWorld({ x, y, z = 0 }: CellPosition): Vec3 {
    const offset = turnToWorld({ x: x * cellSize.x, y: y * cellSize.y, z: z * cellSize.z });
    return { x: origin.x + offset.x, y: origin.y + offset.y, z: origin.z + offset.z };
  }
  function toGrid(point: Readonly<Vec3>): Vec3 {
    const { x, y, z } = turnToGrid({ x: point.x - origin.x, y: point.y - origin.y, z: point.z - origin.z });
    return { x: x / cellSize.x, y: y / cellSize.y, z: z / cellSize.z };
  }
  function cellAt(point: Readonly<Vec3>): Int3 {
    const { x, y, z } = toGrid(point);
    return { x: Math.floor(x), y: Math.floor(y), z: Math.floor(z) };
  }
  const centerOf = ({ x, y, z = 0 }: CellPosition): Vec3 => toWorld({ x: x + 0.5, y: y + 0.5, z: z + 0.5 });
  const planeHeight = centerOf({ x: 0, y: 0 }).y;

  return Object.freeze({
    origin: Object.freeze(origin),
    cellSize: Object.freeze(cellSize),
    axes,
    toWorld,
    toGrid,
    cellAt,
    cellAt2D: ({ x, y }: Readonly<Vec2>) => cellAt({ x, y: planeHeight, z: y }),
    centerOf,
    centerOf2D(cell: CellPosition) {
      const { x, z } = centerOf(cell);
      return { x, y: z };
    },
    turnToWorld,
    turnToGrid,
  });
}

export function requireTransform(operation: string, name: string, transform: GridTransform): GridTransform {
  if (typeof transform?.cellAt === 'function') return transform;
  throw wrongValue(operation, name, 'the result of defineGridTransform', transform);
}

/** As plain data, for a system's options. */
export function describeTransform({ origin, cellSize, axes }: GridTransform): object {
  return { origin, cellSize, axes };
}
