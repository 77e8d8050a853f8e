import { invalidArgument, OrreryError, show } from '@orrery/runtime/engine';
import type { Message, Transport } from './transport.js';

/** What the standard WebSocket and that of `ws` have in common. */
interface SocketLike {
  binaryType: string;
  readonly bufferedAmount: number;
  send(message: Message): void;
  close(): void;
  addEventListener(type: 'open' | 'close' | 'error', listener: () => void): void;
  addEventListener(type: 'message', listener: (event: { readonly data: unknown }) => void): void;
}

export function transportOver(operation: string, url: string, open: (url: string) => SocketLike): Transport {
  if (typeof url !== 'string' || !/^wss?:\/\/[^#]+$/i.test(url) || !URL.canParse(url)) {
    const problem = `${show(url)} is not the address of a room, such as "ws://localhost:8787/lobby".`;
    throw invalidArgument(operation, problem);
  }
  return {
    connect(receiver) {
      const socket = open(url);
      let unsent: Message[] | undefined = [];
      socket.binaryType = 'arraybuffer';
      socket.addEventListener('open', () => {
        for (const message of unsent ?? []) socket.send(message);
        unsent = undefined;
      });
      socket.addEventListener('message', ({ data }) =>
        receiver.receive(typeof data === 'string' ? data : new Uint8Array(data as ArrayBuffer)),
      );
      for (const type of ['close', 'error'] as const) socket.addEventListener(type, () => receiver.close());
      return {
        send: (message) => (unsent ? unsent.push(message) : socket.send(message)),
        close: () => socket.close(),
        get bufferedBytes() {
          return socket.bufferedAmount;
        },
      };
    },
  };
}

/** Reaches a relay's room through the platform's WebSocket. The path of `url` is the room's name. */
export function createWebSocketTransport(url: string): Transport {
  const operation = 'createWebSocketTransport';
  const { WebSocket } = globalThis as { WebSocket?: new (url: string) => SocketLike };
  if (WebSocket) return transportOver(operation, url, (address) => new WebSocket(address));
  const problem =
    'this platform has no WebSocket. In Node, use createNodeWebSocketTransport from "@orrery/lockstep/node".';
  throw new OrreryError('unsupported', operation, problem);
}
