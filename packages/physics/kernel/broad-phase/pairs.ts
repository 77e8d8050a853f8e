import { EXIT, LIVE, PLANAR_EVENT, TOUCHING, TRIGGER, TRIGGER_EVENT } from '../../src/state/codes';
import { Body, bodies, bodyAt } from '../state/body';
import { Event, report } from '../state/events';
import { List, staticList } from '../state/list';
import { farEndOf, linkAt, Pair, pairAt, pairSlotOf, pairs, releaseManifolds } from '../state/pair';
import { sort } from '../state/sort';
import { needsPair, passesFilters } from './filter';
import { findOverlaps } from './tree';
import { currentTree } from './world-tree';

const neighbours = staticList(4);
const newKeys = staticList(8);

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

/** After a restore. */
export function relinkPairs(): void {
  for (let slot = 0; slot < bodies.count; slot++) bodyAt(slot).firstLink = 0;
  for (let slot = 0; slot < pairs.count; slot++) if (pairAt(slot).flags !== 0) linkPair(slot);
}

export function reportPair(phase: i32, pair: Pair): Event {
  const a = bodyAt(pair.a);
  const b = bodyAt(pair.b);
  if (b.is(TRIGGER)) return report(TRIGGER_EVENT + phase, b.id, a.id);
  return report(phase + (a.is(TRIGGER) ? TRIGGER_EVENT : a.isPlanar ? PLANAR_EVENT : 0), a.id, b.id);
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

function markPartners(body: Body, mark: i32): void {
  for (let link = body.firstLink; link !== 0; link = linkAt(link).next)
    bodyAt(farEndOf(link)).isMarked = mark;
}

function isKeyBefore(i: i32, j: i32): bool {
  return load<u64>(newKeys.at(i)) < load<u64>(newKeys.at(j));
}

function swapKeys(i: i32, j: i32): void {
  const held = load<u64>(newKeys.at(i));
  store<u64>(newKeys.at(i), load<u64>(newKeys.at(j)));
  store<u64>(newKeys.at(j), held);
}

/** Adds the pairs that these slots lack, in an order that owes nothing to the tree's. */
export function findNewPairs(slots: List): void {
  newKeys.count = 0;
  for (let i = 0; i < slots.count; i++) {
    const slot = slots.intAt(i);
    const body = bodyAt(slot);
    neighbours.count = 0;
    findOverlaps(currentTree(body.isPlanar), body.looseLower, body.looseUpper, neighbours);
    markPartners(body, 1);
    for (let k = 0; k < neighbours.count; k++) {
      const otherSlot = neighbours.intAt(k);
      const other = bodyAt(otherSlot);
      if (otherSlot === slot || other.isMarked !== 0 || !needsPair(body, other)) continue;
      if (!passesFilters(body, other)) continue;
      store<u64>(newKeys.push(), (u64(min(slot, otherSlot)) << 32) | u64(max(slot, otherSlot)));
    }
    markPartners(body, 0);
  }
  sort(newKeys.count, isKeyBefore, swapKeys);
  let lastKey: u64 = 0;
  for (let i = 0; i < newKeys.count; i++) {
    const key = load<u64>(newKeys.at(i));
    if (key === lastKey) continue;
    lastKey = key;
    const low = i32(key >> 32);
    const high = i32(key);
    const isLowLarger = bodyAt(low).geometry.reach >= bodyAt(high).geometry.reach;
    const slot = pairs.claim();
    const pair = pairAt(slot);
    pair.flags = LIVE;
    pair.a = isLowLarger ? low : high;
    pair.b = isLowLarger ? high : low;
    linkPair(slot);
  }
}
