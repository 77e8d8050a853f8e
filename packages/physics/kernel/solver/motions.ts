// What the solver sees of the movers that have contacts or joints, in single precision and relative to where they start.
//
// Contacts hold their rows still through a tick, so warm-starting them in a substep would give a body just what they
// and gravity gave it in the substep before. It is cheaper to repeat that: v ← v + (v - v at that substep's start).

import { DYNAMIC } from '../../src/state/codes';
import { add, addProduct, address, all, mul, sub, zeros } from '../algebra/lanes';
import { inParallel } from '../jobs';
import { bodyAt } from '../state/body';
import { List, sharedList } from '../state/list';
import { packInverseMass, storeInverseInertia } from './mass';
import { moverAt, movers } from './movers';
import { tuning } from './tuning';

/**
 * While its contacts are solved, a 2D body has its `angular` in the Y of its `linear`, and its `turn` in that of its
 * `shift`, so that it is read in one go. It keeps them there unless it is shared with more than 2D contacts.
 */
@unmanaged
export class Motion {
  linear: v128;
  /** Of the centre of mass, since the start of the step. */
  shift: v128;
  angular: v128;
  /** The same for rotation, as an axis scaled by an angle. */
  turn: v128;
  /** The velocities at the last substep's start. If it is shared, what the next substep is to add. */
  linearBase: v128;
  angularBase: v128;
  inverseMass: v128;
  /** xx, yy, zz. */
  inverseInertiaDiagonal: v128;
  /** yz, xz, xy. */
  inverseInertiaOff: v128;
  /** From its origin to its centre of mass. */
  center: v128;
  /** What gravity and forces add to `linear` in a substep. */
  gain: v128;
}

const MOTION_BYTES = 192;
const GRAIN = 1024;

/** By the index of the mover. */
const motions = sharedList();
motions.stride = MOTION_BYTES;

/** Indices of the movers that are being solved. Those that only contacts push come first. */
const solved = sharedList();
solved.stride = 4;
let plainCount = 0;
/** Those of the rest that have contacts: all, and the 2D ones. */
const touching = sharedList();
touching.stride = 4;
const touchingFlat = sharedList();
touchingFlat.stride = 4;

// @inline
export function motionAt(index: i32): Motion {
  return changetype<Motion>(motions.pointer + index * MOTION_BYTES);
}

// @inline
function motionIn(list: List, at: i32): Motion {
  return motionAt(list.intAt(at));
}

/** `linear` with the Y of `angular`. */
// @inline
function folded(linear: v128, angular: v128): v128 {
  return f32x4.shuffle(linear, angular, 0, 5, 2, 3);
}

// @inline
function onlyY(vector: v128): v128 {
  return folded(zeros(), vector);
}

// @inline
export function unfold(motion: Motion): void {
  motion.angular = onlyY(motion.linear);
  motion.turn = onlyY(motion.shift);
  motion.linear = folded(motion.linear, zeros());
  motion.shift = folded(motion.shift, zeros());
}

function fillMotions(start: i32, end: i32): void {
  const share = all(1 / f32(tuning.substeps));
  for (let at = start; at < end; at++) {
    const mover = moverAt(solved.intAt(at));
    const motion = motionIn(solved, at);
    const body = bodyAt(mover.slot);
    let linear = body.linearVelocity.toLanes();
    let angular = body.angularVelocity.toLanes();
    let linearGain = mul(mover.freeLinear.offsetFrom(body.linearVelocity), share);
    let angularGain = mul(mover.freeAngular.offsetFrom(body.angularVelocity), share);
    motion.gain = linearGain;
    if (body.isPlanar && !mover.isShared) {
      linear = folded(linear, angular);
      linearGain = folded(linearGain, angularGain);
      angular = zeros();
      angularGain = zeros();
    }
    motion.linear = linear;
    motion.angular = angular;
    motion.linearBase = mover.isShared ? linearGain : sub(linear, linearGain);
    motion.angularBase = mover.isShared ? angularGain : sub(angular, angularGain);
    motion.shift = zeros();
    motion.turn = zeros();
    motion.center = mover.center.toLanes();
    motion.inverseMass = zeros();
    motion.inverseInertiaDiagonal = zeros();
    motion.inverseInertiaOff = zeros();
    if (!body.is(DYNAMIC)) continue;
    motion.inverseMass = packInverseMass(body);
    storeInverseInertia(
      address(motion, offsetof<Motion>('inverseInertiaDiagonal')),
      body,
      mover.extraInertia,
    );
  }
}

/** Takes up the movers of one tier, and the kinematic ones, which any tier may touch. */
export function prepareMotions(tier: i32): void {
  motions.reserve(movers.capacity);
  memory.fill(motions.pointer, 0, MOTION_BYTES);
  solved.reserve(movers.count);
  touching.count = 0;
  touchingFlat.count = 0;
  plainCount = 0;
  let sharedStart = movers.count;
  for (let index = 1; index < movers.count; index++) {
    const mover = moverAt(index);
    if (!mover.isSolved || (mover.isDynamic && mover.tier !== tier)) continue;
    store<i32>(solved.at(mover.isShared ? --sharedStart : plainCount++), index);
    if (!mover.isShared || mover.colours === 0) continue;
    touching.pushInt(index);
    if (mover.isPlanar) touchingFlat.pushInt(index);
  }
  memory.copy(solved.at(plainCount), solved.at(sharedStart), 4 * (movers.count - sharedStart));
  solved.count = plainCount + movers.count - sharedStart;
  inParallel(0, solved.count, 256, fillMotions);
}

function repeatGains(start: i32, end: i32): void {
  for (let at = start; at < end; at++) {
    const motion = motionIn(solved, at);
    const linear = motion.linear;
    const angular = motion.angular;
    motion.linear = add(linear, sub(linear, motion.linearBase));
    motion.angular = add(angular, sub(angular, motion.angularBase));
    motion.linearBase = linear;
    motion.angularBase = angular;
  }
}

export function integrateVelocities(): void {
  inParallel(0, plainCount, GRAIN, repeatGains);
  for (let at = plainCount; at < solved.count; at++) {
    const motion = motionIn(solved, at);
    motion.linear = add(motion.linear, motion.linearBase);
    motion.angular = add(motion.angular, motion.angularBase);
  }
}

function advance(start: i32, end: i32): void {
  const seconds = all(tuning.seconds);
  for (let at = start; at < end; at++) {
    const motion = motionIn(solved, at);
    motion.shift = addProduct(motion.shift, motion.linear, seconds);
    motion.turn = addProduct(motion.turn, motion.angular, seconds);
  }
}

export function integratePositions(): void {
  inParallel(0, solved.count, GRAIN, advance);
}

function addToBases(list: List, count: i32, sense: f32): void {
  for (let at = 0; at < count; at++) {
    const motion = motionIn(list, at);
    motion.linearBase = addProduct(motion.linearBase, motion.linear, all(sense));
    motion.angularBase = addProduct(motion.angularBase, motion.angular, all(sense));
  }
}

/** Call it with -1 before a pass of the contacts and with 1 after, so that the shared motions repeat that alone. */
export function noteContactPass(sense: f32): void {
  addToBases(touching, touching.count, sense);
}

/** The same around impacts, so that no motion repeats those. */
export function noteImpacts(sense: f32): void {
  addToBases(solved, plainCount, sense);
}

export function foldSharedMotions(): void {
  for (let at = 0; at < touchingFlat.count; at++) {
    const motion = motionIn(touchingFlat, at);
    motion.linear = folded(motion.linear, motion.angular);
    motion.shift = folded(motion.shift, motion.turn);
  }
}

export function unfoldSharedMotions(): void {
  for (let at = 0; at < touchingFlat.count; at++) unfold(motionIn(touchingFlat, at));
}
