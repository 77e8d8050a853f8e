// Hands the solved impulses back to the manifolds, for the next tick's warm start.

import { MAX_EFFORT } from '../../src/state/codes';
import { addProduct, address, all, getLane, mul, zeros } from '../algebra/lanes';
import { storePacked } from '../algebra/packed';
import { claim, release } from '../jobs';
import { manifoldAt, manifolds } from '../state/pair';
import { Batch, Impacts, Row } from './batch';
import { contactAt } from './graph';
import { tuning } from './tuning';

/** An overflow must never reach the state, even from absurd masses. */
// @inline
function impulseOf(row: Row): v128 {
  const impulse = f32x4.div(row.impulse, all(tuning.share));
  return v128.and(impulse, f32x4.lt(f32x4.abs(impulse), all(f32(MAX_EFFORT))));
}

/** Stores four registers, lane by lane: the first lanes of all, then the second, and so on. */
// @inline
function storeTransposed(pointer: usize, a: v128, b: v128, c: v128, d: v128): void {
  const lowAB = f32x4.shuffle(a, b, 0, 4, 1, 5);
  const lowCD = f32x4.shuffle(c, d, 0, 4, 1, 5);
  const highAB = f32x4.shuffle(a, b, 2, 6, 3, 7);
  const highCD = f32x4.shuffle(c, d, 2, 6, 3, 7);
  v128.store(pointer, f64x2.shuffle(lowAB, lowCD, 0, 2));
  v128.store(pointer, f64x2.shuffle(lowAB, lowCD, 1, 3), 16);
  v128.store(pointer, f64x2.shuffle(highAB, highCD, 0, 2), 32);
  v128.store(pointer, f64x2.shuffle(highAB, highCD, 1, 3), 48);
}

/** The impulses of the two rows from `first`, along the tangents, as world vectors with `last` in the fourth lane. */
// @inline
function storeAlongTangents(pointer: usize, batch: Batch, first: Row, last: v128, isPlanar: bool): void {
  const u = batch.tangent(0, isPlanar);
  const along = impulseOf(first);
  if (isPlanar) {
    storeTransposed(pointer, mul(u.x, along), zeros(), mul(u.z, along), last);
    return;
  }
  const v = batch.tangent(1, false);
  const across = impulseOf(changetype<Row>(address(first, offsetof<Row>())));
  const x = addProduct(mul(u.x, along), v.x, across);
  const y = addProduct(mul(u.y, along), v.y, across);
  storeTransposed(pointer, x, y, addProduct(mul(u.z, along), v.z, across), last);
}

// @inline
function pointImpulse(batch: Batch, index: i32, isPlanar: bool): v128 {
  return index < batch.pointCount ? impulseOf(batch.pointRow(index, isPlanar)) : zeros();
}

// @inline
export function storeImpulses(batch: Batch, isPlanar: bool): void {
  const points = claim<usize>(3 * 64);
  const slides = points + 64;
  const rolls = points + 128;
  const first = pointImpulse(batch, 0, isPlanar);
  const third = pointImpulse(batch, 2, isPlanar);
  storeTransposed(points, first, pointImpulse(batch, 1, isPlanar), third, pointImpulse(batch, 3, isPlanar));
  const turn = batch.turnCount > 0 ? impulseOf(batch.turnRow(0, isPlanar)) : zeros();
  storeAlongTangents(slides, batch, batch.row(0, isPlanar), turn, isPlanar);
  const rolls3D = !isPlanar && batch.turnCount > 1;
  if (rolls3D) storeAlongTangents(rolls, batch, batch.turnRow(1, false), zeros(), false);
  const approaches = address(batch.impacts(isPlanar), offsetof<Impacts>('approachSpeed'));
  for (let lane = 0; lane < batch.laneCount; lane++) {
    const contact = contactAt(batch.first + lane);
    const manifold = manifoldAt(contact.manifold);
    manifolds.markChanged(contact.manifold);
    v128.store(manifold.impulses, v128.load(points + lane * 16));
    v128.store(manifold.frictionImpulse, v128.load(slides + lane * 16));
    if (rolls3D) storePacked(manifold.rollingImpulse, v128.load(rolls + lane * 16));
    const pair = contact.pair;
    const approach = getLane(approaches, lane);
    pair.impulse += getLane(address(batch, offsetof<Batch>('total')), lane);
    pair.approachSpeed = f32x4.extract_lane(f32x4.pmax(all(pair.approachSpeed), all(approach)), 0);
  }
  release(points);
}
