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

/** Whether a powder or liquid with these traits can take that cell's place. */
// @inline
export function isOpen(traits: u32, target: u32): bool {
  const other = traitsOf(target);
  return (other & TRAIT_WEIGHT) < (traits & TRAIT_WEIGHT) && !(other & traits & TRAIT_POWDER);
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
export function setCandidates(columns: u64): void {
  candidates = columns;
}

// @inline
function considerAround(x: i32): void {
  if (x >= 1 && x <= CHUNK_SIZE) candidates |= (<u64>7) << (x - 1);
  else if (x === 0 || x === -1) candidates |= 3;
}

/**
 * Moves a cell of this row, and leaves what it displaces in its place. It waits instead, and returns false, if that
 * has moved already: else one drop of oil could be handed across a whole pool in a tick.
 */
export function swap(x: i32, toX: i32, toY: i32, cell: u32): bool {
  const target = addressOf(toX, toY);
  const displaced = load<u32>(target);
  if (displaced & MOVED) {
    stayAwake();
    return false;
  }
  store<u32>(target, cell | MOVED);
  touch(toX, toY);
  put(x, y, displaced ? (displaced & LOOK_MASK) | MOVED : 0);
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
