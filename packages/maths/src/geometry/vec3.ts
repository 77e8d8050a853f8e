export type Vec3 = {
  x: number;
  y: number;
  z: number;
};

export function writeVec3(out: Vec3 | undefined, x: number, y: number, z: number): Vec3 {
  if (!out) return { x, y, z };
  out.x = x;
  out.y = y;
  out.z = z;
  return out;
}

/** Each function that returns a vector writes to `out` if given, which may be one of its inputs. */
export const Vec3 = {
  create(x: number = 0, y: number = 0, z: number = 0): Vec3 {
    return { x, y, z };
  },
  copy(a: Readonly<Vec3>, out?: Vec3): Vec3 {
    return writeVec3(out, a.x, a.y, a.z);
  },
  add(a: Readonly<Vec3>, b: Readonly<Vec3>, out?: Vec3): Vec3 {
    return writeVec3(out, a.x + b.x, a.y + b.y, a.z + b.z);
  },
  sub(a: Readonly<Vec3>, b: Readonly<Vec3>, out?: Vec3): Vec3 {
    return writeVec3(out, a.x - b.x, a.y - b.y, a.z - b.z);
  },
  scale(a: Readonly<Vec3>, factor: number, out?: Vec3): Vec3 {
    return writeVec3(out, a.x * factor, a.y * factor, a.z * factor);
  },
  lerp(a: Readonly<Vec3>, b: Readonly<Vec3>, t: number, out?: Vec3): Vec3 {
    return writeVec3(out, a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t, a.z + (b.z - a.z) * t);
  },
  dot(a: Readonly<Vec3>, b: Readonly<Vec3>): number {
    return a.x * b.x + a.y * b.y + a.z * b.z;
  },
  cross(a: Readonly<Vec3>, b: Readonly<Vec3>, out?: Vec3): Vec3 {
    return writeVec3(out, a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
  },
  length(a: Readonly<Vec3>): number {
    return Math.sqrt(Vec3.dot(a, a));
  },
  distance(a: Readonly<Vec3>, b: Readonly<Vec3>): number {
    return Vec3.length(Vec3.sub(a, b));
  },
  /** The zero vector stays zero. */
  normalize(a: Readonly<Vec3>, out?: Vec3): Vec3 {
    const length = Vec3.length(a) || 1;
    return writeVec3(out, a.x / length, a.y / length, a.z / length);
  },
  /** Goes from `a` towards `b` by at most `maxStep`, and never past it. */
  moveTowards(a: Readonly<Vec3>, b: Readonly<Vec3>, maxStep: number, out?: Vec3): Vec3 {
    const distance = Vec3.distance(a, b);
    return distance <= maxStep ? Vec3.copy(b, out) : Vec3.lerp(a, b, maxStep / distance, out);
  },
  /** Bounces off a surface, whose normal has length 1. */
  reflect(a: Readonly<Vec3>, normal: Readonly<Vec3>, out?: Vec3): Vec3 {
    return Vec3.sub(a, Vec3.scale(normal, 2 * Vec3.dot(a, normal)), out);
  },
  equals(a: Readonly<Vec3>, b: Readonly<Vec3>): boolean {
    return a.x === b.x && a.y === b.y && a.z === b.z;
  },
};
