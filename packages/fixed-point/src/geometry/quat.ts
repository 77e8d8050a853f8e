import type { Quat } from '@orrery/maths';
import { Fixed64 } from '../fixed64.js';
import { divideRounded, magnitude, normalized, ONE, rootRounded, saturate, shiftRounded } from '../raw.js';
import { atan2, wideHalfAngle } from '../trigonometry.js';
import { FixedVec3 } from './vec3.js';

/** A rotation, as a unit quaternion. Rotations are right-handed. */
export interface FixedQuat {
  readonly x: Fixed64;
  readonly y: Fixed64;
  readonly z: Fixed64;
  readonly w: Fixed64;
}

/** The columns of a rotation's matrix, exactly, each times the squared length that comes last. */
export function rotationColumns({ x, y, z, w }: FixedQuat): [columns: bigint[][], divisor: bigint] {
  const columns = [
    [w * w + x * x - y * y - z * z, 2n * (x * y + z * w), 2n * (x * z - y * w)],
    [2n * (x * y - z * w), w * w - x * x + y * y - z * z, 2n * (y * z + x * w)],
    [2n * (x * z + y * w), 2n * (y * z - x * w), w * w - x * x - y * y + z * z],
  ];
  return [columns, x * x + y * y + z * z + w * w];
}

/** The unit quaternion along four whole numbers of any size; the identity if all are zero. */
export function unitQuat(components: readonly bigint[]): FixedQuat {
  return FixedQuat.create(...(normalized(components) ?? []));
}

function exactProduct(a: FixedQuat, b: FixedQuat): bigint[] {
  return [
    a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
    a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
    a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
    a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
  ];
}

export const FixedQuat = {
  /** With no arguments, the identity. */
  create(
    x: Fixed64 = Fixed64.ZERO,
    y: Fixed64 = Fixed64.ZERO,
    z: Fixed64 = Fixed64.ZERO,
    w: Fixed64 = Fixed64.ONE,
  ): FixedQuat {
    return { x, y, z, w };
  },
  fromNumbers(a: Readonly<Quat>): FixedQuat {
    return { ...FixedVec3.fromNumbers(a), w: Fixed64.fromNumber(a.w) };
  },
  toNumbers(a: FixedQuat): Quat {
    return { ...FixedVec3.toNumbers(a), w: Fixed64.toNumber(a.w) };
  },
  /** A turn of `angle` radians about `axis`, which may have any length. A zero axis gives the identity. */
  fromAxisAngle(axis: FixedVec3, angle: Fixed64): FixedQuat {
    const [sine, cosine] = wideHalfAngle(angle);
    const { x, y, z } = axis;
    const length = rootRounded((x * x + y * y + z * z) << 128n);
    return unitQuat([...[x, y, z].map((value) => (value << 64n) * sine), length * cosine]);
  },
  /** A turn in the X/Z plane. A positive one takes X towards Z, so it is a negative turn about Y. */
  fromAngleXZ(angle: Fixed64): FixedQuat {
    const [sine, cosine] = wideHalfAngle(angle);
    return unitQuat([0n, -sine, 0n, cosine]);
  },
  /** The heading of the turned X axis in the X/Z plane, from `-PI` up to but excluding `PI`. */
  toAngleXZ(a: FixedQuat): Fixed64 {
    const [x, , z] = rotationColumns(a)[0][0]!;
    return headingOf(x!, z!);
  },
  /** The rotation `b` followed by `a`. */
  mul(a: FixedQuat, b: FixedQuat): FixedQuat {
    return FixedQuat.create(...exactProduct(a, b).map((value) => saturate(shiftRounded(value, 32n))));
  },
  /** The opposite rotation. */
  conjugate(a: FixedQuat): FixedQuat {
    return { x: Fixed64.neg(a.x), y: Fixed64.neg(a.y), z: Fixed64.neg(a.z), w: a.w };
  },
  dot(a: FixedQuat, b: FixedQuat): Fixed64 {
    return saturate(shiftRounded(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w, 32n));
  },
  /** Safe at any scale. The zero quaternion becomes the identity, and one that is already unit stays as it is. */
  normalize(a: FixedQuat): FixedQuat {
    const { x, y, z, w } = a;
    // Rounding four components moves the squared length by at most two steps.
    const isUnit = magnitude(x * x + y * y + z * z + w * w - ONE * ONE) <= 2n * ONE + 1n;
    return isUnit ? { x, y, z, w } : unitQuat([x, y, z, w]);
  },
  rotate(a: FixedQuat, v: FixedVec3): FixedVec3 {
    const [[p, q, r], divisor] = rotationColumns(a);
    if (divisor === 0n) return v;
    const row = (i: number): Fixed64 =>
      saturate(divideRounded(p![i]! * v.x + q![i]! * v.y + r![i]! * v.z, divisor));
    return { x: row(0), y: row(1), z: row(2) };
  },
  /** The smallest turn between two rotations, in radians. */
  angleBetween(a: FixedQuat, b: FixedQuat): Fixed64 {
    const [x, y, z, w] = exactProduct(FixedQuat.conjugate(a), b) as [bigint, bigint, bigint, bigint];
    const square = x * x + y * y + z * z;
    return atan2(2n * rootRounded(square) * magnitude(w), w * w - square);
  },
  /** Turns from `a` to `b` at a steady rate, the short way round. */
  slerp(a: FixedQuat, b: FixedQuat, t: Fixed64): FixedQuat {
    const angle = FixedQuat.angleBetween(a, b);
    if (angle === 0n) return FixedQuat.normalize(a);
    const turned = Fixed64.mul(angle, t);
    const [p] = wideHalfAngle(Fixed64.sub(angle, turned));
    const q = wideHalfAngle(turned)[0] * (FixedQuat.dot(a, b) < 0n ? -1n : 1n);
    return unitQuat([p * a.x + q * b.x, p * a.y + q * b.y, p * a.z + q * b.z, p * a.w + q * b.w]);
  },
  equals(a: FixedQuat, b: FixedQuat): boolean {
    return FixedVec3.equals(a, b) && a.w === b.w;
  },
};

/** The angle of a direction in the X/Z plane, from `-PI` up to but excluding `PI`. */
export function headingOf(x: bigint, z: bigint): Fixed64 {
  const angle = atan2(z, x);
  return angle === Fixed64.PI ? Fixed64.neg(angle) : angle;
}
