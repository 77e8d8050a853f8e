import { Event } from '../generated/records';
import { staticList } from './list';

/** The host sorts and empties it. */
export const events = staticList(offsetof<Event>());

export function report(kind: i32, idA: f64, idB: f64): Event {
  const event = changetype<Event>(events.push());
  event.kind = kind;
  event.idA = idA;
  event.idB = idB;
  event.impulse = 0;
  event.approachSpeed = 0;
  event.point.set(0, 0, 0);
  event.normal.set(0, 0, 0);
  return event;
}
