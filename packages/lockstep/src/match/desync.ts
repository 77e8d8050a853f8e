import type { Difference, Divergence } from '@orrery/runtime';
import { type Listeners, OrreryError, show } from '@orrery/runtime/engine';
import { announce } from '../events.js';

/** A peer whose hash was wrong. In `differences`, `left` is the room's value and `right` the peer's. */
export interface Desync extends Divergence {
  /** -1 for a spectator. */
  readonly player: number;
  /** The last tick at which its hash was right. The fault lies between this and `tickCount`. */
  readonly agreedTickCount: number;
}

type Scalar = string | number | bigint | boolean | null | undefined;

export interface WireDifference extends Difference {
  readonly left: Scalar;
  readonly right: Scalar;
}

/** Short enough that a report fits the smallest message limit, even if every letter needs an escape. */
const MAX_TEXT = 80;

function shorten(value: Difference['left']): Scalar {
  if (typeof value === 'string') return value.slice(0, MAX_TEXT);
  const isLong = typeof value === 'bigint' && String(value).length > MAX_TEXT;
  return isLong || (typeof value === 'object' && value) ? show(value).slice(0, MAX_TEXT) : (value as Scalar);
}

export function toWire({ member, field, left, right }: Difference): WireDifference {
  return {
    member: member.slice(0, MAX_TEXT),
    field: field.slice(0, MAX_TEXT),
    left: shorten(left),
    right: shorten(right),
  };
}

function describeDesync({ player, tickCount, differences: [first] }: Desync): string {
  const values =
    first && `: ${`${first.member} ${first.field}`.trim()} was ${show(first.right)}, not ${show(first.left)}`;
  return `player ${player} differed at tick ${tickCount}${values ?? ''}; resynchronised`;
}

/** With no listener, it goes to the console. Parts of it come from a client, so nothing in it may control that. */
export function announceDesync(listeners: Listeners<(desync: Desync) => void>, desync: Desync): void {
  if (!listeners.isEmpty) return void announce(listeners, desync);
  const advice = 'Keep all that a tick reads in the state, the seed too, and use no clock or Math.random.';
  const problem = `${describeDesync(desync).replace(/[\p{Cc}\p{Cf}]/gu, '?')}. ${advice}`;
  console.error(new OrreryError('desync', 'lockstep', problem));
}
