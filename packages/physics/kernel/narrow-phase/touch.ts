// What the direct routines for two simple shapes find, and how that becomes a manifold. They work in single precision,
// keep nothing in statics, and so can run on any thread.

import { add, all, indexOfGreatest, mul, sub, zeros } from '../algebra/lanes';
import { allX, allY, allZ, dot, loadPacked, storePacked } from '../algebra/packed';
import { Manifold } from '../state/pair';

/** The cosine below which an old manifold is another contact altogether. */
export const SAME_CONTACT: f32 = 0.9;

@unmanaged
export class Touch {
  /** From A to B: in A's frame, and in B's. */
  normal: v128;
  normalInB: v128;
  /** The least gap between the shapes, or a lower bound. */
  gap: f32;
  count: i32;

  /** On B, in B's frame, with its gap in the fourth lane. */
  // @inline
  point(index: i32): v128 {
    return v128.load(changetype<usize>(this) + index * 16, 48);
  }

  // @inline
  addPoint(anchor: v128, gap: f32): void {
    v128.store(changetype<usize>(this) + this.count++ * 16, f32x4.replace_lane(anchor, 3, gap), 48);
  }
}

export const TOUCH_BYTES = 112;

/** Each old point's impulse goes to the nearest new point, so the total survives a change in their number. */
// @inline
function inheritImpulses(manifold: Manifold, touch: Touch): v128 {
  const first = touch.point(0);
  const second = touch.point(min(1, touch.count - 1));
  const third = touch.point(min(2, touch.count - 1));
  const fourth = touch.point(touch.count - 1);
  const lowFirst = f32x4.shuffle(first, second, 0, 4, 1, 5);
  const lowLast = f32x4.shuffle(third, fourth, 0, 4, 1, 5);
  const xs = f64x2.shuffle(lowFirst, lowLast, 0, 2);
  const ys = f64x2.shuffle(lowFirst, lowLast, 1, 3);
  const zs = f64x2.shuffle(
    f32x4.shuffle(first, second, 2, 6, 3, 7),
    f32x4.shuffle(third, fourth, 2, 6, 3, 7),
    0,
    2,
  );
  let impulses = zeros();
  for (let i = 0; i < manifold.pointCount; i++) {
    const old = v128.load(manifold.anchor(i));
    const x = sub(xs, allX(old));
    const y = sub(ys, allY(old));
    const z = sub(zs, allZ(old));
    const nearest = indexOfGreatest(f32x4.neg(add(add(mul(x, x), mul(y, y)), mul(z, z))));
    impulses = add(
      impulses,
      v128.and(all(manifold.impulse(i)), i32x4.eq(i32x4(0, 1, 2, 3), i32x4.splat(nearest))),
    );
  }
  return impulses;
}

/** Gives a manifold new points, and keeps its material. `offset` is B's origin in A's frame. */
// @inline
export function rewriteManifold(manifold: Manifold, touch: Touch, offset: v128): void {
  if (dot(loadPacked(manifold.normal), touch.normal) <= SAME_CONTACT) {
    v128.store(manifold.impulses, zeros());
    v128.store(manifold.frictionImpulse, zeros());
    storePacked(manifold.rollingImpulse, zeros());
  } else if (touch.count + manifold.pointCount > 2)
    v128.store(manifold.impulses, inheritImpulses(manifold, touch));
  storePacked(manifold.normal, touch.normal);
  const level = dot(touch.normal, offset);
  const measure = f32x4.replace_lane(touch.normalInB, 3, -1);
  for (let i = 0; i < touch.count; i++) {
    storePacked(manifold.anchor(i), touch.point(i));
    manifold.setLevel(i, level + dot(measure, touch.point(i)));
  }
  for (let i = touch.count; i < manifold.pointCount; i++) {
    storePacked(manifold.anchor(i), zeros());
    manifold.setLevel(i, 0);
  }
  manifold.pointCount = touch.count;
}
