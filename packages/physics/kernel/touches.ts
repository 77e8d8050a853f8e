// What characters and fluids ask about a collider's contacts.

import { ACTIVE, AWAKE, DYNAMIC, TOUCHING } from '../src/state/codes';
import { greatest } from './algebra/vec';
import { addPair, findPair } from './broad-phase/pairs';
import { beginSweptContact } from './contacts';
import { Event } from './generated/records';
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

/** Dealt by the host before this step. Their ids are slots. */
const hostImpacts = staticList(offsetof<Event>());

/** The normal points from `slot` to `other`. */
export function noteImpact(
  slot: i32,
  other: i32,
  impulse: f64,
  approachSpeed: f64,
  x: f64,
  y: f64,
  z: f64,
  normalX: f64,
  normalY: f64,
  normalZ: f64,
): void {
  const impact = changetype<Event>(hostImpacts.push());
  impact.idA = slot;
  impact.idB = other;
  impact.impulse = impulse;
  impact.approachSpeed = approachSpeed;
  impact.point.set(x, y, z);
  impact.normal.set(normalX, normalY, normalZ);
}

/** Begins the contacts of the host's impacts, of which the solver has seen nothing. */
export function reportHostImpacts(): void {
  for (let i = 0; i < hostImpacts.count; i++) {
    const impact = changetype<Event>(hostImpacts.at(i));
    const slot = i32(impact.idA);
    const found = findPair(bodyAt(slot), i32(impact.idB));
    const pair = found >= 0 ? found : addPair(slot, i32(impact.idB));
    if (pairAt(pair).a !== slot) impact.normal.scale(-1);
    const event = beginSweptContact(pair, impact.point, impact.normal);
    if (!event) continue;
    event.impulse = impact.impulse;
    event.approachSpeed = impact.approachSpeed;
  }
  hostImpacts.count = 0;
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
