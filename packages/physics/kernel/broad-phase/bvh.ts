// A bounding volume hierarchy (BVH) with four children to a node, so that one SIMD comparison tests them all. It is never
// saved: its form depends on history, so whatever is found through it must not depend on the order of finding.

import { claim, release } from '../jobs';
import { List, staticList } from '../state/list';

const NODE_BYTES = 128;
/** Below this depth a range is halved by count, so that no input can make the BVH deep. */
const SPATIAL_DEPTH = 24;

@unmanaged
export class Node {
  lowerX: v128;
  lowerY: v128;
  lowerZ: v128;
  upperX: v128;
  upperY: v128;
  upperZ: v128;
  /** A node's index, a leaf's item with its bits flipped, or 0 for an empty lane. */
  children: v128;
  /** The place `4·node + lane` that holds this node, or -1. */
  parent: i32;

  // @inline
  child(lane: i32): i32 {
    return load<i32>(changetype<usize>(this) + lane * 4, offsetof<Node>('children'));
  }

  // @inline
  setChild(lane: i32, child: i32): void {
    store<i32>(changetype<usize>(this) + lane * 4, child, offsetof<Node>('children'));
  }

  // @inline
  lower(lane: i32): v128 {
    const at = changetype<usize>(this) + lane * 4;
    return f32x4(load<f32>(at), load<f32>(at, 16), load<f32>(at, 32), 0);
  }

  // @inline
  upper(lane: i32): v128 {
    const at = changetype<usize>(this) + lane * 4;
    return f32x4(load<f32>(at, 48), load<f32>(at, 64), load<f32>(at, 80), 0);
  }

  setAabb(lane: i32, lower: v128, upper: v128): void {
    const at = changetype<usize>(this) + lane * 4;
    store<f32>(at, f32x4.extract_lane(lower, 0));
    store<f32>(at, f32x4.extract_lane(lower, 1), 16);
    store<f32>(at, f32x4.extract_lane(lower, 2), 32);
    store<f32>(at, f32x4.extract_lane(upper, 0), 48);
    store<f32>(at, f32x4.extract_lane(upper, 1), 64);
    store<f32>(at, f32x4.extract_lane(upper, 2), 80);
  }

  /** An inside-out AABB overlaps nothing. */
  // @inline
  clear(lane: i32): void {
    this.setAabb(lane, f32x4.splat(Infinity), f32x4.splat(-Infinity));
    this.setChild(lane, 0);
  }
}

/** A list of nodes, with the root first. */
@unmanaged
export class Bvh extends List {
  // @inline
  node(index: i32): Node {
    return changetype<Node>(this.pointer + index * NODE_BYTES);
  }

  addNode(parent: i32): i32 {
    const node = changetype<Node>(this.push());
    for (let lane = 0; lane < 4; lane++) node.clear(lane);
    node.parent = parent;
    return this.count - 1;
  }
}

@unmanaged
class Leaf {
  lower: v128;
  upper: v128;
  item: i32;
}

const LEAF_BYTES = 48;
const leaves = staticList(LEAF_BYTES);
const spread = memory.data(32, 16);

// @inline
function leafAt(index: i32): Leaf {
  return changetype<Leaf>(leaves.pointer + index * LEAF_BYTES);
}

/** Queues a leaf for the next `buildBvh`. */
// @inline
export function addLeaf(item: i32, lower: v128, upper: v128): void {
  const leaf = changetype<Leaf>(leaves.push());
  leaf.lower = lower;
  leaf.upper = upper;
  leaf.item = item;
}

/** Reorders a range of leaves about the middle of its longest axis, and returns where the second half starts. */
function split(start: i32, end: i32, depth: i32): i32 {
  let low = f32x4.splat(Infinity);
  let high = f32x4.splat(-Infinity);
  for (let i = start; i < end; i++) {
    const doubled = f32x4.add(leafAt(i).lower, leafAt(i).upper);
    low = f32x4.pmin(low, doubled);
    high = f32x4.pmax(high, doubled);
  }
  v128.store(spread, f32x4.sub(high, low));
  v128.store(spread, f32x4.add(high, low), 16);
  let axis: usize = load<f32>(spread, 4) > load<f32>(spread) ? 4 : 0;
  if (load<f32>(spread, 8) > load<f32>(spread + axis)) axis = 8;
  const middle = load<f32>(spread + axis, 16) * 0.5;
  let next = start;
  for (let i = start; i < end; i++) {
    const leaf = changetype<usize>(leafAt(i));
    if (load<f32>(leaf + axis) + load<f32>(leaf + axis, 16) >= middle) continue;
    const other = changetype<usize>(leafAt(next++));
    for (let at = 0; at < LEAF_BYTES; at += 16) {
      const held = v128.load(other + at);
      v128.store(other + at, v128.load(leaf + at));
      v128.store(leaf + at, held);
    }
  }
  return next === start || next === end || depth > SPATIAL_DEPTH ? (start + end) >> 1 : next;
}

function fillLane(bvh: Bvh, index: i32, lane: i32, start: i32, end: i32, depth: i32): void {
  if (start === end) return;
  let lower = leafAt(start).lower;
  let upper = leafAt(start).upper;
  for (let i = start + 1; i < end; i++) {
    lower = f32x4.pmin(lower, leafAt(i).lower);
    upper = f32x4.pmax(upper, leafAt(i).upper);
  }
  const child =
    end - start === 1 ? ~leafAt(start).item : buildNode(bvh, 4 * index + lane, start, end, depth + 1);
  bvh.node(index).setAabb(lane, lower, upper);
  bvh.node(index).setChild(lane, child);
}

function buildNode(bvh: Bvh, parent: i32, start: i32, end: i32, depth: i32): i32 {
  const index = bvh.addNode(parent);
  if (end - start <= 4) {
    for (let i = start; i < end; i++) fillLane(bvh, index, i - start, i, i + 1, depth);
    return index;
  }
  const middle = split(start, end, depth);
  const first = split(start, middle, depth);
  const third = split(middle, end, depth);
  fillLane(bvh, index, 0, start, first, depth);
  fillLane(bvh, index, 1, first, middle, depth);
  fillLane(bvh, index, 2, middle, third, depth);
  fillLane(bvh, index, 3, third, end, depth);
  return index;
}

/** Makes a BVH of the queued leaves. */
export function buildBvh(bvh: Bvh): void {
  bvh.stride = NODE_BYTES;
  bvh.count = 0;
  buildNode(bvh, -1, 0, leaves.count, 0);
  leaves.count = 0;
}

// Deeper than any BVH gets, at three waiting siblings a level.
const PENDING_BYTES = 1024;

/** Appends the items whose AABBs overlap this one. With `isBounded`, it returns false rather than let the list grow. */
// @inline
export function findOverlaps(bvh: Bvh, lower: v128, upper: v128, out: List, isBounded: bool = false): bool {
  const pending = claim<usize>(PENDING_BYTES);
  release(pending);
  const lowerX = f32x4.splat(f32x4.extract_lane(lower, 0));
  const lowerY = f32x4.splat(f32x4.extract_lane(lower, 1));
  const lowerZ = f32x4.splat(f32x4.extract_lane(lower, 2));
  const upperX = f32x4.splat(f32x4.extract_lane(upper, 0));
  const upperY = f32x4.splat(f32x4.extract_lane(upper, 1));
  const upperZ = f32x4.splat(f32x4.extract_lane(upper, 2));
  store<i32>(pending, 0);
  for (let depth = 1; depth > 0; ) {
    if (isBounded && out.count + 4 > out.capacity) return false;
    const node = bvh.node(load<i32>(pending + --depth * 4));
    const x = v128.and(f32x4.le(node.lowerX, upperX), f32x4.ge(node.upperX, lowerX));
    const y = v128.and(f32x4.le(node.lowerY, upperY), f32x4.ge(node.upperY, lowerY));
    const z = v128.and(f32x4.le(node.lowerZ, upperZ), f32x4.ge(node.upperZ, lowerZ));
    for (let lanes = i32x4.bitmask(v128.and(v128.and(x, y), z)); lanes !== 0; lanes &= lanes - 1) {
      const child = node.child(ctz(lanes));
      if (child < 0) out.pushInt(~child);
      else store<i32>(pending + depth++ * 4, child);
    }
  }
  return true;
}

// @inline
export function overlaps(lowerA: v128, upperA: v128, lowerB: v128, upperB: v128): bool {
  return i32x4.bitmask(v128.or(f32x4.gt(lowerA, upperB), f32x4.gt(lowerB, upperA))) === 0;
}

// @inline
export function contains(outerLower: v128, outerUpper: v128, lower: v128, upper: v128): bool {
  return i32x4.bitmask(v128.or(f32x4.gt(outerLower, lower), f32x4.gt(upper, outerUpper))) === 0;
}
