import {
  EXIT,
  LIVE,
  MIXED_EVENT,
  MIXED_TRIGGER_EVENT,
  PLANAR_EVENT,
  TOUCHING,
  TRIGGER,
  TRIGGER_EVENT,
} from '../../src/state/codes';
import { Event, Pair } from '../generated/records';
import { areMixed } from '../shapes/prisms';
import { Body, bodies, bodyAt } from '../state/body';
import { report } from '../state/events';
import { farEndOf, linkAt, pairAt, pairSlotOf, pairs, releaseManifolds } from '../state/pair';

function attach(body: Body, link: i32): void {
  linkAt(link).next = body.firstLink;
  linkAt(link).previous = 0;
  if (body.firstLink !== 0) linkAt(body.firstLink).previous = link;
  body.firstLink = link;
}

function detach(body: Body, link: i32): void {
  const next = linkAt(link).next;
  const previous = linkAt(link).previous;
  if (next !== 0) linkAt(next).previous = previous;
  if (previous !== 0) linkAt(previous).next = next;
  else body.firstLink = next;
}

function linkPair(slot: i32): void {
  attach(bodyAt(pairAt(slot).a), 2 * slot + 1);
  attach(bodyAt(pairAt(slot).b), 2 * slot + 2);
}

/** Before a restore loads these records. */
export function unlinkPairs(start: i32, end: i32): void {
  for (let slot = start; slot < end; slot++) {
    if (pairAt(slot).flags === 0) continue;
    detach(bodyAt(pairAt(slot).a), 2 * slot + 1);
    detach(bodyAt(pairAt(slot).b), 2 * slot + 2);
  }
}

/** After a restore has loaded these records. */
export function linkPairs(start: i32, end: i32): void {
  for (let slot = start; slot < end; slot++) if (pairAt(slot).flags !== 0) linkPair(slot);
}

/** After a restore that has loaded every record. */
export function relinkPairs(): void {
  for (let slot = 0; slot < bodies.count; slot++) bodyAt(slot).firstLink = 0;
  linkPairs(0, pairs.count);
}

export function reportPair(phase: i32, pair: Pair): Event {
  const a = bodyAt(pair.a);
  const b = bodyAt(pair.b);
  const isMixed = areMixed(a, b);
  const isTrigger = ((a.flags | b.flags) & TRIGGER) !== 0;
  // A trigger is named first, and otherwise the 3D collider of a mixed pair.
  const isTurned = isTrigger ? b.is(TRIGGER) : isMixed && a.isPlanar;
  let family = a.isPlanar ? PLANAR_EVENT : 0;
  if (isMixed) family = isTrigger ? MIXED_TRIGGER_EVENT : MIXED_EVENT;
  else if (isTrigger) family = TRIGGER_EVENT;
  return isTurned ? report(family + phase, b.id, a.id) : report(family + phase, a.id, b.id);
}

export function removePair(slot: i32): void {
  const pair = pairAt(slot);
  if ((pair.flags & TOUCHING) !== 0) reportPair(EXIT, pair);
  releaseManifolds(pair.firstManifold);
  detach(bodyAt(pair.a), 2 * slot + 1);
  detach(bodyAt(pair.b), 2 * slot + 2);
  pairs.release(slot);
}

export function removePairsOf(body: Body): void {
  while (body.firstLink !== 0) removePair(pairSlotOf(body.firstLink));
}

/** The slot of the pair that joins a body to the collider in `otherSlot`, or -1. */
export function findPair(body: Body, otherSlot: i32): i32 {
  for (let link = body.firstLink; link !== 0; link = linkAt(link).next)
    if (farEndOf(link) === otherSlot) return pairSlotOf(link);
  return -1;
}

/** Returns its slot. */
export function addPair(first: i32, second: i32): i32 {
  const isFirstLarger = bodyAt(first).geometry.reach >= bodyAt(second).geometry.reach;
  const slot = pairs.claim();
  const pair = pairAt(slot);
  pair.flags = LIVE;
  pair.a = isFirstLarger ? first : second;
  pair.b = isFirstLarger ? second : first;
  linkPair(slot);
  return slot;
}
