import type { Vec2 } from '@orrery/maths';
import { Fixed64 } from '../fixed64.js';
import { normalized, rootRounded, saturate, shiftRounded } from '../raw.js';

export interface FixedVec2 {
  readonly x: Fixed64;
  readonly y: Fixed64;
}

const product = (sum: bigint): Fixed64 => saturate(shiftRounded(sum, 32n));
const hypotenuse = (x: bigint, y: bigint): Fixed64 => saturate(rootRounded(x * x + y * y));

/** Sums of products are exact until they are rounded, once. */
export const FixedVec2 = {
  create(x: Fixed64 = Fixed64.ZERO, y: Fixed64 = Fixed64.ZERO): FixedVec2 {
    return { x, y };
  },
  fromNumbers(a: Readonly<Vec2>): FixedVec2 {
    return { x: Fixed64.fromNumber(a.x), y: Fixed64.fromNumber(a.y) };
  },
  toNumbers(a: FixedVec2): Vec2 {
    return { x: Fixed64.toNumber(a.x), y: Fixed64.toNumber(a.y) };
  },
  add(a: FixedVec2, b: FixedVec2): FixedVec2 {
    return { x: Fixed64.add(a.x, b.x), y: Fixed64.add(a.y, b.y) };
  },
  sub(a: FixedVec2, b: FixedVec2): FixedVec2 {
    return { x: Fixed64.sub(a.x, b.x), y: Fixed64.sub(a.y, b.y) };
  },
  scale(a: FixedVec2, factor: Fixed64): FixedVec2 {
    return { x: Fixed64.mul(a.x, factor), y: Fixed64.mul(a.y, factor) };
  },
  lerp(a: FixedVec2, b: FixedVec2, t: Fixed64): FixedVec2 {
    return { x: Fixed64.lerp(a.x, b.x, t), y: Fixed64.lerp(a.y, b.y, t) };
  },
  dot(a: FixedVec2, b: FixedVec2): Fixed64 {
    return product(a.x * b.x + a.y * b.y);
  },
  /** Positive when `b` lies anticlockwise of `a`. */
  cross(a: FixedVec2, b: FixedVec2): Fixed64 {
    return product(a.x * b.y - a.y * b.x);
  },
  length(a: FixedVec2): Fixed64 {
    return hypotenuse(a.x, a.y);
  },
  distance(a: FixedVec2, b: FixedVec2): Fixed64 {
    return hypotenuse(a.x - b.x, a.y - b.y);
  },
  /** The zero vector stays zero. */
  normalize(a: FixedVec2): FixedVec2 {
    return FixedVec2.create(...(normalized([a.x, a.y]) ?? []));
  },
  /** Turns anticlockwise by an angle in radians. */
  rotate(a: FixedVec2, angle: Fixed64): FixedVec2 {
    const c = Fixed64.cos(angle);
    const s = Fixed64.sin(angle);
    return { x: product(a.x * c - a.y * s), y: product(a.x * s + a.y * c) };
  },
  equals(a: FixedVec2, b: FixedVec2): boolean {
    return a.x === b.x && a.y === b.y;
  },
};
