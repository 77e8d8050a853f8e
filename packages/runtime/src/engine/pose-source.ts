import type { EngineCore } from './core.js';

/** Numbers in a pose: position x, y, z, and then rotation x, y, z, w. */
export const POSE_WIDTH = 7;

/** An engine's objects at one moment, a row for each, in any order. */
export class PoseSample {
  count: number = 0;
  /** The low 24 bits of an id are its slot, which no other row has. */
  ids: Float64Array = new Float64Array(0);
  /** Tells an object from any other that has its id after a rewind. */
  identities: Float64Array = new Float64Array(0);
  /** A count that changes whenever the object is put somewhere, rather than moving there. */
  teleports: Int32Array = new Int32Array(0);
  poses: Float64Array = new Float64Array(0);
  /** Set if each rotation's first number is an angle about z, in radians, and the rest are left to the reader. */
  holdsAngles: boolean = false;
  /** A source may set this if it has written only `poses`, because the rest is as it last left it. */
  hasSameRows: boolean = false;

  /** Makes room for this many rows. What the arrays held may be lost. */
  reserve(count: number): void {
    if (count <= this.ids.length) return;
    const capacity = 2 * count;
    this.ids = new Float64Array(capacity);
    this.identities = new Float64Array(capacity);
    this.teleports = new Int32Array(capacity);
    this.poses = new Float64Array(POSE_WIDTH * capacity);
  }
}

/** What an engine gives `@orrery/view`, so that its objects can be drawn. Reading it changes no state. */
export interface PoseSource<Id extends number = number> {
  readonly core: EngineCore;
  /** Changes whenever `read` may give something else between two ticks. Without it, each frame reads again. */
  readonly revision?: number;
  /** Fills the sample, and allocates nothing unless it has to grow. */
  read(sample: PoseSample): void;
  /** Carries the type only. */
  readonly id?: Id;
}

/** How often the object in each slot has been teleported. It is no part of the state, and never rewinds. */
export class TeleportCounts {
  readonly #counts: number[] = [];

  at(slot: number): number {
    return slot < this.#counts.length ? this.#counts[slot]! : 0;
  }

  note(slot: number): void {
    while (this.#counts.length <= slot) this.#counts.push(0);
    this.#counts[slot] = (this.#counts[slot]! + 1) & 0xffffff;
  }
}
