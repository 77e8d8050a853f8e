// Puts one manifold into one lane of a batch. A point that approaches at u, with a gap s left and an acceleration a
// along the normal, is to leave at restitution·√(u² + 2as): Newton's law, at the speed with which it will land.

import { HAS_SURFACE_VELOCITY } from '../../src/state/codes';
import { Frame, staticFrame } from '../algebra/frame';
import { greatest, least, staticVec, Vec, vecAt } from '../algebra/vec';
import { loadSurfaceVelocity } from '../contact-rules';
import { loadFrameAhead } from '../narrow-phase/lead';
import { Body, bodyAt } from '../state/body';
import { clock } from '../state/clock';
import { Manifold, manifoldAt, pairAt } from '../state/pair';
import { settings } from '../state/settings';
import { Batch, Row, tangentCount } from './batch';
import { Contact } from './graph';
import { address, setLane, wideAt } from './lanes';
import { Motion, motionAt, moverAt } from './movers';

/** Metres a second. Surfaces that slide faster than this have dynamic friction. */
const SLIDING_SPEED: f64 = 0.05;
/** Metres. A point's say in where friction acts fades over this much gap. */
const FRICTION_FADE: f64 = 0.005;

// From each body's centre of mass: to four points, and then to where friction acts.
export const MIDDLE = 4;
export const offsetsA = memory.data(5 * 48, 16);
export const offsetsB = memory.data(5 * 48, 16);

const restingFrame = staticFrame();
const aheadA = staticFrame();
const aheadB = staticFrame();
const centerAheadA = staticVec();
const centerAheadB = staticVec();
const normal = staticVec();
const tangent = staticVec();
const between = staticVec();
const middle = staticVec();
const offsetA = staticVec();
const velocity = staticVec();
const scratch = staticVec();
/** B's surface velocity relative to A's. */
const belt = staticVec();
const points = memory.data(4 * 24, 8);
const gaps = memory.data(4 * 8, 8);

// @inline
function frameOf(body: Body): Frame {
  if (body.solverIndex !== 0) return moverAt(body.solverIndex).frame;
  restingFrame.setRotation(body.rotation);
  return restingFrame;
}

/** B's velocity relative to A's, at an offset from B's centre of mass. */
// @inline
function loadRelativeVelocity(a: Body, b: Body, offsetB: Vec): void {
  offsetA.setSum(offsetB, between, 1);
  velocity.setCross(b.angularVelocity, offsetB);
  scratch.setCross(a.angularVelocity, offsetA);
  velocity.add(scratch, -1);
  scratch.setDifference(b.linearVelocity, a.linearVelocity);
  velocity.add(scratch, 1);
}

// @inline
function stageOffset(index: i32, lane: i32, offsetB: Vec): void {
  wideAt(offsetsA, index).setLane(lane, offsetB.x + between.x, offsetB.y + between.y, offsetB.z + between.z);
  wideAt(offsetsB, index).setLane(lane, offsetB.x, offsetB.y, offsetB.z);
}

/** How fast a body gains speed along the normal while it touches nothing. */
function accelerationOf(body: Body): f64 {
  if (body.solverIndex === 0) return 0;
  scratch.setDifference(moverAt(body.solverIndex).freeLinear, body.linearVelocity);
  return scratch.dot(normal) / settings.deltaSeconds;
}

function stageRebounds(batch: Batch, lane: i32, manifold: Manifold, a: Body, b: Body): void {
  const closing = accelerationOf(a) - accelerationOf(b);
  for (let i = 0; i < manifold.pointCount; i++) {
    loadRelativeVelocity(a, b, vecAt(points, i));
    const approach = -velocity.dot(normal);
    if (approach <= settings.restitutionThreshold) continue;
    // It still has the gap to fall through.
    const impact = sqrt(greatest(0, approach * approach + 2 * closing * load<f64>(gaps + i * 8)));
    const row = batch.pointRow(i, batch.isPlanar);
    setLane(address(row, offsetof<Row>('rebound')), lane, f64(manifold.restitution) * impact);
    batch.hasRebound = true;
  }
}

function stageFriction(batch: Batch, lane: i32, manifold: Manifold, isPlanar: bool): void {
  velocity.add(belt, 1);
  velocity.add(normal, -velocity.dot(normal));
  const isSliding = velocity.dot(velocity) > SLIDING_SPEED * SLIDING_SPEED;
  const friction = isSliding ? manifold.dynamicFriction : manifold.staticFriction;
  setLane(address(batch, offsetof<Batch>('friction')), lane, friction);
  // With the first tangent along the slide, the two rows' unequal masses cannot skew friction's direction.
  if (isPlanar) tangent.set(-normal.z, 0, normal.x);
  else if (isSliding) tangent.setScaled(velocity, 1 / velocity.length());
  else tangent.setPerpendicular(normal);
  scratch.loadFloats(manifold.frictionImpulse);
  for (let i = 0; i < tangentCount(isPlanar); i++) {
    if (i === 1) tangent.setCross(normal, tangent);
    batch.tangent(i).setLane(lane, tangent.x, tangent.y, tangent.z);
    setLane(address(batch.frictionRow(i, isPlanar), offsetof<Row>('impulse')), lane, scratch.dot(tangent));
    setLane(address(batch.frictionRow(i, isPlanar), offsetof<Row>('gap')), lane, belt.dot(tangent));
  }
  if (!isPlanar)
    setLane(address(batch.frictionRow(2, false), offsetof<Row>('impulse')), lane, manifold.twistImpulse);
}

/** Works out one lane's geometry in double precision, relative to its bodies. */
export function stage(batch: Batch, lane: i32, contact: Contact): void {
  const isPlanar = batch.isPlanar;
  const pair = pairAt(contact.pair);
  const manifold = manifoldAt(contact.manifold);
  const a = bodyAt(pair.a);
  const b = bodyAt(pair.b);
  store<Motion>(address(batch, offsetof<Batch>('motionsA')) + lane * 4, motionAt(a.solverIndex));
  store<Motion>(address(batch, offsetof<Batch>('motionsB')) + lane * 4, motionAt(b.solverIndex));
  store<Contact>(address(batch, offsetof<Batch>('contacts')) + lane * 4, contact);

  const lead: f64 = pair.lead;
  if (lead > 0) {
    loadFrameAhead(aheadA, centerAheadA, a, lead);
    loadFrameAhead(aheadB, centerAheadB, b, lead);
    between.setDifference(aheadB.origin, aheadA.origin);
  } else between.setDifference(b.position, a.position);
  normal.loadFloats(manifold.normal);
  (lead > 0 ? aheadA : frameOf(a)).rotate(normal, normal);
  batch.normal.setLane(lane, normal.x, normal.y, normal.z);
  const frameB = lead > 0 ? aheadB : frameOf(b);
  const centerB = lead > 0 ? centerAheadB : moverAt(b.solverIndex).center;
  between.add(centerB, 1);
  const level = normal.dot(between);
  between.add(lead > 0 ? centerAheadA : moverAt(a.solverIndex).center, -1);

  const count = manifold.pointCount;
  let leastGap: f64 = Infinity;
  for (let i = 0; i < count; i++) {
    const point = vecAt(points, i);
    point.loadFloats(manifold.anchor(i));
    frameB.rotate(point, point);
    point.add(centerB, -1);
    stageOffset(i, lane, point);
    let gap = level + normal.dot(point) - manifold.level(i);
    if (lead > 0) {
      loadRelativeVelocity(a, b, point);
      gap -= lead * velocity.dot(normal);
    }
    store<f64>(gaps + i * 8, gap);
    leastGap = least(leastGap, gap);
    const row = batch.pointRow(i, isPlanar);
    setLane(address(row, offsetof<Row>('startGap')), lane, gap);
    setLane(address(row, offsetof<Row>('impulse')), lane, manifold.impulse(i));
  }
  let weights: f64 = 0;
  middle.set(0, 0, 0);
  for (let i = 0; i < count; i++) {
    const weight = greatest(0, FRICTION_FADE - (load<f64>(gaps + i * 8) - leastGap));
    middle.add(vecAt(points, i), weight);
    weights += weight;
  }
  middle.scale(1 / weights);
  stageOffset(MIDDLE, lane, middle);

  if (manifold.restitution > 0) stageRebounds(batch, lane, manifold, a, b);
  loadRelativeVelocity(a, b, middle);
  if (pair.solvedAt !== clock.step) {
    pair.solvedAt = clock.step;
    pair.impulse = 0;
    pair.approachSpeed = 0;
  }
  pair.approachSpeed = f32(greatest(pair.approachSpeed, -velocity.dot(normal)));
  if (((a.flags | b.flags) & HAS_SURFACE_VELOCITY) !== 0) loadSurfaceVelocity(belt, a, b);
  else belt.set(0, 0, 0);
  stageFriction(batch, lane, manifold, isPlanar);
}
