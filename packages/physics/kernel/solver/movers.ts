// The bodies that move in this step. Over a tick of length Δt, one that touches nothing gets, with implicit damping c,
//
//   v ← (v + Δt·(g + F/m)) / (1 + c·Δt),   ω ← (ω + Δt·I⁻¹·τ) / (1 + c·Δt).
//
// Those with contacts or joints take that change in equal shares, one a substep, and are solved in single precision.
// The rest fly in double precision.

import { DYNAMIC, FROZEN_POSITION, OWN_GRAVITY, SPHERE } from '../../src/state/codes';
import { zeros } from '../algebra/lanes';
import { lengths } from '../algebra/packed';
import { Vec } from '../algebra/vec';
import { Mover as MoverRecord } from '../generated/records';
import { inParallel } from '../jobs';
import { Body, bodies, bodyAt, clearForces } from '../state/body';
import { sharedList } from '../state/list';
import { settings } from '../state/settings';
import { needsSpinSteps } from './gyroscope';
import { addAngularImpulse, dropFrozen, frozenAxesOf } from './mass';

// A mover's `limits`.
export const OVER_SPEED: u8 = 1;
export const OVER_SPIN: u8 = 2;
export const OUT_OF_DOMAIN: u8 = 4;

@unmanaged
export class Mover extends MoverRecord {
  /** Kilogram square metres about every axis, which the solver adds for the sake of its joints. */
  extraInertia: f64;
  slot: i32;
  /** Another mover of its island, or itself if it stands for the island. */
  island: i32;
  /** A bit for each colour that one of its manifolds has. */
  colours: u32;
  /** Metres: an upper limit on how far its surface is about to advance, and after the solver on how far it has. */
  travel: f32;
  /** Metres a second, or 0. Bodies that are deep in one another may part no faster. */
  speedLimit: f32;
  /** Its gravity divided by its size, and then the sum of that over the island that it stands for: see `tiers.ts`. */
  softness: f32;
  bodyCount: i32;
  isDynamic: bool;
  isPlanar: bool;
  isSolved: bool;
  /** Whether more than the contacts of its own dimension change its velocity. */
  isShared: bool;
  /** Whether its gyroscopic torque is worked out in every substep. */
  isSpinner: bool;
  /** Whether it, and then the island that it stands for, may not sleep yet. */
  isRestless: bool;
  /** Whether it has outgrown its fat AABB. */
  needsRefit: bool;
  /** A bit for each limit that it has met. */
  limits: u8;
  /** How many bouncy manifolds it has with other dynamic bodies, up to 2. */
  bounces: u8;
  tier: u8;
  // Of the island that it stands for.
  hasJoints: bool;
  hasChain: bool;
}

const MOVER_BYTES = 128;

/** Index 0 stands for everything that is at rest. */
export const movers = sharedList();
movers.stride = MOVER_BYTES;

// @inline
export function moverAt(index: i32): Mover {
  return changetype<Mover>(movers.pointer + index * MOVER_BYTES);
}

export function clearMovers(): void {
  movers.count = 0;
  memory.fill(movers.push(), 0, MOVER_BYTES);
}

/** Returns whether `velocity` had to be cut. */
// @inline
function cap(velocity: Vec, limit: f64): bool {
  const squared = velocity.dot(velocity);
  const isOver = squared > limit * limit;
  if (isOver) velocity.scale(limit / sqrt(squared));
  return isOver;
}

// @inline
export function capBoth(mover: Mover, linear: Vec, angular: Vec): void {
  if (cap(linear, settings.maxSpeed)) mover.limits |= OVER_SPEED;
  if (cap(angular, settings.maxAngularSpeed)) mover.limits |= OVER_SPIN;
}

/** Metres from what a body turns about to the farthest point whose turning moves its surface outwards. */
// @inline
export function leverOf(body: Body, centerLength: f32): f32 {
  return centerLength + (body.geometry.kind === SPHERE ? 0 : f32(body.geometry.reach));
}

// @inline
function accelerate(mover: Mover, body: Body, gravity: Vec): void {
  const seconds = settings.deltaSeconds;
  const linear = mover.freeLinear;
  const angular = mover.freeAngular;
  capBoth(mover, body.linearVelocity, body.angularVelocity);
  linear.setSum(body.linearVelocity, gravity, body.gravityScale * seconds);
  angular.copy(body.angularVelocity);
  if (body.force.dot(body.force) + body.torque.dot(body.torque) > 0) {
    linear.add(body.force, seconds / body.mass);
    addAngularImpulse(angular, body, body.torque, seconds);
    clearForces(mover.slot);
  }
  let damping = body.linearDamping;
  if (body.dragArea > 0)
    damping += (0.5 * settings.airDensity * body.dragArea * body.linearVelocity.length()) / body.mass;
  if (damping > 0) linear.scale(1 / (1 + damping * seconds));
  if (body.angularDamping > 0) angular.scale(1 / (1 + body.angularDamping * seconds));
  dropFrozen(linear, frozenAxesOf(body), FROZEN_POSITION);
  capBoth(mover, linear, angular);
}

function startRange(start: i32, end: i32): void {
  for (let index = start; index < end; index++) {
    const mover = moverAt(index);
    const body = bodyAt(mover.slot);
    const at = changetype<usize>(mover) + offsetof<Mover>('colours');
    v128.store(at, zeros());
    v128.store(at, zeros(), 16);
    mover.extraInertia = 0;
    mover.island = index;
    mover.isDynamic = body.is(DYNAMIC);
    mover.isPlanar = body.isPlanar;
    // A kinematic body turns about its origin, which is what the host drives.
    mover.center.set(0, 0, 0);
    const gravity = body.is(OWN_GRAVITY) ? body.gravity : settings.gravity(body.isPlanar);
    if (mover.isDynamic) {
      mover.center.setSum(body.geometry.center, body.centerOfMassOffset, 1);
      if (mover.center.dot(mover.center) > 0) body.rotation.rotate(mover.center, mover.center);
      accelerate(mover, body, gravity);
      mover.isSpinner = !body.isPlanar && needsSpinSteps(body, mover.freeAngular);
    } else {
      mover.freeLinear.copy(body.linearVelocity);
      mover.freeAngular.copy(body.angularVelocity);
    }
    mover.isShared = mover.isSpinner || !mover.isDynamic;
    const sizes = lengths(
      body.linearVelocity.toLanes(),
      body.angularVelocity.toLanes(),
      mover.center.toLanes(),
      gravity.toLanes(),
    );
    const rim = f32x4.extract_lane(sizes, 1) * leverOf(body, f32x4.extract_lane(sizes, 2));
    mover.travel = (f32x4.extract_lane(sizes, 0) + rim) * f32(settings.deltaSeconds);
    mover.softness =
      (f32x4.extract_lane(sizes, 3) * abs(f32(body.gravityScale))) / body.geometry.stackingSize;
  }
}

/** Lists it only: `startMovers` must follow. */
// @inline
export function addMover(slot: i32): void {
  bodyAt(slot).solverIndex = movers.count;
  changetype<Mover>(movers.push()).slot = slot;
  bodies.markChanged(slot);
}

/** Fills in the movers from `first` on. */
export function startMovers(first: i32): void {
  inParallel(first, movers.count, 256, startRange);
}
