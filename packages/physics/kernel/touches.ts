// What characters and fluids ask about a collider's contacts.

import { ACTIVE, AWAKE, DYNAMIC, TOUCHING } from '../src/state/codes';
import { greatest } from './algebra/vec';
import { addPair, findPair } from './broad-phase/pairs';
import { beginSweptContact } from './contacts';
import { bodies, bodyAt } from './state/body';
import { report } from './state/events';
import { staticList } from './state/list';
import { farEndOf, linkAt, pairAt, pairSlotOf, wasPushed } from './state/pair';

/** Slots, in an order that depends on history. */
export const touching = staticList(4);

export function listTouching(slot: i32): void {
  touching.count = 0;
  for (let link = bodyAt(slot).firstLink; link !== 0; link = linkAt(link).next)
    if ((pairAt(pairSlotOf(link)).flags & TOUCHING) !== 0) touching.pushInt(farEndOf(link));
}

/** Newton seconds between two colliders, in the step that has just been solved. */
export function impulseBetween(slot: i32, other: i32): f64 {
  const pair = findPair(bodyAt(slot), other);
  return pair >= 0 && wasPushed(pairAt(pair)) ? pairAt(pair).impulse : 0;
}

/** For a collider that the host has moved into a trigger, or right through it. */
export function enterTrigger(slot: i32, trigger: i32): void {
  const pair = findPair(bodyAt(slot), trigger);
  beginSweptContact(pair >= 0 ? pair : addPair(slot, trigger), null, null);
}

export function reportEvent(kind: i32, idA: f64, idB: f64): void {
  report(kind, idA, idB);
}

/** Metres a second that no point of a dynamic body exceeds. */
export function fastestSpeed(): f64 {
  let fastest: f64 = 0;
  for (let slot = 0; slot < bodies.count; slot++) {
    const body = bodyAt(slot);
    if ((body.status & AWAKE) === 0 || !body.is(DYNAMIC) || !body.is(ACTIVE)) continue;
    fastest = greatest(
      fastest,
      body.linearVelocity.length() + body.angularVelocity.length() * body.geometry.reach,
    );
  }
  return fastest;
}
