// Contacts are soft, so a heavy body can press a light one slowly through a thin floor or a mesh, which no sweep would
// notice. So a body ends a tick no deeper in what stands still than half its inner radius, or than it began.

import { addProduct, address, all, getLane, zeros } from '../algebra/lanes';
import { bodyAt } from '../state/body';
import { Batch, Row } from './batch';
import { contactAt } from './graph';
import { motionAt } from './motions';

/** Metres. Any body may sink this far. */
const LEAST_DEPTH: f32 = 2e-3;

function pushOut(batch: Batch, lane: i32): void {
  const pair = contactAt(batch.first + lane).pair;
  const isPushedB = bodyAt(pair.a).solverIndex === 0;
  const body = bodyAt(isPushedB ? pair.b : pair.a);
  const depth = max(LEAST_DEPTH, f32(0.5 * body.geometry.innerRadius));
  let excess: f32 = 0;
  for (let i = 0; i < batch.pointCount; i++) {
    const row = batch.pointRow(i, batch.isPlanar);
    const allowed = min(-depth, getLane(address(row, offsetof<Row>('constant')), lane));
    excess = max(excess, allowed - getLane(address(row, offsetof<Row>('offset')), lane));
  }
  const at = changetype<usize>(batch.normal);
  const normal = f32x4(
    getLane(at, lane),
    batch.isPlanar ? 0 : getLane(at + 32, lane),
    getLane(at + 16, lane),
    0,
  );
  const motion = motionAt(body.solverIndex);
  const free = v128.and(normal, f32x4.gt(motion.inverseMass, zeros()));
  motion.shift = addProduct(motion.shift, free, all(isPushedB ? excess : -excess));
}

/** After the last substep. */
// @inline
export function keepOutOfScenery(batch: Batch, isPlanar: bool): void {
  let least = zeros();
  for (let i = 0; i < batch.pointCount; i++) least = f32x4.pmin(least, batch.pointRow(i, isPlanar).offset);
  const still = i32x4.splat(changetype<i32>(motionAt(0)));
  const isScenery = v128.or(i32x4.eq(batch.motionsA, still), i32x4.eq(batch.motionsB, still));
  for (
    let lanes = i32x4.bitmask(v128.and(isScenery, f32x4.lt(least, all(-LEAST_DEPTH))));
    lanes !== 0;
    lanes &= lanes - 1
  )
    pushOut(batch, ctz(lanes));
}
