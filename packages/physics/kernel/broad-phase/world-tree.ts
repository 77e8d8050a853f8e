// One tree of loose bounds for each dimension. Edits keep it right, and a rebuild now and then keeps it good.

import { ACTIVE } from '../../src/state/codes';
import { bodies, bodyAt } from '../state/body';
import { staticList } from '../state/list';
import { addLeaf, buildTree, contains, Node, Tree } from './tree';

const MAX_DEPTH = 48;

@unmanaged
class WorldTree extends Tree {
  /** How many more edits it takes before it is rebuilt. At 0 it is out of date, and edits are skipped. */
  credit: i32;
}

const trees = memory.data(64, 16);
/** For each slot, `2·(4·node + lane) + isPlanar + 1` if it is in a tree that is up to date, or 0. */
const places = staticList(4);

// @inline
function treeOf(isPlanar: bool): WorldTree {
  return changetype<WorldTree>(trees + usize(isPlanar) * 32);
}

// @inline
function setPlace(slot: i32, place: i32, isPlanar: bool): void {
  store<i32>(places.at(slot), 2 * place + i32(isPlanar) + 1);
}

export function reservePlaces(count: i32): void {
  places.reserve(count);
}

function rebuild(isPlanar: bool): void {
  const tree = treeOf(isPlanar);
  let count = 0;
  for (let slot = 0; slot < places.capacity; slot++) {
    if (((places.intAt(slot) - 1) & 1) === i32(isPlanar)) store<i32>(places.at(slot), 0);
    if (slot >= bodies.count) continue;
    const body = bodyAt(slot);
    if (!body.is(ACTIVE) || body.isPlanar !== isPlanar) continue;
    addLeaf(slot, body.looseLower, body.looseUpper);
    count++;
  }
  buildTree(tree);
  for (let place = 0; place < 4 * tree.count; place++) {
    const child = tree.node(place >> 2).child(place & 3);
    if (child < 0) setPlace(~child, place, isPlanar);
  }
  tree.credit = 32 + count;
}

export function currentTree(isPlanar: bool): Tree {
  if (treeOf(isPlanar).credit <= 0) rebuild(isPlanar);
  return treeOf(isPlanar);
}

function shrinkAncestors(tree: Tree, start: Node): void {
  for (let node = start; node.parent >= 0; node = tree.node(node.parent >> 2)) {
    const lower = f32x4.pmin(
      f32x4.pmin(node.lower(0), node.lower(1)),
      f32x4.pmin(node.lower(2), node.lower(3)),
    );
    const upper = f32x4.pmax(
      f32x4.pmax(node.upper(0), node.upper(1)),
      f32x4.pmax(node.upper(2), node.upper(3)),
    );
    const parent = tree.node(node.parent >> 2);
    if (i32x4.bitmask(i32x4.ne(node.children, i32x4.splat(0))) !== 0)
      parent.setBounds(node.parent & 3, lower, upper);
    else parent.clear(node.parent & 3);
  }
}

// @inline
function girth(lower: v128, upper: v128): f32 {
  const size = f32x4.sub(upper, lower);
  return f32x4.extract_lane(size, 0) + f32x4.extract_lane(size, 1) + f32x4.extract_lane(size, 2);
}

/** A child that holds these bounds already, else an empty lane, else the child that would grow least. */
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
  const tree = treeOf(isPlanar);
  let index = 0;
  for (let depth = 0; depth < MAX_DEPTH; depth++) {
    const node = tree.node(index);
    const lane = chooseLane(node, lower, upper);
    const oldLower = node.lower(lane);
    const oldUpper = node.upper(lane);
    const child = node.child(lane);
    node.setBounds(lane, f32x4.pmin(oldLower, lower), f32x4.pmax(oldUpper, upper));
    if (child > 0) {
      index = child;
      continue;
    }
    let place = 4 * index + lane;
    if (child < 0) {
      const added = tree.addNode(place);
      tree.node(index).setChild(lane, added);
      tree.node(added).setBounds(0, oldLower, oldUpper);
      tree.node(added).setChild(0, child);
      tree.node(added).setBounds(1, lower, upper);
      setPlace(~child, 4 * added, isPlanar);
      place = 4 * added + 1;
    }
    tree.node(place >> 2).setChild(place & 3, ~slot);
    setPlace(slot, place, isPlanar);
    return;
  }
  tree.credit = 0;
}

/** Makes the trees agree with a slot's record, whether it has moved, come, gone or changed dimension. */
export function syncLeaf(slot: i32): void {
  const body = bodyAt(slot);
  const held = places.intAt(slot) - 1;
  const oldTree = treeOf((held & 1) !== 0);
  const tree = treeOf(body.isPlanar);
  if (held >= 0 && oldTree.credit > 0) {
    const node = oldTree.node(held >> 3);
    const lane = (held >> 1) & 3;
    const stays = body.is(ACTIVE) && oldTree === tree;
    if (
      stays &&
      i32x4.bitmask(
        v128.or(i32x4.ne(node.lower(lane), body.looseLower), i32x4.ne(node.upper(lane), body.looseUpper)),
      ) === 0
    )
      return;
    if (stays && node.parent >= 0) {
      const parent = tree.node(node.parent >> 2);
      if (
        contains(
          parent.lower(node.parent & 3),
          parent.upper(node.parent & 3),
          body.looseLower,
          body.looseUpper,
        )
      ) {
        node.setBounds(lane, body.looseLower, body.looseUpper);
        return;
      }
    }
    node.clear(lane);
    shrinkAncestors(oldTree, node);
  }
  store<i32>(places.at(slot), 0);
  if (!body.is(ACTIVE) || tree.credit <= 0) return;
  tree.credit--;
  insert(slot, body.isPlanar, body.looseLower, body.looseUpper);
}

/** After a restore. */
export function syncLeaves(start: i32, end: i32): void {
  for (let slot = start; slot < end; slot++) syncLeaf(slot);
}
