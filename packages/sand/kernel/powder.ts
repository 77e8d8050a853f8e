// Powder topples by a local slope rule: a grain slides where the drop beside it is `steepness` cells, so heaps rest at
// atan(steepness).
import { COUNT_SHIFT, FALLING, LOOK_MASK, MODE_MASK } from '../src/cells/bits';
import { MATERIAL_SPREAD, MATERIAL_STEEPNESS } from '../src/stepping/records';
import { headingOf, running, sideOf } from './motion';
import { cellAt, isOpen, put, randomAt, recordOf, swap, y } from './row';

// @inline
function canSlide(x: i32, traits: u32, steepness: i32): bool {
  let depth = 0;
  while (depth <= steepness && isOpen(traits, cellAt(x, y + depth))) depth++;
  return depth > steepness;
}

/** A grain that did not fall slides down a slope, rolls on, or rests. */
export function movePowder(x: i32, cell: u32, traits: u32): void {
  const isMoving = (cell & MODE_MASK) !== 0;
  if (!isMoving && !isOpen(traits, cellAt(x - 1, y)) && !isOpen(traits, cellAt(x + 1, y))) return;
  const record = recordOf(cell);
  const steepness = load<i32>(record, MATERIAL_STEEPNESS);
  const random = randomAt(x);
  // With nothing firm under it, as when it sinks, it has no slope to keep a heading on.
  const heading = isMoving && !isOpen(traits, cellAt(x, y + 1)) ? headingOf(cell) : sideOf(random);
  let rolls = cell >> COUNT_SHIFT;
  if (cell & FALLING) rolls = min(rolls, ((random >> 16) * (load<u32>(record, MATERIAL_SPREAD) + 1)) >> 16);
  if (canSlide(x + heading, traits, steepness)) {
    swap(x, x + heading, y + 1, running(cell, heading, rolls));
  } else if (canSlide(x - heading, traits, steepness)) {
    swap(x, x - heading, y + 1, running(cell, -heading, rolls));
  } else if (rolls && isOpen(traits, cellAt(x + heading, y))) {
    swap(x, x + heading, y, running(cell, heading, rolls - 1));
  } else if (isMoving) {
    put(x, y, cell & LOOK_MASK);
  }
}
