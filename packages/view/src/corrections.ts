// A rollback may move an object. What was drawn, less what should have been drawn at that same moment, is its
// error. The error is added to the true pose and fades, so the picture is continuous, and an object that was
// predicted rightly is not disturbed at all:
//
//   drawn position = true position + offset        drawn rotation = turn × true rotation

import { POSE_WIDTH } from '@orrery/runtime/engine';
import { withRoom } from './arrays.js';

/** The square of an offset, or of the sine of half a turn, that nobody can see. */
const NEGLIGIBLE = 1e-10;

/** How much of an error is left after this frame, from 0 to 1. */
export interface Fading {
  readonly kept: number;
}

/** The error of each record that has one, as an offset and a turn. */
export class Corrections {
  #errors: Float64Array = new Float64Array(0);
  #hasError: Uint8Array = new Uint8Array(0);
  #count = 0;

  /** Notes the difference between the poses at one index of the two arrays. */
  measure(record: number, drawn: Float64Array, right: Float64Array, index: number): void {
    const from = POSE_WIDTH * index;
    let isSame = true;
    for (let i = from; i < from + POSE_WIDTH; i++) if (drawn[i] !== right[i]) isSame = false;
    this.clear(record);
    if (isSame) return;
    this.#hasError = withRoom(this.#hasError, record + 1);
    this.#errors = withRoom(this.#errors, POSE_WIDTH * (record + 1));
    this.#hasError[record] = 1;
    this.#count++;
    const errors = this.#errors;
    const at = POSE_WIDTH * record;
    for (let i = 0; i < 3; i++) errors[at + i] = drawn[from + i]! - right[from + i]!;
    for (let i = 3; i < 6; i++) errors[at + i] = -right[from + i]!;
    errors[at + 6] = right[from + 6]!;
    turnBy(errors, at, drawn, from);
    if (errors[at + 6]! < 0) for (let i = 3; i < POSE_WIDTH; i++) errors[at + i] = -errors[at + i]!;
  }

  /** Drops an error that is more than half of a teleport: that teleport was missed, or did not happen. */
  dropIfTeleport(record: number, teleportSquares: Float64Array): void {
    if (!this.#has(record)) return;
    let square = 0;
    for (let i = POSE_WIDTH * record; i < POSE_WIDTH * record + 3; i++)
      square += this.#errors[i]! * this.#errors[i]!;
    if (4 * square > teleportSquares[record]!) this.clear(record);
  }

  clear(record: number): void {
    if (!this.#has(record)) return;
    this.#hasError[record] = 0;
    this.#count--;
  }

  clearAll(): void {
    this.#hasError.fill(0);
    this.#count = 0;
  }

  /** Fades the errors of the listed records, and adds them to their poses. */
  apply(records: Int32Array, count: number, fading: Fading, poses: Float64Array): void {
    const errors = this.#errors;
    for (let index = 0; index < count && this.#count > 0; index++) {
      const record = records[index]!;
      if (!this.#has(record)) continue;
      const at = POSE_WIDTH * record;
      let square = 0;
      for (let i = at; i < at + 6; i++) {
        errors[i]! *= fading.kept;
        square += errors[i]! * errors[i]!;
      }
      if (square < NEGLIGIBLE) {
        this.clear(record);
        continue;
      }
      let sineSquared = 0;
      for (let i = at + 3; i < at + 6; i++) sineSquared += errors[i]! * errors[i]!;
      errors[at + 6] = Math.sqrt(Math.max(0, 1 - sineSquared));
      for (let i = 0; i < 3; i++) poses[POSE_WIDTH * index + i]! += errors[at + i]!;
      turnBy(poses, POSE_WIDTH * index, errors, at);
    }
  }

  #has(record: number): boolean {
    return record < this.#hasError.length && this.#hasError[record] === 1;
  }
}

/** Multiplies the rotation of one pose, from the left, by that of another. */
function turnBy(poses: Float64Array, at: number, turns: Float64Array, from: number): void {
  const ax = turns[from + 3]!;
  const ay = turns[from + 4]!;
  const az = turns[from + 5]!;
  const aw = turns[from + 6]!;
  const bx = poses[at + 3]!;
  const by = poses[at + 4]!;
  const bz = poses[at + 5]!;
  const bw = poses[at + 6]!;
  poses[at + 3] = aw * bx + ax * bw + ay * bz - az * by;
  poses[at + 4] = aw * by + ay * bw + az * bx - ax * bz;
  poses[at + 5] = aw * bz + az * bw + ax * by - ay * bx;
  poses[at + 6] = aw * bw - ax * bx - ay * by - az * bz;
}
