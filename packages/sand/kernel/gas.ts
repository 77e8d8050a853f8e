// Gas is a biased random walk: one cell a tick up or down by buoyancy, with a random or wind-blown drift.
import { COUNT_SHIFT, LOOK_MASK, RUNNING } from '../src/cells/bits';
import { TRAIT_GAS, TRAIT_RISES, TRAIT_WEIGHT } from '../src/stepping/records';
import { headingOf, running, sideOf } from './motion';
import { cellAt, isBlown, isSameMaterial, put, randomAt, swap, traitsOf, wind, y } from './row';

/** How long a gas wanders along a ceiling. */
const WANDER_TICKS: u32 = 63;

/** Gas gives way to gas that is further from the weight of air. */
// @inline
function isOpenToGas(traits: u32, x: i32, row: i32): bool {
  const target = cellAt(x, row);
  if (target === 0) return true;
  const other = traitsOf(target);
  const excess = <i32>(other & TRAIT_WEIGHT) - <i32>(traits & TRAIT_WEIGHT);
  return (other & TRAIT_GAS) !== 0 && (traits & TRAIT_RISES ? excess > 0 : excess < 0);
}

// @inline
function canSlant(traits: u32, x: i32, toY: i32): bool {
  return isOpenToGas(traits, x, y) && isOpenToGas(traits, x, toY);
}

/** A gas that cannot rise or sink wanders sideways for a while, and then rests. */
export function moveGas(x: i32, cell: u32, traits: u32): void {
  const random = randomAt(x);
  const toY = traits & TRAIT_RISES ? y - 1 : y + 1;
  const isCarried = isBlown(cell, random);
  const side = isCarried ? (wind > 0 ? 1 : -1) : sideOf(random);
  const drifts = isCarried || (random & 2) !== 0;
  const onward = running(cell, side, WANDER_TICKS);
  if (drifts && canSlant(traits, x + side, toY)) swap(x, x + side, toY, onward);
  else if (isOpenToGas(traits, x, toY)) swap(x, x, toY, onward);
  else if (canSlant(traits, x + side, toY)) swap(x, x + side, toY, onward);
  else if (canSlant(traits, x - side, toY)) swap(x, x - side, toY, running(cell, -side, WANDER_TICKS));
  else if (cell & RUNNING) wander(x, cell, traits);
  else if (isSameMaterial(cellAt(x, 2 * y - toY), cell)) {
    // Pressed from behind.
    if (isOpenToGas(traits, x + side, y)) swap(x, x + side, y, onward);
    else if (isOpenToGas(traits, x - side, y)) swap(x, x - side, y, running(cell, -side, WANDER_TICKS));
  }
}

function wander(x: i32, cell: u32, traits: u32): void {
  const ticks = cell >> COUNT_SHIFT;
  const heading = headingOf(cell);
  if (ticks === 0) put(x, y, cell & LOOK_MASK);
  else if (isOpenToGas(traits, x + heading, y)) swap(x, x + heading, y, running(cell, heading, ticks - 1));
  else put(x, y, running(cell, -heading, ticks >> 1));
}
