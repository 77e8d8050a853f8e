// Bodies that spin fast while contacts or joints hold them. The solver turns impulses into angular velocity with the
// inertia that a body had at the start of the tick, so here they are turned back, and added up as its angular momentum.
// Before each substep a spinner is given the velocity that would turn it as a free body, and afterwards that which its
// momentum has in the new pose. Momentum is then exact, which is what keeps a top up.
//
// Constraints take a velocity ω to move the spinner's axis a by h·ω × a. But a turn by h·ω would swing that move round
// the axis, by half the angle spun. So here a velocity stands for a twist about the axis, followed by a swing of it.
// Contacts also hold their arms still, so unless it has joints, they see its velocity with the tick's swings undone.

import { staticFrame } from '../algebra/frame';
import { angleOf, staticQuat } from '../algebra/quat';
import { least, staticVec, Vec } from '../algebra/vec';
import { Spinner as SpinnerRecord } from '../generated/records';
import { Body, bodyAt } from '../state/body';
import { staticList } from '../state/list';
import { energyOf, precess } from './gyroscope';
import { Motion, motionAt } from './motions';
import { moverAt, movers } from './movers';

/** The most by which turning may raise the energy. An impact can leave a thin rod turning in a way that would add more. */
const MOST_GAIN: f64 = 1.002;
/** How many more substeps a swing is averaged over, for each radian spun in one. That damps nutation, which would grow. */
const FORESIGHT: f64 = 2;

@unmanaged
class Spinner extends SpinnerRecord {
  motion: Motion;
  body: Body;

  /** Takes in what the solver has added since the velocity was last set. */
  absorb(): void {
    vector.setLanes(this.motion.angular);
    vector.add(this.given, -1);
    this.given.add(vector, 1);
    this.startInertia.rotate(vector, vector);
    this.seenRotation.unrotate(vector, vector);
    this.rotation.rotate(vector, vector);
    this.momentum.add(vector, 1);
  }

  /** In its own axes. */
  loadSpin(out: Vec): void {
    this.rotation.unrotate(out, this.momentum);
    this.inverseInertia.rotate(out, out);
  }

  /** `velocity` is in its own axes. */
  give(velocity: Vec): void {
    this.seenRotation.rotate(vector, velocity);
    this.motion.angular = vector.toLanes();
    this.given.setLanes(this.motion.angular);
  }
}

const spinners = staticList(offsetof<Spinner>());
const vector = staticVec();
const spin = staticVec();
const turn = staticQuat();
const twist = staticQuat();
const shifted = staticFrame();

// @inline
function spinnerAt(index: i32): Spinner {
  return changetype<Spinner>(spinners.at(index));
}

/** Finds the principal axis of inertia that is nearest its spin, by Rayleigh quotient iteration. */
function findAxis(spinner: Spinner): void {
  const axis = spinner.axis;
  spinner.loadSpin(axis);
  axis.normalize();
  for (let iteration = 0; iteration < 3; iteration++) {
    const moment = energyOf(axis, spinner.inertia) * (1 + 1e-9);
    for (let i = 0; i < 3; i++) {
      shifted.axis(i).copy(spinner.inertia.axis(i));
      shifted.axis(i).setAt(i, shifted.axis(i).at(i) - moment);
    }
    shifted.invertTransposed();
    shifted.rotate(vector, axis);
    if (vector.normalize() > 0) axis.copy(vector);
  }
}

export function listSpinners(tier: i32): void {
  spinners.count = 0;
  for (let index = 1; index < movers.count; index++) {
    const mover = moverAt(index);
    if (!mover.isSpinner || !mover.isSolved || mover.tier !== tier) continue;
    const body = bodyAt(mover.slot);
    const spinner = changetype<Spinner>(spinners.push());
    spinner.motion = motionAt(index);
    spinner.body = body;
    spinner.seenRotation.copy(body.rotation);
    spinner.rotation.copy(body.rotation);
    for (let i = 0; i < 3; i++) {
      const column = spinner.inertia.axis(i);
      column.copy(body.geometry.inertia.axis(i));
      column.setAt(i, column.at(i) + mover.extraInertia / body.mass);
    }
    spinner.inverseInertia.setRotation(body.rotation);
    spinner.startInertia.setRotated(spinner.inverseInertia, spinner.inertia);
    for (let i = 0; i < 3; i++) spinner.inverseInertia.axis(i).copy(spinner.inertia.axis(i));
    spinner.inverseInertia.invertTransposed();
    spinner.momentum.set(0, 0, 0);
    spinner.given.set(0, 0, 0);
    spinner.absorb();
    findAxis(spinner);
  }
}

export function aimSpinners(seconds: f64): void {
  for (let i = 0; i < spinners.count; i++) {
    const spinner = spinnerAt(i);
    spinner.absorb();
    spinner.loadSpin(spin);
    const ahead = seconds * (1 + FORESIGHT * least(1, spin.length() * seconds));
    precess(spin, turn, spinner.inertia, ahead);
    const along = turn.vector.dot(spinner.axis);
    const angle = angleOf(along, turn.w);
    // Taking the twist away leaves the swing.
    twist.vector.setScaled(spinner.axis, -along);
    twist.w = turn.w;
    turn.setProduct(turn, 1, twist);
    turn.toTurn(spin);
    spin.add(spinner.axis, angle);
    spin.scale(1 / ahead);
    spinner.give(spin);
  }
}

/** After the solve: gives each spinner the velocity whose plain turn is that twist and swing, for joints to follow. */
export function steerSpinners(seconds: f64): void {
  for (let i = 0; i < spinners.count; i++) {
    const spinner = spinnerAt(i);
    spinner.absorb();
    spinner.seenRotation.unrotate(spin, spinner.given);
    spin.scale(seconds);
    vector.setScaled(spinner.axis, spin.dot(spinner.axis));
    twist.setTurn(vector);
    spin.add(vector, -1);
    turn.setTurn(spin);
    turn.setProduct(turn, 1, twist);
    const hasJoints = spinner.body.firstJoint !== 0;
    if (hasJoints) {
      turn.toTurn(spin);
      spin.scale(1 / seconds);
      spinner.give(spin);
    }
    spinner.loadSpin(spinner.former);
    spinner.rotation.setProduct(spinner.rotation, 1, turn);
    spinner.seenRotation.setProduct(spinner.seenRotation, 1, hasJoints ? turn : twist);
  }
}

/** Gives each the velocity that its momentum has in its new pose. */
export function turnSpinners(seconds: f64): void {
  for (let i = 0; i < spinners.count; i++) {
    const spinner = spinnerAt(i);
    spinner.loadSpin(spin);
    if (energyOf(spin, spinner.inertia) > MOST_GAIN * energyOf(spinner.former, spinner.inertia)) {
      spin.copy(spinner.former);
      precess(spin, turn, spinner.inertia, seconds);
      spinner.inertia.rotate(vector, spin);
      spinner.rotation.rotate(spinner.momentum, vector);
    }
    spinner.give(spin);
  }
}

/** Turns about different axes do not add up, so this replaces each motion's sum by the true turn. */
export function settleSpinners(): void {
  for (let i = 0; i < spinners.count; i++) {
    const spinner = spinnerAt(i);
    spinner.absorb();
    spinner.loadSpin(spin);
    spinner.seenRotation.copy(spinner.rotation);
    spinner.give(spin);
    turn.setDifference(spinner.rotation, spinner.body.rotation);
    turn.toTurn(vector);
    spinner.motion.turn = vector.toLanes();
  }
}
