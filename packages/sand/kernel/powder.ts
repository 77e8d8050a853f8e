// Powder topples by a local slope rule: a grain slides where the drop beside it is `steepness` cells, so heaps rest at
// atan(steepness).
import { COUNT_SHIFT, FALLING, LOOK_MASK, MODE_MASK } from '../src/cells/bits';
import { MATERIAL_SPREAD, MATERIAL_STEEPNESS } from '../src/stepping/records';
import { headingOf, running, sideOf } from './motion';
import { both, cellNear, either, isOpen, put, randomAt, recordOf, swap, y } from './row';

// @inline
function canSlide(x: i32, traits: u32, steepness: i32): bool {
  let isClear = both(isOpen(traits, cellNear(x, 0)), isOpen(traits, cellNear(x, 1)));
  for (let depth = 2; depth <= steepness; depth++)
    isClear = both(isClear, isOpen(traits, cellNear(x, depth)));
  return isClear;
}

/** A grain that did not fall slides down a slope, rolls on, or rests. */
// @inline
export function movePowder(x: i32, cell: u32, traits: u32): void {
  const isMoving = (cell & MODE_MASK) !== 0;
  const record = recordOf(cell);
  const steepness = load<i32>(record, MATERIAL_STEEPNESS);
  const random = randomAt(x);
  // With nothing firm under it, as when it sinks, it has no slope to keep a heading on.
  const keepsHeading = both(isMoving, !isOpen(traits, cellNear(x, 1)));
  const heading = select<i32>(headingOf(cell), sideOf(random), keepsHeading);
  const mostRolls = ((random >> 16) * (load<u32>(record, MATERIAL_SPREAD) + 1)) >> 16;
  const rolls = select<u32>(
    mostRolls,
    cell >> COUNT_SHIFT,
    both((cell & FALLING) !== 0, mostRolls < cell >> COUNT_SHIFT),
  );
  const slidesOn = canSlide(x + heading, traits, steepness);
  const slides = either(slidesOn, canSlide(x - heading, traits, steepness));
  if (either(slides, both(rolls !== 0, isOpen(traits, cellNear(x + heading, 0))))) {
    const side = select<i32>(-heading, heading, both(slides, !slidesOn));
    swap(x, x + side, y + <i32>slides, running(cell, side, rolls - <u32>!slides));
  } else if (isMoving) {
    put(x, y, cell & LOOK_MASK);
  }
}
