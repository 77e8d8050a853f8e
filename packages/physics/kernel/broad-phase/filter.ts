import {
  ANY_MOTION,
  ATTACHED,
  COLLIDES,
  DYNAMIC,
  GRID,
  KINEMATIC,
  SHUNS_RAGDOLL,
  TOP_PARENT,
  TRIGGER,
} from '../../src/state/codes';
import { Body, bodyAt } from '../state/body';
import { heldEndOf, jointAt, jointSlotOf, nextJointLink } from '../state/joint';
import { settings } from '../state/settings';

function topParentOf(body: Body): Body {
  let top = body;
  while (top.parent !== 0) {
    top = bodyAt(top.parent - 1);
    if (top.is(TOP_PARENT)) break;
  }
  return top;
}

function areLinked(body: Body, other: Body): bool {
  for (let link = body.firstJoint; link !== 0; link = nextJointLink(link)) {
    const end = heldEndOf(link);
    if (end >= 0 && bodyAt(end) === other && !jointAt(jointSlotOf(link)).is(COLLIDES)) return true;
  }
  return false;
}

/** Whether layers, joints and hierarchy let two colliders meet. */
export function passesFilters(a: Body, b: Body): bool {
  if (((a.ignoredLayerMask | settings.separatedFrom(a.layer)) & (1 << b.layer)) !== 0) return false;
  if ((b.ignoredLayerMask & (1 << a.layer)) !== 0) return false;
  if (((a.flags | b.flags) & ATTACHED) === 0) return areUnrelated(a, b);
  // An attachment passes through what its carrier is joined or related to, and no trigger sees another.
  const carrierA = a.is(ATTACHED) ? bodyAt(a.parent - 1) : a;
  const carrierB = b.is(ATTACHED) ? bodyAt(b.parent - 1) : b;
  return carrierA !== carrierB && (a.flags & b.flags & TRIGGER) === 0 && areUnrelated(carrierA, carrierB);
}

function areUnrelated(a: Body, b: Body): bool {
  if (a.is(SHUNS_RAGDOLL) && a.ragdoll === b.ragdoll) return false;
  // Scenery may have any number of joints, so a dynamic body's list is the one to search.
  if (a.firstJoint !== 0 && b.firstJoint !== 0 && (a.is(DYNAMIC) ? areLinked(a, b) : areLinked(b, a)))
    return false;
  if ((a.parent | b.parent) === 0) return true;
  const topA = topParentOf(a);
  const topB = topParentOf(b);
  return topA !== topB && topA !== b && topB !== a;
}

// @inline
export function areSolidGrids(a: Body, b: Body): bool {
  return a.geometry.kind >= GRID && b.geometry.kind >= GRID && ((a.flags | b.flags) & TRIGGER) === 0;
}

/** Whether their roles call for a new pair. One that exists outlives a change of role. */
export function needsPair(a: Body, b: Body): bool {
  const either = a.flags | b.flags;
  if ((either & TRIGGER) !== 0) return (either & ANY_MOTION) !== 0;
  return (either & (DYNAMIC | KINEMATIC)) !== 0 && !areSolidGrids(a, b);
}
