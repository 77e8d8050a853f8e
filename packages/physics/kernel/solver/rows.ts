// Sequential impulses for contacts. One body of code serves both dimensions: see `lanes.ts`. For a point with normal
// n, arms r, gap s and effective mass m, the speed of parting is u = n·(vB - vA) + (rB × n)·ωB - (rA × n)·ωA, and
// its accumulated impulse λ becomes
//
//   apart (speculative):     max(0, λ - m·(u + s/h))
//   overlapping:             max(0, λ - impulseScale·λ - massScale·m·(u + max(biasRate·s, maxBias)))
//   overlapping, relaxing:   max(0, λ - m·u)
//
// Coulomb friction acts once for each manifold: |λ tangent| ≤ μ·Σλ, and |λ twist| ≤ μ·Σ(λ·lever).

import { Batch, endOfBatches, firstBatch, Row } from './batch';
import { add, addProduct, mul, staticWide, sub, Wide, zeros } from './lanes';
import { Motion } from './movers';

/** A spring and damper, as the factors of one implicit substep. */
@unmanaged
class Softness {
  /** The share of an overlap that becomes a speed of parting, per second. */
  biasRate: v128;
  massScale: v128;
  impulseScale: v128;
  /** Negative: the fastest that an overlap is undone. */
  maxBias: v128;
  substepRate: v128;
}

export const softness = changetype<Softness>(memory.data(80, 16));

const MAX_ROUNDS = 8;
/** Metres a second. A manifold's points are solved again while their impulses change the speed by more. */
const SETTLED_SPEED: f32 = 0.05;

// The batch in hand: its bodies' velocities, or in `measureGaps` their displacements.
const linearA = staticWide();
const linearB = staticWide();
const angularA = staticWide();
const angularB = staticWide();

// @inline
function gather(batch: Batch, linear: usize, angular: usize): void {
  const a = changetype<usize>(batch) + offsetof<Batch>('motionsA');
  const b = changetype<usize>(batch) + offsetof<Batch>('motionsB');
  linearA.gather(a, linear);
  angularA.gather(a, angular);
  linearB.gather(b, linear);
  angularB.gather(b, angular);
}

// @inline
function gatherVelocities(batch: Batch): void {
  gather(batch, offsetof<Motion>('linear'), offsetof<Motion>('angular'));
}

// @inline
function scatterVelocities(batch: Batch): void {
  const a = changetype<usize>(batch) + offsetof<Batch>('motionsA');
  const b = changetype<usize>(batch) + offsetof<Batch>('motionsB');
  linearA.scatter(a, offsetof<Motion>('linear'));
  angularA.scatter(a, offsetof<Motion>('angular'));
  linearB.scatter(b, offsetof<Motion>('linear'));
  angularB.scatter(b, offsetof<Motion>('angular'));
}

// @inline
function linearSpeed(direction: Wide, isPlanar: bool): v128 {
  const speed = addProduct(
    mul(sub(linearB.x, linearA.x), direction.x),
    sub(linearB.z, linearA.z),
    direction.z,
  );
  return isPlanar ? speed : addProduct(speed, sub(linearB.y, linearA.y), direction.y);
}

// @inline
function angularSpeed(row: Row, isPlanar: bool): v128 {
  const y = sub(mul(angularB.y, row.armBY), mul(angularA.y, row.armAY));
  if (isPlanar) return y;
  const x = sub(mul(angularB.x, row.armBX), mul(angularA.x, row.armAX));
  return add(add(x, y), sub(mul(angularB.z, row.armBZ), mul(angularA.z, row.armAZ)));
}

// @inline
function push(batch: Batch, x: v128, y: v128, z: v128, isPlanar: bool): void {
  linearA.x = sub(linearA.x, mul(batch.inverseMassA.x, x));
  linearB.x = addProduct(linearB.x, batch.inverseMassB.x, x);
  linearA.z = sub(linearA.z, mul(batch.inverseMassA.z, z));
  linearB.z = addProduct(linearB.z, batch.inverseMassB.z, z);
  if (isPlanar) return;
  linearA.y = sub(linearA.y, mul(batch.inverseMassA.y, y));
  linearB.y = addProduct(linearB.y, batch.inverseMassB.y, y);
}

// @inline
function pushAlong(batch: Batch, direction: Wide, impulse: v128, isPlanar: bool): void {
  push(batch, mul(direction.x, impulse), mul(direction.y, impulse), mul(direction.z, impulse), isPlanar);
}

// @inline
function spin(row: Row, impulse: v128, isPlanar: bool): void {
  angularA.y = sub(angularA.y, mul(row.spinAY, impulse));
  angularB.y = addProduct(angularB.y, row.spinBY, impulse);
  if (isPlanar) return;
  angularA.x = sub(angularA.x, mul(row.spinAX, impulse));
  angularB.x = addProduct(angularB.x, row.spinBX, impulse);
  angularA.z = sub(angularA.z, mul(row.spinAZ, impulse));
  angularB.z = addProduct(angularB.z, row.spinBZ, impulse);
}

// @inline
function applyFriction(batch: Batch, first: v128, second: v128, isPlanar: bool): void {
  const u = batch.tangent(0);
  const v = batch.tangent(1);
  spin(batch.frictionRow(0, isPlanar), first, isPlanar);
  if (isPlanar) {
    pushAlong(batch, u, first, true);
    return;
  }
  spin(batch.frictionRow(1, false), second, false);
  const x = addProduct(mul(u.x, first), v.x, second);
  const y = addProduct(mul(u.y, first), v.y, second);
  push(batch, x, y, addProduct(mul(u.z, first), v.z, second), false);
}

// @inline
function warmStartBatch(batch: Batch, isPlanar: bool): void {
  gatherVelocities(batch);
  let load = zeros();
  for (let i = 0; i < batch.pointCount; i++) {
    const row = batch.pointRow(i, isPlanar);
    spin(row, row.impulse, isPlanar);
    load = add(load, row.impulse);
  }
  pushAlong(batch, batch.normal, load, isPlanar);
  const second = isPlanar ? zeros() : batch.frictionRow(1, false).impulse;
  applyFriction(batch, batch.frictionRow(0, isPlanar).impulse, second, isPlanar);
  if (!isPlanar) spin(batch.frictionRow(2, false), batch.frictionRow(2, false).impulse, false);
  scatterVelocities(batch);
}

/** To first order, which keeps a rolling body's contact beneath it. */
// @inline
function measureGaps(batch: Batch, isPlanar: bool): void {
  gather(batch, offsetof<Motion>('shift'), offsetof<Motion>('turn'));
  const parted = linearSpeed(batch.normal, isPlanar);
  for (let i = 0; i < batch.pointCount; i++) {
    const row = batch.pointRow(i, isPlanar);
    row.gap = add(row.startGap, add(parted, angularSpeed(row, isPlanar)));
  }
}

/** Sets a row's impulse, kept within ±`limit`, and returns the change. */
// @inline
function resist(row: Row, speed: v128, limit: v128): v128 {
  const old = row.impulse;
  row.impulse = f32x4.pmin(f32x4.pmax(sub(old, mul(row.mass, speed)), f32x4.neg(limit)), limit);
  return sub(row.impulse, old);
}

// @inline
function slidingSpeed(batch: Batch, tangent: i32, isPlanar: bool): v128 {
  const row = batch.frictionRow(tangent, isPlanar);
  return add(add(linearSpeed(batch.tangent(tangent), isPlanar), angularSpeed(row, isPlanar)), row.gap);
}

// @inline
function solveFriction(batch: Batch, load: v128, twistLoad: v128, isPlanar: bool): void {
  const limit = mul(batch.friction, load);
  const first = batch.frictionRow(0, isPlanar);
  if (isPlanar) {
    const speed = slidingSpeed(batch, 0, true);
    applyFriction(batch, resist(first, speed, limit), zeros(), true);
    return;
  }
  const twist = batch.frictionRow(2, false);
  spin(twist, resist(twist, angularSpeed(twist, false), mul(batch.friction, twistLoad)), false);
  const second = batch.frictionRow(1, false);
  const oldU = first.impulse;
  const oldV = second.impulse;
  const u = sub(oldU, mul(first.mass, slidingSpeed(batch, 0, false)));
  const v = sub(oldV, mul(second.mass, slidingSpeed(batch, 1, false)));
  const size = f32x4.sqrt(add(addProduct(mul(u, u), v, v), f32x4.splat(1e-36)));
  const scale = f32x4.pmin(f32x4.splat(1), f32x4.div(limit, size));
  first.impulse = mul(u, scale);
  second.impulse = mul(v, scale);
  applyFriction(batch, sub(first.impulse, oldU), sub(second.impulse, oldV), false);
}

/**
 * A point with a gap may close it, and no more. One that overlaps is pushed out softly before positions advance;
 * relaxing afterwards takes that speed away again, so that it never becomes a bounce.
 */
// @inline
function solveBatch(batch: Batch, isRelaxing: bool, isPlanar: bool): void {
  if (isRelaxing) measureGaps(batch, isPlanar);
  gatherVelocities(batch);
  let parting = linearSpeed(batch.normal, isPlanar);
  let change = zeros();
  let load = zeros();
  let twistLoad = zeros();
  // One round favours the first point, which would tip a box that lands flat. Resting contacts need no second.
  for (let round = 1; ; round++) {
    let unrest = zeros();
    load = zeros();
    twistLoad = zeros();
    for (let i = 0; i < batch.pointCount; i++) {
      const row = batch.pointRow(i, isPlanar);
      const old = row.impulse;
      let mass = row.mass;
      let kept = old;
      let bias = mul(f32x4.pmax(row.gap, zeros()), softness.substepRate);
      if (!isRelaxing) {
        const overlaps = f32x4.le(row.gap, zeros());
        bias = add(bias, v128.and(f32x4.pmax(mul(row.gap, softness.biasRate), softness.maxBias), overlaps));
        kept = sub(old, v128.and(mul(old, softness.impulseScale), overlaps));
        mass = v128.bitselect(mul(mass, softness.massScale), mass, overlaps);
      }
      const speed = add(add(parting, bias), angularSpeed(row, isPlanar));
      const impulse = f32x4.pmax(sub(kept, mul(mass, speed)), zeros());
      const delta = sub(impulse, old);
      row.impulse = impulse;
      spin(row, delta, isPlanar);
      parting = addProduct(parting, batch.normalResponse, delta);
      change = add(change, delta);
      load = add(load, impulse);
      if (i > 0) unrest = add(unrest, f32x4.abs(delta));
      if (!isPlanar) twistLoad = addProduct(twistLoad, impulse, row.lever);
    }
    const isUnsettled = f32x4.gt(mul(unrest, batch.normalResponse), f32x4.splat(SETTLED_SPEED));
    if (round === MAX_ROUNDS || i32x4.bitmask(isUnsettled) === 0) break;
  }
  for (let i = 0; isRelaxing && i < batch.pointCount; i++) {
    const row = batch.pointRow(i, isPlanar);
    row.total = add(row.total, row.impulse);
  }
  pushAlong(batch, batch.normal, change, isPlanar);
  solveFriction(batch, load, twistLoad, isPlanar);
  scatterVelocities(batch);
}

export function warmStart(): void {
  for (let batch = firstBatch(), end = endOfBatches(); batch !== end; batch = batch.next) {
    if (batch.isPlanar) warmStartBatch(batch, true);
    else warmStartBatch(batch, false);
  }
}

export function solve(): void {
  for (let batch = firstBatch(), end = endOfBatches(); batch !== end; batch = batch.next) {
    if (batch.isPlanar) solveBatch(batch, false, true);
    else solveBatch(batch, false, false);
  }
}

export function relax(): void {
  for (let batch = firstBatch(), end = endOfBatches(); batch !== end; batch = batch.next) {
    if (batch.isPlanar) solveBatch(batch, true, true);
    else solveBatch(batch, true, false);
  }
}

/** Enough for the corners of a box that lands flat to leave evenly. */
const REBOUND_ITERATIONS = 12;
const rebounds = memory.data(4 * 16, 16);

/** Gives the points that were hit their speed of leaving. These impulses are not kept for the next warm start. */
export function bounce(): void {
  for (let batch = firstBatch(); batch !== endOfBatches(); batch = batch.next) {
    if (!batch.hasRebound) continue;
    const isPlanar = batch.isPlanar;
    gatherVelocities(batch);
    let total = zeros();
    for (let i = 0; i < batch.pointCount; i++) {
      v128.store(rebounds + i * 16, zeros());
      total = add(total, batch.pointRow(i, isPlanar).total);
    }
    for (let left = batch.pointCount > 1 ? REBOUND_ITERATIONS : 1; left > 0; left--) {
      for (let i = 0; i < batch.pointCount; i++) {
        const row = batch.pointRow(i, isPlanar);
        const isNear = v128.or(f32x4.gt(row.total, zeros()), f32x4.lt(row.gap, f32x4.splat(1e-3)));
        const isHit = v128.and(v128.and(f32x4.gt(row.rebound, zeros()), f32x4.gt(total, zeros())), isNear);
        const lack = sub(row.rebound, add(linearSpeed(batch.normal, isPlanar), angularSpeed(row, isPlanar)));
        const old = v128.load(rebounds + i * 16);
        const impulse = v128.and(f32x4.pmax(addProduct(old, row.mass, lack), zeros()), isHit);
        v128.store(rebounds + i * 16, impulse);
        spin(row, sub(impulse, old), isPlanar);
        pushAlong(batch, batch.normal, sub(impulse, old), isPlanar);
      }
    }
    for (let i = 0; i < batch.pointCount; i++) {
      const row = batch.pointRow(i, isPlanar);
      row.total = add(row.total, v128.load(rebounds + i * 16));
    }
    scatterVelocities(batch);
  }
}
