import type { Checkpoint, Command, Recording, Waypoint } from '@orrery/runtime';

export const DEFAULT_RECORDING_BYTES: number = 64 * 2 ** 20;
/** What a command or a hash is taken to cost, besides its arguments. A stretch of half the default fits a file. */
const ITEM_BYTES = 128;

interface Stretch {
  readonly start: Checkpoint;
  readonly commands: Recording['commands'][number][];
  readonly waypoints: Waypoint[];
  endTickCount: number;
  endHash: bigint | undefined;
  bytes: number;
}

/** The confirmed history of one peer, as unbroken stretches. At the cap, the oldest goes. */
export class Recordings {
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
    const bytes = bytesOf(start);
    stretches.push({
      start,
      commands: [],
      waypoints: [],
      endTickCount: start.tickCount,
      endHash: hash,
      bytes: Math.min(bytes, this.#maxBytes / 8),
    });
  }

  addTick(applied: readonly Command[], frameBytes: number): void {
    const stretch = this.#stretches.at(-1);
    if (!stretch) return;
    for (const command of applied) stretch.commands.push({ tickCount: stretch.endTickCount, command });
    stretch.bytes += applied.length * ITEM_BYTES + frameBytes;
    stretch.endTickCount++;
    stretch.endHash = undefined;
  }

  /** For the tick that was added last. */
  addCheck(checkpoint: Checkpoint, hash: bigint): void {
    const stretch = this.#stretches.at(-1);
    if (!stretch) return;
    stretch.waypoints.push({ tickCount: stretch.endTickCount, sequence: stretch.commands.length, hash });
    stretch.endHash = hash;
    stretch.bytes += ITEM_BYTES;
    if (stretch.bytes >= this.#maxBytes / 2) this.begin(checkpoint, hash);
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
    return this.#stretches.map(({ start, commands, waypoints, endTickCount, ...stretch }, index, all) => ({
      start,
      commands: [...commands],
      waypoints: [...waypoints],
      endTickCount,
      endHash: stretch.endHash ?? (index === all.length - 1 ? endHash : undefined),
    }));
  }
}

function bytesOf({ blocks, members }: Checkpoint): number {
  let bytes = ITEM_BYTES;
  for (const { fields } of blocks) for (const values of Object.values(fields)) bytes += values.byteLength;
  return members.reduce((sum, { checkpoint }) => sum + bytesOf(checkpoint), bytes);
}
