import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { invalidArgument, show } from '@orrery/runtime/engine';

const LOOPBACK_ORIGIN = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

/** The name in what follows the relay's path. It is safe in a log and in a file name. */
export function roomNameOf(rest: string): string | undefined {
  return /^\/([\w-]{1,64})\/?(\?|$)/.exec(rest)?.[1];
}

export function refuseUpgrade(stream: Duplex, status: string): void {
  stream.on('error', () => stream.destroy());
  stream.end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n`, () => stream.destroy());
}

/**
 * A browser lets any page open a WebSocket to any host, but names the page's origin. Other programs name none,
 * and could name any.
 */
export function createOriginCheck(
  operation: string,
  origins: readonly string[],
): (request: IncomingMessage) => boolean {
  const refuse = (given: unknown): never => {
    const problem = `origins must be a list such as ["https://example.com"], with "self", "loopback" or "*" if you like, but has ${show(given)}.`;
    throw invalidArgument(operation, problem);
  };
  const read = (given: string): string => {
    if (['*', 'self', 'loopback'].includes(given)) return given;
    if (!/^[a-z][\w+.-]*:\/\/[^/]+\/?$/i.test(given) || !URL.canParse(given)) refuse(given);
    const { protocol, host } = new URL(given);
    return `${protocol}//${host}`;
  };
  const allowed = new Set(Array.isArray(origins) ? origins.map(read) : refuse(origins));
  return ({ headers: { origin, host } }) => {
    if (origin === undefined || allowed.has('*')) return true;
    if (allowed.has('loopback') && LOOPBACK_ORIGIN.test(origin)) return true;
    if (allowed.has('self') && origin.replace(/^https?:\/\//, '') === host) return true;
    return origin.includes('://') && allowed.has(origin);
  };
}
