import type { Block } from '@orrery/runtime';
import type { BlockSlot } from '@orrery/runtime/engine';
import type { StoredChunk } from './stored-chunk.js';

/** A chunk that is loaded, changed or awake. Any other has no record. */
export class Chunk {
  readonly x: number;
  readonly y: number;
  /** The address of its cells, or 0 while it is unloaded. */
  pointer: number = 0;
  /** The address of its heat layer, or 0 while it is unloaded or all at the ambient temperature. */
  heat: number = 0;
  /** Absent while it would be all empty. */
  background: Uint32Array | undefined = undefined;
  /** Present once it has changed, and so is part of checkpoints. */
  slot: BlockSlot | undefined = undefined;
  /** Where a changed chunk's cells are while it is unloaded. */
  source: Block | undefined = undefined;
  /** Set if that is in this world's store. */
  stored: StoredChunk | undefined = undefined;
  /** The dirty rows, 0 to 31 and 32 to 63. It is awake while any is set. */
  upperRows: number = 0;
  lowerRows: number = 0;
  /** The tick in which it was woken or last stepped. */
  waitingSince: number = 0;

  // The rest is outside the state.
  revision: number;
  /** By the unloader's clock. */
  usedAt: number = 0;
  /** It has writes that are not yet committed, so it must stay loaded. */
  isBeingWritten: boolean = false;
  isListed: boolean = false;
  isRequested: boolean = false;
  /** The last step in which it was seen to hold a source of heat, by the stepper's count. */
  sourceSeenAt: number = -1;
  /** The address of its task, in a tick that steps it. */
  task: number = 0;
  /** Its 3×3 neighbourhood, with gaps outside the bounds. Valid while `aroundEpoch` is the grid's. */
  around: (Chunk | undefined)[] = [];
  aroundEpoch: number = -1;

  constructor(x: number, y: number, revision: number) {
    this.x = x;
    this.y = y;
    this.revision = revision;
  }

  get isAwake(): boolean {
    return (this.upperRows | this.lowerRows) !== 0;
  }
}

/** The rows from `first` to `last` that fall in the word which begins at row 0. */
export function rowBits(first: number, last: number): number {
  if (last < 0 || first > 31 || last < first) return 0;
  return (-1 << Math.max(first, 0)) & (-1 >>> (31 - Math.min(last, 31)));
}
