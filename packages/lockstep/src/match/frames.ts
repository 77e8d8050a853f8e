import type { Data } from '@orrery/runtime';
import type { PresenceEvent } from '../definitions.js';
import type { Rules } from '../protocol/rules.js';

/** In place of a command's number: `args` is a `Presence`. */
export const PRESENCE = -1;
/** In place of a player and of a command's number: `args` is a whole command of the server's. */
export const SERVER = -2;

/** One thing that the room has put into a tick. An input without `args` is a release. */
export type Entry = readonly [player: number, sequence: number, command: number, args?: Data];

export type Presence = {
  readonly event: PresenceEvent;
  /** The room's tick when this player joined, which tells them from others who had their number. */
  readonly seatedTick: number;
  readonly data?: Data | undefined;
};

/** What is new in one tick: first the room's own entries, then the players'. */
export interface Frame {
  readonly tick: number;
  readonly entries: readonly Entry[];
}

export function isInput({ commands }: Rules, entry: Entry): boolean {
  return commands[entry[2]]?.[1] === 'input';
}

export function presenceOf(entry: Entry): Presence | undefined {
  return entry[2] === PRESENCE ? (entry[3] as Presence) : undefined;
}

/**
 * The entries that still stand once `entries` have come, in order of player and command: the held inputs, and each
 * seated player's last presence, with the sequence number of their last command. A checkpoint and these are all
 * that a peer needs to go on from a tick.
 */
export function holdAfter(
  rules: Rules,
  before: readonly Entry[],
  entries: readonly Entry[],
): readonly Entry[] {
  let held = before;
  for (const entry of entries) {
    const [player, sequence, command, args] = entry;
    const seat = held.find((other) => other[0] === player && other[2] === PRESENCE);
    const event = presenceOf(entry)?.event;
    const next = held.filter(
      (other) => other[0] !== player || (!event && other !== seat && other[2] !== command),
    );
    if (event && event !== 'leave') next.push([player, seat?.[1] ?? 0, PRESENCE, args!]);
    if (!event && seat) next.push([player, sequence, PRESENCE, seat[3]!]);
    if (args !== undefined && isInput(rules, entry)) next.push(entry);
    held = next.sort((a, b) => a[0] - b[0] || a[2] - b[2]);
  }
  return held;
}

/** The ticks whose hashes are compared are the first of a match, and then the multiples of the interval. */
export function nextCheckAfter(tick: number, hashInterval: number): number {
  return tick - (tick % hashInterval) + hashInterval;
}
