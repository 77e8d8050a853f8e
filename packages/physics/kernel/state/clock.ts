@unmanaged
export class Clock {
  /** Stamps what happened in which step. It is not the tick count: it never rewinds, and is not state. */
  step: i32;
  /** Sweeps in that step, for diagnostics. */
  sweepCount: i32;
}

export const clock = changetype<Clock>(memory.data<i32>([1, 0]));
