// Hands the solved impulses back to the manifolds, for the next tick's warm start.

import { MAX_EFFORT } from '../../src/state/codes';
import { staticVec } from '../algebra/vec';
import { manifoldAt, manifolds, pairAt } from '../state/pair';
import { Batch, endOfBatches, firstBatch, Row, tangentCount } from './batch';
import { Contact } from './graph';
import { address, getLane } from './lanes';

const tangent = staticVec();
const friction = staticVec();

/** An overflow must never reach the state, even from absurd masses. */
// @inline
function impulseOf(row: Row, lane: i32): f32 {
  const impulse = getLane(address(row, offsetof<Row>('impulse')), lane);
  return abs(impulse) < f32(MAX_EFFORT) ? impulse : 0;
}

export function storeImpulses(): void {
  for (let batch = firstBatch(); batch !== endOfBatches(); batch = batch.next) {
    const isPlanar = batch.isPlanar;
    for (let lane = 0; lane < 4; lane++) {
      const contact = load<Contact>(address(batch, offsetof<Batch>('contacts')) + lane * 4);
      if (changetype<usize>(contact) === 0) break;
      const manifold = manifoldAt(contact.manifold);
      manifolds.markChanged(contact.manifold);
      let total: f32 = 0;
      for (let i = 0; i < manifold.pointCount; i++) {
        const row = batch.pointRow(i, isPlanar);
        manifold.setImpulse(i, impulseOf(row, lane));
        total += getLane(address(row, offsetof<Row>('total')), lane);
      }
      pairAt(contact.pair).impulse += total;
      friction.set(0, 0, 0);
      for (let i = 0; i < tangentCount(isPlanar); i++) {
        const direction = changetype<usize>(batch.tangent(i));
        tangent.set(getLane(direction, lane), getLane(direction + 16, lane), getLane(direction + 32, lane));
        friction.add(tangent, impulseOf(batch.frictionRow(i, isPlanar), lane));
      }
      friction.storeFloats(manifold.frictionImpulse);
      if (!isPlanar) manifold.twistImpulse = impulseOf(batch.frictionRow(2, false), lane);
    }
  }
}
