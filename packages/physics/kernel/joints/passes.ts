// The passes over the joints that act in this step, in order of slot. Errors are undone by Baumgarte stabilisation:
// the solve asks for C' = -CORRECTION·C / h, and relaxing afterwards for C' = 0. Joints that form trees are solved
// exactly (`trees.ts`), and those that close loops one at a time (`system.ts`).

import { BROKEN, DYNAMIC, JOINT_BREAK, MAX_EFFORT } from '../../src/state/codes';
import { greatest, staticVec, Vec } from '../algebra/vec';
import { islandOf } from '../solver/graph';
import { moverAt } from '../solver/movers';
import { bodyAt } from '../state/body';
import { report } from '../state/events';
import { forgetJointLoads, Joint, jointAt, joints } from '../state/joint';
import { staticList } from '../state/list';
import { settings } from '../state/settings';
import { isDriving, tuneDrives } from './drives';
import { touchJoint } from './edits';
import { layOut } from './jacobians';
import { Member, memberAt, members, settleTurns, weighMembers } from './members';
import { leverA, leverB } from './rows';
import { applyChanges, factor, MAX_SYSTEM_BYTES, System, solveSystem } from './system';
import { clearTrees, offerToTrees, orderTrees, outdateTrees, solveTrees } from './trees';

/** The share of an error that one substep undoes. With more, limbs rattle between their joints and their contacts. */
const CORRECTION: f64 = 0.2;
/** What a joint that closes a loop keeps of its impulses. They lag, and would ring if it lost under half of `CORRECTION`. */
const MEMORY: f64 = 0.88;
/** A lock's give, as a share of its bodies' own. It keeps the load finite on a straight rope, or on twin hinges. */
const GIVE: f64 = 2e-3;
/** The share of that in a tree without loops that is held in one place at most, where no lock can fight another. */
const OPEN_GIVE: f64 = 0.02;

/** For each joint that acts: its slot, and the indices of its members. */
const acting = staticList(12);
/** Counted in bytes. */
const systems = staticList(1);

let mayBreak = false;
/** Pointers to the systems that are solved on their own too. */
const iterated = staticList(4);

const force = staticVec();
const torque = staticVec();

// @inline
function firstSystem(): System {
  return changetype<System>(systems.pointer);
}

// @inline
function endOfSystems(): System {
  return changetype<System>(systems.at(systems.count));
}

// @inline
function isPushed(end: i32): bool {
  return end !== 0 && bodyAt(end - 1).solverIndex !== 0 && bodyAt(end - 1).is(DYNAMIC);
}

/** Returns the index of the member at one side. */
function enlist(joint: Joint, side: i32, seconds: f64): i32 {
  const end = side === 0 ? joint.a : joint.b;
  if (end === 0) return 0;
  const body = bodyAt(end - 1);
  if (body.isMarked === 0) {
    body.isMarked = members.count;
    members.push();
    memberAt(body.isMarked).place(end - 1);
  }
  if (body.solverIndex === 0) return body.isMarked;
  const mover = moverAt(body.solverIndex);
  mover.isSolved = true;
  // A taut chain twangs a light link faster than substeps can follow, unless it has this much more inertia.
  force.loadFloats(joint.force);
  const lever = sqrt(joint.frame(side).anchor.squaredDistance(memberAt(body.isMarked).center));
  mover.extraInertia += seconds * seconds * force.length() * lever;
  return body.isMarked;
}

/** Lists the joints to solve, and joins their bodies into islands. */
export function listJoints(seconds: f64): void {
  acting.count = 0;
  members.count = 0;
  if (joints.count === 0) return;
  members.push();
  memberAt(0).place(-1);
  for (let slot = 0; slot < joints.count; slot++) {
    const joint = jointAt(slot);
    const pushesA = isPushed(joint.a);
    const pushesB = isPushed(joint.b);
    if ((!pushesA && !pushesB) || !joint.holds) continue;
    if (pushesA && pushesB) {
      const island = islandOf(bodyAt(joint.a - 1).solverIndex);
      moverAt(islandOf(bodyAt(joint.b - 1).solverIndex)).island = island;
    }
    const entry = acting.push();
    store<i32>(entry, slot);
    store<i32>(entry, enlist(joint, 0, seconds), 4);
    store<i32>(entry, enlist(joint, 1, seconds), 8);
  }
  for (let index = 1; index < members.count; index++) bodyAt(memberAt(index).slot).isMarked = 0;
}

/** Roughly the inverse of its inertia about an anchor. */
function swingOf(member: Member, lever: Vec): f64 {
  const own = f64(member.angularTrace) / 3;
  return member.linearTrace > 0 ? own / (1 + (3 * own * lever.dot(lever)) / f64(member.linearTrace)) : own;
}

export function prepareJoints(): void {
  weighMembers();
  systems.count = 0;
  mayBreak = false;
  iterated.count = 0;
  for (let i = 0; i < acting.count; i++) {
    systems.reserve(systems.count + MAX_SYSTEM_BYTES);
    const system = endOfSystems();
    system.slot = load<i32>(acting.at(i));
    system.joint = jointAt(system.slot);
    system.a = memberAt(load<i32>(acting.at(i), 4));
    system.b = memberAt(load<i32>(acting.at(i), 8));
    if (system.joint.isBreakable) mayBreak = true;
    layOut(system, false);
    const linearGive = GIVE * (f64(system.a.linearTrace + system.b.linearTrace) / 3);
    const angularGive = GIVE * (swingOf(system.a, leverA) + swingOf(system.b, leverB));
    for (let k = 0; k < system.count; k++) {
      const row = system.row(k);
      row.impulse = load<f32>(system.joint.impulse(row.index));
      row.total = 0;
      const give = row.isLinear ? linearGive : angularGive;
      row.give = k < system.springStart ? give : 0;
      row.slack = k < system.motorStart ? 0 : give;
    }
    systems.count = i32(changetype<usize>(system.next) - systems.pointer);
  }
  clearTrees();
  // Where a loop is closed by a rope or a spring, that is the joint to leave out.
  for (let system = firstSystem(), end = endOfSystems(); system !== end; system = system.next)
    if (system.springStart > 0) offerToTrees(system);
  for (let system = firstSystem(), end = endOfSystems(); system !== end; system = system.next) {
    if (system.springStart === 0) offerToTrees(system);
  }
  orderTrees();
  for (let system = firstSystem(), end = endOfSystems(); system !== end; system = system.next) {
    if ((system.a.isPushed ? system.a : system.b).tree.holdCount <= 1)
      for (let k = 0; k < system.springStart; k++) system.row(k).give *= OPEN_GIVE;
    for (let k = 0; k < system.count; k++) system.row(k).memory = system.isInTree ? 1 : MEMORY;
    if (!system.isIterated) continue;
    store<System>(iterated.push(), system);
    factor(system);
  }
}

/** Fills `force` and `torque` with what the rows carry: in this substep, or in all of them. */
function sumLoads(system: System, isTotal: bool, factor: f64): void {
  force.set(0, 0, 0);
  torque.set(0, 0, 0);
  for (let i = 0; i < system.count; i++) {
    const row = system.row(i);
    const amount = (isTotal ? row.total + row.impulse : row.impulse) * factor;
    if (row.isLinear) force.add(row.on(false).linear, amount);
    else torque.add(row.on(false).angular, amount);
  }
}

/** A joint that breaks gives back what it could not bear, so whatever broke it carries on. */
function breakIfOverloaded(system: System, seconds: f64): void {
  const joint = system.joint;
  if (!joint.isBreakable || system.isBroken) return;
  sumLoads(system, false, 1 / seconds);
  const overload = greatest(
    joint.breakForce > 0 ? force.length() / joint.breakForce : 0,
    joint.breakTorque > 0 ? torque.length() / joint.breakTorque : 0,
  );
  if (!(overload > 1)) return;
  for (let i = 0; i < system.count; i++) system.row(i).change = system.row(i).impulse * (1 / overload - 1);
  applyChanges(system);
  joint.status |= BROKEN;
  const event = report(JOINT_BREAK, joint.id, 0);
  event.point.set(force.length(), torque.length(), 0);
}

function solveAll(isRelaxing: bool, seconds: f64): void {
  const rate = isRelaxing ? 0 : CORRECTION / seconds;
  for (let i = 0; i < iterated.count; i++) {
    const system = load<System>(iterated.at(i));
    if (!system.isBroken) solveSystem(system, rate, 1 / seconds);
  }
  solveTrees(rate);
  if (!mayBreak) return;
  for (let system = firstSystem(), end = endOfSystems(); system !== end; system = system.next)
    breakIfOverloaded(system, seconds);
}

export function warmStartJoints(seconds: f64, isFirst: bool): void {
  for (let system = firstSystem(), end = endOfSystems(); system !== end; system = system.next) {
    if (system.isBroken) continue;
    tuneDrives(system, seconds);
    for (let i = 0; i < system.count; i++) {
      const row = system.row(i);
      if (!isFirst) row.total += row.impulse;
      const acts = (system.isInTree && i < system.springStart) || row.mass > 0;
      row.impulse = acts ? row.impulse * row.memory : 0;
      row.change = row.impulse;
    }
    applyChanges(system);
  }
}

export function solveJoints(seconds: f64): void {
  solveAll(false, seconds);
}

/** After `advanceMembers`: follows the bodies to their new poses, and takes away the speed that only undid errors. */
export function relaxJoints(seconds: f64): void {
  for (let system = firstSystem(), end = endOfSystems(); system !== end; system = system.next) {
    layOut(system, false);
    if (system.isIterated) factor(system);
  }
  outdateTrees();
  solveAll(true, seconds);
}

/** Hands the impulses back to the joints, and the rotations to the motions. */
export function storeJoints(): void {
  settleTurns();
  for (let system = firstSystem(), end = endOfSystems(); system !== end; system = system.next) {
    const joint = system.joint;
    sumLoads(system, true, 1 / settings.deltaSeconds);
    let size = force.dot(force) + torque.dot(torque);
    force.storeFloats(joint.force);
    torque.storeFloats(joint.torque);
    for (let i = 0; i < system.count; i++) {
      const row = system.row(i);
      store<f32>(joint.impulse(row.index), f32(row.impulse));
      size += row.impulse * row.impulse;
    }
    joints.markChanged(system.slot);
    // An overflow must never reach the state, even from absurd masses.
    if (system.isBroken || !(size < MAX_EFFORT * MAX_EFFORT)) forgetJointLoads(system.slot);
    if (system.isBroken) touchJoint(system.slot);
    else if (isDriving(system)) {
      const driven = system.b.isPushed ? system.b : system.a;
      moverAt(islandOf(bodyAt(driven.slot).solverIndex)).isRestless = true;
    }
  }
}
