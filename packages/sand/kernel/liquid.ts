// A resting cell at the surface remembers which way the nearest drop lies, and passes that on to its neighbours.
// Cells on top of it run that way. So a pool levels over long distances by looking only one cell away, and it
// comes to a true rest once no drop is left.
import {
  COUNT_MAX,
  COUNT_SHIFT,
  FALLING,
  LOOK_MASK,
  MATERIAL_MASK,
  MODE_MASK,
  MOVED,
  RIGHT,
  RUNNING,
} from '../src/cells/bits';
import { MATERIAL_SPREAD, TRAIT_LIQUID } from '../src/stepping/records';
import { SPLASH_TICKS } from './fall';
import { headingOf, running, sideOf } from './motion';
import {
  both,
  cellNear,
  considerAround,
  either,
  isOpen,
  isSameMaterial,
  put,
  randomAt,
  recordOf,
  reportSplash,
  swap,
  traitsOf,
  y,
} from './row';

/** How long a cell runs on level ground. */
const RUN_TICKS: u32 = 16;
const MAX_CURTAIN = 4;
const AIRBORNE_MASK = MATERIAL_MASK | FALLING | MOVED;

/** The nearness of a drop on this side, as `other` remembers it. */
// @inline
function memoryOf(other: u32, cell: u32, side: i32): u32 {
  const wanted = (cell & MATERIAL_MASK) | (<u32>(side > 0) * RIGHT);
  return select<u32>(other >> COUNT_SHIFT, 0, (other & (MATERIAL_MASK | MODE_MASK | RIGHT)) === wanted);
}

// @inline
function nearnessOfDrop(x: i32, cell: u32, traits: u32, side: i32): u32 {
  const beside = cellNear(x + side, 0);
  if (isOpen(traits, beside)) return isOpen(traits, cellNear(x + side, -1)) ? COUNT_MAX : 0;
  // It fades at every fourth column, so that eight bits reach a thousand cells.
  const nearness = memoryOf(beside, cell, side);
  return nearness && (max(x, x + side) & 3) === 0 ? nearness - 1 : nearness;
}

function rememberDrop(x: i32, cell: u32, traits: u32, above: u32): void {
  let next = cell & LOOK_MASK;
  if (isOpen(traits, above)) {
    const left = nearnessOfDrop(x, cell, traits, -1);
    const right = nearnessOfDrop(x, cell, traits, 1);
    const preferred = cell >> COUNT_SHIFT ? headingOf(cell) : sideOf(randomAt(x));
    const isRight = right > left || (right === left && right > 0 && preferred > 0);
    next |= (max(left, right) << COUNT_SHIFT) | (isRight ? RIGHT : 0);
  }
  if (next === cell) return;
  put(x, y, next);
  considerAround(x);
}

// @inline
function isDrawn(x: i32, cell: u32, traits: u32, above: u32, side: i32): bool {
  const ahead = cellNear(x + side, 1);
  const isLured = either(isOpen(traits, ahead), memoryOf(ahead, cell, side) > 0);
  return both(isOpen(traits, cellNear(x + side, 0)), either(isLured, isSameMaterial(above, cell)));
}

/** The next cell along must be open. */
function run(x: i32, cell: u32, traits: u32, heading: i32, ticks: u32): void {
  let toX = x + heading;
  let drops = isOpen(traits, cellNear(toX, 1));
  let steps = load<i32>(recordOf(cell), MATERIAL_SPREAD);
  for (; both(both(steps > 1, !drops), isOpen(traits, cellNear(toX + heading, 0))); steps--) {
    toX += heading;
    drops = isOpen(traits, cellNear(toX, 1));
  }
  const hasLeft = swap(
    x,
    toX,
    y + <i32>drops,
    running(cell, heading, select<u32>(RUN_TICKS, ticks - 1, drops)),
  );
  if (hasLeft && follows(x - heading, cell, traits, heading)) {
    put(x - heading, y, running(cellNear(x - heading, 0), heading, RUN_TICKS));
  }
}

/** A pool's surface layer runs off together, up to the cells that know of a nearer drop the other way. */
// @inline
function follows(x: i32, leader: u32, traits: u32, heading: i32): bool {
  const cell = cellNear(x, 0);
  const isResting = (cell & (MATERIAL_MASK | MODE_MASK | MOVED)) === (leader & MATERIAL_MASK);
  const isOnTop = both(isSameMaterial(cellNear(x, 1), leader), isOpen(traits, cellNear(x, -1)));
  return both(both(isResting, isOnTop), memoryOf(cell, leader, -heading) === 0);
}

// @inline
function isCurtain(other: u32, cell: u32): bool {
  return (other & AIRBORNE_MASK) === ((cell & MATERIAL_MASK) | FALLING | MOVED);
}

/** Pushes through a curtain of its own falling cells, which would otherwise dam a pool at a ledge. */
// @inline
function spurt(x: i32, cell: u32, side: i32): bool {
  let toX = x + side;
  while (abs(toX - x) <= MAX_CURTAIN && isCurtain(cellNear(toX, 0), cell)) toX += side;
  if (toX === x + side || cellNear(toX, 0) !== 0) return false;
  return swap(x, toX, y, running(cell, side, RUN_TICKS));
}

function spurtEitherWay(x: i32, cell: u32): bool {
  const side = sideOf(randomAt(x));
  return spurt(x, cell, side) || spurt(x, cell, -side);
}

/** A liquid cell that did not fall runs on, starts to run, or rests. */
// @inline
export function moveLiquid(x: i32, cell: u32, traits: u32): void {
  if (cell & MODE_MASK) {
    let heading = headingOf(cell);
    let ticks = cell >> COUNT_SHIFT;
    if (cell & FALLING) {
      if (ticks >= SPLASH_TICKS && traitsOf(cellNear(x, 1)) & TRAIT_LIQUID) reportSplash(x, ticks);
      heading = select<i32>(heading, -heading, isOpen(traits, cellNear(x + heading, 0)));
      ticks = RUN_TICKS;
    }
    const ahead = cellNear(x + heading, 0);
    if (both(ticks !== 0, isOpen(traits, ahead))) run(x, cell, traits, heading, ticks);
    else {
      const isQueued = both(both(ticks !== 0, (ahead & RUNNING) !== 0), headingOf(ahead) === heading);
      put(x, y, select<u32>(running(cell, heading, ticks >> 1), cell & LOOK_MASK, isQueued));
    }
    return;
  }
  const above = cellNear(x, -1);
  const toLeft = isDrawn(x, cell, traits, above, -1);
  const toRight = isDrawn(x, cell, traits, above, 1);
  if (either(toLeft, toRight)) {
    const side = select<i32>(sideOf(randomAt(x)), <i32>toRight * 2 - 1, both(toLeft, toRight));
    run(x, cell, traits, side, RUN_TICKS);
    return;
  }
  const hasCurtain = either(isCurtain(cellNear(x - 1, 0), cell), isCurtain(cellNear(x + 1, 0), cell));
  if (!hasCurtain || !spurtEitherWay(x, cell)) rememberDrop(x, cell, traits, above);
}
