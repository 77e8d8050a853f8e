import { WebSocket } from 'ws';
import type { Transport } from '../transports/transport.js';
import { transportOver } from '../transports/web-socket.js';

/** Reaches a relay's room from Node. The path of `url` is the room's name. */
export function createWebSocketTransport(url: string): Transport {
  return transportOver(url, (address) => new WebSocket(address));
}
