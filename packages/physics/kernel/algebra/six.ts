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
  setProduct(matrix: usize, vector: Six): void {
    let first = f64x2.splat(0);
    let second = first;
    let third = first;
    for (let i = 0; i < 6; i++) {
      const by = f64x2.splat(vector.at(i));
      const column = sixAt(matrix, i);
      first = f64x2.add(first, f64x2.mul(column.pair(0), by));
      second = f64x2.add(second, f64x2.mul(column.pair(1), by));
      third = f64x2.add(third, f64x2.mul(column.pair(2), by));
    }
    this.setPairs(first, second, third);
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
