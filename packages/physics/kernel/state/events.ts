import { EVENT_LENGTH } from '../../src/state/codes';
import { Vec, vecAt } from '../algebra/vec';
import { staticList } from './list';

@unmanaged
export class Event {
  kind: f64;
  idA: f64;
  idB: f64;
  impulse: f64;
  approachSpeed: f64;

  // @inline
  get point(): Vec {
    return vecAt(changetype<usize>(this) + offsetof<Event>(), 0);
  }

  // @inline
  get normal(): Vec {
    return vecAt(changetype<usize>(this) + offsetof<Event>(), 1);
  }
}

/** The host sorts and empties it. */
export const events = staticList(EVENT_LENGTH * 8);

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
