// Turns this tick's patches into a pair's manifolds, handing on the impulses of the old ones.

import { Frame } from '../algebra/frame';
import { staticVec, Vec } from '../algebra/vec';
import { Pair } from '../generated/records';
import { staticList } from '../state/list';
import { Manifold, manifoldAt, manifolds, releaseManifolds } from '../state/pair';
import { Patch, patchAt, patches, thin } from './patches';
import { SAME_CONTACT } from './touch';

const former = staticList(offsetof<Manifold>());
const normal = staticVec();
const anchor = staticVec();
const oldAnchor = staticVec();

// @inline
function copyRecord(target: usize, source: usize): void {
  for (let at = 0; at < offsetof<Manifold>(); at += 16) v128.store(target + at, v128.load(source + at));
}

function takePredecessor(direction: Vec): Manifold | null {
  let best: Manifold | null = null;
  let alignment: f64 = SAME_CONTACT;
  for (let i = 0; i < former.count; i++) {
    const old = changetype<Manifold>(former.at(i));
    normal.loadFloats(old.normal);
    if (old.pointCount === 0 || normal.dot(direction) <= alignment) continue;
    alignment = normal.dot(direction);
    best = old;
  }
  return best;
}

/** Each old point's impulse goes to the nearest new point, so the total survives a change in their number. */
function inherit(manifold: Manifold, old: Manifold): void {
  for (let i = 0; i < old.pointCount; i++) {
    if (old.impulse(i) === 0) continue;
    oldAnchor.loadFloats(old.anchor(i));
    let nearest = 0;
    let shortest: f64 = Infinity;
    for (let k = 0; k < manifold.pointCount; k++) {
      anchor.loadFloats(manifold.anchor(k));
      const squared = anchor.squaredDistance(oldAnchor);
      if (squared >= shortest) continue;
      shortest = squared;
      nearest = k;
    }
    manifold.setImpulse(nearest, manifold.impulse(nearest) + old.impulse(i));
  }
  anchor.loadFloats(old.frictionImpulse);
  anchor.storeFloats(manifold.frictionImpulse);
  anchor.loadFloats(old.rollingImpulse);
  anchor.storeFloats(manifold.rollingImpulse);
  manifold.twistImpulse = old.twistImpulse;
  old.pointCount = 0;
}

function write(manifold: Manifold, patch: Patch, relative: Frame): void {
  const next = manifold.next;
  for (let at = 0; at < offsetof<Manifold>(); at += 16)
    v128.store(changetype<usize>(manifold) + at, i32x4.splat(0));
  manifold.next = next;
  manifold.pointCount = patch.count;
  manifold.staticFriction = patch.staticFriction;
  manifold.dynamicFriction = patch.dynamicFriction;
  manifold.restitution = patch.restitution;
  manifold.rollingLever = patch.rollingLever;
  manifold.spinningLever = patch.spinningLever;
  patch.normal.storeFloats(manifold.normal);
  // Levels use the normal and anchors as they are stored, so that their rounding cancels.
  normal.loadFloats(manifold.normal);
  for (let i = 0; i < patch.count; i++) {
    relative.untransform(anchor, patch.point(i).position);
    anchor.storeFloats(manifold.anchor(i));
    anchor.loadFloats(manifold.anchor(i));
    relative.transform(anchor, anchor);
    manifold.setLevel(i, normal.dot(anchor) - patch.point(i).gap);
  }
  const old = takePredecessor(patch.normal);
  if (old) inherit(manifold, old);
}

/** `relative` is B's frame as seen from A. */
export function commitPatches(pair: Pair, relative: Frame, isPlanar: bool): void {
  former.count = 0;
  for (let at = pair.firstManifold; at !== 0; at = manifoldAt(at - 1).next) {
    copyRecord(former.push(), manifolds.at(at - 1));
  }
  let last = 0;
  let at = pair.firstManifold;
  for (let i = 0; i < patches.count; i++) {
    const patch = patchAt(i);
    if (patch.count === 0) continue;
    thin(patch, isPlanar);
    if (at === 0) {
      at = manifolds.claim() + 1;
      if (last === 0) pair.firstManifold = at;
      else manifoldAt(last - 1).next = at;
    }
    write(manifoldAt(at - 1), patch, relative);
    manifolds.markChanged(at - 1);
    last = at;
    at = manifoldAt(at - 1).next;
  }
  if (last === 0) pair.firstManifold = 0;
  else manifoldAt(last - 1).next = 0;
  releaseManifolds(at);
}
