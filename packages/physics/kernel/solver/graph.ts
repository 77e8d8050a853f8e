// The constraint graph. Union-find joins bodies into islands, and greedy colouring gives no dynamic body two manifolds
// of one colour, so that those of a colour can be solved at once.

import { least } from '../algebra/vec';
import { Pair } from '../generated/records';
import { Body, bodyAt } from '../state/body';
import { clock } from '../state/clock';
import { sharedList, staticList } from '../state/list';
import { manifoldAt, pairAt, pairs } from '../state/pair';
import { settings } from '../state/settings';
import { addBatch, batches, clearBatches } from './batch';
import { Mover, moverAt } from './movers';
import { MAX_PUSH_OUT } from './tuning';

/** Manifolds that no colour can take get this one, and a batch each. */
const OVERFLOW = 32;
/** A bin for each colour and number of points, first in 2D and then in 3D. */
const BINS_PER_COLOUR = 4;
const SOLID_BINS = (OVERFLOW + 1) * BINS_PER_COLOUR;
const BIN_COUNT = 2 * SOLID_BINS;
/** The share of the smaller body's inner radius beyond which an overlap is deep. */
const DEEP: f64 = 0.25;

@unmanaged
export class Contact {
  pair: Pair;
  manifold: i32;
  /** One of its dynamic bodies. */
  mover: i32;
  bin: u16;
  /** How many rows it needs that resist turning. */
  turnCount: u8;
  /** Whether it is bouncy, and once it is sorted, whether it is so in a chain. */
  isChained: bool;
}

/** The batches of one colour. */
@unmanaged
export class Colour {
  start: i32;
  end: i32;
  /** If so, they share bodies, and must be solved in order. */
  isOverflow: i32;
  isPlanar: i32;
}

const contacts = staticList(offsetof<Contact>());
/** Those of one tier, in the order in which they are solved. */
const ordered = sharedList();
ordered.stride = offsetof<Contact>();
/** The 2D ones come first. */
export const colours = staticList(offsetof<Colour>());
const binEnds = memory.data(BIN_COUNT * 4, 4);

// @inline
export function contactAt(index: i32): Contact {
  return changetype<Contact>(ordered.pointer + index * offsetof<Contact>());
}

// @inline
export function islandOf(index: i32): i32 {
  let at = index;
  for (let parent = moverAt(at).island; parent !== at; parent = moverAt(at).island) {
    const grandparent = moverAt(parent).island;
    moverAt(at).island = grandparent;
    at = grandparent;
  }
  return at;
}

/** The lower index stands for both, which keeps the trees shallow, as pairs mostly come in order of their bodies. */
// @inline
function join(a: i32, b: i32): void {
  if (moverAt(a).island === moverAt(b).island) return;
  const first = islandOf(a);
  const second = islandOf(b);
  moverAt(max(first, second)).island = min(first, second);
}

/** Bodies that are deep in one another part no faster than they came, or than overlaps are undone. */
function limitSpeeds(pair: Pair, a: Body, b: Body, moverA: Mover, moverB: Mover): void {
  if (f64(pair.clearance) > -DEEP * least(a.geometry.innerRadius, b.geometry.innerRadius)) return;
  const limit = max(MAX_PUSH_OUT, max(freeSpeedOf(moverA, a), freeSpeedOf(moverB, b)));
  moverA.speedLimit = max(moverA.speedLimit, limit);
  moverB.speedLimit = max(moverB.speedLimit, limit);
}

// @inline
function freeSpeedOf(mover: Mover, body: Body): f32 {
  return (
    mover.travel / f32(settings.deltaSeconds) + f32(mover.freeLinear.length() - body.linearVelocity.length())
  );
}

export function buildGraph(): void {
  contacts.count = 0;
  for (let slot = 0, count = pairs.count; slot < count; slot++) {
    const pair = pairAt(slot);
    if (pair.firstManifold === 0) continue;
    const a = bodyAt(pair.a);
    const b = bodyAt(pair.b);
    const moverA = moverAt(a.solverIndex);
    const moverB = moverAt(b.solverIndex);
    const isPushedA = moverA.isDynamic;
    const isPushedB = moverB.isDynamic;
    if (!isPushedA && !isPushedB) continue;
    const areBothPushed = isPushedA && isPushedB;
    const isPlanar = a.isPlanar && b.isPlanar;
    pair.solvedAt = clock.step;
    pair.impulse = 0;
    pair.approachSpeed = 0;
    moverA.isSolved = true;
    moverB.isSolved = true;
    if (a.isPlanar !== b.isPlanar) (a.isPlanar ? moverA : moverB).isShared = true;
    if (areBothPushed) {
      join(a.solverIndex, b.solverIndex);
      if (pair.clearance < -1e-3) limitSpeeds(pair, a, b, moverA, moverB);
    }
    for (let at = pair.firstManifold; at !== 0; at = manifoldAt(at - 1).next) {
      const manifold = manifoldAt(at - 1);
      const free = ~((isPushedA ? moverA.colours : 0) | (isPushedB ? moverB.colours : 0));
      // Contacts with the ground take the last colours, so that they have the last word.
      const colour = free === 0 ? OVERFLOW : areBothPushed ? i32(ctz(free)) : 31 - i32(clz(free));
      moverA.colours |= 1 << colour;
      moverB.colours |= 1 << colour;
      const contact = changetype<Contact>(contacts.push());
      contact.pair = pair;
      contact.manifold = at - 1;
      contact.mover = isPushedB ? b.solverIndex : a.solverIndex;
      contact.bin = u16((isPlanar ? 0 : SOLID_BINS) + colour * BINS_PER_COLOUR + 4 - manifold.pointCount);
      const twists = !isPlanar & (i32(manifold.pointCount > 1) | i32(manifold.spinningLever > 0));
      contact.turnCount = u8(select<i32>(isPlanar ? 1 : 3, twists, manifold.rollingLever > 0));
      contact.isChained = manifold.restitution > 0;
      if (!contact.isChained || !areBothPushed) continue;
      moverA.bounces = u8(min(2, moverA.bounces + 1));
      moverB.bounces = u8(min(2, moverB.bounces + 1));
    }
  }
}

// @inline
function binEnd(bin: i32): usize {
  return binEnds + bin * 4;
}

/** A counting sort. `tier` is -1 if there is only one. */
function sortByBin(tier: i32): void {
  memory.fill(binEnds, 0, BIN_COUNT * 4);
  const end = contacts.at(contacts.count);
  for (let at = contacts.pointer; at !== end; at += offsetof<Contact>()) {
    const contact = changetype<Contact>(at);
    if (tier < 0 || moverAt(contact.mover).tier === tier)
      store<i32>(binEnd(contact.bin), load<i32>(binEnd(contact.bin)) + 1);
  }
  let start = 0;
  for (let bin = 0; bin < BIN_COUNT; bin++) {
    const count = load<i32>(binEnd(bin));
    store<i32>(binEnd(bin), start);
    start += count;
  }
  ordered.reserve(start);
  for (let at = contacts.pointer; at !== end; at += offsetof<Contact>()) {
    const contact = changetype<Contact>(at);
    if (tier >= 0 && moverAt(contact.mover).tier !== tier) continue;
    const index = load<i32>(binEnd(contact.bin));
    store<i32>(binEnd(contact.bin), index + 1);
    v128.store(changetype<usize>(contactAt(index)), v128.load(at));
    if (contact.isChained) contactAt(index).isChained = moverAt(moverAt(contact.mover).island).hasChain;
  }
}

/** Lays out the batches of one tier, or of all if that is -1. Within a colour, manifolds with more points come first. */
export function planBatches(tier: i32): void {
  sortByBin(tier);
  clearBatches();
  colours.count = 0;
  for (let bin = 0, next = 0; bin < BIN_COUNT; bin += BINS_PER_COLOUR) {
    const end = load<i32>(binEnd(bin + BINS_PER_COLOUR - 1));
    if (next === end) continue;
    const isPlanar = bin < SOLID_BINS;
    const colour = changetype<Colour>(colours.push());
    colour.isPlanar = i32(isPlanar);
    colour.isOverflow = i32(bin % SOLID_BINS === OVERFLOW * BINS_PER_COLOUR);
    colour.start = batches.count;
    while (next < end) {
      const laneCount = colour.isOverflow ? 1 : min(4, end - next);
      let turnCount = 0;
      for (let lane = 0; lane < laneCount; lane++)
        turnCount = max(turnCount, i32(contactAt(next + lane).turnCount));
      addBatch(next, laneCount, 4 - (contactAt(next).bin & 3), turnCount, isPlanar);
      next += laneCount;
    }
    colour.end = batches.count;
  }
}
