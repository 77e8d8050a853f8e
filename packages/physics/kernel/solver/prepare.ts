// Builds the batches, and works out their rows four lanes at a time. A row along n, with arms r, has the effective mass
//
//   m = 1 / (n·(1/mA + 1/mB)·n + (rA × n)·IA⁻¹·(rA × n) + (rB × n)·IB⁻¹·(rB × n)).

import { manifoldAt } from '../state/pair';
import { addBatch, Batch, batches, Row, tangentCount } from './batch';
import { Contact, ordered } from './graph';
import { add, addProduct, address, mul, staticWide, Wide, wideAt, zeros } from './lanes';
import { Motion, motionAt } from './movers';
import { MIDDLE, offsetsA, offsetsB, stage } from './stage';

/** The gap of a point that a lane lacks. */
const NEVER: f32 = 1e6;

const diagonalA = staticWide();
const diagonalB = staticWide();
const offA = staticWide();
const offB = staticWide();
const armA = staticWide();
const armB = staticWide();
const spinA = staticWide();
const spinB = staticWide();

// @inline
function loadSpin(out: Wide, diagonal: Wide, off: Wide, arm: Wide): void {
  out.set(
    addProduct(addProduct(mul(diagonal.x, arm.x), off.z, arm.y), off.y, arm.z),
    addProduct(addProduct(mul(off.z, arm.x), diagonal.y, arm.y), off.x, arm.z),
    addProduct(addProduct(mul(off.y, arm.x), off.x, arm.y), diagonal.z, arm.z),
  );
}

// @inline
function linearResponse(batch: Batch, direction: Wide): v128 {
  const a = batch.inverseMassA;
  const b = batch.inverseMassB;
  const x = mul(mul(direction.x, direction.x), add(a.x, b.x));
  const y = mul(mul(direction.y, direction.y), add(a.y, b.y));
  return add(add(x, y), mul(mul(direction.z, direction.z), add(a.z, b.z)));
}

/** Completes a row from `armA` and `armB`. `floor` is the response below which frozen axes leave it no effect. */
function fillRow(row: Row, linear: v128, floor: v128, isPlanar: bool): void {
  loadSpin(spinA, diagonalA, offA, armA);
  loadSpin(spinB, diagonalB, offB, armB);
  const response = add(linear, add(spinA.dot(armA), spinB.dot(armB)));
  const acts = f32x4.gt(response, floor);
  row.mass = v128.and(f32x4.div(f32x4.splat(1), response), acts);
  row.impulse = v128.and(row.impulse, acts);
  row.armAY = armA.y;
  row.armBY = armB.y;
  row.spinAY = spinA.y;
  row.spinBY = spinB.y;
  if (isPlanar) return;
  row.armAX = armA.x;
  row.armAZ = armA.z;
  row.armBX = armB.x;
  row.armBZ = armB.z;
  row.spinAX = spinA.x;
  row.spinAZ = spinA.z;
  row.spinBX = spinB.x;
  row.spinBZ = spinB.z;
}

// @inline
function loadArms(index: i32, direction: Wide): void {
  armA.setCross(wideAt(offsetsA, index), direction);
  armB.setCross(wideAt(offsetsB, index), direction);
}

function fillRows(batch: Batch): void {
  const isPlanar = batch.isPlanar;
  const motionsA = address(batch, offsetof<Batch>('motionsA'));
  const motionsB = address(batch, offsetof<Batch>('motionsB'));
  batch.inverseMassA.gather(motionsA, offsetof<Motion>('inverseMass'));
  batch.inverseMassB.gather(motionsB, offsetof<Motion>('inverseMass'));
  diagonalA.gather(motionsA, offsetof<Motion>('inverseInertiaDiagonal'));
  diagonalB.gather(motionsB, offsetof<Motion>('inverseInertiaDiagonal'));
  offA.gather(motionsA, offsetof<Motion>('inverseInertiaOff'));
  offB.gather(motionsB, offsetof<Motion>('inverseInertiaOff'));
  const massA = batch.inverseMassA;
  const massB = batch.inverseMassB;
  const scale = add(add(add(massA.x, massA.y), add(massA.z, massB.x)), add(massB.y, massB.z));
  const floor = addProduct(f32x4.splat(1e-24), scale, f32x4.splat(1e-6));

  batch.normalResponse = linearResponse(batch, batch.normal);
  const centre = wideAt(offsetsB, MIDDLE);
  for (let i = 0; i < batch.pointCount; i++) {
    const row = batch.pointRow(i, isPlanar);
    loadArms(i, batch.normal);
    fillRow(row, batch.normalResponse, floor, isPlanar);
    row.gap = row.startGap;
    if (isPlanar) continue;
    const point = wideAt(offsetsB, i);
    armA.set(f32x4.sub(point.x, centre.x), f32x4.sub(point.y, centre.y), f32x4.sub(point.z, centre.z));
    row.lever = f32x4.sqrt(armA.dot(armA));
  }
  for (let i = 0; i < tangentCount(isPlanar); i++) {
    loadArms(MIDDLE, batch.tangent(i));
    fillRow(batch.frictionRow(i, isPlanar), linearResponse(batch, batch.tangent(i)), floor, isPlanar);
  }
  if (isPlanar) return;
  const axis = batch.normal;
  armA.set(axis.x, axis.y, axis.z);
  armB.set(axis.x, axis.y, axis.z);
  fillRow(batch.frictionRow(2, false), zeros(), f32x4.splat(1e-24), false);
}

/** Gives every lane values that do nothing. */
function clear(batch: Batch): void {
  const isPlanar = batch.isPlanar;
  batch.motionsA = i32x4.splat(changetype<i32>(motionAt(0)));
  batch.motionsB = batch.motionsA;
  batch.contacts = zeros();
  batch.friction = zeros();
  batch.normal.set(zeros(), zeros(), zeros());
  for (let i = 0; i < 2; i++) batch.tangent(i).set(zeros(), zeros(), zeros());
  for (let i = 0; i < tangentCount(isPlanar); i++) batch.frictionRow(i, isPlanar).gap = zeros();
  for (let i = 0; i <= MIDDLE; i++) {
    wideAt(offsetsA, i).set(zeros(), zeros(), zeros());
    wideAt(offsetsB, i).set(zeros(), zeros(), zeros());
  }
  for (let i = 0; i < batch.pointCount; i++) {
    const row = batch.pointRow(i, isPlanar);
    row.impulse = zeros();
    row.total = zeros();
    row.rebound = zeros();
    row.startGap = f32x4.splat(NEVER);
  }
}

export function prepareBatches(): void {
  batches.count = 0;
  for (let next = 0; next < ordered.count; ) {
    const first = load<Contact>(ordered.at(next));
    // Within a group, manifolds with more points come first.
    const batch = addBatch(manifoldAt(first.manifold).pointCount, (first.group & 1) !== 0);
    clear(batch);
    for (let lane = 0, lanes = first.isOverflow ? 1 : 4; lane < lanes && next < ordered.count; lane++) {
      const contact = load<Contact>(ordered.at(next));
      if (contact.group !== first.group) break;
      stage(batch, lane, contact);
      next++;
    }
    fillRows(batch);
  }
}
