import type { WebSocket } from 'ws';
import { encodeRejection, Rejection } from '../protocol/messages.js';
import { GREETING_SECONDS } from '../room/room.js';
import type { Connection, Receiver } from '../transports/transport.js';

/** A socket that has not answered one ping by the next is dead. Browsers answer even in hidden tabs. */
const HEARTBEAT_MILLISECONDS = 15_000;
/** How long a client has to take its last messages. */
const FAREWELL_MILLISECONDS = 2000;
/** No client has a reason to send more WebSocket pings and pongs between two heartbeats. */
const MAX_CONTROL_FRAMES = 100;

export function connectionOf(socket: WebSocket): Connection {
  return {
    send: (message) => socket.send(message),
    close() {
      socket.close();
      setTimeout(() => socket.terminate(), FAREWELL_MILLISECONDS).unref();
    },
    get bufferedBytes() {
      return socket.bufferedAmount;
    },
  };
}

/** Passes a socket's messages to the room that its first one gets it into, and ends it if it goes silent. */
export function serve(
  socket: WebSocket,
  enter: (connection: Connection, first: string | Uint8Array) => Receiver,
): void {
  const connection = connectionOf(socket);
  let receiver: Receiver | undefined;
  let isAlive = true;
  let controlFrames = 0;
  const greeting = setTimeout(() => socket.terminate(), GREETING_SECONDS * 1000);
  const heartbeat = setInterval(() => {
    if (isAlive) socket.ping();
    else socket.terminate();
    isAlive = false;
    controlFrames = 0;
  }, HEARTBEAT_MILLISECONDS);
  for (const type of ['ping', 'pong']) {
    socket.on(type, () => {
      isAlive = true;
      if (++controlFrames > MAX_CONTROL_FRAMES) socket.terminate();
    });
  }
  socket.on('message', (data: Buffer, isBinary) => {
    if (socket.readyState !== socket.OPEN) return;
    const message = isBinary ? data : data.toString();
    isAlive = true;
    if (receiver) return receiver.receive(message);
    clearTimeout(greeting);
    try {
      receiver = enter(connection, message);
    } catch (error) {
      if (!(error instanceof Rejection)) throw error;
      connection.send(encodeRejection(error));
      connection.close();
    }
  });
  // Such as a message over the limit, which `ws` refuses before it has read it.
  socket.on('error', () => connection.close());
  socket.on('close', () => {
    clearTimeout(greeting);
    clearInterval(heartbeat);
    receiver?.close();
  });
}
