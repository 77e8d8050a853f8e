import type { Data } from '@orrery/runtime';
import { frozenCopy } from '@orrery/runtime/engine';
import { type ErrorReporter, isBug, reasonOf } from '../match/mistakes.js';
import { type Credentials, MAX_JOIN_BYTES, Rejection, requireSmall } from '../protocol/messages.js';

/** Someone who asks to come in. */
export interface Join<Context = unknown> {
  readonly token: string | undefined;
  /** The client's `joinData`. Anyone can send anything here. */
  readonly data: Data | undefined;
  readonly isSpectator: boolean;
  /** What the host knows of the connection: the second argument of `Room.accept`. */
  readonly context: Context;
}

// biome-ignore lint/suspicious/noConfusingVoidType: a hook that only checks returns nothing.
type Verdict = Data | undefined | void;

/**
 * Throws, or returns false, to turn a newcomer away. Any other data that it returns replaces the client's `joinData`,
 * and every player sees it. It is not asked about a player who returns to a seat.
 */
export type Authenticate<Context = unknown> = (join: Join<Context>) => Verdict | Promise<Verdict>;

/** What a room knows of a client that has been let in. */
export interface Identity {
  readonly data: Data | undefined;
}

/** Throws a `Rejection`, or rejects with one. It answers at once unless the hook is async. */
export function identify<Context>(
  authenticate: Authenticate<Context> | undefined,
  { token, data, isSpectator = false }: Credentials,
  context: Context,
  errors: ErrorReporter,
): Identity | Promise<Identity> {
  const accept = (verdict: Verdict): Identity => {
    if (verdict === false) throw new Error('the room has turned this client away.');
    if (verdict === undefined || verdict === true) return { data };
    return {
      data: requireSmall(
        'authenticate',
        'its result',
        frozenCopy('authenticate', 'its result', verdict),
        MAX_JOIN_BYTES,
      ),
    };
  };
  const refuse = (error: unknown): never => {
    if (error instanceof Rejection) throw error;
    if (!isBug(error)) throw new Rejection('unauthorized', reasonOf(error).slice(0, MAX_JOIN_BYTES));
    errors.report({ key: 'authenticate', player: undefined, error });
    throw new Rejection('unauthorized', 'the server could not check this client.');
  };
  try {
    const verdict = authenticate?.({ token, data, isSpectator, context });
    const isAsync = typeof (verdict as Promise<Verdict> | undefined)?.then === 'function';
    return isAsync ? Promise.resolve(verdict).then(accept).catch(refuse) : accept(verdict as Verdict);
  } catch (error) {
    return refuse(error);
  }
}
