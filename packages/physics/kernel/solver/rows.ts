// Sequential impulses for contacts. One body of code serves both dimensions: see `wide.ts`. For a point with normal
// n, arms r, gap s and effective mass m, the speed of parting is u = n·(vB - vA) + (rB × n)·ωB - (rA × n)·ωA, and
// its accumulated impulse λ becomes
//
//   apart (speculative):     max(0, λ - m·(u + s/h))
//   overlapping:             max(0, λ - impulseScale·λ - massScale·m·(u + max(biasRate·s, -MAX_PUSH_OUT)))
//   overlapping, relaxing:   max(0, λ - m·u)
//
// Coulomb friction acts once for each manifold: |λ tangent| ≤ μ·Σλ, |λ twist| ≤ μ·Σ(λ·lever) + spinning lever·Σλ, and
// |λ roll| ≤ rolling lever·Σλ.

import { add, addProduct, address, all, isAny, mul, sub, subProduct, within, zeros } from '../algebra/lanes';
import { claim, release } from '../jobs';
import { Batch, NEVER, Row, tangentCount } from './batch';
import { Motion } from './motions';
import { IMPULSE_SCALE, MAX_PUSH_OUT, tuning } from './tuning';
import { scatter, WIDE_BYTES, Wide, wideAt } from './wide';

// Passes.
/** Applies the impulses of the last tick. */
export const WARM_START = 0;
/** Pushes overlaps apart softly, before positions advance. */
export const SOLVE = 1;
/** Afterwards takes that speed away again, so that it never becomes a bounce, and applies friction. */
export const RELAX = 2;
/** Has each point leave at minus its `offset`. */
export const STRIKE = 3;

const MAX_ROUNDS = 8;

/** The velocities of a batch's bodies, or their displacements. */
@unmanaged
export class Twists {
  // @inline
  get linearA(): Wide {
    return wideAt(changetype<usize>(this), 0);
  }

  // @inline
  get linearB(): Wide {
    return wideAt(changetype<usize>(this), 1);
  }

  /** A 2D motion has its turn in the Y of its linear part. */
  // @inline
  angularA(isPlanar: bool): Wide {
    return wideAt(changetype<usize>(this), isPlanar ? 0 : 2);
  }

  // @inline
  angularB(isPlanar: bool): Wide {
    return wideAt(changetype<usize>(this), isPlanar ? 1 : 3);
  }

  // @inline
  private gather(batch: Batch, linear: usize, angular: usize, isPlanar: bool): void {
    const a = address(batch, offsetof<Batch>('motionsA'));
    const b = address(batch, offsetof<Batch>('motionsB'));
    this.linearA.gather(a, linear);
    this.linearB.gather(b, linear);
    if (isPlanar) return;
    this.angularA(false).gather(a, angular);
    this.angularB(false).gather(b, angular);
  }

  // @inline
  gatherVelocities(batch: Batch, isPlanar: bool): void {
    this.gather(batch, offsetof<Motion>('linear'), offsetof<Motion>('angular'), isPlanar);
  }

  // @inline
  gatherDisplacements(batch: Batch, isPlanar: bool): void {
    this.gather(batch, offsetof<Motion>('shift'), offsetof<Motion>('turn'), isPlanar);
  }

  // @inline
  along(direction: Wide, isPlanar: bool): v128 {
    const a = this.linearA;
    const b = this.linearB;
    return direction.dotWith(sub(b.x, a.x), sub(b.y, a.y), sub(b.z, a.z), isPlanar);
  }

  // @inline
  about(row: Row, isPlanar: bool): v128 {
    const a = this.angularA(isPlanar);
    const b = this.angularB(isPlanar);
    return turning(row, a.x, a.y, a.z, b.x, b.y, b.z, isPlanar);
  }
}

export const TWISTS_BYTES = 4 * WIDE_BYTES;

/** The part of a row's speed that comes from the angular velocities of A and of B. */
// @inline
function turning(row: Row, ax: v128, ay: v128, az: v128, bx: v128, by: v128, bz: v128, isPlanar: bool): v128 {
  const y = sub(mul(by, row.armBY), mul(ay, row.armAY));
  if (isPlanar) return y;
  const x = sub(mul(bx, row.armBX), mul(ax, row.armAX));
  return add(add(x, y), sub(mul(bz, row.armBZ), mul(az, row.armAZ)));
}

/** To first order, which keeps a rolling body's contact beneath it. */
// @inline
export function measureGaps(batch: Batch, twists: Twists, isPlanar: bool): void {
  twists.gatherDisplacements(batch, isPlanar);
  const parted = twists.along(batch.normal, isPlanar);
  for (let i = 0, count = batch.pointCount; i < count; i++) {
    const row = batch.pointRow(i, isPlanar);
    row.offset = add(row.constant, add(parted, twists.about(row, isPlanar)));
  }
}

/** A point's next impulse. One with a gap may close it, and no more. */
// @inline
function support(row: Row, parting: v128, pass: i32): v128 {
  const gap = row.offset;
  let kept = row.impulse;
  let mass = row.mass;
  let bias = pass === STRIKE ? gap : mul(f32x4.pmax(gap, zeros()), all(tuning.rate));
  if (pass === RELAX) bias = add(bias, v128.and(all(NEVER), f32x4.gt(gap, all(tuning.farthest))));
  if (pass === SOLVE) {
    const overlaps = f32x4.le(gap, zeros());
    const yielding = v128.and(all(IMPULSE_SCALE), overlaps);
    bias = add(bias, v128.and(f32x4.pmax(mul(gap, all(tuning.biasRate)), all(-MAX_PUSH_OUT)), overlaps));
    kept = subProduct(kept, kept, yielding);
    mass = subProduct(mass, mass, yielding);
  }
  return f32x4.pmax(subProduct(subProduct(kept, mass, bias), mass, parting), zeros());
}

/** What two impulses at right angles must be scaled by to stay within a circle. */
// @inline
function coneScale(u: v128, v: v128, limit: v128): v128 {
  const size = f32x4.sqrt(add(addProduct(mul(u, u), v, v), all(1e-36)));
  return f32x4.pmin(all(1), f32x4.div(limit, size));
}

// @inline
function slipOf(row: Row): v128 {
  return addProduct(row.offset, row.constant, all(tuning.time));
}

/** One pass over a batch, with its velocities in registers. Returns the sum of the impulses along the normal. */
// @inline
export function runBatch(batch: Batch, pass: i32, hasFriction: bool, isPlanar: bool): v128 {
  const twists = claim<Twists>(TWISTS_BYTES);
  if (pass === RELAX) measureGaps(batch, twists, isPlanar);
  twists.gatherVelocities(batch, isPlanar);
  let ax = twists.angularA(isPlanar).x;
  let ay = twists.angularA(isPlanar).y;
  let az = twists.angularA(isPlanar).z;
  let bx = twists.angularB(isPlanar).x;
  let by = twists.angularB(isPlanar).y;
  let bz = twists.angularB(isPlanar).z;
  const normal = batch.normal;
  const massA = batch.inverseMassA(isPlanar);
  const massB = batch.inverseMassB(isPlanar);
  const pointCount = batch.pointCount;

  let parting = twists.along(normal, isPlanar);
  let change = zeros();
  let load = zeros();
  let twistLoad = zeros();
  // One round favours the first point, which would tip a box that lands flat. Resting contacts need no second.
  for (let round = 1; ; round++) {
    let unrest = zeros();
    load = zeros();
    twistLoad = zeros();
    for (let i = 0; i < pointCount; i++) {
      const row = batch.pointRow(i, isPlanar);
      let delta = row.impulse;
      if (pass !== WARM_START) {
        const impulse = support(row, add(parting, turning(row, ax, ay, az, bx, by, bz, isPlanar)), pass);
        delta = sub(impulse, delta);
        row.impulse = impulse;
        parting = addProduct(parting, batch.normalResponse, delta);
        load = add(load, impulse);
        if (i > 0) unrest = add(unrest, f32x4.abs(delta));
        if (!isPlanar && hasFriction) twistLoad = addProduct(twistLoad, impulse, row.lever);
      }
      change = add(change, delta);
      ay = subProduct(ay, row.spinAY, delta);
      by = addProduct(by, row.spinBY, delta);
      if (isPlanar) continue;
      ax = subProduct(ax, row.spinAX, delta);
      az = subProduct(az, row.spinAZ, delta);
      bx = addProduct(bx, row.spinBX, delta);
      bz = addProduct(bz, row.spinBZ, delta);
    }
    if (pass === WARM_START || round === (pass === STRIKE ? 2 * MAX_ROUNDS : MAX_ROUNDS)) break;
    const settled = all(pass === STRIKE ? 1e-5 : tuning.settledSpeed);
    if (!isAny(f32x4.gt(mul(unrest, batch.normalResponse), settled))) break;
  }
  let pushX = mul(normal.x, change);
  let pushY = mul(normal.y, change);
  let pushZ = mul(normal.z, change);

  if (!isPlanar && hasFriction && batch.turnCount > 0) {
    const row = batch.turnRow(0, false);
    let delta = row.impulse;
    if (pass !== WARM_START) {
      const limit = addProduct(mul(batch.friction, twistLoad), row.constant, load);
      const impulse = within(subProduct(delta, row.mass, turning(row, ax, ay, az, bx, by, bz, false)), limit);
      row.impulse = impulse;
      delta = sub(impulse, delta);
    }
    ax = subProduct(ax, row.spinAX, delta);
    ay = subProduct(ay, row.spinAY, delta);
    az = subProduct(az, row.spinAZ, delta);
    bx = addProduct(bx, row.spinBX, delta);
    by = addProduct(by, row.spinBY, delta);
    bz = addProduct(bz, row.spinBZ, delta);
  }

  // Rolling, if any lane resists it, and then sliding. In 3D each is two rows with one limit.
  for (let isRoll = batch.turnCount > (isPlanar ? 0 : 1); hasFriction; isRoll = false) {
    const first = isRoll ? batch.turnRow(isPlanar ? 0 : 1, isPlanar) : batch.row(0, isPlanar);
    const second = isPlanar ? first : changetype<Row>(address(first, offsetof<Row>()));
    const firstTangent = batch.tangent(0, isPlanar);
    const secondTangent = batch.tangent(tangentCount(isPlanar) - 1, isPlanar);
    let u = first.impulse;
    let v = second.impulse;
    if (pass !== WARM_START) {
      let speedU = turning(first, ax, ay, az, bx, by, bz, isPlanar);
      let speedV = turning(second, ax, ay, az, bx, by, bz, isPlanar);
      if (!isRoll) {
        const x = addProduct(sub(twists.linearB.x, twists.linearA.x), add(massA.x, massB.x), pushX);
        const y = addProduct(sub(twists.linearB.y, twists.linearA.y), add(massA.y, massB.y), pushY);
        const z = addProduct(sub(twists.linearB.z, twists.linearA.z), add(massA.z, massB.z), pushZ);
        speedU = add(speedU, add(firstTangent.dotWith(x, y, z, isPlanar), slipOf(first)));
        speedV = add(speedV, add(secondTangent.dotWith(x, y, z, isPlanar), slipOf(second)));
      }
      const limit = mul(isRoll ? first.constant : batch.friction, load);
      let nextU = subProduct(u, first.mass, speedU);
      if (isPlanar) nextU = within(nextU, limit);
      else {
        const nextV = subProduct(v, second.mass, speedV);
        const scale = coneScale(nextU, nextV, limit);
        nextU = mul(nextU, scale);
        second.impulse = mul(nextV, scale);
        v = sub(mul(nextV, scale), v);
      }
      first.impulse = nextU;
      u = sub(nextU, u);
    }
    ay = sub(ay, both(first.spinAY, u, second.spinAY, v, isPlanar));
    by = add(by, both(first.spinBY, u, second.spinBY, v, isPlanar));
    if (!isPlanar) {
      ax = sub(ax, both(first.spinAX, u, second.spinAX, v, false));
      az = sub(az, both(first.spinAZ, u, second.spinAZ, v, false));
      bx = add(bx, both(first.spinBX, u, second.spinBX, v, false));
      bz = add(bz, both(first.spinBZ, u, second.spinBZ, v, false));
    }
    if (isRoll) continue;
    pushX = add(pushX, both(firstTangent.x, u, secondTangent.x, v, isPlanar));
    pushY = add(pushY, both(firstTangent.y, u, secondTangent.y, v, isPlanar));
    pushZ = add(pushZ, both(firstTangent.z, u, secondTangent.z, v, isPlanar));
    break;
  }

  const motionsA = address(batch, offsetof<Batch>('motionsA'));
  const motionsB = address(batch, offsetof<Batch>('motionsB'));
  const a = twists.linearA;
  const b = twists.linearB;
  const linear = offsetof<Motion>('linear');
  const riseA = isPlanar ? ay : subProduct(a.y, massA.y, pushY);
  scatter(motionsA, linear, subProduct(a.x, massA.x, pushX), riseA, subProduct(a.z, massA.z, pushZ));
  const riseB = isPlanar ? by : addProduct(b.y, massB.y, pushY);
  scatter(motionsB, linear, addProduct(b.x, massB.x, pushX), riseB, addProduct(b.z, massB.z, pushZ));
  if (!isPlanar) {
    scatter(motionsA, offsetof<Motion>('angular'), ax, ay, az);
    scatter(motionsB, offsetof<Motion>('angular'), bx, by, bz);
  }
  release(twists);
  return load;
}

/** `a·u + b·v`, of which 2D has only the first term. */
// @inline
function both(a: v128, u: v128, b: v128, v: v128, isPlanar: bool): v128 {
  return isPlanar ? mul(a, u) : addProduct(mul(a, u), b, v);
}
