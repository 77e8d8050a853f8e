// The bodies that move in this step. Over a tick of length Δt, one that touches nothing gets, with implicit damping c,
//
//   v ← (v + Δt·(g + F/m)) / (1 + c·Δt),   ω ← (ω + Δt·I⁻¹·τ) / (1 + c·Δt).
//
// Those with contacts or joints take that change in equal shares, one a substep, and are solved in single precision,
// relative to where they start. The rest fly in double precision.

import { DYNAMIC, FROZEN_POSITION, OWN_GRAVITY } from '../../src/state/codes';
import { staticFrame } from '../algebra/frame';
import { staticVec, Vec } from '../algebra/vec';
import { Mover as MoverRecord } from '../generated/records';
import { Body, bodyAt, clearForces } from '../state/body';
import { staticList } from '../state/list';
import { settings } from '../state/settings';
import { dropFrozen, frozenAxesOf, loadInverseInertia, loadInverseMass } from './mass';

/** What the contact solver sees of a body. */
@unmanaged
export class Motion {
  linear: v128;
  angular: v128;
  /** Of the centre of mass, since the start of the step. */
  shift: v128;
  /** The same for rotation, as an axis scaled by an angle. */
  turn: v128;
  /** What each substep adds. */
  linearGain: v128;
  angularGain: v128;
  inverseMass: v128;
  /** xx, yy, zz. */
  inverseInertiaDiagonal: v128;
  /** yz, xz, xy. */
  inverseInertiaOff: v128;
}

@unmanaged
export class Mover extends MoverRecord {
  slot: i32;
  /** Another mover of its island, or itself if it stands for the island. */
  island: i32;
  /** A bit for each colour that one of its manifolds has. */
  colours: u32;
  isSolved: bool;
  isRestless: bool;
  /** A bit for each limit that it has met. */
  limits: u8;
  /** Whether a joint holds its axis, and so takes up its gyroscopic torque. */
  isSteadied: bool;
  /** Kilogram square metres about every axis, which the solver adds for the sake of its joints. */
  extraInertia: f64;
}

// Index 0 of both stands for everything that is at rest.
export const movers = staticList(offsetof<Mover>());
const motions = staticList(offsetof<Motion>());

const inverseInertia = staticFrame();
const vector = staticVec();

// @inline
export function moverAt(index: i32): Mover {
  return changetype<Mover>(movers.pointer + index * offsetof<Mover>());
}

// @inline
export function motionAt(index: i32): Motion {
  return changetype<Motion>(motions.pointer + index * offsetof<Motion>());
}

export function clearMovers(): void {
  movers.count = 0;
  movers.push();
  motions.reserve(movers.capacity);
  memory.fill(motions.pointer, 0, offsetof<Motion>());
}

/** Returns whether `velocity` had to be cut. */
// @inline
function cap(velocity: Vec, limit: f64): bool {
  const squared = velocity.dot(velocity);
  const isOver = squared > limit * limit;
  if (isOver) velocity.scale(limit / sqrt(squared));
  return isOver;
}

export function capBoth(mover: Mover, linear: Vec, angular: Vec): void {
  mover.limits |= u8(cap(linear, settings.maxSpeed)) | (u8(cap(angular, settings.maxAngularSpeed)) << 1);
}

function accelerate(mover: Mover, body: Body): void {
  const seconds = settings.deltaSeconds;
  const linear = mover.freeLinear;
  const angular = mover.freeAngular;
  capBoth(mover, body.linearVelocity, body.angularVelocity);
  const gravity = body.is(OWN_GRAVITY) ? body.gravity : settings.gravity(body.isPlanar);
  linear.setSum(body.linearVelocity, gravity, body.gravityScale * seconds);
  linear.add(body.force, seconds / body.mass);
  let damping = body.linearDamping;
  if (body.dragArea > 0)
    damping += (0.5 * settings.airDensity * body.dragArea * body.linearVelocity.length()) / body.mass;
  linear.scale(1 / (1 + damping * seconds));
  dropFrozen(linear, frozenAxesOf(body), FROZEN_POSITION);
  angular.copy(body.angularVelocity);
  if (body.torque.dot(body.torque) > 0) {
    loadInverseInertia(inverseInertia, body, mover.frame);
    inverseInertia.rotate(vector, body.torque);
    angular.add(vector, seconds);
  }
  angular.scale(1 / (1 + body.angularDamping * seconds));
  capBoth(mover, linear, angular);
  clearForces(mover.slot);
}

export function addMover(slot: i32): void {
  const body = bodyAt(slot);
  body.solverIndex = movers.count;
  const mover = changetype<Mover>(movers.push());
  motions.reserve(movers.capacity);
  mover.slot = slot;
  mover.island = body.solverIndex;
  mover.colours = 0;
  mover.isSolved = false;
  mover.isRestless = false;
  mover.limits = 0;
  mover.isSteadied = false;
  mover.extraInertia = 0;
  body.loadFrame(mover.frame);
  if (body.is(DYNAMIC)) {
    body.loadCenter(mover.center, mover.frame);
    accelerate(mover, body);
  } else {
    // A kinematic body turns about its origin, which is what the host drives.
    mover.center.set(0, 0, 0);
    mover.freeLinear.copy(body.linearVelocity);
    mover.freeAngular.copy(body.angularVelocity);
  }
}

/** The indices of the movers that have contacts or joints. */
const solved = staticList(4);

export function prepareMotions(): void {
  solved.count = 0;
  const zero = f32x4.splat(0);
  for (let index = 1; index < movers.count; index++) {
    const mover = moverAt(index);
    if (!mover.isSolved) continue;
    solved.pushInt(index);
    const body = bodyAt(mover.slot);
    const motion = motionAt(index);
    motion.linear = body.linearVelocity.toLanes();
    motion.angular = body.angularVelocity.toLanes();
    motion.shift = zero;
    motion.turn = zero;
    const share = f32x4.splat(f32(1 / settings.substeps));
    vector.setDifference(mover.freeLinear, body.linearVelocity);
    motion.linearGain = f32x4.mul(vector.toLanes(), share);
    vector.setDifference(mover.freeAngular, body.angularVelocity);
    motion.angularGain = f32x4.mul(vector.toLanes(), share);
    motion.inverseMass = zero;
    motion.inverseInertiaDiagonal = zero;
    motion.inverseInertiaOff = zero;
    if (!body.is(DYNAMIC)) continue;
    loadInverseMass(vector, body);
    motion.inverseMass = vector.toLanes();
    loadInverseInertia(inverseInertia, body, mover.frame, mover.extraInertia);
    const x = inverseInertia.axis(0);
    const y = inverseInertia.axis(1);
    motion.inverseInertiaDiagonal = f32x4(f32(x.x), f32(y.y), f32(inverseInertia.axis(2).z), 0);
    motion.inverseInertiaOff = f32x4(f32(y.z), f32(x.z), f32(x.y), 0);
  }
}

export function integrateVelocities(): void {
  for (let i = 0; i < solved.count; i++) {
    const motion = motionAt(solved.intAt(i));
    motion.linear = f32x4.add(motion.linear, motion.linearGain);
    motion.angular = f32x4.add(motion.angular, motion.angularGain);
  }
}

export function integratePositions(seconds: f32): void {
  const factor = f32x4.splat(seconds);
  for (let i = 0; i < solved.count; i++) {
    const motion = motionAt(solved.intAt(i));
    motion.shift = f32x4.add(motion.shift, f32x4.mul(motion.linear, factor));
    motion.turn = f32x4.add(motion.turn, f32x4.mul(motion.angular, factor));
  }
}
