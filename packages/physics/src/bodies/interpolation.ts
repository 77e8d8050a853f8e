import type { Vec3 } from '@orrery/maths';
import { invalidArgument, requireNumber, show, wrongValue } from '@orrery/runtime/engine';
import { BODY, CLOCK } from '../kernel-records.js';
import { PLANAR } from '../state/codes.js';
import type { ColliderStore } from './store.js';

export type PoseArray = Float32Array | Float64Array | number[];

const indexOf = (name: keyof typeof BODY): number =>
  BODY[name].offset >> (BODY[name].number === 'f64' ? 3 : 2);
const POSITION = /* @__PURE__ */ indexOf('position');
const ROTATION = /* @__PURE__ */ indexOf('rotation');
const ANGLE = /* @__PURE__ */ indexOf('angle');
const ID = /* @__PURE__ */ indexOf('id');
const OLD_POSITION = /* @__PURE__ */ indexOf('previousPosition');
const OLD_ROTATION = /* @__PURE__ */ indexOf('previousRotation');
const MOVED_AT = /* @__PURE__ */ indexOf('movedAt');
const FLAGS = /* @__PURE__ */ indexOf('flags');

// These loops pass no fractional number to a function, where it would be boxed: they must not allocate.

function blend2D(f64: Float64Array, at: number, weights: Float64Array, out: PoseArray, start: number): void {
  const old = weights[0]!;
  out[start] = f64[at + POSITION]! + (f64[at + OLD_POSITION]! - f64[at + POSITION]!) * old;
  out[start + 1] = f64[at + POSITION + 2]! + (f64[at + OLD_POSITION + 2]! - f64[at + POSITION + 2]!) * old;
  const back = f64[at + OLD_ROTATION]! - f64[at + ANGLE]!;
  out[start + 2] = f64[at + ANGLE]! + (back - 2 * Math.PI * Math.round(back / (2 * Math.PI))) * old;
}

function blend3D(f64: Float64Array, at: number, weights: Float64Array, out: PoseArray, start: number): void {
  const old = weights[0]!;
  for (let i = 0; i < 3; i++) {
    out[start + i] = f64[at + POSITION + i]! + (f64[at + OLD_POSITION + i]! - f64[at + POSITION + i]!) * old;
  }
  let dot = 0;
  for (let i = 0; i < 4; i++) dot += f64[at + ROTATION + i]! * f64[at + OLD_ROTATION + i]!;
  const length = old === 0 ? 1 : Math.sqrt(1 - 2 * old * (1 - old) * (1 - Math.abs(dot)));
  for (let i = 0; i < 4; i++) {
    out[start + 3 + i] =
      (f64[at + ROTATION + i]! * (1 - old) + f64[at + OLD_ROTATION + i]! * (dot < 0 ? -old : old)) / length;
  }
}

/** Poses between the last two ticks. None of this is state. */
export class Interpolation {
  readonly #store: ColliderStore;
  readonly #clockIndex: number;
  /** The earlier pose's weight: for the collider in hand, and for any that has moved. */
  readonly #weights = new Float64Array(2);

  constructor(store: ColliderStore) {
    this.#store = store;
    this.#clockIndex = (store.kernel.calls.clockAddress() + CLOCK.step.offset) >> 2;
  }

  /** After a restore, nothing has an earlier pose. */
  forget(): void {
    this.#store.kernel.heap.i32[this.#clockIndex]!++;
  }

  /** For a collider that this tick has moved, without turning it, outside the solver. */
  noteMove(slot: number, from: Vec3): void {
    const { table, kernel } = this.#store;
    table.setVec(slot, BODY.previousPosition, from);
    table.setQuat(slot, BODY.previousRotation, this.#store.turnAt(slot));
    table.setInt(slot, BODY.movedAt, kernel.heap.i32[this.#clockIndex]!);
  }

  /** Writes seven numbers for each 3D collider, and three for each 2D one. */
  read(operation: string, isPlanar: boolean, ids: ArrayLike<number>, out: PoseArray, alpha: number): void {
    const width = isPlanar ? 3 : 7;
    if (!Number.isInteger(ids?.length)) throw wrongValue(operation, 'ids', 'an array', ids);
    if (!(out?.length >= width * ids.length)) {
      throw invalidArgument(
        operation,
        `out needs room for ${width * ids.length} numbers, but has ${show(out?.length)}.`,
      );
    }
    const weights = this.#weights;
    weights[1] = 1 - requireNumber(operation, 'alpha', alpha, 0, 1);
    const { table, kernel } = this.#store;
    const { f64, i32 } = kernel.heap;
    const { count, stride } = table;
    const first = table.addressOf(0);
    const step = i32[this.#clockIndex];
    for (let i = 0; i < ids.length; i++) {
      const slot = ids[i]! & 0xffffff;
      const address = first + slot * stride;
      const isKnown = slot < count && f64[(address >> 3) + ID] === ids[i] && ids[i] !== 0;
      if (!isKnown || ((i32[(address >> 2) + FLAGS]! & PLANAR) !== 0) !== isPlanar)
        this.#refuse(operation, ids, i);
    }
    for (let i = 0; i < ids.length; i++) {
      const address = first + (ids[i]! & 0xffffff) * stride;
      weights[0] = i32[(address >> 2) + MOVED_AT] === step ? weights[1]! : 0;
      if (isPlanar) blend2D(f64, address >> 3, weights, out, 3 * i);
      else blend3D(f64, address >> 3, weights, out, 7 * i);
    }
  }

  #refuse(operation: string, ids: ArrayLike<number>, index: number): never {
    const { dimension } = this.#store.spaceAt(this.#store.slotOf(operation, ids[index]));
    throw invalidArgument(operation, `ids[${index}] is a ${dimension} collider.`);
  }
}
