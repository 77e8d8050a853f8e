// One BVH of fat AABBs for each dimension. Edits keep it right, and a rebuild now and then keeps it good.

import { ACTIVE } from '../../src/state/codes';
import { bodies, bodyAt } from '../state/body';
import { staticList } from '../state/list';
import { addLeaf, Bvh, buildBvh, contains, Node } from './bvh';

const MAX_DEPTH = 48;

@unmanaged
class WorldBvh extends Bvh {
  /** How many more edits it takes before it is rebuilt. At 0 it is out of date, and edits are skipped. */
  credit: i32;
}

const bvhs = memory.data(64, 16);
/** For each slot, `2·(4·node + lane) + isPlanar + 1` if it is in a BVH that is up to date, or 0. */
const places = staticList(4);

// @inline
function bvhOf(isPlanar: bool): WorldBvh {
  return changetype<WorldBvh>(bvhs + usize(isPlanar) * 32);
}

// @inline
function setPlace(slot: i32, place: i32, isPlanar: bool): void {
  store<i32>(places.at(slot), 2 * place + i32(isPlanar) + 1);
}

export function reservePlaces(count: i32): void {
  places.reserve(count);
}

function rebuild(isPlanar: bool): void {
  const bvh = bvhOf(isPlanar);
  let count = 0;
  for (let slot = 0; slot < places.capacity; slot++) {
    if (((places.intAt(slot) - 1) & 1) === i32(isPlanar)) store<i32>(places.at(slot), 0);
    if (slot >= bodies.count) continue;
    const body = bodyAt(slot);
    if (!body.is(ACTIVE) || body.isPlanar !== isPlanar) continue;
    addLeaf(slot, body.fatLower, body.fatUpper);
    count++;
  }
  buildBvh(bvh);
  for (let place = 0; place < 4 * bvh.count; place++) {
    const child = bvh.node(place >> 2).child(place & 3);
    if (child < 0) setPlace(~child, place, isPlanar);
  }
  bvh.credit = 32 + count;
}

export function currentBvh(isPlanar: bool): Bvh {
  if (bvhOf(isPlanar).credit <= 0) rebuild(isPlanar);
  return bvhOf(isPlanar);
}

function shrinkAncestors(bvh: Bvh, start: Node): void {
  for (let node = start; node.parent >= 0; node = bvh.node(node.parent >> 2)) {
    const lower = f32x4.pmin(
      f32x4.pmin(node.lower(0), node.lower(1)),
      f32x4.pmin(node.lower(2), node.lower(3)),
    );
    const upper = f32x4.pmax(
      f32x4.pmax(node.upper(0), node.upper(1)),
      f32x4.pmax(node.upper(2), node.upper(3)),
    );
    const parent = bvh.node(node.parent >> 2);
    if (i32x4.bitmask(i32x4.ne(node.children, i32x4.splat(0))) !== 0)
      parent.setAabb(node.parent & 3, lower, upper);
    else parent.clear(node.parent & 3);
  }
}

// @inline
function girth(lower: v128, upper: v128): f32 {
  const size = f32x4.sub(upper, lower);
  return f32x4.extract_lane(size, 0) + f32x4.extract_lane(size, 1) + f32x4.extract_lane(size, 2);
}

/** A child that holds this AABB already, else an empty lane, else the child that would grow least. */
function chooseLane(node: Node, lower: v128, upper: v128): i32 {
  let best = 0;
  let lowestCost: f32 = Infinity;
  for (let lane = 0; lane < 4; lane++) {
    const child = node.child(lane);
    let cost = girth(lower, upper) * 0.25;
    if (child !== 0) {
      const joined = girth(f32x4.pmin(node.lower(lane), lower), f32x4.pmax(node.upper(lane), upper));
      cost = child < 0 ? joined * 0.5 : joined * 1.01 - girth(node.lower(lane), node.upper(lane));
    }
    if (cost >= lowestCost) continue;
    lowestCost = cost;
    best = lane;
  }
  return best;
}

function insert(slot: i32, isPlanar: bool, lower: v128, upper: v128): void {
  const bvh = bvhOf(isPlanar);
  let index = 0;
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const node = bvh.node(index);
    const lane = chooseLane(node, lower, upper);
    const oldLower = node.lower(lane);
    const oldUpper = node.upper(lane);
    const child = node.child(lane);
    node.setAabb(lane, f32x4.pmin(oldLower, lower), f32x4.pmax(oldUpper, upper));
    if (child > 0) {
      index = child;
      continue;
    }
    let place = 4 * index + lane;
    if (child < 0) {
      const added = bvh.addNode(place);
      bvh.node(index).setChild(lane, added);
      bvh.node(added).setAabb(0, oldLower, oldUpper);
      bvh.node(added).setChild(0, child);
      bvh.node(added).setAabb(1, lower, upper);
      setPlace(~child, 4 * added, isPlanar);
      place = 4 * added + 1;
    }
    bvh.node(place >> 2).setChild(place & 3, ~slot);
    setPlace(slot, place, isPlanar);
    return;
  }
  bvh.credit = 0;
}

/** Makes the BVHs agree with a slot's record, whether it has moved, come, gone or changed dimension. */
export function syncLeaf(slot: i32): void {
  const body = bodyAt(slot);
  const held = places.intAt(slot) - 1;
  const oldBvh = bvhOf((held & 1) !== 0);
  const bvh = bvhOf(body.isPlanar);
  if (held >= 0 && oldBvh.credit > 0) {
    const node = oldBvh.node(held >> 3);
    const lane = (held >> 1) & 3;
    const stays = body.is(ACTIVE) && oldBvh === bvh;
    if (
      stays &&
      i32x4.bitmask(
        v128.or(i32x4.ne(node.lower(lane), body.fatLower), i32x4.ne(node.upper(lane), body.fatUpper)),
      ) === 0
    )
      return;
    if (stays && node.parent >= 0) {
      const parent = bvh.node(node.parent >> 2);
      if (
        contains(parent.lower(node.parent & 3), parent.upper(node.parent & 3), body.fatLower, body.fatUpper)
      ) {
        node.setAabb(lane, body.fatLower, body.fatUpper);
        return;
      }
    }
    node.clear(lane);
    shrinkAncestors(oldBvh, node);
  }
  store<i32>(places.at(slot), 0);
  if (!body.is(ACTIVE) || bvh.credit <= 0) return;
  bvh.credit--;
  insert(slot, body.isPlanar, body.fatLower, body.fatUpper);
}

/** After a restore. */
export function syncLeaves(start: i32, end: i32): void {
  for (let slot = start; slot < end; slot++) syncLeaf(slot);
}
