import type { Checkpoint, Command, Recording, Waypoint } from '@orrery/runtime';
import { Listeners } from '@orrery/runtime/engine';
import { announce } from '../events.js';
import { heapBytesOf } from './heap-bytes.js';

export const DEFAULT_RECORDING_BYTES: number = 64 * 2 ** 20;
/** The heap that one use of a command takes, and one hash. */
const [USE_BYTES, WAYPOINT_BYTES] = [56, 96];
/** While someone listens for them, stretches are short, so that writing one holds no other room up. */
const PART_SECONDS = 60;

interface Stretch {
  readonly start: Checkpoint;
  readonly commands: Recording['commands'][number][];
  readonly waypoints: Waypoint[];
  endTickCount: number;
  endHash: bigint | undefined;
  bytes: number;
  /** The commands whose size has been counted. A held input is one object in many ticks. */
  readonly counted: WeakSet<Command>;
}

/** The confirmed history of one peer, as unbroken stretches. At the cap, the oldest goes. */
export class Recordings {
  readonly onPart: Listeners<(part: Recording) => void> = new Listeners();
  readonly #maxBytes: number;
  readonly #stretches: Stretch[] = [];

  constructor(maxBytes: number) {
    this.#maxBytes = maxBytes;
  }

  /** Starts a new stretch. */
  begin(start: Checkpoint, hash: bigint): void {
    if (this.#maxBytes === 0) return;
    const stretches = this.#stretches;
    const last = stretches.at(-1);
    if (last && last.endTickCount === last.start.tickCount) stretches.pop();
    // The new stretch may grow to half the cap.
    while (
      stretches.reduce((sum, { bytes }) => sum + Math.min(bytes, this.#maxBytes / 2), 0) >
      this.#maxBytes / 2
    )
      stretches.shift();
    stretches.push({
      start,
      commands: [],
      waypoints: [],
      endTickCount: start.tickCount,
      endHash: hash,
      bytes: Math.min(bytesOf(start), this.#maxBytes / 8),
      counted: new WeakSet(),
    });
  }

  addTick(applied: readonly Command[]): void {
    const stretch = this.#stretches.at(-1);
    if (!stretch) return;
    for (const command of applied) {
      stretch.commands.push({ tickCount: stretch.endTickCount, command });
      stretch.bytes += USE_BYTES + (stretch.counted.has(command) ? 0 : heapBytesOf(command));
      stretch.counted.add(command);
    }
    stretch.endTickCount++;
    stretch.endHash = undefined;
  }

  /** For the tick that was added last. */
  addCheck(checkpoint: Checkpoint, hash: bigint): void {
    const stretch = this.#stretches.at(-1);
    if (!stretch || stretch.endHash !== undefined) return;
    stretch.waypoints.push({ tickCount: stretch.endTickCount, sequence: stretch.commands.length, hash });
    stretch.endHash = hash;
    stretch.bytes += WAYPOINT_BYTES;
    const seconds = (stretch.endTickCount - stretch.start.tickCount) / checkpoint.info.tickRate;
    const isPartDue = !this.onPart.isEmpty && seconds >= PART_SECONDS;
    if (!isPartDue && stretch.bytes < this.#maxBytes / 2) return;
    this.begin(checkpoint, hash);
    announce(this.onPart, toRecording(stretch, hash));
  }

  /** Forgets what came after a checked tick, because it was wrong. */
  cutAfter(tickCount: number): void {
    while ((this.#stretches.at(-1)?.start.tickCount ?? -1) >= tickCount) this.#stretches.pop();
    const stretch = this.#stretches.at(-1);
    if (!stretch || stretch.endTickCount <= tickCount) return;
    stretch.waypoints.length = stretch.waypoints.findLastIndex((each) => each.tickCount <= tickCount) + 1;
    const last = stretch.waypoints.at(-1);
    stretch.commands.length = last?.sequence ?? 0;
    stretch.endTickCount = last?.tickCount ?? stretch.start.tickCount;
    stretch.endHash = last?.hash;
  }

  /** `endHash` is that of the last confirmed tick, where it is known. */
  toRecordings(endHash: bigint | undefined): Recording[] {
    return this.#stretches.map((stretch, index, all) =>
      toRecording(stretch, stretch.endHash ?? (index === all.length - 1 ? endHash : undefined)),
    );
  }
}

function toRecording(
  { start, commands, waypoints, endTickCount }: Stretch,
  endHash: bigint | undefined,
): Recording {
  return { start, commands: [...commands], waypoints: [...waypoints], endTickCount, endHash };
}

function bytesOf({ header, blocks, members }: Checkpoint): number {
  let bytes = heapBytesOf(header);
  for (const { fields } of blocks) for (const values of Object.values(fields)) bytes += values.byteLength;
  return members.reduce((sum, { checkpoint }) => sum + bytesOf(checkpoint), bytes);
}
