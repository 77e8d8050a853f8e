import type { Data } from '@orrery/runtime';

// A tick takes one value of each input, and frames can be shorter than ticks. A value may be skipped for the next
// only if no press or release is lost with it. Otherwise it waits in a queue, which is short because it is latency.

/** A whole number that turns back may be a button in a bit mask, or only a mouse that wobbles. */
const MAX_WAITING_TURNS = 4;
const MAX_WAITING_PRESSES = 32;

type Value = Data | undefined;

/** How long a queue is worth having to keep `middle` between its neighbours. */
function worthOf(before: Value, middle: Value, after: Value): number {
  if (before === middle || middle === after) return 0;
  if (typeof before === 'number' && typeof middle === 'number' && typeof after === 'number') {
    if (before === after && (before === 0 || middle === 0)) return MAX_WAITING_PRESSES;
    const isTurn = (middle - before) * (after - middle) < 0;
    return isTurn && Number.isInteger(middle) ? MAX_WAITING_TURNS : 0;
  }
  if (![before, middle, after].every((each) => typeof each === 'object' && each !== null))
    return MAX_WAITING_PRESSES;
  const [first, second, third] = [before, middle, after] as Record<string, Value>[];
  let worth = 0;
  for (const key of new Set([...Object.keys(first!), ...Object.keys(second!)]))
    worth = Math.max(worth, worthOf(first![key], second![key], third![key]));
  return worth;
}

/** Whether `middle` needs a tick of its own, when `waiting` values of its input are queued. */
export function needsOwnTick(before: Value, middle: Value, after: Value, waiting: number): boolean {
  return waiting < worthOf(before, middle, after);
}
