import { snap, Vec } from './vec';

export const PI: f64 = Math.PI;

/** `sin(x) / x`, from its series. Exact to rounding for |x| up to 2. */
function sinc(x: f64): f64 {
  if (abs(x) < 2e-4) return 1 - x * x * (1.0 / 6.0);
  let sum: f64 = 1;
  for (let n: f64 = abs(x) < 0.05 ? 8 : 22; n > 0; n -= 2) sum = 1 - (sum * x * x) / (n * (n + 1));
  return sum;
}

/** The same angle, from -π up to but excluding π, on the grid. */
export function wrapAngle(angle: f64): f64 {
  const wrapped = snap(angle - 2 * PI * nearest(angle / (2 * PI)));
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

  /** A turn about `turn` by its length in radians. */
  setTurn(turn: Vec): void {
    const length = turn.length();
    const angle = length - 2 * PI * nearest(length / (2 * PI));
    const quarterSine = 0.25 * angle * sinc(0.25 * angle);
    const cosine = 1 - 2 * quarterSine * quarterSine;
    const sine = 2 * quarterSine * sqrt(1 - quarterSine * quarterSine);
    this.vector.setScaled(turn, length > 0 ? sine / length : 0);
    this.w = cosine;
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
