// Which bodies sweep, and what each may meet on its way.

import {
  ANY_SWEEP,
  ATTACHED,
  DYNAMIC,
  KINEMATIC,
  SWEEPS_ALWAYS,
  SWEEPS_IF_FAST,
} from '../../src/state/codes';
import { staticAabb } from '../algebra/frame';
import { addLeaf, Bvh, buildBvh, findOverlaps, overlaps } from '../broad-phase/bvh';
import { passesFilters } from '../broad-phase/filter';
import { currentBvh } from '../broad-phase/world-bvh';
import { areMixed, flattened, lifted } from '../shapes/prisms';
import { moverAt, movers } from '../solver/movers';
import { Body, bodyAt } from '../state/body';
import { staticList } from '../state/list';
import { farEndOf, linkAt } from '../state/pair';
import { settings } from '../state/settings';
import { sort } from '../state/sort';
import { Sweep, staticSweep } from './sweep';

/** Metres in a tick. Two bodies that are slower than this are within the ordinary look-ahead of one another. */
export const FAST: f64 = 0.1;

/** Slots, in order. */
export const targets = staticList(4);

/** The world's BVHs know where the fast movers start, and this one where they go. */
const fastBvh = changetype<Bvh>(memory.data(16, 16));
const found = staticList(4);
const aabb = staticAabb();
const sweep = staticSweep();

/** A body's own mode, or its nearest ancestor's, or the context's. */
function modeOf(body: Body): i32 {
  let holder = body;
  while (!holder.is(ANY_SWEEP) && holder.parent !== 0) holder = bodyAt(holder.parent - 1);
  return holder.is(ANY_SWEEP) ? holder.flags & ANY_SWEEP : i32(settings.sweepMode);
}

/** Whether it sweeps against everything. Only what moves ever does. */
export function needsCcd(sweep: Sweep): bool {
  const body = sweep.body;
  // An attachment goes where its carrier does, so a kinematic one cannot be stopped short.
  if (body.isStatic || (body.is(ATTACHED) && body.is(KINEMATIC))) return false;
  const mode = modeOf(body);
  return mode === SWEEPS_ALWAYS || (mode === SWEEPS_IF_FAST && sweep.travel > body.geometry.innerRadius);
}

/** Whether a body that goes `travel` metres in a tick sweeps against what is not dynamic, and no more. */
// @inline
export function sweepsScenery(body: Body, travel: f64): bool {
  return travel > 0.5 * body.geometry.innerRadius && body.is(DYNAMIC) && modeOf(body) === 0;
}

/** Whether anything that is not dynamic reaches into a body's fat AABB. */
export function hasSceneryNear(body: Body): bool {
  for (let link = body.firstLink; link !== 0; link = linkAt(link).next)
    if (!bodyAt(farEndOf(link)).is(DYNAMIC)) return true;
  return false;
}

function loadAabb(sweep: Sweep, margin: f64): void {
  const shift = sweep.shift;
  aabb.centre.setSum(sweep.start, shift, 0.5);
  aabb.half.set(0.5 * abs(shift.x), 0.5 * abs(shift.y), 0.5 * abs(shift.z));
  aabb.grow(sweep.reach + margin);
}

/** Dynamic bodies are left out unless `maySweep` says that something sweeps against them. */
export function indexFastMovers(isSolved: bool, maySweep: bool): void {
  for (let index = 1; index < movers.count; index++) {
    const slot = moverAt(index).slot;
    if (moverAt(index).travel < f32(0.5 * FAST) || (moverAt(index).isDynamic && !maySweep)) continue;
    sweep.set(bodyAt(slot), isSolved);
    if (!(sweep.travel > FAST)) continue;
    loadAabb(sweep, 0);
    // Height never parts two 2D bodies.
    if (sweep.body.isPlanar) aabb.half.y = 1e9;
    addLeaf(slot, aabb.lowerLanes(), aabb.upperLanes());
  }
  buildBvh(fastBvh);
}

function isBefore(i: i32, j: i32): bool {
  return found.intAt(i) < found.intAt(j);
}

function swap(i: i32, j: i32): void {
  const held = found.intAt(i);
  store<i32>(found.at(i), found.intAt(j));
  store<i32>(found.at(j), held);
}

/** Fills `targets`, triggers included, and dynamic bodies unless `isForScenery`. */
export function findTargets(sweep: Sweep, isForScenery: bool): void {
  const body = sweep.body;
  loadAabb(sweep, FAST);
  const lower = aabb.lowerLanes();
  const upper = aabb.upperLanes();
  const tallLower = lifted(body, lower, -1);
  const tallUpper = lifted(body, upper, 1);
  found.count = 0;
  if (body.isPlanar || settings.mixes !== 0)
    findOverlaps(currentBvh(true), flattened(lower), flattened(upper), found);
  if (!body.isPlanar || settings.mixes !== 0) findOverlaps(currentBvh(false), tallLower, tallUpper, found);
  findOverlaps(fastBvh, tallLower, tallUpper, found);
  let kept = 0;
  for (let i = 0; i < found.count; i++)
    if (!isForScenery || !bodyAt(found.intAt(i)).is(DYNAMIC)) store<i32>(found.at(kept++), found.intAt(i));
  found.count = kept;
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
