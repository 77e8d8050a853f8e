import { cos, sin } from '../elementary/trigonometry.js';

export type Vec2 = {
  x: number;
  y: number;
};

function write(out: Vec2 | undefined, x: number, y: number): Vec2 {
  if (!out) return { x, y };
  out.x = x;
  out.y = y;
  return out;
}

/** Each function that returns a vector writes to `out` if given, which may be one of its inputs. */
export const Vec2 = {
  create(x: number = 0, y: number = 0): Vec2 {
    return { x, y };
  },
  copy(a: Readonly<Vec2>, out?: Vec2): Vec2 {
    return write(out, a.x, a.y);
  },
  add(a: Readonly<Vec2>, b: Readonly<Vec2>, out?: Vec2): Vec2 {
    return write(out, a.x + b.x, a.y + b.y);
  },
  sub(a: Readonly<Vec2>, b: Readonly<Vec2>, out?: Vec2): Vec2 {
    return write(out, a.x - b.x, a.y - b.y);
  },
  scale(a: Readonly<Vec2>, factor: number, out?: Vec2): Vec2 {
    return write(out, a.x * factor, a.y * factor);
  },
  lerp(a: Readonly<Vec2>, b: Readonly<Vec2>, t: number, out?: Vec2): Vec2 {
    return write(out, a.x + (b.x - a.x) * t, a.y + (b.y - a.y) * t);
  },
  dot(a: Readonly<Vec2>, b: Readonly<Vec2>): number {
    return a.x * b.x + a.y * b.y;
  },
  /** Positive when `b` lies anticlockwise of `a`. */
  cross(a: Readonly<Vec2>, b: Readonly<Vec2>): number {
    return a.x * b.y - a.y * b.x;
  },
  length(a: Readonly<Vec2>): number {
    return Math.sqrt(Vec2.dot(a, a));
  },
  distance(a: Readonly<Vec2>, b: Readonly<Vec2>): number {
    return Vec2.length(Vec2.sub(a, b));
  },
  /** The zero vector stays zero. */
  normalize(a: Readonly<Vec2>, out?: Vec2): Vec2 {
    const length = Vec2.length(a) || 1;
    return write(out, a.x / length, a.y / length);
  },
  /** Turns anticlockwise by an angle in radians. */
  rotate(a: Readonly<Vec2>, angle: number, out?: Vec2): Vec2 {
    const c = cos(angle);
    const s = sin(angle);
    return write(out, a.x * c - a.y * s, a.x * s + a.y * c);
  },
  equals(a: Readonly<Vec2>, b: Readonly<Vec2>): boolean {
    return a.x === b.x && a.y === b.y;
  },
};
