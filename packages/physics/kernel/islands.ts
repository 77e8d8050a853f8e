// An island is the dynamic bodies that manifolds and joints join. It sleeps and wakes as one.

import { ACTIVE, AWAKE, DYNAMIC, TOUCHED } from '../src/state/codes';
import { Body, bodies, bodyAt, clearForces } from './state/body';
import { heldEndOf, nextJointLink } from './state/joint';
import { staticList } from './state/list';
import { farEndOf, linkAt, pairAt, pairSlotOf } from './state/pair';

const frontier = staticList(4);

export function fallAsleep(body: Body): void {
  body.status &= ~AWAKE;
  body.restSeconds = 0;
  body.stop();
}

function setAwake(slot: i32, isAwake: bool): void {
  const body = bodyAt(slot);
  if (!body.is(DYNAMIC) || body.isAsleep !== isAwake) return;
  if (isAwake) body.status |= AWAKE;
  else {
    fallAsleep(body);
    clearForces(slot);
    body.status |= TOUCHED;
  }
  bodies.markChanged(slot);
  frontier.pushInt(slot);
}

function spread(isAwake: bool): void {
  while (frontier.count > 0) {
    const body = bodyAt(frontier.intAt(--frontier.count));
    for (let link = body.firstLink; link !== 0; link = linkAt(link).next) {
      if (pairAt(pairSlotOf(link)).firstManifold !== 0) setAwake(farEndOf(link), isAwake);
    }
    for (let link = body.firstJoint; link !== 0; link = nextJointLink(link)) {
      if (heldEndOf(link) >= 0) setAwake(heldEndOf(link), isAwake);
    }
  }
}

/** Wakes a body's island, and restarts its wait for sleep. */
export function wake(slot: i32): void {
  const body = bodyAt(slot);
  if (!body.is(DYNAMIC) || !body.is(ACTIVE)) return;
  body.restSeconds = 0;
  bodies.markChanged(slot);
  setAwake(slot, true);
  spread(true);
}

export function putToSleep(slot: i32): void {
  setAwake(slot, false);
  spread(false);
}

/** Wakes whatever rests on a collider, leans against it or hangs from it. */
export function wakeNeighbours(slot: i32): void {
  for (let link = bodyAt(slot).firstLink; link !== 0; link = linkAt(link).next) {
    if (pairAt(pairSlotOf(link)).firstManifold !== 0) wake(farEndOf(link));
  }
  for (let link = bodyAt(slot).firstJoint; link !== 0; link = nextJointLink(link)) {
    if (heldEndOf(link) >= 0) wake(heldEndOf(link));
  }
}
