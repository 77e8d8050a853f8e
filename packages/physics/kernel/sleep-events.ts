import { ATTACHED, DYNAMIC, KNOWN_ASLEEP, SLEPT, WOKE } from '../src/state/codes';
import { bodies, bodyAt } from './state/body';
import { report } from './state/events';

/** Reports a body that has fallen asleep or woken since it was last looked at. */
// @inline
export function reportSleep(slot: i32): void {
  const body = bodyAt(slot);
  if (body.isAsleep === ((body.status & KNOWN_ASLEEP) !== 0) || !body.is(DYNAMIC) || body.is(ATTACHED))
    return;
  body.status ^= KNOWN_ASLEEP;
  bodies.markChanged(slot);
  report(body.isAsleep ? SLEPT : WOKE, body.id, 0);
}
