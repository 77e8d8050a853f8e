// Soft step: substepped Gauss-Seidel with soft constraints and relaxation. A tick is cut into substeps of length h.
// Each adds h·a to the velocities, warm-starts, solves, advances the positions by h·v, and relaxes: it solves again
// without the bias that pushes overlaps apart, so that this never becomes a bounce. Restitution comes last.
//
// A contact is a spring of angular frequency ω and damping ratio ζ. Integrated implicitly, it gives `rows.ts`
//
//   biasRate = ω / (2ζ + hω),   impulseScale = 1 / (1 + hω·(2ζ + hω)),   massScale = 1 - impulseScale.

import { CAN_SLEEP, DYNAMIC } from '../../src/state/codes';
import { PI } from '../algebra/quat';
import { fallAsleep } from '../islands';
import {
  listJoints,
  prepareJoints,
  relaxJoints,
  solveJoints,
  storeJoints,
  warmStartJoints,
} from '../joints/passes';
import { bodyAt } from '../state/body';
import { settings } from '../state/settings';
import { commitMover } from './commit';
import { buildGraph, islandOf } from './graph';
import { storeImpulses } from './impulses';
import { integratePositions, integrateVelocities, moverAt, movers, prepareMotions } from './movers';
import { prepareBatches } from './prepare';
import { bounce, relax, softness, solve, warmStart } from './rows';

// The contact spring's frequency as a share of the substep rate, and its damping. At 1/4 and 10, a pyramid of
// sixty rows never stops ringing.
const STIFFNESS: f64 = 1.0 / 6.0;
const DAMPING_RATIO: f64 = 5;
/** Metres a second. */
const MAX_PUSH_OUT: f32 = 3;

function tuneSoftness(seconds: f64): void {
  const phase = 2 * PI * STIFFNESS;
  const damping = 2 * DAMPING_RATIO + phase;
  const yielding = 1 / (1 + phase * damping);
  softness.biasRate = f32x4.splat(f32(phase / (seconds * damping)));
  softness.massScale = f32x4.splat(f32(1 - yielding));
  softness.impulseScale = f32x4.splat(f32(yielding));
  softness.maxBias = f32x4.splat(-MAX_PUSH_OUT);
  softness.substepRate = f32x4.splat(f32(1 / seconds));
}

function sleepRestingIslands(): void {
  for (let index = 1; index < movers.count; index++) {
    const body = bodyAt(moverAt(index).slot);
    const isReady = body.is(DYNAMIC) && body.is(CAN_SLEEP) && body.restSeconds >= settings.sleepSeconds;
    if (!isReady || body.restSeconds === 0) moverAt(islandOf(index)).isRestless = true;
  }
  for (let index = 1; index < movers.count; index++) {
    if (!moverAt(islandOf(index)).isRestless) fallAsleep(bodyAt(moverAt(index).slot));
  }
}

/** Advances the movers by one tick. */
export function solveMovers(): void {
  const seconds = settings.deltaSeconds / settings.substeps;
  tuneSoftness(seconds);
  buildGraph();
  listJoints(seconds);
  prepareMotions();
  prepareJoints();
  prepareBatches();
  for (let substep = i32(settings.substeps); substep > 0; substep--) {
    integrateVelocities();
    warmStartJoints(seconds, substep === i32(settings.substeps));
    warmStart();
    solve();
    // Joints have the last word on positions, so that an impact cannot pull a limb out of its socket.
    solveJoints(seconds);
    integratePositions(f32(seconds));
    relaxJoints(seconds);
    relax();
  }
  bounce();
  storeImpulses();
  storeJoints();
  for (let index = 1; index < movers.count; index++) commitMover(index);
  if (settings.sleep !== 0) sleepRestingIslands();
}
