// The row being stepped, and what has happened to it. Each thread has its own instance, and so its own globals.
// Coordinates are relative to the task's chunk, and may reach into its eight neighbours.
import { CHUNK_SIZE, LOOK_MASK, MATERIAL_MASK, MOVED, ROW_BYTES } from '../src/cells/bits';
import {
  BATCH_BEAT,
  BATCH_RULES,
  BATCH_SEED,
  BATCH_WIND,
  MATERIAL_BYTES,
  MATERIAL_WINDAGE,
  MAX_SPLASHES,
  RULES_MATERIALS,
  SELF,
  TASK_ROWS,
  TASK_SPLASH_COUNT,
  TASK_SPLASHES,
  TASK_WAKE,
  TASK_WRITTEN,
  TASK_X,
  TASK_Y,
  TRAIT_POWDER,
  TRAIT_WEIGHT,
  WAKE_ABOVE,
} from '../src/stepping/records';
import { mix, seedOfRow, X_STRIDE } from './random';

export let rules: usize = 0;
export let seed: u32 = 0;
export let beat: i32 = 0;
export let wind: i32 = 0;
export let task: usize = 0;
export let y: i32 = 0;
/** The row's random word, advanced to the chunk's first column. */
export let firstRandom: u32 = 0;
/** Columns that the sideways sweep has to look at. */
export let candidates: u64 = 0;
/** Those that could become candidates: their cells can move, and have not. */
let waiting: u64 = 0;
let nearRows: usize = 0;
// The box around what this row's turn has changed.
let minX: i32 = 0;
let maxX: i32 = 0;
let minY: i32 = 0;
let maxY: i32 = 0;

export function beginJob(batch: usize): void {
  rules = load<usize>(batch, BATCH_RULES);
  seed = load<u32>(batch, BATCH_SEED);
  beat = load<i32>(batch, BATCH_BEAT);
  wind = load<i32>(batch, BATCH_WIND);
}

// @inline
export function beginTask(next: usize): void {
  task = next;
}

// @inline
export function beginRow(row: i32): void {
  y = row;
  firstRandom = seedOfRow(seed, load<i32>(task, TASK_Y) + row) + load<u32>(task, TASK_X) * X_STRIDE;
  minX = minY = 2 * CHUNK_SIZE;
  maxX = maxY = -CHUNK_SIZE;
}

// @inline
export function randomAt(x: i32): u32 {
  return mix(firstRandom + <u32>x * X_STRIDE);
}

// @inline
export function addressOf(x: i32, row: i32): usize {
  const chunk = load<usize>(task + ((SELF + (row >> 6) * 3 + (x >> 6)) << 2));
  return chunk + (row & 63) * ROW_BYTES + ((x & 63) << 2);
}

// @inline
export function cellAt(x: i32, row: i32): u32 {
  return load<u32>(addressOf(x, row));
}

/** Lists where the rows from one above to `WAKE_ABOVE` below would have their column 0, in each of three chunks. */
export function listNearRows(table: usize): void {
  nearRows = table;
  for (let down = -1; down <= WAKE_ABOVE; down++) {
    for (let side = -1; side <= 1; side++)
      store<usize>(table + (down << 4) + (side << 2), addressOf(side << 6, y + down) - side * ROW_BYTES, 20);
  }
}

// @inline
function addressNear(x: i32, down: i32): usize {
  return load<usize>(nearRows + ((x >> 6) << 2) + (20 + (down << 4))) + (x << 2);
}

/** `cellAt(x, y + down)`, in fewer operations. It needs `listNearRows`. */
// @inline
export function cellNear(x: i32, down: i32): u32 {
  return load<u32>(addressNear(x, down));
}

// @inline
export function traitsOf(cell: u32): u32 {
  return load<u32>(rules + ((cell & MATERIAL_MASK) << 2));
}

// @inline
export function recordOf(cell: u32): usize {
  return rules + RULES_MATERIALS + (cell & MATERIAL_MASK) * MATERIAL_BYTES;
}

// @inline
export function isSameMaterial(a: u32, b: u32): bool {
  return ((a ^ b) & MATERIAL_MASK) === 0;
}

/** `&&` and `||` without a branch. In a mixture no branch can be predicted, and a miss costs more than a load. */
// @inline
export function both(a: bool, b: bool): bool {
  return (<i32>a & <i32>b) !== 0;
}

// @inline
export function either(a: bool, b: bool): bool {
  return (<i32>a | <i32>b) !== 0;
}

/** Whether a powder or liquid with these traits can take that cell's place. */
// @inline
export function isOpen(traits: u32, target: u32): bool {
  const other = traitsOf(target);
  return (other & (TRAIT_WEIGHT | (traits & TRAIT_POWDER))) < (traits & TRAIT_WEIGHT);
}

// @inline
export function isBlown(cell: u32, random: u32): bool {
  return random >> 8 < load<u32>(recordOf(cell), MATERIAL_WINDAGE) * <u32>abs(wind);
}

// @inline
export function touch(x: i32, row: i32): void {
  minX = min(minX, x);
  maxX = max(maxX, x);
  minY = min(minY, row);
  maxY = max(maxY, row);
}

// @inline
export function put(x: i32, row: i32, cell: u32): void {
  store<u32>(addressOf(x, row), cell);
  touch(x, row);
}

// @inline
export function setCandidates(columns: u64, mobile: u64): void {
  candidates = columns;
  waiting = mobile;
}

/** The bit of a column, or none outside the chunk. */
// @inline
function bitOf(x: i32): u64 {
  return (<u64>(<u32>x < <u32>CHUNK_SIZE)) << x;
}

/** After a change in this column, the cells beside it may have something to do. */
// @inline
export function considerAround(x: i32): void {
  candidates |= (bitOf(x - 1) | bitOf(x + 1)) & waiting;
}

/**
 * Moves a cell of this row, and leaves what it displaces in its place. It waits instead, and returns false, if that
 * has moved already: else one drop of oil could be handed across a whole pool in a tick.
 */
// @inline
export function swap(x: i32, toX: i32, toY: i32, cell: u32): bool {
  const target = addressNear(toX, toY - y);
  const displaced = load<u32>(target);
  if (displaced & MOVED) {
    stayAwake();
    return false;
  }
  store<u32>(target, cell | MOVED);
  store<u32>(addressNear(x, 0), select<u32>((displaced & LOOK_MASK) | MOVED, 0, displaced !== 0));
  touch(toX, toY);
  touch(x, y);
  // A cell that has been displaced has had its turn. One above or below a move may be free now.
  const column = bitOf(toX);
  waiting &= ~(column * <u64>(toY === y));
  candidates = (candidates | column) & waiting;
  considerAround(x);
  considerAround(toX);
  return true;
}

/** Has this row visited again, though nothing in it has changed. */
// @inline
export function stayAwake(): void {
  const rows = task + TASK_WAKE + 8 * SELF;
  store<u64>(rows, load<u64>(rows) | ((<u64>1) << y));
}

export function reportSplash(x: i32, speed: u32): void {
  const count = load<i32>(task, TASK_SPLASH_COUNT);
  if (count === MAX_SPLASHES) return;
  store<u32>(task + 4 * count, x | ((y + 1) << 8) | (speed << 16), TASK_SPLASHES);
  store<i32>(task, count + 1, TASK_SPLASH_COUNT);
}

/** Wakes the rows around what has changed: for the next tick, and in this chunk for the rest of this one. */
export function endRow(): void {
  if (maxX < minX) return;
  const top = minY - WAKE_ABOVE;
  const bottom = maxY + 1;
  for (let down = top >> 6; down <= bottom >> 6; down++) {
    const first = max(top - down * CHUNK_SIZE, 0);
    const last = min(bottom - down * CHUNK_SIZE, 63);
    const rows = ((<u64>-1) << first) & (<u64>-1 >> (63 - last));
    for (let across = (minX - 1) >> 6; across <= (maxX + 1) >> 6; across++) {
      const neighbor = SELF + down * 3 + across;
      const wake = task + TASK_WAKE + 8 * neighbor;
      store<u64>(wake, load<u64>(wake) | rows);
      if (neighbor === SELF) store<u64>(task, load<u64>(task, TASK_ROWS) | rows, TASK_ROWS);
      if (down >= minY >> 6 && down <= maxY >> 6 && across >= minX >> 6 && across <= maxX >> 6) {
        store<i32>(task, load<i32>(task, TASK_WRITTEN) | (1 << neighbor), TASK_WRITTEN);
      }
    }
  }
}
