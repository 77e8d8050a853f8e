// Solves all the joints that form trees at once, exactly and in linear time. Iteration would pass a load along a
// chain one link at a time, and let a heavy weight stretch it.
//
// This is Gaussian elimination from the leaves inwards, which creates no new coupling. Eliminating a joint folds
// what hangs from it into the 6×6 inverse mass W (`mobility`) of its parent p:
//
//   K = Jp·Wp·Jpᵀ + Jc·Wc·Jcᵀ + γ,   Wp ← Wp - Wp·Jpᵀ·K⁻¹·Jp·Wp.
//
// Joints to what cannot be pushed go first, so a bridge that is held at both ends is a tree too.

import { sixAt, staticSix } from '../algebra/six';
import { staticList } from '../state/list';
import { locksOf, pickRows, reviseRows } from './active-set';
import { Member, memberAt, members } from './members';
import { correction, leastPivot, MAX_ROWS, System } from './system';

/** How often a tree may be solved anew for limits and motors that have come to their bounds, or left them. */
const MAX_REVISIONS = 4;

/** Pointers to systems, in order of elimination. */
const order = staticList(4);
/** Those among them whose rows come and go: they have limits or drives, or may break. */
const changeable = staticList(4);
/** Pointers to the members that stand for trees. */
const roots = staticList(4);
const childResponses = memory.data(48 * MAX_ROWS, 16);
const childResponse = staticSix();

// @inline
function systemAt(index: i32): System {
  return load<System>(order.at(index));
}

function treeOf(member: Member): Member {
  let at = member;
  while (at.tree !== at) {
    at.tree = at.tree.tree;
    at = at.tree;
  }
  return at;
}

export function clearTrees(): void {
  order.count = 0;
  changeable.count = 0;
  roots.count = 0;
  for (let index = 0; index < members.count; index++) memberAt(index).tree = memberAt(index);
}

// @inline
function toggleBranch(member: Member, system: System, change: i32): void {
  member.branchCount += change;
  member.branches ^= changetype<usize>(system);
}

/** Takes a joint into the trees, unless it would close a loop. */
export function offerToTrees(system: System): void {
  const a = system.a;
  const b = system.b;
  const isBranch = a.isPushed && b.isPushed;
  system.isInTree = !(isBranch && treeOf(a) === treeOf(b));
  if (!system.isInTree) {
    treeOf(a).holdCount += 2;
    return;
  }
  system.picked = locksOf(system);
  if (system.count > system.springStart || system.joint.isBreakable) store<System>(changeable.push(), system);
  if (isBranch) {
    treeOf(b).holdCount += treeOf(a).holdCount;
    treeOf(a).tree = treeOf(b);
    toggleBranch(a, system, 1);
    toggleBranch(b, system, 1);
  } else {
    system.isParentA = a.isPushed;
    treeOf(system.parent).holdCount++;
    store<System>(order.push(), system);
  }
}

export function orderTrees(): void {
  for (let index = 1; index < members.count; index++) {
    for (let leaf = memberAt(index); leaf.branchCount === 1; ) {
      const system = changetype<System>(leaf.branches);
      system.isParentA = system.b === leaf;
      store<System>(order.push(), system);
      toggleBranch(leaf, system, -1);
      leaf = system.parent;
      toggleBranch(leaf, system, -1);
    }
    memberAt(index).tree = treeOf(memberAt(index));
    if (memberAt(index).tree === memberAt(index)) store<Member>(roots.push(), memberAt(index));
  }
  outdateTrees();
}

/** After the rows have moved. */
export function outdateTrees(): void {
  markRoots(true);
}

function markRoots(isOutdated: bool): void {
  for (let index = 0; index < roots.count; index++) load<Member>(roots.at(index)).isOutdated = isOutdated;
}

function eliminate(system: System): void {
  const parent = system.parent.mobility;
  const child = system.child.mobility;
  const isParentA = system.isParentA;
  const picked = system.picked;
  for (let rows = picked; rows !== 0; rows &= rows - 1) {
    const i = ctz(rows);
    const row = system.row(i);
    const line = system.treeLine(i);
    const onChild = row.on(!isParentA);
    row.response.setProduct(parent, row.on(isParentA));
    childResponse.setProduct(child, onChild);
    let pivot = row.response.dot(row.on(isParentA)) + childResponse.dot(onChild) + row.give + row.slack;
    for (let earlier = picked ^ rows; earlier !== 0; earlier &= earlier - 1) {
      const j = ctz(earlier);
      const other = system.row(j);
      // What the earlier rows have already taken out of both responses makes this the reduced entry.
      const entry = row.response.dot(other.on(isParentA)) + childResponse.dot(other.on(!isParentA));
      const share = entry * other.treeMass;
      store<f64>(line + j * 8, entry);
      pivot -= entry * share;
      row.response.add(other.response, -share);
      childResponse.add(sixAt(childResponses, j), -share);
    }
    sixAt(childResponses, i).copy(childResponse);
    row.treeMass = pivot > leastPivot(system, row) ? 1 / pivot : 0;
  }
  for (let rows = picked; rows !== 0; rows &= rows - 1) {
    const row = system.row(ctz(rows));
    for (let k = 0; k < 6; k++) sixAt(parent, k).add(row.response, -row.response.at(k) * row.treeMass);
  }
}

function sweepInwards(system: System, rate: f64): void {
  const picked = system.picked;
  for (let rows = picked; rows !== 0; rows &= rows - 1) {
    const i = ctz(rows);
    const row = system.row(i);
    const line = system.treeLine(i);
    let speed = row.on(false).dot(system.b.velocity) - row.on(true).dot(system.a.velocity);
    if (i >= system.springStart) speed += row.give * row.impulse - row.wanted;
    else if (rate > 0) speed += row.give * row.impulse + correction(row.error, rate);
    for (let earlier = picked ^ rows; earlier !== 0; earlier &= earlier - 1)
      speed += load<f64>(line + ctz(earlier) * 8) * system.row(ctz(earlier)).change;
    row.change = -speed * row.treeMass;
  }
  const sense: f64 = system.isParentA ? -1 : 1;
  const velocity = system.parent.velocity;
  for (let rows = picked; rows !== 0; rows &= rows - 1)
    velocity.add(system.row(ctz(rows)).response, sense * system.row(ctz(rows)).change);
}

function sweepOutwards(system: System): void {
  const picked = system.picked;
  const sense: f64 = system.isParentA ? -1 : 1;
  for (let rows = picked; rows !== 0; ) {
    const i = 31 - clz(rows);
    const row = system.row(i);
    let speed = sense * row.response.dot(system.parent.impulse);
    for (let later = picked ^ rows; later !== 0; later &= later - 1)
      speed += load<f64>(system.treeLine(ctz(later)) + i * 8) * system.row(ctz(later)).change;
    row.change -= speed * row.treeMass;
    row.impulse += row.change;
    rows ^= 1 << i;
  }
  for (let rows = picked; rows !== 0; rows &= rows - 1) {
    const row = system.row(ctz(rows));
    system.a.impulse.add(row.on(true), -row.change);
    system.b.impulse.add(row.on(false), row.change);
  }
}

/** Solves the trees that are outdated, or all of them. */
function sweep(isForAll: bool, rate: f64): void {
  for (let index = 1; index < members.count; index++) {
    const member = memberAt(index);
    if (member.tree.isOutdated) member.resetMobility();
    else if (!isForAll) continue;
    member.loadVelocity(member.velocity);
    member.impulse.clear();
  }
  for (let index = 0; index < order.count; index++) {
    const system = systemAt(index);
    if (system.parent.tree.isOutdated) eliminate(system);
    system.isSwept = isForAll || system.parent.tree.isOutdated;
    if (system.isSwept) sweepInwards(system, rate);
  }
  for (let index = order.count - 1; index >= 0; index--)
    if (systemAt(index).isSwept) sweepOutwards(systemAt(index));
  for (let index = 1; index < members.count; index++) {
    const member = memberAt(index);
    if (isForAll || member.tree.isOutdated) member.push(member.impulse);
  }
  markRoots(false);
}

/** Returns whether that is a change. */
// @inline
function pick(system: System, rows: i32): bool {
  if (rows === system.picked) return false;
  system.picked = rows;
  system.parent.tree.isOutdated = true;
  return true;
}

/** `rate` is the share of a lock's error that becomes a speed, per second. */
export function solveTrees(rate: f64): void {
  for (let index = 0; index < changeable.count; index++) {
    const system = load<System>(changeable.at(index));
    pick(system, system.isBroken ? 0 : pickRows(system));
  }
  sweep(true, rate);
  for (let revision = 0; revision <= MAX_REVISIONS; revision++) {
    let isSettled = true;
    for (let index = 0; index < changeable.count; index++) {
      const system = load<System>(changeable.at(index));
      if (!system.isSwept || system.count === system.motorStart || system.isBroken) continue;
      if (pick(system, reviseRows(system))) isSettled = false;
    }
    if (isSettled) return;
    // The last solution is not checked, so it may hold only rows that have no bounds.
    for (let index = 0; revision === MAX_REVISIONS && index < order.count; index++) {
      const system = systemAt(index);
      if (system.parent.tree.isOutdated) system.picked &= locksOf(system);
    }
    sweep(false, rate);
  }
}
