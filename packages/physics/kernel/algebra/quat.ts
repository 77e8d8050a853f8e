import { demote, snap, Vec } from './vec';

export const PI: f64 = Math.PI;

/** `sin(x) / x` and `cos(x)` side by side, from their series in `x²`. Exact to rounding for |x| up to π/4. */
// @inline
function sincAndCosine(squared: f64): v128 {
  const s = f64x2.splat(squared);
  let sum = f64x2(1.0 / 362880.0, 1.0 / 40320.0);
  if (squared > 2e-3) {
    let tail = f64x2(1.0 / 355687428096000.0, 1.0 / 20922789888000.0);
    tail = f64x2.sub(f64x2(1.0 / 1307674368000.0, 1.0 / 87178291200.0), f64x2.mul(s, tail));
    tail = f64x2.sub(f64x2(1.0 / 6227020800.0, 1.0 / 479001600.0), f64x2.mul(s, tail));
    tail = f64x2.sub(f64x2(1.0 / 39916800.0, 1.0 / 3628800.0), f64x2.mul(s, tail));
    sum = f64x2.sub(sum, f64x2.mul(s, tail));
  }
  sum = f64x2.sub(f64x2(1.0 / 5040.0, 1.0 / 720.0), f64x2.mul(s, sum));
  sum = f64x2.sub(f64x2(1.0 / 120.0, 1.0 / 24.0), f64x2.mul(s, sum));
  sum = f64x2.sub(f64x2(1.0 / 6.0, 0.5), f64x2.mul(s, sum));
  return f64x2.sub(f64x2.splat(1), f64x2.mul(s, sum));
}

/** The same angle, from -π up to but excluding π, on the grid. */
export function wrapAngle(angle: f64): f64 {
  const wrapped = snap(abs(angle) < PI ? angle : angle - 2 * PI * nearest(angle / (2 * PI)));
  // The grid's π, as in `Fixed64.PI`, lies just below the true one.
  const edge = floor(PI * 4294967296.0) / 4294967296.0;
  return wrapped >= edge || wrapped < -edge ? -edge : wrapped;
}

/** An angle from -π to π, from any multiple of the sine and cosine of its half. */
export function angleOf(sine: f64, cosine: f64): f64 {
  if (sine === 0) return 0;
  // Each halving brings the arctangent's argument nearer 0, where its series is quick.
  let t = sine / (abs(cosine) + sqrt(sine * sine + cosine * cosine));
  let factor: f64 = cosine < 0 ? -4 : 4;
  for (; abs(t) > 0.1; factor *= 2) t /= 1 + sqrt(1 + t * t);
  const s = t * t;
  const tail = 1.0 / 7.0 - s * (1.0 / 9.0 - s * (1.0 / 11.0 - s * (1.0 / 13.0)));
  return factor * t * (1 - s * (1.0 / 3.0 - s * (0.2 - s * tail)));
}

@unmanaged
export class Quat {
  x: f64;
  y: f64;
  z: f64;
  w: f64;

  // @inline
  get vector(): Vec {
    return changetype<Vec>(this);
  }

  // @inline
  set(x: f64, y: f64, z: f64, w: f64): void {
    this.vector.set(x, y, z);
    this.w = w;
  }

  // @inline
  copy(a: Quat): void {
    this.set(a.x, a.y, a.z, a.w);
  }

  /** `b` followed by `a`, or by the opposite of `a` if `sense` is -1. */
  // @inline
  setProduct(a: Quat, sense: f64, b: Quat): void {
    const w = a.w * sense;
    this.set(
      w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
      w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
      w * b.z + a.z * b.w + a.x * b.y - a.y * b.x,
      w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
    );
  }

  /** What must follow `from` to give `to`. */
  setDifference(to: Quat, from: Quat): void {
    this.set(-from.x, -from.y, -from.z, from.w);
    this.setProduct(to, 1, this);
  }

  // @inline
  toLanes(): v128 {
    return demote(v128.load(changetype<usize>(this)), v128.load(changetype<usize>(this), 16));
  }

  /** It need not have unit length. */
  // @inline
  rotate(out: Vec, v: Vec): void {
    this.turn(out, v, this.w);
  }

  // @inline
  unrotate(out: Vec, v: Vec): void {
    this.turn(out, v, -this.w);
  }

  private turn(out: Vec, v: Vec, w: f64): void {
    const x = this.x;
    const y = this.y;
    const z = this.z;
    const s = 2 / (x * x + y * y + z * z + w * w);
    const tx = y * v.z - z * v.y;
    const ty = z * v.x - x * v.z;
    const tz = x * v.y - y * v.x;
    out.set(
      v.x + s * (w * tx + y * tz - z * ty),
      v.y + s * (w * ty + z * tx - x * tz),
      v.z + s * (w * tz + x * ty - y * tx),
    );
  }

  /** A turn about `turn`, which may be its own `vector`, by its length in radians. */
  setTurn(turn: Vec): void {
    let squared = turn.dot(turn);
    let share: f64 = 1;
    if (squared > PI * PI) {
      share -= (2 * PI * nearest(sqrt(squared) / (2 * PI))) / sqrt(squared);
      squared *= share * share;
    }
    const quarter = sincAndCosine(squared * 0.0625);
    const sinc = f64x2.extract_lane(quarter, 0);
    this.vector.setScaled(turn, 0.5 * share * sinc * f64x2.extract_lane(quarter, 1));
    this.w = 1 - 0.125 * squared * sinc * sinc;
  }

  /** The same about Y, by up to π, on the grid. */
  // @inline
  setYaw(angle: f64): void {
    const quarter = sincAndCosine(angle * angle * 0.0625);
    const sine = 0.25 * angle * f64x2.extract_lane(quarter, 0);
    this.set(0, snap(2 * sine * f64x2.extract_lane(quarter, 1)), 0, snap(1 - 2 * sine * sine));
  }

  /** The same to within 1e-7, sooner for a small turn, and not of unit length. */
  setRoughTurn(turn: Vec): void {
    const squared = turn.dot(turn);
    if (squared > 0.01) this.setTurn(turn);
    else {
      this.vector.setScaled(turn, 0.5 + squared * (1.0 / 24.0));
      this.w = 1;
    }
  }

  /** The inverse of `setTurn`, the short way round. */
  toTurn(out: Vec): void {
    const sine = this.vector.length();
    out.setScaled(this.vector, sine > 0 ? angleOf(sine, this.w) / sine : 0);
  }

  /** Makes it a unit quaternion on the Q32.32 grid. */
  commit(): void {
    const factor = 1 / sqrt(this.vector.dot(this.vector) + this.w * this.w);
    this.set(snap(this.x * factor), snap(this.y * factor), snap(this.z * factor), snap(this.w * factor));
  }
}

// @inline
export function staticQuat(): Quat {
  return changetype<Quat>(memory.data(32, 8));
}
