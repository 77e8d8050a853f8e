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
  cellAt,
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
  const isKnown = isSameMaterial(other, cell) && !(other & MODE_MASK) && headingOf(other) === side;
  return isKnown ? other >> COUNT_SHIFT : 0;
}

// @inline
function nearnessOfDrop(x: i32, cell: u32, traits: u32, side: i32): u32 {
  const beside = cellAt(x + side, y);
  if (isOpen(traits, beside)) return isOpen(traits, cellAt(x + side, y - 1)) ? COUNT_MAX : 0;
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
  if (next !== cell) put(x, y, next);
}

// @inline
function isDrawn(x: i32, cell: u32, traits: u32, above: u32, side: i32): bool {
  if (!isOpen(traits, cellAt(x + side, y))) return false;
  const ahead = cellAt(x + side, y + 1);
  return isOpen(traits, ahead) || isSameMaterial(above, cell) || memoryOf(ahead, cell, side) > 0;
}

/** The next cell along must be open. */
function run(x: i32, cell: u32, traits: u32, heading: i32, ticks: u32): void {
  let toX = x + heading;
  let drops = isOpen(traits, cellAt(toX, y + 1));
  for (let steps = load<i32>(recordOf(cell), MATERIAL_SPREAD); steps > 1 && !drops; steps--) {
    if (!isOpen(traits, cellAt(toX + heading, y))) break;
    toX += heading;
    drops = isOpen(traits, cellAt(toX, y + 1));
  }
  const hasLeft = swap(x, toX, y + <i32>drops, running(cell, heading, drops ? RUN_TICKS : ticks - 1));
  if (hasLeft && follows(x - heading, cell, traits, heading)) {
    put(x - heading, y, running(cellAt(x - heading, y), heading, RUN_TICKS));
  }
}

/** A pool's surface layer runs off together, up to the cells that know of a nearer drop the other way. */
// @inline
function follows(x: i32, leader: u32, traits: u32, heading: i32): bool {
  const cell = cellAt(x, y);
  return (
    isSameMaterial(cell, leader) &&
    !(cell & (MODE_MASK | MOVED)) &&
    !memoryOf(cell, leader, -heading) &&
    isSameMaterial(cellAt(x, y + 1), leader) &&
    isOpen(traits, cellAt(x, y - 1))
  );
}

/** Pushes through a curtain of its own falling cells, which would otherwise dam a pool at a ledge. */
// @inline
function spurt(x: i32, cell: u32, side: i32): bool {
  let toX = x + side;
  while (
    abs(toX - x) <= MAX_CURTAIN &&
    (cellAt(toX, y) & AIRBORNE_MASK) === ((cell & MATERIAL_MASK) | FALLING | MOVED)
  ) {
    toX += side;
  }
  if (toX === x + side || cellAt(toX, y) !== 0) return false;
  return swap(x, toX, y, running(cell, side, RUN_TICKS));
}

function spurtEitherWay(x: i32, cell: u32): bool {
  const side = sideOf(randomAt(x));
  return spurt(x, cell, side) || spurt(x, cell, -side);
}

/** A liquid cell that did not fall runs on, starts to run, or rests. */
export function moveLiquid(x: i32, cell: u32, traits: u32): void {
  if (cell & MODE_MASK) {
    let heading = headingOf(cell);
    let ticks = cell >> COUNT_SHIFT;
    if (cell & FALLING) {
      if (ticks >= SPLASH_TICKS && traitsOf(cellAt(x, y + 1)) & TRAIT_LIQUID) reportSplash(x, ticks);
      if (!isOpen(traits, cellAt(x + heading, y))) heading = -heading;
      ticks = RUN_TICKS;
    }
    const ahead = cellAt(x + heading, y);
    if (ticks && isOpen(traits, ahead)) run(x, cell, traits, heading, ticks);
    else if (ticks && ahead & RUNNING && headingOf(ahead) === heading)
      put(x, y, running(cell, heading, ticks >> 1));
    else put(x, y, cell & LOOK_MASK);
    return;
  }
  const above = cellAt(x, y - 1);
  const toLeft = isDrawn(x, cell, traits, above, -1);
  const toRight = isDrawn(x, cell, traits, above, 1);
  if (toLeft && toRight) run(x, cell, traits, sideOf(randomAt(x)), RUN_TICKS);
  else if (toLeft || toRight) run(x, cell, traits, toRight ? 1 : -1, RUN_TICKS);
  else if (!((cellAt(x - 1, y) | cellAt(x + 1, y)) & FALLING) || !spurtEitherWay(x, cell))
    rememberDrop(x, cell, traits, above);
}
