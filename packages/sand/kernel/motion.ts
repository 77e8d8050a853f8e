// Reads and writes the motion bits of a cell, whose layout is in cells/bits.ts.
import { COUNT_SHIFT, LOOK_MASK, RIGHT, RUNNING } from '../src/cells/bits';

/** 1 for right, -1 for left. */
// @inline
export function headingOf(cell: u32): i32 {
  return <i32>((cell / RIGHT) & 1) * 2 - 1;
}

// @inline
export function sideOf(random: u32): i32 {
  return <i32>(random & 1) * 2 - 1;
}

// @inline
export function running(cell: u32, heading: i32, count: u32): u32 {
  return (cell & LOOK_MASK) | RUNNING | (<u32>(heading > 0) * RIGHT) | (count << COUNT_SHIFT);
}
