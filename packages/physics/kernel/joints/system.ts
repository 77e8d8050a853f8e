// A block solver for one joint. With J its rows, C their errors, γ their compliance (`give`) and λ their impulses,
//
//   (J·M⁻¹·Jᵀ + γ)·Δλ = -(J·v + rate·C + γ·λ).
//
// The rows that lock an axis are eliminated exactly, by LDLᵀ. Limits and drives are then iterated on what is left, so
// they meet the true inertia of what swings from the anchor, however small the body itself is.

import { BROKEN } from '../../src/state/codes';
import { clamp } from '../algebra/frame';
import { Six, sixAt, staticSix } from '../algebra/six';
import { greatest, least } from '../algebra/vec';
import { Drive } from '../generated/records';
import { Joint } from '../state/joint';
import { Member } from './members';

export const MAX_ROWS = 12;
const ROW_BYTES = 272;
/** Rounds over the limits and drives of a joint that has several. */
const ROUNDS = 4;

/** One direction in which a joint pushes B, and A the opposite way. */
@unmanaged
export class JointRow {
  /** Its place among the joint's saved impulses. */
  index: u8;
  isLinear: bool;
  /** For springs and motors: the row that limits the same axis, or -1; and which they are. */
  limit: i8;
  drive: Drive;
  /** What it carried in the latest substep, and in all those before. */
  impulse: f64;
  total: f64;
  /** Metres or radians. For a limit, the room to its lower end, and `room` is that to the upper one. */
  error: f64;
  room: f64;
  /** The speeds that a limit allows. */
  slowest: f64;
  fastest: f64;
  /** The speed that a drive asks for, or a limit that is pushing. */
  wanted: f64;
  /** The speed by which each unit of impulse lets it yield. */
  give: f64;
  /** The same for a change of impulse alone. In a tree, it keeps rows that repeat one another from diverging. */
  slack: f64;
  /** The inverse of its pivot, or 0 if it can move nothing. */
  mass: f64;
  /** The same within its tree. */
  treeMass: f64;
  /** The share of its impulse that the next substep starts from. */
  memory: f64;
  /** The most that its motor may carry in a substep. */
  maxImpulse: f64;
  // Scratch.
  speed: f64;
  change: f64;

  /** What a unit impulse does to B, or with the opposite sign to A. A row that only turns has no linear part. */
  // @inline
  on(isA: bool): Six {
    return sixAt(changetype<usize>(this) + 128, i32(isA));
  }

  /** In a tree: the velocity that it gives the parent, while the rows before it hold. */
  // @inline
  get response(): Six {
    return sixAt(changetype<usize>(this) + 128, 2);
  }
}

/** Rows come in this order: locks, the spring, the motor and limits. Their matrices follow them. */
@unmanaged
export class System {
  joint: Joint;
  slot: i32;
  a: Member;
  b: Member;
  count: i32;
  springStart: i32;
  motorStart: i32;
  limitStart: i32;
  /** How many rows each of its drives has: three for a ball, and otherwise one. */
  driveRows: i32;
  /** A bit for each row that its tree solves, and for each that it has solved in this pass. */
  picked: i32;
  tried: i32;
  isInTree: bool;
  isSwept: bool;
  isParentA: bool;

  // @inline
  get parent(): Member {
    return this.isParentA ? this.a : this.b;
  }

  // @inline
  get child(): Member {
    return this.isParentA ? this.b : this.a;
  }

  // @inline
  get isBroken(): bool {
    return (this.joint.status & BROKEN) !== 0;
  }

  /** Whether it is solved on its own, as well as or instead of in a tree. */
  // @inline
  get isIterated(): bool {
    return !this.isInTree || this.count > this.springStart;
  }

  // @inline
  row(index: i32): JointRow {
    return changetype<JointRow>(changetype<usize>(this) + 64 + index * ROW_BYTES);
  }

  /** The start of a line of the matrix, which holds its lower half. */
  // @inline
  line(index: i32): usize {
    return changetype<usize>(this.row(this.count)) + index * (index + 1) * 4;
  }

  /** The same for its matrix within the tree. */
  // @inline
  treeLine(index: i32): usize {
    return this.line(this.count) + index * (index + 1) * 4;
  }

  // @inline
  entry(i: i32, j: i32): f64 {
    return load<f64>(this.line(i) + j * 8);
  }

  // @inline
  get next(): System {
    return changetype<System>(this.treeLine(this.count));
  }
}

export const MAX_SYSTEM_BYTES = 64 + MAX_ROWS * ROW_BYTES + MAX_ROWS * (MAX_ROWS + 1) * 8;

const sixA = staticSix();
const sixB = staticSix();

/** Below this, what frozen axes or other rows have left of a row's response is rounding error. */
// @inline
export function leastPivot(system: System, row: JointRow): f64 {
  const a = system.a;
  const b = system.b;
  return 1e-10 * f64(row.isLinear ? a.linearTrace + b.linearTrace : a.angularTrace + b.angularTrace);
}

// @inline
function loadResponse(out: Six, member: Member, push: Six): void {
  const mass = member.inverseMass;
  out.linear.set(push.linear.x * mass.x, push.linear.y * mass.y, push.linear.z * mass.z);
  member.inverseInertia.rotate(out.angular, push.angular);
}

/** Works out how each row's impulse changes each row's speed, and eliminates the locks. */
export function factor(system: System): void {
  const locks = system.springStart;
  for (let i = 0; i < system.count; i++) {
    const row = system.row(i);
    loadResponse(sixA, system.a, row.on(true));
    loadResponse(sixB, system.b, row.on(false));
    const line = system.line(i);
    let entry: f64 = 0;
    for (let j = 0; j <= i; j++) {
      entry = sixA.dot(system.row(j).on(true)) + sixB.dot(system.row(j).on(false));
      const otherLine = system.line(j);
      for (let k = 0, end = min(j, locks); k < end; k++)
        entry -= load<f64>(line + k * 8) * load<f64>(otherLine + k * 8) * system.row(k).mass;
      store<f64>(line + j * 8, entry);
    }
    if (i < locks) entry += row.give;
    row.mass = entry > leastPivot(system, row) ? 1 / entry : 0;
  }
}

/** Applies each row's `change`. */
export function applyChanges(system: System): void {
  sixA.clear();
  sixB.clear();
  for (let i = 0; i < system.count; i++) {
    const row = system.row(i);
    sixA.add(row.on(true), -row.change);
    sixB.add(row.on(false), row.change);
  }
  system.a.push(sixA);
  system.b.push(sixB);
}

export function measureSpeeds(system: System): void {
  system.a.loadVelocity(sixA);
  system.b.loadVelocity(sixB);
  for (let i = 0; i < system.count; i++) {
    const row = system.row(i);
    row.speed = row.on(false).dot(sixB) - row.on(true).dot(sixA);
  }
}

/** Metres or radians a second: the fastest that an error is undone. */
const MAX_CORRECTION: f64 = 20;

// @inline
export function correction(error: f64, rate: f64): f64 {
  return clamp(error * rate, -MAX_CORRECTION, MAX_CORRECTION);
}

/** Gives a limit or a drive a new impulse, and the others of its joint the speeds that follow. */
function setImpulse(system: System, i: i32, impulse: f64): void {
  const row = system.row(i);
  const change = impulse - row.impulse;
  if (change === 0) return;
  row.impulse = impulse;
  row.change += change;
  for (let j = system.springStart; j < system.count; j++)
    system.row(j).speed += change * system.entry(max(i, j), min(i, j));
}

/** The size of the impulse of the motor whose rows begin at `start`. */
export function motorLoad(system: System, start: i32): f64 {
  let squared: f64 = 0;
  for (let i = start; i < start + system.driveRows; i++)
    squared += system.row(i).impulse * system.row(i).impulse;
  return sqrt(squared);
}

function solveDrives(system: System): void {
  for (let start = system.springStart; start < system.limitStart; start += system.driveRows) {
    const end = start + system.driveRows;
    for (let i = start; i < end; i++) {
      const row = system.row(i);
      const lack = row.wanted - row.speed - row.give * row.impulse;
      setImpulse(system, i, row.mass > 0 ? row.impulse + (lack * row.mass) / (1 + row.give * row.mass) : 0);
    }
    const load = start < system.motorStart ? 0 : motorLoad(system, start);
    if (load <= system.row(start).maxImpulse) continue;
    for (let i = start; i < end; i++)
      setImpulse(system, i, (system.row(i).impulse * system.row(start).maxImpulse) / load);
  }
}

/** A limit's room may be used up within the substep, and no more. */
function solveLimits(system: System, rate: f64, substepRate: f64): void {
  for (let i = system.limitStart; i < system.count; i++) {
    const row = system.row(i);
    row.slowest = row.error > 0 ? -row.error * substepRate : -correction(row.error, rate);
    row.fastest = row.room > 0 ? row.room * substepRate : correction(row.room, rate);
    if (rate > 0) {
      // Like a lock, it gives a little under load.
      row.slowest -= row.slack * row.impulse;
      row.fastest -= row.slack * row.impulse;
    }
    const lifting = row.impulse + row.mass * (row.slowest - row.speed);
    const pressing = row.impulse + row.mass * (row.fastest - row.speed);
    setImpulse(system, i, row.mass > 0 ? greatest(lifting, 0) + least(pressing, 0) : 0);
    row.wanted = row.impulse > 0 ? row.slowest : row.fastest;
  }
}

/** `rate` is the share of an error that becomes a speed, per second. */
export function solveSystem(system: System, rate: f64, substepRate: f64): void {
  measureSpeeds(system);
  const count = system.count;
  const locks = system.springStart;
  for (let i = 0; i < count; i++) {
    const row = system.row(i);
    const line = system.line(i);
    let speed = row.speed;
    if (i < locks && rate > 0) speed += correction(row.error, rate) + row.give * row.impulse;
    for (let k = 0, end = min(i, locks); k < end; k++)
      speed += load<f64>(line + k * 8) * system.row(k).change;
    row.speed = speed;
    row.change = i < locks ? -speed * row.mass : 0;
  }
  for (let left = min(count - locks, system.isInTree ? 2 : ROUNDS); left > 0; left--) {
    solveDrives(system);
    solveLimits(system, rate, substepRate);
  }
  for (let i = locks - 1; i >= 0; i--) {
    const row = system.row(i);
    let speed: f64 = 0;
    for (let j = i + 1; j < count; j++) speed += system.entry(j, i) * system.row(j).change;
    row.change -= speed * row.mass;
    row.impulse += row.change;
  }
  applyChanges(system);
}
