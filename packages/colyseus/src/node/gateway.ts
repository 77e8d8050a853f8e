import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import {
  AddressLimits,
  createAddressReader,
  createOriginCheck,
  refuseUpgrade,
} from '@orrery/lockstep/node/internal';
import { requireInteger } from '@orrery/runtime/engine';
import type { Metrics } from './metrics.js';

/** Colyseus reads a request's body whole, whatever its size. */
const MAX_BODY_BYTES = 16 * 1024;

export interface GatewayOptions {
  /** The origins of the pages that may connect, with `self`, `loopback` or `*`. Default: `loopback`. */
  readonly origins?: readonly string[] | undefined;
  /** The proxies whose `X-Forwarded-For` is believed: addresses, ranges or `loopback`. Default: none. */
  readonly trustedProxies?: readonly string[] | undefined;
  /** The connections that one address may have, and the rooms that it may create in a minute. Default 32. */
  readonly maxPerAddress?: number | undefined;
}

/** The HTTP server before Colyseus. It answers for health and metrics, and passes on only what is within the limits. */
export class Gateway {
  readonly server: Server = createServer((request, response) => this.#answer(request, response));
  /** It never listens. Colyseus is attached to it, and is given requests as its events. */
  readonly inner: Server = createServer();
  status: 'starting' | 'ok' | 'draining' = 'starting';
  readonly #metrics: Metrics;
  readonly #isAllowed: (request: IncomingMessage) => boolean;
  readonly #addressOf: (request: IncomingMessage) => string;
  readonly #addresses: AddressLimits;

  constructor(operation: string, options: GatewayOptions, metrics: Metrics) {
    this.#metrics = metrics;
    this.#isAllowed = createOriginCheck(operation, options.origins ?? ['loopback']);
    this.#addressOf = createAddressReader(operation, options.trustedProxies);
    this.#addresses = new AddressLimits(
      requireInteger(operation, 'maxPerAddress', options.maxPerAddress ?? 32, 1),
    );
    const refilling = setInterval(() => this.#addresses.update(1), 1000).unref();
    this.server.on('close', () => clearInterval(refilling));
    this.server.on('upgrade', (request, stream, head) => {
      if (this.status !== 'ok') return refuseUpgrade(stream, '503 Service Unavailable');
      if (!this.#isAllowed(request)) return refuseUpgrade(stream, '403 Forbidden');
      const release = this.#addresses.take('connection', this.#addressOf(request));
      if (!release) return refuseUpgrade(stream, '429 Too Many Requests');
      stream.once('close', release);
      this.inner.emit('upgrade', request, stream, head);
    });
  }

  #answer(request: IncomingMessage, response: ServerResponse): void {
    const reply = (status: number, body: object): void =>
      void response
        .writeHead(status, { 'Content-Type': 'application/json', Connection: 'close' })
        .end(JSON.stringify(body));
    const { status } = this;
    const { rooms } = this.#metrics;
    const [path = ''] = (request.url ?? '').split('?');
    if (path === '/health') return void reply(status === 'ok' ? 200 : 503, { status, rooms: rooms.size });
    if (path === '/metrics')
      return void response.setHeader('Content-Type', 'text/plain; version=0.0.4').end(this.#metrics.toText());
    const refusal = this.#refusalOf(request, path);
    if (refusal) reply(refusal[0], { error: refusal[1] });
    else this.inner.emit('request', request, response);
  }

  #refusalOf(request: IncomingMessage, path: string): [status: number, reason: string] | undefined {
    const method = /^\/matchmake\/(\w+)\/[\w-]+$/.exec(path)?.[1];
    if (method === undefined)
      return [404, 'This is an Orrery game server. Connect with createColyseusTransport.'];
    if (this.status !== 'ok') return [503, `the server is ${this.status}`];
    if (!this.#isAllowed(request)) return [403, "the server does not allow this page's origin"];
    if (request.headers['transfer-encoding'] || Number(request.headers['content-length']) > MAX_BODY_BYTES)
      return [413, `a request must state its length, which may be ${MAX_BODY_BYTES} bytes at most`];
    if (request.method === 'OPTIONS') return undefined;
    const release = this.#addresses.take(method === 'create' ? 'room' : 'request', this.#addressOf(request));
    release?.();
    return release ? undefined : [429, 'this address has asked too often'];
  }
}
