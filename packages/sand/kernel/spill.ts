// A grain that sinks swaps places with the liquid under it. In a dense stream the next grain would lift that liquid
// again, and so on up the stream. So liquid that is lifted against another grain spills out sideways at once.
import { CHUNK_SIZE, ROW_BYTES } from '../src/cells/bits';
import { TRAIT_LIQUID, TRAIT_POWDER } from '../src/stepping/records';
import { isZero } from './lanes';
import { addressOf, cellAt, put, randomAt, traitsOf, y } from './row';

/** Under half a chunk, as every reach must be. */
const SPILL_REACH = 28;

function hasEmpty(from: usize, bytes: usize): bool {
  let found = i32x4.splat(0);
  for (let at = from; at < from + bytes; at += 16) found = v128.or(found, isZero(v128.load(at)));
  return i32x4.bitmask(found) !== 0;
}

/** Whether an empty cell has a liquid under it, so that nothing spills through a dam onto dry land. */
function isOverLiquid(x: i32): bool {
  let row = y + 1;
  while (row < y + SPILL_REACH && cellAt(x, row) === 0) row++;
  return (traitsOf(cellAt(x, row)) & TRAIT_LIQUID) !== 0;
}

/** The distance through loose cells to an empty one over a liquid, or more than the reach. */
function distanceToPool(x: i32, side: i32): i32 {
  for (let distance = 1; distance <= SPILL_REACH; distance++) {
    const cell = cellAt(x + side * distance, y);
    if (cell === 0 && isOverLiquid(x + side * distance)) return distance;
    if (cell !== 0 && !(traitsOf(cell) & (TRAIT_POWDER | TRAIT_LIQUID))) break;
  }
  return SPILL_REACH + 1;
}

/** `columns` are those of this row into which a grain has just lifted a liquid. */
export function spillRow(columns: u64): void {
  const mayHaveRoom =
    hasEmpty(addressOf(0, y), ROW_BYTES) ||
    hasEmpty(addressOf(-SPILL_REACH, y), 4 * SPILL_REACH) ||
    hasEmpty(addressOf(CHUNK_SIZE, y), 4 * SPILL_REACH);
  if (!mayHaveRoom) return;
  // The direction is random, so that neither side is filled first.
  const isRightward = (randomAt(0) & 0x100) !== 0;
  for (let rest = columns; rest; ) {
    const x = <i32>(isRightward ? ctz(rest) : 63 - clz(rest));
    rest ^= (<u64>1) << x;
    if (!(traitsOf(cellAt(x, y - 1)) & TRAIT_POWDER)) continue;
    const left = distanceToPool(x, -1);
    const right = distanceToPool(x, 1);
    if (min(left, right) > SPILL_REACH) continue;
    put(right < left || (right === left && isRightward) ? x + right : x - left, y, cellAt(x, y));
    put(x, y, 0);
  }
}
