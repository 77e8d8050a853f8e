import { Vec, vecAt } from './vec';

/** A linear and an angular vector together: a velocity, an impulse, or a direction in which a body is pushed. */
@unmanaged
export class Six {
  // @inline
  get linear(): Vec {
    return changetype<Vec>(this);
  }

  // @inline
  get angular(): Vec {
    return vecAt(changetype<usize>(this), 1);
  }

  // @inline
  at(index: i32): f64 {
    return load<f64>(changetype<usize>(this) + index * 8);
  }

  // @inline
  private pair(index: i32): v128 {
    return v128.load(changetype<usize>(this) + index * 16);
  }

  // @inline
  private setPairs(first: v128, second: v128, third: v128): void {
    v128.store(changetype<usize>(this), first);
    v128.store(changetype<usize>(this), second, 16);
    v128.store(changetype<usize>(this), third, 32);
  }

  // @inline
  clear(): void {
    this.setPairs(f64x2.splat(0), f64x2.splat(0), f64x2.splat(0));
  }

  // @inline
  copy(other: Six): void {
    this.setPairs(other.pair(0), other.pair(1), other.pair(2));
  }

  // @inline
  add(other: Six, factor: f64): void {
    const by = f64x2.splat(factor);
    this.setPairs(
      f64x2.add(this.pair(0), f64x2.mul(other.pair(0), by)),
      f64x2.add(this.pair(1), f64x2.mul(other.pair(1), by)),
      f64x2.add(this.pair(2), f64x2.mul(other.pair(2), by)),
    );
  }

  // @inline
  dot(other: Six): f64 {
    const sum = f64x2.add(
      f64x2.add(f64x2.mul(this.pair(0), other.pair(0)), f64x2.mul(this.pair(1), other.pair(1))),
      f64x2.mul(this.pair(2), other.pair(2)),
    );
    return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
  }

  /** `matrix` is the address of six columns. */
  // @inline
  setProduct(matrix: usize, vector: Six): void {
    this.setPairs(vector.weigh(matrix), vector.weigh(matrix + 16), vector.weigh(matrix + 32));
  }

  /** Two entries of a product with a matrix, whose rows start at `rows`. */
  // @inline
  private weigh(rows: usize): v128 {
    const at = changetype<usize>(this);
    let sum = f64x2.mul(v128.load(rows), v128.load64_splat(at));
    sum = f64x2.add(sum, f64x2.mul(v128.load(rows, 48), v128.load64_splat(at, 8)));
    sum = f64x2.add(sum, f64x2.mul(v128.load(rows, 96), v128.load64_splat(at, 16)));
    sum = f64x2.add(sum, f64x2.mul(v128.load(rows, 144), v128.load64_splat(at, 24)));
    sum = f64x2.add(sum, f64x2.mul(v128.load(rows, 192), v128.load64_splat(at, 32)));
    return f64x2.add(sum, f64x2.mul(v128.load(rows, 240), v128.load64_splat(at, 40)));
  }
}

// @inline
export function sixAt(pointer: usize, index: i32): Six {
  return changetype<Six>(pointer + index * 48);
}

// @inline
export function staticSix(): Six {
  return changetype<Six>(memory.data(48, 16));
}
