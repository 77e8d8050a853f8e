import type { Segment } from '../checkpoints/block-list.js';
import { blockListOf } from '../checkpoints/captured.js';
import type { Block, Checkpoint } from '../checkpoints/checkpoint.js';

/** A waypoint, which may lose its checkpoint and keeps its hash. */
export interface Holder {
  readonly tickCount: number;
  checkpoint?: Checkpoint | undefined;
}

const WORD_BYTES = 8;
const OBJECT_BYTES = 32;

/** Exact for typed arrays, and an estimate for the rest. */
function bytesOf(value: unknown): number {
  if (typeof value === 'string') return WORD_BYTES + value.length;
  if (typeof value !== 'object' || value === null) return WORD_BYTES;
  if (ArrayBuffer.isView(value)) return OBJECT_BYTES + value.byteLength;
  return Object.values(value).reduce((sum: number, item) => sum + bytesOf(item), OBJECT_BYTES);
}

/**
 * Keeps checkpoints within a number of bytes, counting a shared block once. Every second one goes first, then
 * every second of the rest, so they stay evenly spread and two recordings of one run keep the same ticks.
 */
export class CheckpointBudget {
  bytes: number = 0;
  readonly #limit: number;
  readonly #interval: number;
  readonly #uses = new Map<Block | Segment, number>();
  /** Oldest first within each rank. */
  readonly #byRank: Set<Holder>[] = [];

  /** The blocks of `start` are held anyway, and so are free. */
  constructor(start: Checkpoint, limit: number, interval: number) {
    this.#limit = limit;
    this.#interval = interval;
    this.#count(start, 1);
  }

  admit(holder: Holder): void {
    if (!holder.checkpoint) return;
    const rank = this.#rankOf(holder);
    while (this.#byRank.length <= rank) this.#byRank.push(new Set());
    this.#byRank[rank]!.add(holder);
    this.bytes += this.#count(holder.checkpoint, 1);
    for (const holders of this.#byRank) {
      for (const victim of holders) {
        if (this.bytes <= this.#limit) return;
        this.release(victim);
      }
    }
  }

  release(holder: Holder): void {
    if (!this.#byRank[this.#rankOf(holder)]?.delete(holder)) return;
    this.bytes -= this.#count(holder.checkpoint!, -1);
    holder.checkpoint = undefined;
  }

  #rankOf({ tickCount }: Holder): number {
    let rank = 0;
    for (let step = this.#interval; tickCount > 0 && tickCount % step === 0; step *= 2) rank++;
    return rank;
  }

  /** Returns the bytes that no other checkpoint shares. */
  #count(checkpoint: Checkpoint, change: 1 | -1): number {
    const { segments } = blockListOf(checkpoint);
    let bytes = bytesOf(checkpoint.header) + WORD_BYTES * segments.length;
    for (const segment of segments) {
      if (!this.#isOnlyUse(segment, change)) continue;
      bytes += WORD_BYTES * segment.length;
      for (const block of segment) if (this.#isOnlyUse(block, change)) bytes += bytesOf(block);
    }
    for (const member of checkpoint.members) bytes += this.#count(member.checkpoint, change);
    return bytes;
  }

  /** Counts a use, and says whether it is the first to come or the last to go. */
  #isOnlyUse(part: Block | Segment, change: 1 | -1): boolean {
    const before = this.#uses.get(part) ?? 0;
    if (before + change === 0) this.#uses.delete(part);
    else this.#uses.set(part, before + change);
    return before === 0 || before + change === 0;
  }
}
