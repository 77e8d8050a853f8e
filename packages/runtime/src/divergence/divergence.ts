import type { Difference } from '../checkpoints/diff.js';
import type { BannedCall } from './banned-calls.js';

/** Where two runs that should agree first do not. */
export interface Divergence {
  /** The completed ticks at the first moment known to differ. */
  readonly tickCount: number;
  /** The tick that `differences` describe. It is later if only a hash was kept of the first. */
  readonly comparedTickCount: number;
  /** At most 64. Empty if neither that moment nor a later one was kept whole by both runs. */
  readonly differences: readonly Difference[];
  /** From `checkDeterminism`: a call that may give other bits elsewhere, even if the two runs here agreed. */
  readonly bannedCall?: BannedCall;
}
