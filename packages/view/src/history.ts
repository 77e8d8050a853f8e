import { IdPool, POSE_WIDTH, PoseSample, type PoseSource } from '@orrery/runtime/engine';
import { withRoom } from './arrays.js';

/** How the objects came to be where a sample finds them. Only in a tick have they travelled there. */
export type Cause = 'tick' | 'edit' | 'restore';

/** The world's tick, and how far to blend towards it. An object, since a fraction passed to a function is boxed. */
export interface Moment {
  tickCount: number;
  /** From 0 at the previous pose to 1 at the latest. */
  weight: number;
}

function expandAngles({ count, poses }: PoseSample): void {
  for (let at = 3; at < POSE_WIDTH * count; at += POSE_WIDTH) {
    poses[at + 2] = Math.sin(poses[at]! / 2);
    poses[at + 3] = Math.cos(poses[at]! / 2);
    poses[at] = poses[at + 1] = 0;
  }
}

/**
 * The last two poses of each object of a source. A slot keeps its record for good, whichever object is in it, so
 * that an object which a rollback takes away and brings back is found where it was.
 */
export class PoseHistory {
  readonly sample: PoseSample = new PoseSample();
  /** Set when objects have come or gone. Its reader clears it. */
  hasNewMembers: boolean = false;
  recordCount: number = 0;
  // By record.
  ids: Float64Array = new Float64Array(0);
  identities: Float64Array = new Float64Array(0);
  /** The tick of the last teleport, in whichever history, and the square of its distance. */
  teleportTicks: Float64Array = new Float64Array(0);
  teleportSquares: Float64Array = new Float64Array(0);
  #teleportCounts: Int32Array = new Int32Array(0);
  /** The number of the last sample that had it. */
  #seenIn: Int32Array = new Int32Array(0);
  #previous: Float64Array = new Float64Array(0);
  #latest: Float64Array = new Float64Array(0);
  /** By slot: its record plus 1, or 0. */
  #records: Int32Array = new Int32Array(0);
  #sampleNumber = 1;
  readonly #source: PoseSource;
  readonly #longestStepSquared: number;
  readonly #onTeleport: (record: number) => void;

  constructor(source: PoseSource, teleportDistance: number, onTeleport: (record: number) => void) {
    this.#source = source;
    this.#longestStepSquared = teleportDistance * teleportDistance;
    this.#onTeleport = onTeleport;
  }

  /** For a row of `sample`. */
  recordAt(row: number): number {
    return this.#records[IdPool.slotOf(this.sample.ids[row]!)]! - 1;
  }

  isPresent(record: number): boolean {
    return this.#seenIn[record] === this.#sampleNumber;
  }

  read(cause: Cause, tickCount: number): void {
    const { sample } = this;
    const countBefore = sample.count;
    this.#source.read(sample);
    if (sample.holdsAngles) expandAngles(sample);
    if (sample.count !== countBefore) this.hasNewMembers = true;
    const last = this.#sampleNumber;
    this.#sampleNumber = (last + 1) & 0xfffffff;
    for (let row = 0; row < sample.count; row++) {
      const slot = sample.ids[row]! & 0xffffff;
      const known = slot < this.#records.length ? this.#records[slot]! : 0;
      const record = known > 0 ? known - 1 : this.#addRecord(slot);
      const goesOn =
        this.#seenIn[record] === last &&
        this.identities[record] === sample.identities[row] &&
        this.ids[record] === sample.ids[row];
      if (!goesOn) this.#admit(record, row);
      else if (cause === 'tick') this.#advance(record, row, tickCount);
      else if (cause === 'edit') this.#edit(record, row, tickCount);
      else this.#place(record, row, 0, POSE_WIDTH);
      this.#seenIn[record] = this.#sampleNumber;
      this.#teleportCounts[record] = sample.teleports[row]!;
    }
  }

  /** Writes the pose of each listed record at a moment between its last two. Rotations blend the short way. */
  blend(records: Int32Array, count: number, moment: Moment, out: Float64Array): void {
    const previous = this.#previous;
    const latest = this.#latest;
    // Measured from the latest pose, so that a weight of 1 and an object at rest both give it exactly.
    const back = 1 - moment.weight;
    for (let i = 0, to = 0; i < count; i++, to += POSE_WIDTH) {
      const at = POSE_WIDTH * records[i]!;
      out[to] = latest[at]! + (previous[at]! - latest[at]!) * back;
      out[to + 1] = latest[at + 1]! + (previous[at + 1]! - latest[at + 1]!) * back;
      out[to + 2] = latest[at + 2]! + (previous[at + 2]! - latest[at + 2]!) * back;
      let x = latest[at + 3]!;
      let y = latest[at + 4]!;
      let z = latest[at + 5]!;
      let w = latest[at + 6]!;
      const dot =
        x * previous[at + 3]! + y * previous[at + 4]! + z * previous[at + 5]! + w * previous[at + 6]!;
      const sign = dot < 0 ? -1 : 1;
      x += (sign * previous[at + 3]! - x) * back;
      y += (sign * previous[at + 4]! - y) * back;
      z += (sign * previous[at + 5]! - z) * back;
      w += (sign * previous[at + 6]! - w) * back;
      const scale = 1 / (Math.sqrt(x * x + y * y + z * z + w * w) || 1);
      out[to + 3] = x * scale;
      out[to + 4] = y * scale;
      out[to + 5] = z * scale;
      out[to + 6] = w * scale;
    }
  }

  #addRecord(slot: number): number {
    const count = ++this.recordCount;
    this.#records = withRoom(this.#records, slot + 1);
    this.#records[slot] = count;
    this.ids = withRoom(this.ids, count);
    this.identities = withRoom(this.identities, count);
    this.teleportTicks = withRoom(this.teleportTicks, count);
    this.teleportSquares = withRoom(this.teleportSquares, count);
    this.#teleportCounts = withRoom(this.#teleportCounts, count);
    this.#seenIn = withRoom(this.#seenIn, count);
    this.#previous = withRoom(this.#previous, POSE_WIDTH * count);
    this.#latest = withRoom(this.#latest, POSE_WIDTH * count);
    return count - 1;
  }

  #admit(record: number, row: number): void {
    this.ids[record] = this.sample.ids[row]!;
    this.identities[record] = this.sample.identities[row]!;
    this.hasNewMembers = true;
    this.#place(record, row, 0, POSE_WIDTH);
  }

  #advance(record: number, row: number, tickCount: number): void {
    const { poses, teleports } = this.sample;
    const previous = this.#previous;
    const latest = this.#latest;
    const at = POSE_WIDTH * record;
    const from = POSE_WIDTH * row;
    const x = poses[from]! - latest[at]!;
    const y = poses[from + 1]! - latest[at + 1]!;
    const z = poses[from + 2]! - latest[at + 2]!;
    if (teleports[row] !== this.#teleportCounts[record] || x * x + y * y + z * z > this.#longestStepSquared) {
      this.#teleport(record, row, tickCount);
      return;
    }
    for (let i = 0; i < POSE_WIDTH; i++) {
      previous[at + i] = latest[at + i]!;
      latest[at + i] = poses[from + i]!;
    }
  }

  /** What has been changed between ticks shows at once. Turning an object does not disturb its travel. */
  #edit(record: number, row: number, tickCount: number): void {
    if (this.#differs(record, row, 0, 3)) this.#teleport(record, row, tickCount);
    else if (this.#differs(record, row, 3, POSE_WIDTH)) this.#place(record, row, 3, POSE_WIDTH);
  }

  #teleport(record: number, row: number, tickCount: number): void {
    let square = 0;
    for (let i = 0; i < 3; i++) {
      const step = this.sample.poses[POSE_WIDTH * row + i]! - this.#latest[POSE_WIDTH * record + i]!;
      square += step * step;
    }
    this.teleportSquares[record] = square;
    this.teleportTicks[record] = tickCount;
    this.#place(record, row, 0, POSE_WIDTH);
    this.#onTeleport(record);
  }

  #differs(record: number, row: number, start: number, end: number): boolean {
    for (let i = start; i < end; i++)
      if (this.#latest[POSE_WIDTH * record + i] !== this.sample.poses[POSE_WIDTH * row + i]) return true;
    return false;
  }

  #place(record: number, row: number, start: number, end: number): void {
    const at = POSE_WIDTH * record;
    for (let i = start; i < end; i++)
      this.#previous[at + i] = this.#latest[at + i] = this.sample.poses[POSE_WIDTH * row + i]!;
  }
}
