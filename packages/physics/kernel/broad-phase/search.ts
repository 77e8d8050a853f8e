// Finds the pairs that colliders lack once their fat AABBs have changed.

import { claim, inParallel, release } from '../jobs';
import { areMixed, fatAabbsMeet, flattened, lifted } from '../shapes/prisms';
import { Body, bodyAt } from '../state/body';
import { List, sharedList, staticList } from '../state/list';
import { farEndOf, linkAt } from '../state/pair';
import { settings } from '../state/settings';
import { sort } from '../state/sort';
import { findOverlaps } from './bvh';
import { needsPair, passesFilters } from './filter';
import { addPair } from './pairs';
import { currentBvh } from './world-bvh';

const MAX_NEIGHBOURS = 64;
const MAX_FINDS = 14;
/** In place of a count: there are too many for a job's scratch. */
const CROWDED = -1;

/** For each collider that searches: its slot, how many partners it lacks, and their slots. */
const finds = sharedList();
finds.stride = 4 * (2 + MAX_FINDS);
const neighbours = staticList(4);
const newKeys = staticList(8);

// @inline
function wantsPair(body: Body, other: Body): bool {
  if (other === body || !needsPair(body, other) || !passesFilters(body, other)) return false;
  return !areMixed(body, other) || fatAabbsMeet(body, other);
}

/** Returns false if `isBounded` and there are more than the list can hold. */
// @inline
function findNeighbours(body: Body, out: List, isBounded: bool): bool {
  out.count = 0;
  if (!findOverlaps(currentBvh(body.isPlanar), body.fatLower, body.fatUpper, out, isBounded)) return false;
  if (settings.mixes === 0) return true;
  const lower = body.isPlanar ? lifted(body, body.fatLower, -1) : flattened(body.fatLower);
  const upper = body.isPlanar ? lifted(body, body.fatUpper, 1) : flattened(body.fatUpper);
  return findOverlaps(currentBvh(!body.isPlanar), lower, upper, out, isBounded);
}

/** Stores the slots that a body lacks pairs with, and returns their number. */
// @inline
function findLacking(body: Body, near: List, out: usize): i32 {
  if (!findNeighbours(body, near, true)) return CROWDED;
  for (let link = body.firstLink; link !== 0; link = linkAt(link).next) {
    const partner = i32x4.splat(farEndOf(link));
    for (let at = near.pointer; at < near.at(near.count); at += 16)
      v128.store(at, v128.or(v128.load(at), i32x4.eq(v128.load(at), partner)));
  }
  let count = 0;
  for (let i = 0; i < near.count; i++) {
    if (near.intAt(i) < 0 || !wantsPair(body, bodyAt(near.intAt(i)))) continue;
    if (count === MAX_FINDS) return CROWDED;
    store<i32>(out + 4 * count++, near.intAt(i));
  }
  return count;
}

function searchRange(start: i32, end: i32): void {
  const near = claim<List>(offsetof<List>());
  near.pointer = claim<usize>(4 * MAX_NEIGHBOURS);
  near.capacity = MAX_NEIGHBOURS;
  near.stride = 4;
  for (let i = start; i < end; i++) {
    const find = finds.at(i);
    store<i32>(find, findLacking(bodyAt(load<i32>(find)), near, find + 8), 4);
  }
  release(near);
}

// @inline
function addKey(slot: i32, otherSlot: i32): void {
  store<u64>(newKeys.push(), (u64(min(slot, otherSlot)) << 32) | u64(max(slot, otherSlot)));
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

/** For a collider such as a floor, which has any number of neighbours. */
function searchCrowd(slot: i32): void {
  const body = bodyAt(slot);
  findNeighbours(body, neighbours, false);
  markPartners(body, 1);
  for (let i = 0; i < neighbours.count; i++) {
    const other = bodyAt(neighbours.intAt(i));
    if (other.isMarked === 0 && wantsPair(body, other)) addKey(slot, neighbours.intAt(i));
  }
  markPartners(body, 0);
}

/** Adds the pairs that these slots lack, in an order that owes nothing to the BVH's. */
export function findNewPairs(slots: List): void {
  if (slots.count === 0) return;
  // A job cannot rebuild a BVH.
  currentBvh(false);
  currentBvh(true);
  finds.reserve(slots.count);
  for (let i = 0; i < slots.count; i++) store<i32>(finds.at(i), slots.intAt(i));
  inParallel(0, slots.count, 64, searchRange);
  newKeys.count = 0;
  for (let i = 0; i < slots.count; i++) {
    const count = load<i32>(finds.at(i), 4);
    if (count === CROWDED) searchCrowd(slots.intAt(i));
    for (let k = 0; k < count; k++) addKey(slots.intAt(i), load<i32>(finds.at(i) + 4 * k, 8));
  }
  sort(newKeys.count, isKeyBefore, swapKeys);
  let lastKey: u64 = 0;
  for (let i = 0; i < newKeys.count; i++) {
    const key = load<u64>(newKeys.at(i));
    if (key === lastKey) continue;
    lastKey = key;
    addPair(i32(key >> 32), i32(key));
  }
}
