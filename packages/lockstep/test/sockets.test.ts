import { once } from 'node:events';
import { expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { serve } from '../src/node/sockets.js';

const HEARTBEAT = 15_000;

/** Both ends of a real socket on loopback. Only the test moves the timers. */
async function connect({ autoPong = true, greets = true } = {}) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const client = new WebSocket(`ws://127.0.0.1:${server.address().port}`, { autoPong });
  const [[socket]] = await Promise.all([once(server, 'connection'), once(client, 'open')]);
  // A socket that is ended with data unread is reset.
  client.on('error', () => {});
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'] });
  const closed = once(socket, 'close');
  onTestFinished(async () => {
    client.terminate();
    // Its timers must be cleared before the next test fakes its own.
    await closed;
    vi.useRealTimers();
    server.close();
  });
  const room = { receive() {}, close: vi.fn() };
  serve(socket, () => room);
  async function say() {
    client.send('hello');
    await Promise.race([once(socket, 'message'), closed]);
  }
  if (greets) await say();
  return { client, socket, closed, room, say, isOpen: () => socket.readyState === WebSocket.OPEN };
}

it('a socket that answers the heartbeat stays, however long it has nothing to say', async () => {
  const { socket, isOpen } = await connect();
  for (let beat = 0; beat < 5; beat++) {
    vi.advanceTimersByTime(HEARTBEAT);
    expect(isOpen()).toBe(true);
    await once(socket, 'pong');
  }
});

it('a socket that answers neither a heartbeat nor otherwise is ended, and its room is told', async () => {
  const { closed, room, say, isOpen } = await connect({ autoPong: false });
  vi.advanceTimersByTime(HEARTBEAT);
  await say();
  vi.advanceTimersByTime(2 * HEARTBEAT - 1);
  expect(isOpen()).toBe(true);
  vi.advanceTimersByTime(1);
  expect(isOpen()).toBe(false);
  await closed;
  expect([room.close.mock.calls.length, vi.getTimerCount()]).toEqual([1, 0]);
});

it('a socket that sends no greeting is ended', async () => {
  const { isOpen } = await connect({ greets: false });
  vi.advanceTimersByTime(9999);
  expect(isOpen()).toBe(true);
  vi.advanceTimersByTime(1);
  expect(isOpen()).toBe(false);
});

it.each(['ping', 'pong'])('a socket may send 100 %ss between two heartbeats, and no more', async (type) => {
  const { client, socket, closed, say, isOpen } = await connect({ autoPong: false });
  async function sendHundred() {
    // In small bursts, since `ws` ends a socket by itself for a large one.
    for (let count = 1; count <= 100; count++) {
      client[type]();
      if (count % 10 === 0) await say();
    }
  }
  await sendHundred();
  vi.advanceTimersByTime(HEARTBEAT);
  await sendHundred();
  expect(isOpen()).toBe(true);
  client[type]();
  await Promise.race([once(socket, type), closed]);
  expect(isOpen()).toBe(false);
});
