import type { IncomingMessage } from 'node:http';
import { invalidArgument, show } from '@orrery/runtime/engine';

const LOOPBACK_ORIGIN = /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?$/;

/** The name in a request's path. It is safe in a log and in a file name. */
export function roomNameOf({ url = '' }: IncomingMessage): string | undefined {
  return /^\/([\w-]{1,64})\/?(\?|$)/.exec(url)?.[1];
}

/**
 * A browser lets any page open a WebSocket to any host, but names the page's origin. Other programs name none,
 * and could name any.
 */
export function createOriginCheck(origins: readonly string[] | undefined): (origin?: string) => boolean {
  if (origins === undefined) return (origin) => origin === undefined || LOOPBACK_ORIGIN.test(origin);
  const refuse = (given: unknown): never => {
    const problem = `origins must be a list such as ["https://example.com"], or ["*"], but has ${show(given)}.`;
    throw invalidArgument('startRelay', problem);
  };
  const read = (given: string): string => {
    if (given === '*') return given;
    if (!/^[a-z][\w+.-]*:\/\/[^/]+\/?$/i.test(given) || !URL.canParse(given)) refuse(given);
    const { protocol, host } = new URL(given);
    return `${protocol}//${host}`;
  };
  const allowed = new Set(Array.isArray(origins) ? origins.map(read) : refuse(origins));
  return (origin) => origin === undefined || allowed.has('*') || allowed.has(origin);
}
