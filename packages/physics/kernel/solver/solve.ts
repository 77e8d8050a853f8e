// Soft step: substepped Gauss-Seidel with soft constraints and relaxation. A tick is cut into substeps of length h.
// Each adds h·a to the velocities, warm-starts, solves, advances the positions by h·v, and relaxes: it solves again
// without the bias that pushes overlaps apart, so that this never becomes a bounce. Restitution comes last.

import { fallAsleep } from '../islands';
import { advanceMembers } from '../joints/members';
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
import { commitMovers } from './commit';
import { buildGraph, planBatches } from './graph';
import { integratePositions, integrateVelocities, prepareMotions } from './motions';
import { moverAt, movers } from './movers';
import {
  finishContacts,
  prepareContacts,
  relaxContacts,
  solveContacts,
  strikeChains,
  warmStartContacts,
} from './passes';
import { isConveyed } from './rest';
import { aimSpinners, listSpinners, settleSpinners, steerSpinners, turnSpinners } from './spinners';
import { assignTiers, substepsOf } from './tiers';
import { NEAR, tune, tuning } from './tuning';

function solveTier(tier: i32, isOnly: bool): void {
  const substeps = substepsOf(tier);
  const seconds = settings.deltaSeconds / substeps;
  const hasJoints = tier === 0;
  tune(substeps);
  prepareMotions(tier);
  listSpinners(tier);
  if (hasJoints) prepareJoints();
  planBatches(isOnly ? -1 : tier);
  const hasChains = prepareContacts();
  if (hasChains) strikeChains();
  for (let substep = 0; substep < substeps; substep++) {
    tuning.time = f32((substep + 0.5) * seconds);
    tuning.farthest = substep === substeps - 1 ? NEAR : Infinity;
    integrateVelocities();
    if (hasJoints) warmStartJoints(seconds, substep === 0);
    if (substep === 0) warmStartContacts();
    aimSpinners(seconds);
    solveContacts();
    // Joints have the last word on positions, so that an impact cannot pull a limb out of its socket.
    if (hasJoints) solveJoints(seconds);
    integratePositions();
    steerSpinners(seconds);
    if (hasJoints) advanceMembers(seconds);
    turnSpinners(seconds);
    if (hasJoints) relaxJoints(seconds);
    if (hasChains) strikeChains();
    relaxContacts();
  }
  finishContacts();
  settleSpinners();
  if (hasJoints) storeJoints();
}

function sleepRestingIslands(): void {
  for (let index = 1; index < movers.count; index++)
    if (moverAt(index).isRestless) moverAt(moverAt(index).island).isRestless = true;
  for (let index = 1; index < movers.count; index++) {
    const island = moverAt(moverAt(index).island);
    if (!island.isRestless) island.isRestless = isConveyed(bodyAt(moverAt(index).slot));
  }
  for (let index = 1; index < movers.count; index++)
    if (!moverAt(moverAt(index).island).isRestless) fallAsleep(bodyAt(moverAt(index).slot));
}

/** Advances the movers by one tick. */
export function solveMovers(): void {
  buildGraph();
  listJoints(settings.deltaSeconds / settings.substeps);
  const tiers = assignTiers();
  for (let left = tiers; left !== 0; left &= left - 1) solveTier(ctz(left), popcnt(tiers) === 1);
  commitMovers();
  if (settings.sleep !== 0) sleepRestingIslands();
}
