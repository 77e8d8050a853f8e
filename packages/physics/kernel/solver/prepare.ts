// Works out a batch's rows, four lanes at a time. A row along n, with arms r, has the effective mass
//
//   m = 1 / (n·(1/mA + 1/mB)·n + (rA × n)·IA⁻¹·(rA × n) + (rB × n)·IB⁻¹·(rB × n)).
//
// A point that approaches at u, with a gap s left and an acceleration a along the normal, is to leave at
// restitution·√(u² + 2as): Newton's law, at the speed with which it will land.
//
// Arms are held still through the tick. Where both bodies turn at ω, as a crate on a turntable does, their slip would
// really grow at ω × (vA - vB). The tangents make up for that.

import { add, addProduct, address, all, isAny, mul, sub, subProduct, zeros } from '../algebra/lanes';
import { claim, release } from '../jobs';
import { bodyAt } from '../state/body';
import { Manifold, manifoldAt } from '../state/pair';
import { settings } from '../state/settings';
import { Batch, NEVER, Row, tangentCount } from './batch';
import { contactAt } from './graph';
import { Motion, motionAt } from './motions';
import { TWISTS_BYTES, Twists } from './rows';
import { Lane, stage } from './stage';
import { tuning } from './tuning';
import { Wide, wideAt } from './wide';

/** Metres a second. Surfaces that slide faster than this have dynamic friction. */
const SLIDING_SPEED: f32 = 0.05;
/** Metres. A point's say in where friction acts fades over this much gap. */
const FRICTION_FADE: f32 = 0.005;

// What an empty lane is made of.
const noLane = memory.data(offsetof<Lane>(), 16);
const noManifold = memory.data(offsetof<Manifold>(), 16);

// The vectors of a `Work`.
const BETWEEN = 0;
const CENTER = 1;
const ROTATION = 2;
/** Two for each body: the diagonal of its inverse inertia, and the rest. */
const INERTIA = 3;
const MIDDLE = 7;
const ARM = 8;
const ARM_A = 9;
const ARM_B = 10;
const SURFACE = 11;
const SLIP = 12;
const GROWTH = 13;
const SPARE = 14;
/** From B's centre of mass to each point. */
const POINTS = 15;
const VECTOR_COUNT = 19;

@unmanaged
class Work {
  /** Pointers. */
  lanes: v128;
  manifolds: v128;
  lead: v128;
  /** The response below which frozen axes leave a row no effect. */
  floor: v128;
  gaps0: v128;
  gaps1: v128;
  gaps2: v128;
  gaps3: v128;
  impulses0: v128;
  impulses1: v128;
  impulses2: v128;
  impulses3: v128;

  // @inline
  get twists(): Twists {
    return changetype<Twists>(address(this, offsetof<Work>()));
  }

  // @inline
  at(index: i32): Wide {
    return wideAt(address(this, offsetof<Work>() + TWISTS_BYTES), index);
  }

  // @inline
  fromLanes(index: i32, offset: usize): v128 {
    return this.at(index).gather(address(this, offsetof<Work>('lanes')), offset);
  }

  // @inline
  fromManifolds(index: i32, offset: usize): v128 {
    return this.at(index).gather(address(this, offsetof<Work>('manifolds')), offset);
  }
}

const WORK_BYTES = offsetof<Work>() + TWISTS_BYTES + VECTOR_COUNT * 48;

function stageLanes(work: Work, batch: Batch): void {
  const lanes = claim<usize>(4 * offsetof<Lane>());
  work.lanes = i32x4.splat(i32(noLane));
  work.manifolds = i32x4.splat(i32(noManifold));
  batch.motionsA = i32x4.splat(changetype<i32>(motionAt(0)));
  batch.motionsB = batch.motionsA;
  for (let i = 0; i < batch.laneCount; i++) {
    const contact = contactAt(batch.first + i);
    const lane = changetype<Lane>(lanes + i * offsetof<Lane>());
    store<Lane>(address(work, i * 4), lane, offsetof<Work>('lanes'));
    store<Manifold>(address(work, i * 4), manifoldAt(contact.manifold), offsetof<Work>('manifolds'));
    const a = bodyAt(contact.pair.a);
    const b = bodyAt(contact.pair.b);
    store<Motion>(address(batch, i * 4), motionAt(a.solverIndex), offsetof<Batch>('motionsA'));
    store<Motion>(address(batch, i * 4), motionAt(b.solverIndex), offsetof<Batch>('motionsB'));
    stage(lane, contact, a, b);
  }
}

// @inline
function gatherMasses(work: Work, motions: usize, inverseMass: Wide, inertia: i32, isPlanar: bool): v128 {
  work.at(SPARE).gather(motions, offsetof<Motion>('inverseMass'));
  inverseMass.copy(work.at(SPARE), isPlanar);
  work.at(inertia).gather(motions, offsetof<Motion>('inverseInertiaDiagonal'));
  if (!isPlanar) work.at(inertia + 1).gather(motions, offsetof<Motion>('inverseInertiaOff'));
  return inverseMass.dotWith(all(1), all(1), all(1), isPlanar);
}

// @inline
function linearResponse(batch: Batch, direction: Wide, isPlanar: bool): v128 {
  const a = batch.inverseMassA(isPlanar);
  const b = batch.inverseMassB(isPlanar);
  const x = mul(direction.x, add(a.x, b.x));
  return direction.dotWith(x, mul(direction.y, add(a.y, b.y)), mul(direction.z, add(a.z, b.z)), isPlanar);
}

/** Completes a 3D row from the arms in `work`, and returns the part of its response that comes from turning. */
// @inline
function fillSpins(row: Row, work: Work): v128 {
  const spin = work.at(SPARE);
  const a = work.at(ARM_A);
  loadSpin(spin, work.at(INERTIA), work.at(INERTIA + 1), a);
  row.armAX = a.x;
  row.armAY = a.y;
  row.armAZ = a.z;
  row.spinAX = spin.x;
  row.spinAY = spin.y;
  row.spinAZ = spin.z;
  const response = spin.dot(a, false);
  const b = work.at(ARM_B);
  loadSpin(spin, work.at(INERTIA + 2), work.at(INERTIA + 3), b);
  row.armBX = b.x;
  row.armBY = b.y;
  row.armBZ = b.z;
  row.spinBX = spin.x;
  row.spinBY = spin.y;
  row.spinBZ = spin.z;
  return add(response, spin.dot(b, false));
}

// @inline
function loadSpin(out: Wide, diagonal: Wide, off: Wide, arm: Wide): void {
  const x = arm.x;
  const y = arm.y;
  const z = arm.z;
  out.set(
    addProduct(addProduct(mul(diagonal.x, x), off.z, y), off.y, z),
    addProduct(addProduct(mul(off.z, x), diagonal.y, y), off.x, z),
    addProduct(addProduct(mul(off.y, x), off.x, y), diagonal.z, z),
  );
}

// @inline
function fillPlanarSpins(row: Row, work: Work, armA: v128, armB: v128): v128 {
  const spinA = mul(work.at(INERTIA).y, armA);
  const spinB = mul(work.at(INERTIA + 2).y, armB);
  row.armAY = armA;
  row.armBY = armB;
  row.spinAY = spinA;
  row.spinBY = spinB;
  return addProduct(mul(spinA, armA), spinB, armB);
}

// @inline
function setMass(row: Row, response: v128, floor: v128, impulse: v128): void {
  const acts = f32x4.gt(response, floor);
  row.mass = v128.and(f32x4.div(all(1), response), acts);
  row.impulse = v128.and(mul(impulse, all(tuning.share)), acts);
}

/** A row that pushes along `direction`, at `offset` from B's centre of mass. Returns the response of its turning. */
// @inline
function fillPush(row: Row, work: Work, offset: Wide, direction: Wide, isPlanar: bool): v128 {
  const between = work.at(BETWEEN);
  if (isPlanar) {
    const armB = sub(mul(offset.z, direction.x), mul(offset.x, direction.z));
    const armA = add(armB, sub(mul(between.z, direction.x), mul(between.x, direction.z)));
    return fillPlanarSpins(row, work, armA, armB);
  }
  work.at(ARM).set(add(offset.x, between.x), add(offset.y, between.y), add(offset.z, between.z));
  work.at(ARM_A).setCross(work.at(ARM), direction, false);
  work.at(ARM_B).setCross(offset, direction, false);
  return fillSpins(row, work);
}

/** Takes each point from B's frame to the world's axes, and fills in its row. Returns the least gap. */
// @inline
function fillPoints(work: Work, batch: Batch, isPlanar: bool): v128 {
  const normal = batch.normal;
  const counts = work.fromLanes(BETWEEN, offsetof<Lane>('between'));
  const scalar = work.fromLanes(ROTATION, offsetof<Lane>('rotation'));
  work.gaps3 = work.fromLanes(SPARE, offsetof<Lane>('gaps'));
  work.gaps0 = work.at(SPARE).x;
  work.gaps1 = work.at(SPARE).y;
  work.gaps2 = work.at(SPARE).z;
  work.impulses3 = work.fromManifolds(SPARE, offsetof<Manifold>('impulses0'));
  work.impulses0 = work.at(SPARE).x;
  work.impulses1 = work.at(SPARE).y;
  work.impulses2 = work.at(SPARE).z;
  const parting = work.twists.along(normal, isPlanar);
  let leastGap = all(NEVER);
  for (let i = 0; i < batch.pointCount; i++) {
    const point = work.at(POINTS + i);
    const twice = work.at(ARM);
    work.fromManifolds(POINTS + i, offsetof<Manifold>('anchors0') + i * 12);
    twice.setCross(work.at(ROTATION), point, isPlanar);
    twice.scale(all(2), isPlanar);
    point.setSum(point, twice, scalar, isPlanar);
    twice.setCross(work.at(ROTATION), twice, isPlanar);
    point.setSum(point, twice, all(1), isPlanar);
    let gap = add(v128.load(address(work, i * 16), offsetof<Work>('gaps0')), normal.dot(point, isPlanar));
    point.setDifference(point, work.at(CENTER), isPlanar);

    const row = batch.pointRow(i, isPlanar);
    const exists = f32x4.gt(counts, all(f32(i)));
    const response = add(batch.normalResponse, fillPush(row, work, point, normal, isPlanar));
    const impulse = v128.load(address(work, i * 16), offsetof<Work>('impulses0'));
    setMass(row, v128.and(response, exists), work.floor, impulse);
    gap = subProduct(gap, work.lead, add(parting, work.twists.about(row, isPlanar)));
    gap = v128.bitselect(gap, all(NEVER), exists);
    row.offset = gap;
    row.constant = gap;
    leastGap = f32x4.pmin(leastGap, gap);
  }
  return leastGap;
}

/** Friction acts at the mean of the points that touch. */
// @inline
function findMiddle(work: Work, batch: Batch, leastGap: v128, isPlanar: bool): void {
  const middle = work.at(MIDDLE);
  if (batch.pointCount === 1) {
    middle.copy(work.at(POINTS), isPlanar);
    if (!isPlanar) batch.pointRow(0, false).lever = zeros();
    return;
  }
  let weights = zeros();
  middle.set(zeros(), zeros(), zeros(), isPlanar);
  for (let i = 0; i < batch.pointCount; i++) {
    const weight = f32x4.pmax(
      sub(all(FRICTION_FADE), sub(batch.pointRow(i, isPlanar).offset, leastGap)),
      zeros(),
    );
    middle.setSum(middle, work.at(POINTS + i), weight, isPlanar);
    weights = add(weights, weight);
  }
  middle.scale(f32x4.div(all(1), weights), isPlanar);
  for (let i = 0; !isPlanar && i < batch.pointCount; i++) {
    const arm = work.at(ARM);
    arm.setDifference(work.at(POINTS + i), middle, false);
    batch.pointRow(i, false).lever = f32x4.sqrt(arm.dot(arm, false));
  }
}

/** What two bodies' rates of turning share, or all of that of one which nothing can turn. */
// @inline
function commonRate(a: v128, b: v128, isFixedA: v128, isFixedB: v128): v128 {
  const nearerZero = f32x4.pmax(f32x4.pmin(a, b), f32x4.pmin(f32x4.pmax(a, b), zeros()));
  return v128.bitselect(a, v128.bitselect(b, nearerZero, isFixedB), isFixedA);
}

/** Leaves in `SLIP` the velocity of B's surface over A's, at the middle, and in `GROWTH` how fast that changes. */
// @inline
function measureSlip(work: Work, isFixedA: v128, isFixedB: v128, isPlanar: bool): void {
  const twists = work.twists;
  const a = twists.angularA(isPlanar);
  const b = twists.angularB(isPlanar);
  const slip = work.at(SLIP);
  const arm = work.at(ARM);
  slip.setDifference(twists.linearB, twists.linearA, isPlanar);
  arm.y = commonRate(a.y, b.y, isFixedA, isFixedB);
  if (!isPlanar) {
    arm.x = commonRate(a.x, b.x, isFixedA, isFixedB);
    arm.z = commonRate(a.z, b.z, isFixedA, isFixedB);
  }
  work.at(GROWTH).setCross(arm, slip, isPlanar);
  arm.setCross(b, work.at(MIDDLE), isPlanar);
  slip.setSum(slip, arm, all(1), isPlanar);
  arm.setSum(work.at(MIDDLE), work.at(BETWEEN), all(1), isPlanar);
  arm.setCross(a, arm, isPlanar);
  slip.setDifference(slip, arm, isPlanar);
}

/** With the first tangent along the slide, the two rows' unequal masses cannot skew friction's direction. */
// @inline
function aimTangents(batch: Batch, slip: Wide, isSliding: v128): void {
  const normal = batch.normal;
  const isSteep = f32x4.lt(mul(normal.y, normal.y), all(0.9));
  const u = batch.tangent(0, false);
  u.x = v128.bitselect(slip.x, v128.bitselect(f32x4.neg(normal.z), normal.y, isSteep), isSliding);
  u.y = v128.bitselect(slip.y, v128.andnot(f32x4.neg(normal.x), isSteep), isSliding);
  u.z = v128.bitselect(slip.z, v128.and(normal.x, isSteep), isSliding);
  u.scale(f32x4.div(all(1), f32x4.sqrt(add(u.dot(u, false), all(1e-30)))), false);
  batch.tangent(1, false).setCross(normal, u, false);
}

/** Returns the impulse that the first turn last carried. */
// @inline
function fillTangents(work: Work, batch: Batch, isPlanar: bool): v128 {
  const normal = batch.normal;
  const slip = work.at(SLIP);
  const belt = work.at(POINTS);
  const friction = work.at(POINTS + 1);
  work.fromLanes(POINTS, offsetof<Lane>('belt'));
  slip.setSum(slip, belt, all(1), isPlanar);
  slip.setSum(slip, normal, f32x4.neg(slip.dot(normal, isPlanar)), isPlanar);
  const isSliding = f32x4.gt(slip.dot(slip, isPlanar), all(SLIDING_SPEED * SLIDING_SPEED));
  batch.friction = v128.bitselect(work.at(SURFACE).y, work.at(SURFACE).x, isSliding);
  if (isPlanar) batch.tangent(0, true).set(f32x4.neg(normal.z), zeros(), normal.x, true);
  else aimTangents(batch, slip, isSliding);
  const twist = work.fromManifolds(POINTS + 1, offsetof<Manifold>('frictionImpulse0'));
  for (let i = 0; i < tangentCount(isPlanar); i++) {
    const row = batch.row(i, isPlanar);
    const tangent = batch.tangent(i, isPlanar);
    const turning = fillPush(row, work, work.at(MIDDLE), tangent, isPlanar);
    setMass(
      row,
      add(linearResponse(batch, tangent, isPlanar), turning),
      work.floor,
      friction.dot(tangent, isPlanar),
    );
    row.constant = f32x4.neg(work.at(GROWTH).dot(tangent, isPlanar));
    row.offset = subProduct(belt.dot(tangent, isPlanar), row.constant, work.lead);
  }
  return twist;
}

// @inline
function fillTurns(work: Work, batch: Batch, firstImpulse: v128, isPlanar: bool): void {
  const levers = work.at(SURFACE);
  work.fromManifolds(SURFACE, offsetof<Manifold>('rollingLever'));
  const floor = all(1e-24);
  if (isPlanar) {
    const row = batch.turnRow(0, true);
    setMass(row, fillPlanarSpins(row, work, all(1), all(1)), floor, firstImpulse);
    row.constant = levers.x;
    return;
  }
  const rolling = work.at(SLIP);
  if (batch.turnCount > 1) work.fromManifolds(SLIP, offsetof<Manifold>('rollingImpulse0'));
  for (let i = 0; i < i32(batch.turnCount); i++) {
    const row = batch.turnRow(i, false);
    const axis = i === 0 ? batch.normal : batch.tangent(i - 1, false);
    work.at(ARM_A).copy(axis, false);
    work.at(ARM_B).copy(axis, false);
    setMass(row, fillSpins(row, work), floor, i === 0 ? firstImpulse : rolling.dot(axis, false));
    row.constant = i === 0 ? levers.y : levers.x;
  }
}

function fillRebounds(work: Work, batch: Batch, restitution: v128): void {
  const isPlanar = batch.isPlanar;
  const gain = work.at(ARM);
  gain.gather(address(batch, offsetof<Batch>('motionsA')), offsetof<Motion>('gain'));
  work.at(SPARE).gather(address(batch, offsetof<Batch>('motionsB')), offsetof<Motion>('gain'));
  gain.setDifference(gain, work.at(SPARE), isPlanar);
  const closing = mul(gain.dot(batch.normal, isPlanar), all(2 * tuning.rate));
  for (let i = 0; i < batch.pointCount; i++) {
    const row = batch.pointRow(i, isPlanar);
    const approach = f32x4.neg(
      add(work.twists.along(batch.normal, isPlanar), work.twists.about(row, isPlanar)),
    );
    const landing = f32x4.sqrt(f32x4.pmax(addProduct(mul(approach, approach), closing, row.offset), zeros()));
    const isFast = f32x4.gt(approach, all(f32(settings.restitutionThreshold)));
    v128.store(batch.impacts(isPlanar).rebound(i), v128.and(mul(restitution, landing), isFast));
  }
}

// @inline
export function prepareBatch(batch: Batch, isPlanar: bool): void {
  const work = claim<Work>(WORK_BYTES);
  stageLanes(work, batch);
  const motionsA = address(batch, offsetof<Batch>('motionsA'));
  const motionsB = address(batch, offsetof<Batch>('motionsB'));
  const traceA = gatherMasses(work, motionsA, batch.inverseMassA(isPlanar), INERTIA, isPlanar);
  const traceB = gatherMasses(work, motionsB, batch.inverseMassB(isPlanar), INERTIA + 2, isPlanar);
  work.floor = addProduct(all(1e-24), add(traceA, traceB), all(1e-6));
  work.twists.gatherVelocities(batch, isPlanar);
  work.lead = work.fromLanes(SPARE, offsetof<Lane>('normal'));
  batch.normal.copy(work.at(SPARE), isPlanar);
  batch.normalResponse = linearResponse(batch, batch.normal, isPlanar);
  batch.total = zeros();
  const isChained = f32x4.gt(work.fromLanes(CENTER, offsetof<Lane>('center')), zeros());
  findMiddle(work, batch, fillPoints(work, batch, isPlanar), isPlanar);

  work.fromManifolds(SURFACE, offsetof<Manifold>('staticFriction'));
  const impacts = batch.impacts(isPlanar);
  const restitution = v128.andnot(work.at(SURFACE).z, isChained);
  impacts.chainRestitution = v128.and(work.at(SURFACE).z, isChained);
  batch.hasChain = isAny(isChained);
  batch.hasRebound = isAny(f32x4.gt(restitution, zeros()));
  if (batch.hasRebound) fillRebounds(work, batch, restitution);

  const isFixedA = f32x4.eq(add(traceA, work.at(INERTIA).y), zeros());
  measureSlip(work, isFixedA, f32x4.eq(add(traceB, work.at(INERTIA + 2).y), zeros()), isPlanar);
  impacts.approachSpeed = f32x4.neg(work.at(SLIP).dot(batch.normal, isPlanar));
  const firstImpulse = fillTangents(work, batch, isPlanar);
  if (batch.turnCount > 0) fillTurns(work, batch, firstImpulse, isPlanar);
  release(work);
}
