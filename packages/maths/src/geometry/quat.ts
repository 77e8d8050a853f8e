import { acos, atan2 } from '../elementary/arctangent.js';
import { cos, sin } from '../elementary/trigonometry.js';
import { invalidArgument } from '../invalid-argument.js';
import { Vec3, writeVec3 } from './vec3.js';

/** A rotation, as a unit quaternion. Rotations are right-handed. */
export type Quat = {
  x: number;
  y: number;
  z: number;
  w: number;
};

/** The order of three turns, each about an axis that those before it have turned. It means what three.js's does. */
export type EulerOrder = 'XYZ' | 'XZY' | 'YXZ' | 'YZX' | 'ZXY' | 'ZYX';

type Axis = keyof Vec3;

const X: Readonly<Vec3> = { x: 1, y: 0, z: 0 };
const Y: Readonly<Vec3> = { x: 0, y: 1, z: 0 };
const Z: Readonly<Vec3> = { x: 0, y: 0, z: 1 };

// Not a table: a literal `{ x, y, z }` of anything but numbers makes V8 box the numbers of every vector.
const along = (axis: Axis): Readonly<Vec3> => (axis === 'x' ? X : axis === 'y' ? Y : Z);

/** The sine or cosine below which two directions count as parallel, and rounding would decide an angle. */
const PARALLEL = 1e-8;

function axesOf(operation: string, order: EulerOrder): [Axis, Axis, Axis] {
  const axes = [...String(order).toLowerCase()] as [Axis, Axis, Axis];
  if (axes.toSorted().join('') === 'xyz') return axes;
  throw invalidArgument(operation, `order must have X, Y and Z once each, but is ${String(order)}.`);
}

/** Some direction at right angles to `v`. */
function across(v: Readonly<Vec3>): Vec3 {
  return Vec3.cross(v, Math.abs(v.x) > Math.abs(v.z) ? Z : X);
}

function write(out: Quat | undefined, x: number, y: number, z: number, w: number): Quat {
  if (!out) return { x, y, z, w };
  out.x = x;
  out.y = y;
  out.z = z;
  out.w = w;
  return out;
}

/** Each function that returns an object writes to `out` if given, which may be one of its inputs. */
export const Quat = {
  /** With no arguments, the identity. */
  create(x: number = 0, y: number = 0, z: number = 0, w: number = 1): Quat {
    return { x, y, z, w };
  },
  copy(a: Readonly<Quat>, out?: Quat): Quat {
    return write(out, a.x, a.y, a.z, a.w);
  },
  /** A turn of `angle` radians about `axis`, which may have any length. A zero axis gives the identity. */
  fromAxisAngle(axis: Readonly<Vec3>, angle: number, out?: Quat): Quat {
    const length = Vec3.length(axis);
    if (length === 0) return write(out, 0, 0, 0, 1);
    const factor = sin(angle / 2) / length;
    return write(out, axis.x * factor, axis.y * factor, axis.z * factor, cos(angle / 2));
  },
  /** From radians about each axis. With y up, `'YXZ'` takes yaw as y, pitch as x and roll as z. */
  fromEuler(angles: Readonly<Vec3>, order: EulerOrder = 'XYZ', out?: Quat): Quat {
    const [a, b, c] = axesOf('Quat.fromEuler', order).map((axis) =>
      Quat.fromAxisAngle(along(axis), angles[axis]),
    );
    return Quat.mul(Quat.mul(a!, b!), c!, out);
  },
  /** The inverse of `fromEuler`. The middle angle is within ±π/2, and at either end the last is 0. */
  toEuler(a: Readonly<Quat>, order: EulerOrder = 'XYZ', out: Vec3 = Vec3.create()): Vec3 {
    const [i, j, k] = axesOf('Quat.toEuler', order);
    const sign = 'xyzxy'.includes(i + j + k) ? 1 : -1;
    // The columns of its matrix.
    const [u, v, w] = [Quat.rotate(a, along(i)), Quat.rotate(a, along(j)), Quat.rotate(a, along(k))];
    const cosine = Math.sqrt(u[i] * u[i] + v[i] * v[i]);
    const isLocked = cosine < PARALLEL;
    out[i] = 0 + (isLocked ? atan2(sign * v[k], v[j]) : atan2(-sign * w[j], w[k]));
    out[j] = 0 + atan2(sign * w[i], cosine);
    out[k] = 0 + (isLocked ? 0 : atan2(-sign * v[i], u[i]));
    return out;
  },
  /** The smallest turn that takes one direction to another. They may have any length. */
  fromTo(from: Readonly<Vec3>, to: Readonly<Vec3>, out?: Quat): Quat {
    const [a, b] = [Vec3.normalize(from), Vec3.normalize(to)];
    const axis = Vec3.cross(a, b);
    const [sine, cosine] = [Vec3.length(axis), Vec3.dot(a, b)];
    return Quat.fromAxisAngle(sine < PARALLEL && cosine < 0 ? across(a) : axis, atan2(sine, cosine + 0), out);
  },
  /**
   * Points +z from `eye` at `target`, with +y as near to `up` as can be, as three.js does for an object. A camera
   * looks along -z, so for one, swap the two points.
   */
  lookAt(eye: Readonly<Vec3>, target: Readonly<Vec3>, up: Readonly<Vec3> = Y, out?: Quat): Quat {
    const forward = Vec3.normalize(Vec3.sub(target, eye));
    const aim = Quat.fromTo(Z, forward);
    const { x, y } = Quat.rotate(Quat.conjugate(aim), Vec3.normalize(up));
    const roll = Math.abs(x) + Math.abs(y) < PARALLEL ? 0 : atan2(-x, y);
    return Quat.mul(aim, Quat.fromAxisAngle(Z, roll), out);
  },
  /** The rotation `b` followed by `a`. */
  mul(a: Readonly<Quat>, b: Readonly<Quat>, out?: Quat): Quat {
    return write(
      out,
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
      a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
      a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
      a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    );
  },
  /** The opposite rotation. */
  conjugate(a: Readonly<Quat>, out?: Quat): Quat {
    return write(out, -a.x, -a.y, -a.z, a.w);
  },
  dot(a: Readonly<Quat>, b: Readonly<Quat>): number {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
  },
  /** The zero quaternion becomes the identity. */
  normalize(a: Readonly<Quat>, out?: Quat): Quat {
    const length = Math.sqrt(Quat.dot(a, a));
    if (length === 0) return write(out, 0, 0, 0, 1);
    return write(out, a.x / length, a.y / length, a.z / length, a.w / length);
  },
  rotate(a: Readonly<Quat>, v: Readonly<Vec3>, out?: Vec3): Vec3 {
    const x = 2 * (a.y * v.z - a.z * v.y);
    const y = 2 * (a.z * v.x - a.x * v.z);
    const z = 2 * (a.x * v.y - a.y * v.x);
    return writeVec3(
      out,
      v.x + a.w * x + (a.y * z - a.z * y),
      v.y + a.w * y + (a.z * x - a.x * z),
      v.z + a.w * z + (a.x * y - a.y * x),
    );
  },
  /** The smallest turn between two rotations, in radians. */
  angleBetween(a: Readonly<Quat>, b: Readonly<Quat>): number {
    const turn = Quat.mul(Quat.conjugate(a), b);
    return 2 * atan2(Vec3.length(turn), Math.abs(turn.w));
  },
  /** Turns from `a` to `b` at a steady rate, the short way round. */
  slerp(a: Readonly<Quat>, b: Readonly<Quat>, t: number, out?: Quat): Quat {
    const dot = Quat.dot(a, b);
    const angle = acos(Math.min(1, Math.abs(dot)));
    const p = angle === 0 ? 1 - t : sin((1 - t) * angle);
    const q = (angle === 0 ? t : sin(t * angle)) * (dot < 0 ? -1 : 1);
    const blend = write(out, p * a.x + q * b.x, p * a.y + q * b.y, p * a.z + q * b.z, p * a.w + q * b.w);
    return Quat.normalize(blend, blend);
  },
  /** Turns from `a` towards `b` by at most `maxAngle` radians, and never past it. */
  rotateTowards(a: Readonly<Quat>, b: Readonly<Quat>, maxAngle: number, out?: Quat): Quat {
    const angle = Quat.angleBetween(a, b);
    return angle <= maxAngle ? Quat.copy(b, out) : Quat.slerp(a, b, maxAngle / angle, out);
  },
  equals(a: Readonly<Quat>, b: Readonly<Quat>): boolean {
    return Vec3.equals(a, b) && a.w === b.w;
  },
};
