import { WebSocket } from 'ws';
import type { Transport } from '../transports/transport.js';
import { transportOver } from '../transports/web-socket.js';

/** Reaches a relay's room through `ws`, since Node 20 has no WebSocket. The path of `url` is the room's name. */
export function createNodeWebSocketTransport(url: string): Transport {
  return transportOver('createNodeWebSocketTransport', url, (address) => new WebSocket(address));
}
