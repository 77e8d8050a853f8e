import type { Vec3 } from '@orrery/maths';
import { Fixed64 } from '../fixed64.js';
import { normalized, rootRounded, saturate, shiftRounded } from '../raw.js';

export interface FixedVec3 {
  readonly x: Fixed64;
  readonly y: Fixed64;
  readonly z: Fixed64;
}

type Axis = keyof FixedVec3;

const byAxis = (component: (axis: Axis) => Fixed64): FixedVec3 => ({
  x: component('x'),
  y: component('y'),
  z: component('z'),
});
const norm = (x: bigint, y: bigint, z: bigint): Fixed64 => saturate(rootRounded(x * x + y * y + z * z));

/** Sums of products are exact until they are rounded, once. */
export const FixedVec3 = {
  create(x: Fixed64 = Fixed64.ZERO, y: Fixed64 = Fixed64.ZERO, z: Fixed64 = Fixed64.ZERO): FixedVec3 {
    return { x, y, z };
  },
  fromNumbers(a: Readonly<Vec3>): FixedVec3 {
    return byAxis((axis) => Fixed64.fromNumber(a[axis]));
  },
  toNumbers(a: FixedVec3): Vec3 {
    return { x: Fixed64.toNumber(a.x), y: Fixed64.toNumber(a.y), z: Fixed64.toNumber(a.z) };
  },
  add(a: FixedVec3, b: FixedVec3): FixedVec3 {
    return byAxis((axis) => Fixed64.add(a[axis], b[axis]));
  },
  sub(a: FixedVec3, b: FixedVec3): FixedVec3 {
    return byAxis((axis) => Fixed64.sub(a[axis], b[axis]));
  },
  scale(a: FixedVec3, factor: Fixed64): FixedVec3 {
    return byAxis((axis) => Fixed64.mul(a[axis], factor));
  },
  lerp(a: FixedVec3, b: FixedVec3, t: Fixed64): FixedVec3 {
    return byAxis((axis) => Fixed64.lerp(a[axis], b[axis], t));
  },
  dot(a: FixedVec3, b: FixedVec3): Fixed64 {
    return saturate(shiftRounded(a.x * b.x + a.y * b.y + a.z * b.z, 32n));
  },
  cross(a: FixedVec3, b: FixedVec3): FixedVec3 {
    const minor = (i: Axis, j: Axis): Fixed64 => saturate(shiftRounded(a[i] * b[j] - a[j] * b[i], 32n));
    return { x: minor('y', 'z'), y: minor('z', 'x'), z: minor('x', 'y') };
  },
  length(a: FixedVec3): Fixed64 {
    return norm(a.x, a.y, a.z);
  },
  distance(a: FixedVec3, b: FixedVec3): Fixed64 {
    return norm(a.x - b.x, a.y - b.y, a.z - b.z);
  },
  /** The zero vector stays zero. */
  normalize(a: FixedVec3): FixedVec3 {
    return FixedVec3.create(...(normalized([a.x, a.y, a.z]) ?? []));
  },
  equals(a: FixedVec3, b: FixedVec3): boolean {
    return a.x === b.x && a.y === b.y && a.z === b.z;
  },
};
