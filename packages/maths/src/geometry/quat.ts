import { acos, atan2 } from '../elementary/arctangent.js';
import { cos, sin } from '../elementary/trigonometry.js';
import { Vec3, writeVec3 } from './vec3.js';

/** A rotation, as a unit quaternion. Rotations are right-handed. */
export type Quat = {
  x: number;
  y: number;
  z: number;
  w: number;
};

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
  equals(a: Readonly<Quat>, b: Readonly<Quat>): boolean {
    return Vec3.equals(a, b) && a.w === b.w;
  },
};
