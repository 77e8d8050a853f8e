import type { Difference, Divergence } from '@orrery/runtime';
import { show } from '@orrery/runtime/engine';

/** A peer whose hash was wrong. In `differences`, `left` is the room's value and `right` the peer's. */
export interface Desync extends Divergence {
  readonly player: number;
  /** The last tick at which its hash was right. */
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
