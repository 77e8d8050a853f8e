import { createKey } from '../protocol/keys.js';
import { type Hello, Rejection } from '../protocol/messages.js';
import { findMismatch, isSameSetup, type Rules, type Setup } from '../protocol/rules.js';
import type { MatchState } from './saved-match.js';

export function matchGone(): Rejection {
  return new Rejection('match-gone', 'the match has ended, or the server has restarted without it.');
}

export function newMatch(rules: Rules, setup: Setup, tickCount: number): MatchState {
  return { id: createKey(), rules, setup, tickCount, held: [], earlierRuns: [], keys: [], commands: [] };
}

/** For a room without a game or a match: the one that its first player begins, or brings from a room that was lost. */
export function foundedBy(
  { rules, startTick, setup: given, match, isSpectator }: Hello,
  own: Setup,
): MatchState {
  if (isSpectator) throw new Rejection('no-match', 'no player has started the match yet.', false);
  const setup = { seed: given.seed ?? own.seed, gameOptions: given.gameOptions ?? own.gameOptions };
  if (!match) return newMatch(rules, setup, startTick);
  const { id, runId, tick, held } = match;
  if (runId === undefined || tick === undefined || !held) throw matchGone();
  return { ...newMatch(rules, setup, tick), id, held, earlierRuns: [[runId, tick]], keys: undefined };
}

/** Throws unless a client can take part in this match, and has not come for another. */
export function requireSameMatch({ id, rules, setup }: MatchState, hello: Hello): void {
  if (hello.match && hello.match.id !== id) throw matchGone();
  const mismatch = findMismatch(rules, hello.rules);
  if (!mismatch) return;
  const isSameWorld = isSameSetup(setup, { ...hello.setup, seed: hello.setup.seed ?? 0 });
  const hint = isSameWorld ? '' : ", and joinRoom if that follows from the room's seed or options";
  throw new Rejection('other-rules', `${mismatch}. Use the same release on both${hint}.`);
}
