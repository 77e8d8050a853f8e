import type { IncomingMessage } from 'node:http';
import { invalidArgument, requireArray } from '@orrery/runtime/engine';
import proxyAddress from 'proxy-addr';
import { reasonOf } from '../match/mistakes.js';
import { TokenBucket } from '../room/token-bucket.js';

type Kind = 'connection' | 'request' | 'room';

/** The seconds in which an address regains its whole limit. A new room costs the start of a game. */
const REFILL_SECONDS: Readonly<Record<Kind, number>> = { connection: 8, request: 8, room: 60 };

interface Account {
  held: number;
  idleSeconds: number;
  readonly openings: TokenBucket;
}

/** A request's address: that of its socket or, for as long as that is a trusted proxy, the one that it forwards for. */
export function createAddressReader(
  operation: string,
  trustedProxies: readonly string[] = [],
): (request: IncomingMessage) => string {
  requireArray(operation, 'trustedProxies', trustedProxies);
  try {
    const isTrusted = proxyAddress.compile([...trustedProxies]);
    return (request) => proxyAddress(request, isTrusted) ?? '';
  } catch (error) {
    const problem = `trustedProxies must list addresses, ranges such as "10.0.0.0/8", or "loopback": ${reasonOf(error)}.`;
    throw invalidArgument(operation, problem);
  }
}

/** Limits how many connections and rooms each address holds, and how fast it opens them. */
export class AddressLimits {
  readonly #limit: number;
  readonly #accounts = new Map<string, Account>();

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** Returns the function that gives it back, or undefined if the address is at a limit. */
  take(kind: Kind, address: string): (() => void) | undefined {
    const limit = this.#limit;
    const key = `${kind} ${address}`;
    const account = this.#accounts.get(key) ?? {
      held: 0,
      idleSeconds: 0,
      openings: new TokenBucket(2 * limit, limit / REFILL_SECONDS[kind]),
    };
    this.#accounts.set(key, account);
    if (account.held >= limit || !account.openings.take(1)) return undefined;
    account.held++;
    account.idleSeconds = 0;
    return () => void account.held--;
  }

  update(seconds: number): void {
    for (const [key, account] of this.#accounts) {
      account.openings.refill(seconds);
      if (account.held === 0) account.idleSeconds += seconds;
      if (account.idleSeconds > 2 * REFILL_SECONDS.room) this.#accounts.delete(key);
    }
  }
}
