import { Fixed64 } from '@orrery/fixed-point';
import { requireInteger } from '@orrery/runtime/engine';
import type { ColliderId } from '../bodies/store.js';
import { HIT } from '../kernel-records.js';
import { type Dimension, type Space, spaceOf, type Vector } from '../space.js';
import { sizeOf } from '../state/layout.js';

export interface Hit<D extends Dimension = '3d'> {
  collider: ColliderId;
  /** Metres travelled, and 0 for a start inside. For an overlap, from the query's position to `point`. */
  distance: number;
  /** The index of the triangle, cell or compound part; otherwise 0. */
  part: number;
  /** On the collider. For an overlap, its point nearest the query's position. */
  point: Vector<D>;
  /** Out of the collider. For a sweep that starts inside, the shortest way out; for such a ray, against its direction. */
  normal: Vector<D>;
}

/** In doubles. */
export const HIT_LENGTH: number = /* @__PURE__ */ (() => sizeOf(HIT) / 8)();

function readVector<D extends Dimension>(
  space: Space<D>,
  values: Float64Array,
  at: number,
  out?: Vector<D>,
): Vector<D> {
  return space.toVector(values[at]!, values[at + 1]!, values[at + 2]!, out);
}

/** Reads a hit in the kernel's form. */
export function readHit<D extends Dimension>(
  space: Space<D>,
  values: Float64Array,
  at: number,
  out?: Hit<D>,
): Hit<D> {
  const collider = values[at + HIT.id.offset / 8] as ColliderId;
  const distance = Fixed64.snap(values[at + HIT.distance.offset / 8]!);
  const part = values[at + HIT.part.offset / 8]!;
  const point = readVector(space, values, at + HIT.point.offset / 8, out?.point);
  const normal = readVector(space, values, at + HIT.normal.offset / 8, out?.normal);
  if (!out) return { collider, distance, part, point, normal };
  out.collider = collider;
  out.distance = distance;
  out.part = part;
  out.point = point;
  out.normal = normal;
  return out;
}

/** A buffer that the caller owns, and may pass to query after query. It grows as needed, and keeps its storage. */
export class HitList<D extends Dimension = '3d'> {
  #space = spaceOf(false) as Space<D>;
  #values = new Float64Array(16 * HIT_LENGTH);
  #count = 0;
  /** Where each request's hits end. */
  readonly #ends: number[] = [];
  #requestCount = 0;

  get count(): number {
    return this.#count;
  }

  /** Writes to `out` if it is given. */
  at(index: number, out?: Hit<D>): Hit<D> | undefined {
    const isHeld = Number.isInteger(index) && index >= 0 && index < this.#count;
    return isHeld ? readHit(this.#space, this.#values, index * HIT_LENGTH, out) : undefined;
  }

  /** The index of the first hit of a batch's request. */
  startOf(request: number): number {
    return requireInteger('startOf', 'request', request, 0, this.#requestCount - 1) === 0
      ? 0
      : this.#ends[request - 1]!;
  }

  /** How many hits a batch's request had. */
  countOf(request: number): number {
    const start = this.startOf(request);
    return this.#ends[request]! - start;
  }

  *[Symbol.iterator](): IterableIterator<Hit<D>> {
    for (let index = 0; index < this.#count; index++) yield this.at(index)!;
  }

  /** @internal */
  begin(space: Space<D>): void {
    this.#space = space;
    this.#count = 0;
    this.#requestCount = 0;
  }

  /** @internal */
  copyTo(other: HitList<D>): void {
    other.begin(this.#space);
    for (let request = 0, start = 0; request < this.#requestCount; start = this.#ends[request++]!)
      other.append(this.#values, start * HIT_LENGTH, this.#ends[request]! - start);
  }

  /**
   * Adds one request's hits.
   * @internal
   */
  append(source: Float64Array, start: number, count: number): void {
    const needed = (this.#count + count) * HIT_LENGTH;
    if (needed > this.#values.length) {
      const values = new Float64Array(2 * needed);
      values.set(this.#values);
      this.#values = values;
    }
    const values = this.#values;
    for (let to = this.#count * HIT_LENGTH, from = start; to < needed; ) values[to++] = source[from++]!;
    this.#count += count;
    this.#ends[this.#requestCount++] = this.#count;
  }
}
