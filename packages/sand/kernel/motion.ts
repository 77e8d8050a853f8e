// Reads and writes the motion bits of a cell, whose layout is in cells/bits.ts.
import { COUNT_SHIFT, LOOK_MASK, RIGHT, RUNNING } from '../src/cells/bits';

/** 1 for right, -1 for left. */
// @inline
export function headingOf(cell: u32): i32 {
  return cell & RIGHT ? 1 : -1;
}

// @inline
export function sideOf(random: u32): i32 {
  return random & 1 ? 1 : -1;
}

// @inline
export function running(cell: u32, heading: i32, count: u32): u32 {
  return (cell & LOOK_MASK) | RUNNING | (heading > 0 ? RIGHT : 0) | (count << COUNT_SHIFT);
}
