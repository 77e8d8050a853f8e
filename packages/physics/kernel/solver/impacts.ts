// Restitution, by Newton's law. Usually the solver first stops a body against whatever supports the other, and the
// rebound comes at the end of the tick. But that would make a row of bouncy bodies move off as one. So in such a chain
// the impacts come before each substep, two bodies at a time, until nothing is approaching.

import { add, addProduct, all, isAny, mul, zeros } from '../algebra/lanes';
import { claim, release } from '../jobs';
import { settings } from '../state/settings';
import { Batch, NEVER } from './batch';
import { measureGaps, runBatch, STRIKE, TWISTS_BYTES, Twists } from './rows';
import { NEAR, tuning } from './tuning';

const MAX_ROWS = 9;

/** `speeds` has, for each point, minus the speed at which it is to leave. The rows keep their own impulses. */
function strike(batch: Batch, speeds: usize, hasFriction: bool): void {
  const isPlanar = batch.isPlanar;
  const kept = claim<usize>(MAX_ROWS * 32);
  for (let i = 0; i < batch.rowCount(isPlanar); i++) {
    const row = batch.row(i, isPlanar);
    v128.store(kept + i * 32, row.impulse);
    v128.store(kept + i * 32, row.offset, 16);
    row.impulse = zeros();
  }
  for (let i = 0; i < batch.pointCount; i++) batch.pointRow(i, isPlanar).offset = v128.load(speeds + i * 16);
  batch.total = add(batch.total, runBatch(batch, STRIKE, hasFriction, isPlanar));
  for (let i = 0; i < batch.rowCount(isPlanar); i++) {
    const row = batch.row(i, isPlanar);
    row.impulse = v128.load(kept + i * 32);
    row.offset = v128.load(kept + i * 32, 16);
  }
  release(kept);
}

/** Gives the points that were hit in this tick their speed of leaving. */
export function bounce(batch: Batch): void {
  const speeds = claim<usize>(64);
  const impacts = batch.impacts(batch.isPlanar);
  const wasPushed = f32x4.gt(batch.total, zeros());
  let hits = zeros();
  for (let i = 0; i < batch.pointCount; i++) {
    const rebound = v128.load(impacts.rebound(i));
    const isNear = f32x4.lt(batch.pointRow(i, batch.isPlanar).offset, all(NEAR));
    const isHit = v128.and(v128.and(f32x4.gt(rebound, zeros()), wasPushed), isNear);
    v128.store(speeds + i * 16, v128.bitselect(f32x4.neg(rebound), all(NEVER), isHit));
    hits = v128.or(hits, isHit);
  }
  if (isAny(hits)) strike(batch, speeds, false);
  release(speeds);
}

/** Deals the impacts of a chain that would come within the next substep. Returns whether there were any. */
export function passOnImpacts(batch: Batch): bool {
  const isPlanar = batch.isPlanar;
  const twists = claim<Twists>(TWISTS_BYTES);
  const speeds = claim<usize>(64);
  const impacts = batch.impacts(isPlanar);
  const isChained = f32x4.gt(impacts.chainRestitution, zeros());
  const slowest = all(-f32(settings.restitutionThreshold) - 1e-4);
  measureGaps(batch, twists, isPlanar);
  twists.gatherVelocities(batch, isPlanar);
  let hits = zeros();
  for (let i = 0; i < batch.pointCount; i++) {
    const row = batch.pointRow(i, isPlanar);
    const parting = add(twists.along(batch.normal, isPlanar), twists.about(row, isPlanar));
    const gap = addProduct(row.offset, parting, all(tuning.seconds));
    const isFast = v128.and(f32x4.lt(parting, slowest), isChained);
    // A point that all but lands counts too, or rounding would set a box spinning that meets another flat.
    const isNear = v128.and(isFast, f32x4.lt(gap, all(NEAR)));
    v128.store(speeds + i * 16, v128.bitselect(mul(parting, impacts.chainRestitution), all(NEVER), isNear));
    impacts.approachSpeed = f32x4.pmax(impacts.approachSpeed, v128.and(f32x4.neg(parting), isNear));
    hits = v128.or(hits, v128.and(isFast, f32x4.lt(gap, all(0.5 * NEAR))));
  }
  if (isAny(hits)) strike(batch, speeds, true);
  release(twists);
  return isAny(hits);
}
