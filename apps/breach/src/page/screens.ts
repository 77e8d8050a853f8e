import type { LockstepClient } from '@orrery/lockstep';
import { type ShiftState, waves } from '../rules/shift.js';
import { TICK_RATE } from '../rules/world.js';

/** A message over the whole station. */
export interface Screen {
  readonly tone: 'good' | 'bad' | 'plain';
  readonly title: string;
  readonly text: string;
  readonly footnote?: string;
  /** `restart` joins as someone new, `retry` asks for the same seat again, and `dismiss` goes on playing. */
  readonly button?: readonly [label: string, action: 'restart' | 'retry' | 'dismiss'];
}

const GONE: Screen = {
  tone: 'bad',
  title: 'This shift is gone',
  text: 'The server has restarted, or the whole crew was away for too long.',
  button: ['Start a new shift', 'restart'],
};

const CLOSED: Readonly<Record<string, Screen>> = {
  'match-gone': GONE,
  'room-closed': GONE,
  replaced: {
    tone: 'plain',
    title: 'You are playing in another tab',
    text: 'A copy of this tab has taken over your crew member.',
    button: ['Join as a new crew member', 'restart'],
  },
  'room-full': {
    tone: 'plain',
    title: 'The crew is complete',
    text: 'Every place is taken. The place of someone who is away is kept for a minute.',
    button: ['Try again', 'retry'],
  },
  unreachable: {
    tone: 'bad',
    title: 'The station does not answer',
    text: 'Check your connection, and that the server is running.',
    button: ['Try again', 'retry'],
  },
};

const RECONNECTING: Screen = {
  tone: 'plain',
  title: 'Connection lost',
  text: 'Trying to get back. Your crew member waits for you for a minute.',
};

export const NEW_SEAT: Screen = {
  tone: 'plain',
  title: 'You were away for too long',
  text: 'Your crew member has gone home. You are back in the same shift as a new one.',
  button: ['Carry on', 'dismiss'],
};

export function connectionScreen({ status, error }: LockstepClient): Screen | undefined {
  if (status === 'reconnecting') return RECONNECTING;
  if (status !== 'closed') return undefined;
  const text = `The reason: ${error?.detail ?? 'unknown.'}`;
  return (
    CLOSED[error?.code ?? ''] ?? {
      tone: 'bad',
      title: 'Disconnected',
      text,
      button: ['Join again', 'restart'],
    }
  );
}

/** `cargo` is such as "12 of 20". */
export function resultScreen(
  { phase, wave, integrity, ticksLeft }: ShiftState,
  cargo: string,
): Screen | undefined {
  const footnote = `A new shift begins in ${Math.ceil(ticksLeft / TICK_RATE)}`;
  if (phase === 'won') {
    const text = `You came through all ${waves.length} emergencies, with the station at ${Math.ceil(100 * integrity)}% and ${cargo} pieces of cargo aboard.`;
    return { tone: 'good', title: 'Station saved!', text, footnote };
  }
  const text = `It broke up in emergency ${wave} of ${waves.length}. Flames and open breaches wear it down, so deal with those first.`;
  return phase === 'lost' ? { tone: 'bad', title: 'Station lost', text, footnote } : undefined;
}
