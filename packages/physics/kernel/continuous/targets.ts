// Which bodies sweep, and what each may meet on its way.

import { ANY_SWEEP, SWEEPS_ALWAYS, SWEEPS_IF_FAST } from '../../src/state/codes';
import { staticBounds } from '../algebra/frame';
import { passesFilters } from '../broad-phase/filter';
import { addLeaf, buildTree, findOverlaps, overlaps, Tree } from '../broad-phase/tree';
import { currentTree } from '../broad-phase/world-tree';
import { areMixed, flattened, lifted } from '../shapes/prisms';
import { moverAt, movers } from '../solver/movers';
import { Body, bodyAt } from '../state/body';
import { staticList } from '../state/list';
import { settings } from '../state/settings';
import { sort } from '../state/sort';
import { Course, staticCourse } from './course';

/** Metres in a tick. Two bodies that are slower than this are within the ordinary look-ahead of one another. */
export const FAST: f64 = 0.1;

/** Slots, in order. */
export const targets = staticList(4);

/** The world's trees know where the fast movers start, and this one where they go. */
const fastTree = changetype<Tree>(memory.data(16, 16));
const found = staticList(4);
const bounds = staticBounds();
const course = staticCourse();

/** A body's own mode, or its nearest ancestor's, or the context's. Only what moves ever sweeps. */
export function sweeps(path: Course): bool {
  let holder = path.body;
  if (holder.isStatic) return false;
  while (!holder.is(ANY_SWEEP) && holder.parent !== 0) holder = bodyAt(holder.parent - 1);
  const mode = holder.is(ANY_SWEEP) ? holder.flags & ANY_SWEEP : i32(settings.sweepMode);
  return mode === SWEEPS_ALWAYS || (mode === SWEEPS_IF_FAST && path.travel > path.body.geometry.innerRadius);
}

function loadBounds(path: Course, margin: f64): void {
  const shift = path.shift;
  bounds.centre.setSum(path.start, shift, 0.5);
  bounds.half.set(0.5 * abs(shift.x), 0.5 * abs(shift.y), 0.5 * abs(shift.z));
  bounds.grow(path.reach + margin);
}

export function indexFastMovers(isSolved: bool): void {
  for (let index = 1; index < movers.count; index++) {
    const slot = moverAt(index).slot;
    course.set(bodyAt(slot), isSolved);
    if (!(course.travel > FAST)) continue;
    loadBounds(course, 0);
    // Height never parts two 2D bodies.
    if (course.body.isPlanar) bounds.half.y = 1e9;
    addLeaf(slot, bounds.lowerLanes(), bounds.upperLanes());
  }
  buildTree(fastTree);
}

function isBefore(i: i32, j: i32): bool {
  return found.intAt(i) < found.intAt(j);
}

function swap(i: i32, j: i32): void {
  const held = found.intAt(i);
  store<i32>(found.at(i), found.intAt(j));
  store<i32>(found.at(j), held);
}

/** Fills `targets`, triggers included. */
export function findTargets(path: Course): void {
  const body = path.body;
  loadBounds(path, FAST);
  const lower = bounds.lowerLanes();
  const upper = bounds.upperLanes();
  const tallLower = lifted(body, lower, -1);
  const tallUpper = lifted(body, upper, 1);
  found.count = 0;
  if (body.isPlanar || settings.mixes !== 0)
    findOverlaps(currentTree(true), flattened(lower), flattened(upper), found);
  if (!body.isPlanar || settings.mixes !== 0) findOverlaps(currentTree(false), tallLower, tallUpper, found);
  findOverlaps(fastTree, tallLower, tallUpper, found);
  sort(found.count, isBefore, swap);
  targets.count = 0;
  for (let i = 0; i < found.count; i++) {
    const other = bodyAt(found.intAt(i));
    if (other === body || (i > 0 && found.intAt(i) === found.intAt(i - 1))) continue;
    if (areMixed(body, other) && (settings.mixes === 0 || isOutOfHeight(other, lower, upper))) continue;
    if (passesFilters(body, other)) targets.pushInt(found.intAt(i));
  }
}

function isOutOfHeight(other: Body, lower: v128, upper: v128): bool {
  return other.isPlanar && !overlaps(lower, upper, lifted(other, lower, -1), lifted(other, upper, 1));
}
