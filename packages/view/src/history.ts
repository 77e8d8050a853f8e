import { POSE_WIDTH, PoseSample, type PoseSource } from '@orrery/runtime/engine';
import { withRoom } from './arrays.js';
import { Records } from './records.js';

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

/** The last two poses of each object of a source. While no object comes or goes, a tick only swaps arrays. */
export class PoseHistory {
  /** Its poses are the latest. */
  readonly sample: PoseSample = new PoseSample();
  readonly records: Records = new Records();
  /** By record: the tick of its last teleport, in whichever history, and the square of the distance. */
  teleportTicks: Float64Array = new Float64Array(0);
  teleportSquares: Float64Array = new Float64Array(0);
  /** By record. */
  #teleportCounts: Int32Array = new Int32Array(0);
  // By row: the poses that the last tick began with, those of the sample before, and room to reorder them.
  #previous: Float64Array = new Float64Array(0);
  #former: Float64Array = new Float64Array(0);
  #spare: Float64Array = new Float64Array(0);
  readonly #source: PoseSource;
  readonly #longestStepSquared: number;
  readonly #onTeleport: (record: number) => void;

  constructor(source: PoseSource, teleportDistance: number, onTeleport: (record: number) => void) {
    this.#source = source;
    this.#longestStepSquared = teleportDistance * teleportDistance;
    this.#onTeleport = onTeleport;
  }

  read(cause: Cause, tickCount: number): void {
    const { sample } = this;
    const former = sample.poses;
    sample.poses = withRoom(this.#former, POSE_WIDTH * sample.ids.length);
    this.#former = former;
    this.#source.read(sample);
    if (sample.holdsAngles) expandAngles(sample);
    if (!sample.hasSameRows && !this.records.match(sample)) this.#reorder();
    if (cause === 'tick') this.#advance(tickCount);
    else if (cause === 'edit') this.#edit(tickCount);
    else for (let row = 0; row < sample.count; row++) this.#settle(row, 0);
  }

  /** Writes the pose of each listed record at a moment between its last two. Rotations blend the short way. */
  blend(records: Int32Array, count: number, moment: Moment, out: Float64Array): void {
    const previous = this.#previous;
    const latest = this.sample.poses;
    const { rows } = this.records;
    // Measured from the latest pose, so that a weight of 1 and an object at rest both give it exactly.
    const back = 1 - moment.weight;
    for (let i = 0, to = 0; i < count; i++, to += POSE_WIDTH) {
      const at = POSE_WIDTH * rows[records[i]!]!;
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

  /** Brings what is kept by row into the order of the new sample. A new object has always been where it is. */
  #reorder(): void {
    const { records, sample } = this;
    this.teleportTicks = withRoom(this.teleportTicks, records.count);
    this.teleportSquares = withRoom(this.teleportSquares, records.count);
    this.#teleportCounts = withRoom(this.#teleportCounts, records.count);
    for (let row = 0; row < sample.count; row++)
      if (records.formerRows[row]! < 0) this.#teleportCounts[records.ofRow[row]!] = sample.teleports[row]!;
    this.#previous = this.#reordered(this.#previous);
    this.#former = this.#reordered(this.#former);
  }

  #reordered(poses: Float64Array): Float64Array {
    const { sample } = this;
    const out = withRoom(this.#spare, POSE_WIDTH * sample.count);
    for (let row = 0; row < sample.count; row++) {
      const formerRow = this.records.formerRows[row]!;
      const from = formerRow < 0 ? sample.poses : poses;
      const at = POSE_WIDTH * (formerRow < 0 ? row : formerRow);
      for (let i = 0; i < POSE_WIDTH; i++) out[POSE_WIDTH * row + i] = from[at + i]!;
    }
    this.#spare = poses;
    return out;
  }

  #advance(tickCount: number): void {
    const { count, poses, teleports, hasSameRows } = this.sample;
    const previous = this.#former;
    this.#former = this.#previous;
    this.#previous = previous;
    const records = this.records.ofRow;
    const counts = this.#teleportCounts;
    for (let row = 0; row < count && !hasSameRows; row++)
      if (teleports[row] !== counts[records[row]!]) this.#teleport(row, previous, tickCount);
    if (this.#longestStepSquared === Infinity) return;
    for (let row = 0, at = 0; row < count; row++, at += POSE_WIDTH) {
      const x = poses[at]! - previous[at]!;
      const y = poses[at + 1]! - previous[at + 1]!;
      const z = poses[at + 2]! - previous[at + 2]!;
      if (x * x + y * y + z * z > this.#longestStepSquared) this.#teleport(row, previous, tickCount);
    }
  }

  /** What has been changed between ticks shows at once. Turning an object does not disturb its travel. */
  #edit(tickCount: number): void {
    const { count, poses } = this.sample;
    const former = this.#former;
    for (let row = 0, at = 0; row < count; row++, at += POSE_WIDTH) {
      let same = 0;
      while (same < POSE_WIDTH && former[at + same] === poses[at + same]) same++;
      if (same < 3) this.#teleport(row, former, tickCount);
      else this.#settle(row, same < POSE_WIDTH ? 3 : POSE_WIDTH);
    }
  }

  #teleport(row: number, before: Float64Array, tickCount: number): void {
    const record = this.records.ofRow[row]!;
    let square = 0;
    for (let at = POSE_WIDTH * row; at < POSE_WIDTH * row + 3; at++) {
      const step = this.sample.poses[at]! - before[at]!;
      square += step * step;
    }
    this.teleportSquares[record] = square;
    this.teleportTicks[record] = tickCount;
    this.#settle(row, 0);
    this.#onTeleport(record);
  }

  /** Takes a row's pose, from its number `start` on, as if the object had not moved there. */
  #settle(row: number, start: number): void {
    const { poses, teleports } = this.sample;
    for (let at = POSE_WIDTH * row + start; at < POSE_WIDTH * (row + 1); at++)
      this.#previous[at] = poses[at]!;
    this.#teleportCounts[this.records.ofRow[row]!] = teleports[row]!;
  }
}
