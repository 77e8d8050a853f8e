// A contact is a spring of angular frequency ω and damping ratio ζ. Integrated implicitly over a substep h, it has
//
//   biasRate = ω / (2ζ + hω),   impulseScale = 1 / (1 + hω·(2ζ + hω)),   massScale = 1 - impulseScale.

import { PI } from '../algebra/quat';
import { settings } from '../state/settings';

// The spring's frequency as a share of the substep rate, and its damping. At 1/4 and 10, a pyramid of sixty rows
// never stops ringing.
const STIFFNESS: f64 = 1.0 / 6.0;
const DAMPING_RATIO: f64 = 5;
const PHASE: f64 = 2 * PI * STIFFNESS;
export const IMPULSE_SCALE: f32 = f32(1 / (1 + PHASE * (2 * DAMPING_RATIO + PHASE)));

/** Metres a second: the fastest that an overlap is undone. */
export const MAX_PUSH_OUT: f32 = 3;
/** Metres a second. A manifold's points are solved again while their impulses change the speed by more. */
const SETTLED_SPEED: f64 = 0.05;

/** Metres. A point that ends the tick farther off than this has not been hit yet. */
export const NEAR: f32 = 1e-3;

/** Of the islands that are being solved. */
@unmanaged
class Tuning {
  /** The share of an overlap that becomes a speed of parting, per second. */
  biasRate: f32;
  settledSpeed: f32;
  /** The length of a substep, and its inverse. */
  seconds: f32;
  rate: f32;
  /** The middle of the present substep, from the start of the tick. Impacts before the first substep see 0. */
  time: f32;
  /** The length of a substep as a share of the usual one. Manifolds keep their impulses as if for that. */
  share: f32;
  /** The widest gap at which relaxing slows a body. What lands after the last substep is left to the next tick. */
  farthest: f32;
  substeps: i32;
}

export const tuning = changetype<Tuning>(memory.data(offsetof<Tuning>(), 16));

export function tune(substeps: i32): void {
  const seconds = settings.deltaSeconds / substeps;
  tuning.substeps = substeps;
  tuning.time = 0;
  tuning.farthest = Infinity;
  tuning.seconds = f32(seconds);
  tuning.rate = f32(1 / seconds);
  tuning.share = f32(settings.substeps / substeps);
  tuning.biasRate = f32(PHASE / (seconds * (2 * DAMPING_RATIO + PHASE)));
  tuning.settledSpeed = f32(SETTLED_SPEED) * tuning.share;
}
