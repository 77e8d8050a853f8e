// Matrices with 160 fractional bits, so that composing a hierarchy neither rounds visibly nor saturates.

import { type FixedQuat, rotationColumns, unitQuat } from '../geometry/quat.js';
import type { FixedVec3 } from '../geometry/vec3.js';
import { divideRounded, magnitude, rootRounded, shiftRounded } from '../raw.js';

export type Column = readonly [x: bigint, y: bigint, z: bigint];
/** The images of the three axes, and then of the origin. */
export type Affine = readonly [x: Column, y: Column, z: Column, origin: Column];

const BITS = 160n;
const EXTRA_BITS = 128n;
/** Axes count as square, or as level, to one part in 2^24: well above a rounded quaternion's error. */
const TOLERANCE_BITS = 24n;

const columnOf = (component: (row: 0 | 1 | 2) => bigint): Column => [
  component(0),
  component(1),
  component(2),
];
const dot = (a: Column, b: Column): bigint => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = (a: Column, b: Column): Column => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

export const widen = (value: bigint): bigint => value << EXTRA_BITS;
export const widenVec = (v: FixedVec3): Column => [widen(v.x), widen(v.y), widen(v.z)];

/** Back to 32 fractional bits. The first rounding removes noise that could tip an exact tie either way. */
export const narrow = (value: bigint): bigint => shiftRounded(shiftRounded(value, 64n), EXTRA_BITS - 64n);

export function affineOf(position: FixedVec3, rotation: FixedQuat, scale: FixedVec3): Affine {
  const [columns, divisor] = rotationColumns(rotation);
  const axis = (index: number, factor: bigint): Column =>
    columnOf((row) => (columns[index]![row]! * widen(factor)) / divisor);
  return [axis(0, scale.x), axis(1, scale.y), axis(2, scale.z), widenVec(position)];
}

function applyLinear([x, y, z]: Affine, v: Column): Column {
  return columnOf((row) => (x[row] * v[0] + y[row] * v[1] + z[row] * v[2]) >> BITS);
}

export function apply(matrix: Affine, point: Column): Column {
  const turned = applyLinear(matrix, point);
  return columnOf((row) => turned[row] + matrix[3][row]);
}

export function compose(outer: Affine, [x, y, z, origin]: Affine): Affine {
  return [applyLinear(outer, x), applyLinear(outer, y), applyLinear(outer, z), apply(outer, origin)];
}

export function applyInverse([x, y, z, origin]: Affine, point: Column): Column | undefined {
  const rows = [cross(y, z), cross(z, x), cross(x, y)] as const;
  const determinant = dot(rows[0], x);
  if (determinant === 0n) return undefined;
  const offset = columnOf((row) => point[row] - origin[row]);
  return columnOf((row) => divideRounded(dot(rows[row], offset) << BITS, determinant));
}

/** The local X and Z that, at local height `y`, land on these world X and Z. */
export function applyInverseXZ(matrix: Affine, x: bigint, z: bigint, y: bigint): Column | undefined {
  const base = apply(matrix, [0n, y, 0n]);
  const flatten = (column: Column): Column => [column[0], 0n, column[2]];
  const planar: Affine = [flatten(matrix[0]), [0n, 1n << BITS, 0n], flatten(matrix[2]), flatten(base)];
  // An axis that stands upright leaves only rounding in the plane.
  const area = cross(planar[0], planar[2])[1];
  if (isNegligible(area, lengthOf(matrix[0]) * lengthOf(matrix[2]))) return undefined;
  return applyInverse(planar, [x, y, z]);
}

export function lengthOf(column: Column): bigint {
  const square = dot(column, column);
  // Doubles seed the root, and they end at 2^1024.
  return square >> 1000n === 0n ? rootRounded(square) : 1n << 500n;
}

function isNegligible(value: bigint, scale: bigint): boolean {
  return magnitude(value) << TOLERANCE_BITS <= scale;
}

export function areSquare(a: Column, b: Column): boolean {
  return isNegligible(dot(a, b), lengthOf(a) * lengthOf(b));
}

/** Whether the X and Z axes stay in the X/Z plane, the same way up. */
export function isPlanar([x, , z]: Affine): boolean {
  return isNegligible(x[1], lengthOf(x)) && isNegligible(z[1], lengthOf(z)) && cross(z, x)[1] > 0n;
}

/** The rotation of a matrix whose axes are square and have some length. */
export function rotationOf(matrix: Affine): FixedQuat {
  const [x, y, z] = [matrix[0], matrix[1], matrix[2]].map((column) => {
    const length = lengthOf(column);
    return columnOf((row) => (column[row] << BITS) / length);
  }) as [Column, Column, Column];
  const one = 1n << BITS;
  // Row i is the quaternion times its own i-th component. The largest is the best conditioned.
  const rows = [
    [one + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]],
    [x[1] + y[0], one - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
    [z[0] + x[2], y[2] + z[1], one - x[0] - y[1] + z[2], x[1] - y[0]],
    [y[2] - z[1], z[0] - x[2], x[1] - y[0], one + x[0] + y[1] + z[2]],
  ];
  const best = [0, 1, 2].reduce((held, i) => (rows[i]![i]! > rows[held]![held]! ? i : held), 3);
  return unitQuat(rows[best]!);
}
