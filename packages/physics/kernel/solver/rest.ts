// Whether a body is at rest. In a heap of a thousand, some contact always comes and goes from tick to tick, and makes its
// bodies chatter on the spot. So beside being slow, there is a second way: to be getting nowhere, on average.

import { HAS_SURFACE_VELOCITY } from '../../src/state/codes';
import { addProduct, all } from '../algebra/lanes';
import { lengths, loadPacked, storePacked } from '../algebra/packed';
import { Body, bodyAt } from '../state/body';
import { farEndOf, linkAt, pairAt, pairSlotOf, wasPushed } from '../state/pair';
import { settings } from '../state/settings';

/** How much a move without velocity counts against rest. Being pushed out of an overlap is one. */
const PUSH_OUT_WEIGHT: f32 = 0.25;
/** Seconds over which moves are averaged. */
const MEMORY: f32 = 0.15;
/** As multiples of the sleep speed: the fastest chatter, and the fastest mean speed beneath it. */
const MOST_CHATTER: f32 = 8;
const MOST_DRIFT: f32 = 0.75;
/** The share of a conveyor's speed below which its load is jammed, and may sleep. */
const JAMMED: f64 = 0.1;

/** Takes in a tick's `shift` and `turn`. `speed` and `swing` are how fast its surface goes, and how far it has gone. */
// @inline
export function isAtRest(body: Body, shift: v128, turn: v128, speed: f32, swing: f32, isInHeap: bool): bool {
  const seconds = f32(settings.deltaSeconds);
  const limit = f32(settings.sleepSpeed);
  const kept = all(MEMORY / (MEMORY + seconds));
  const shifts = addProduct(shift, loadPacked(body.drift), kept);
  const turns = addProduct(turn, loadPacked(body.drift + 12), kept);
  // What is left must not fade for ever, through numbers so small that processors slow down on them.
  storePacked(body.drift, f32x4.sub(f32x4.add(shifts, all(1)), all(1)));
  storePacked(body.drift + 12, f32x4.sub(f32x4.add(turns, all(1)), all(1)));
  if (speed <= limit && PUSH_OUT_WEIGHT * swing <= limit * seconds) return true;
  // A mean needs time to notice that a body has set off.
  if (!isInHeap || speed > MOST_CHATTER * limit || f32(settings.sleepSeconds) < 2 * MEMORY) return false;
  const sizes = lengths(shifts, turns, shifts, turns);
  const drift = f32x4.extract_lane(sizes, 0) + f32x4.extract_lane(sizes, 1) * f32(body.geometry.reach);
  return drift <= MOST_DRIFT * limit * (MEMORY + seconds);
}

/** Whether a conveyor moves it, be that slower than the sleep speed. */
export function isConveyed(body: Body): bool {
  const speed = body.linearVelocity.length() + body.angularVelocity.length() * body.geometry.reach;
  for (let link = body.firstLink; link !== 0; link = linkAt(link).next) {
    const other = bodyAt(farEndOf(link));
    if (((body.flags | other.flags) & HAS_SURFACE_VELOCITY) === 0) continue;
    const beltSpeed = body.surfaceVelocity.length() + other.surfaceVelocity.length();
    if (speed > JAMMED * beltSpeed && wasPushed(pairAt(pairSlotOf(link)))) return true;
  }
  return false;
}
