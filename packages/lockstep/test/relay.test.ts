import { once } from 'node:events';
import { createServer } from 'node:http';
import { LockstepClient } from '@orrery/lockstep';
import { createNodeWebSocketTransport, createRoomToken, startRelay } from '@orrery/lockstep/node';
import { Random } from '@orrery/maths';
import { expectError } from '@orrery/vitest';
import { expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { expectAgreement, game, set, shoot, stateOf, watchConsole } from './arena.js';

const until = (condition) => vi.waitUntil(condition, { timeout: 60_000, interval: 10 });

async function openRelay(options) {
  const relay = await startRelay({ hashInterval: 1, ...options });
  const clients = [];
  const timer = setInterval(() => clients.map((client) => client.update(0.01)), 10);
  onTestFinished(async () => {
    clearInterval(timer);
    for (const client of clients) client.dispose();
    await relay.close();
  });
  /** Resolves once the client is playing, or has been refused. */
  async function join(room, clientOptions) {
    const transport = createNodeWebSocketTransport(`${relay.url}/${room}`);
    const client = Object.assign(new LockstepClient({ game, transport, ...clientOptions }), {
      hashes: new Map(),
    });
    client.onHash(({ tickCount, hash }) => client.hashes.set(tickCount, hash));
    clients.push(client);
    await until(() => ['playing', 'closed'].includes(client.status));
    return client;
  }
  /** A bare socket, or the status with which it was refused. */
  const knock = (origin, headers) =>
    new Promise((resolve) => {
      const socket = new WebSocket(`${relay.url}/a`, { origin, headers });
      socket.on('open', () => resolve(socket));
      socket.on('error', ({ message }) => resolve(Number(/\d+/.exec(message))));
    });
  return { relay, join, knock };
}

it.each([{ game }, {}])('rooms are separate, and a late player loads a large world: %#', async (options) => {
  const closed = [];
  const { relay, join } = await openRelay({ ...options, onRoomClose: (_, name) => closed.push(name) });
  const [a, other] = [await join('a'), await join('b')];
  const map = Uint8Array.from({ length: 300_000 }, (_, index) => Random.uint32At(1, index));
  relay.rooms.get('a').apply(set.create({ map }));
  await until(() => a.hashes.size > 5 && stateOf(a).map);
  const b = await join('a');
  b.send(shoot, 1);
  await until(
    () =>
      stateOf(a).shots.length > 0 && b.hashes.size > 10 && a.confirmedTickCount > b.confirmedTickCount - 3,
  );
  expect([stateOf(a).shots, stateOf(other).shots, other.player]).toEqual([[[1, 1]], [], 0]);
  expect(Buffer.compare(stateOf(b).map, map)).toBe(0);
  expectAgreement({ tickCount: a.confirmedTickCount }, [a, b]);
  other.dispose();
  await until(() => closed.length > 0);
  expect([closed, [...relay.rooms.keys()]]).toEqual([['b'], ['a']]);
  await relay.close();
  await until(() => a.error);
  expect(a.error.code).toBe('room-closed');
});

it("a room's token is its first player's, or with a secret, one that only its holder can make", async () => {
  const codesOf = async ({ join }, tries) => {
    const codes = [];
    for (const [room, token] of tries) codes.push((await join(room, { token })).error?.code);
    return codes;
  };
  const open = await codesOf(await openRelay(), [
    ['a', 'x'],
    ['a', 'y'],
    ['a'],
    ['a', 'x'],
    ['b'],
    ['no%20name'],
  ]);
  expect(open).toEqual([undefined, 'wrong-token', 'wrong-token', undefined, undefined, 'unknown-room']);
  const locked = await openRelay({ secret: 'hush' });
  const token = createRoomToken('hush', 'a');
  const codes = await codesOf(locked, [
    ['a'],
    ['b', token],
    ['a', createRoomToken('other', 'a')],
    ['a', token],
    ['a'],
  ]);
  expect(codes).toEqual(['wrong-token', 'wrong-token', 'wrong-token', undefined, 'wrong-token']);
  expect([...locked.relay.rooms.keys()]).toEqual(['a']);
});

it('only pages of allowed origins may connect', async () => {
  const origins = [
    undefined,
    'http://localhost:5173',
    'https://game.example',
    'http://localhost.example',
    'null',
  ];
  const answersOf = async (options) => {
    const { knock } = await openRelay(options);
    return (await Promise.all(origins.map((origin) => knock(origin)))).map((answer) =>
      typeof answer === 'number' ? answer : 'in',
    );
  };
  expect(await answersOf()).toEqual(['in', 'in', 403, 403, 403]);
  expect(await answersOf({ origins: ['https://Game.example:443/'] })).toEqual(['in', 403, 'in', 403, 403]);
  expect(await answersOf({ origins: ['*'] })).toEqual(origins.map(() => 'in'));
  await expect(startRelay({ origins: ['game.example'] })).rejects.toThrow('origins must be a list');
});

it('rooms and connections are limited', async () => {
  const { join, knock } = await openRelay({ maxRooms: 1, maxPerAddress: 3 });
  await join('a');
  const socket = await knock();
  expect((await join('b')).error).toMatchObject({
    code: 'limit-exceeded',
    message: expect.stringContaining('1 rooms'),
  });
  await until(async () => (await knock()) === 429);
  socket.close();
  await until(async () => (await knock()) !== 429);
});

it('the relay as a whole has a limit on connections', async () => {
  const { knock } = await openRelay({ maxConnections: 2 });
  const [first] = [await knock(), await knock()];
  expect(await knock()).toBe(429);
  first.close();
  await until(async () => (await knock()) !== 429);
});

it('an address cannot open rooms without end, even if it closes them', async () => {
  const { relay, join } = await openRelay({ maxPerAddress: 16 });
  const errors = [];
  while (!errors.at(-1)) {
    const client = await join(`room-${errors.length}`);
    errors.push(client.error?.message);
    client.dispose();
    await until(() => relay.rooms.size === 0);
  }
  expect(errors.length).toBeGreaterThan(32);
  expect(errors.at(-1)).toContain('too many rooms');
});

it('a socket that misbehaves, and a game that throws, harm no other room', async () => {
  const errors = [];
  const { relay, join, knock } = await openRelay({
    game,
    onRoomClose: (_, name, error) => errors.push([name, error?.message]),
  });
  const [a, doomed] = [await join('a'), await join('doomed')];
  for (const message of ['x'.repeat(20_000), '{', new Uint8Array(3), '["to",1]']) {
    const socket = await knock();
    socket.send(message);
    await once(socket, 'close');
  }
  relay.rooms.get('doomed').apply(set.create({ isBroken: true }));
  await until(() => doomed.error);
  expect([doomed.error.code, errors]).toEqual(['faulted', [['doomed', 'the reactor has melted']]]);
  const tick = a.confirmedTickCount;
  await until(() => a.confirmedTickCount > tick + 3);
  expect(a.status).toBe('playing');
});

it("it can share the host's server, and says when its port is taken", async () => {
  const server = createServer((_, response) => response.end('page')).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close());
  const { relay, join } = await openRelay({ server });
  expect((await join('a')).status).toBe('playing');
  await relay.close();
  expect(server.listening).toBe(true);
  await expect(startRelay({ port: server.address().port })).rejects.toThrow('the port is in use');
  expectError(() => createNodeWebSocketTransport('localhost:8787'), 'invalid-argument', 'ws://');
});

it('a token expires, but not for a player who has a seat', async () => {
  const { join } = await openRelay({ secret: 'hush' });
  const token = createRoomToken('hush', 'a', { expiresInSeconds: 100 });
  const { seatKey } = await join('a', { token });
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 200_000);
  onTestFinished(() => clock.mockRestore());
  const prolonged = token.replace(/^\d/, '9');
  const clients = [
    await join('a', { token }),
    await join('a', { token: prolonged }),
    await join('a', { token, seatKey }),
  ];
  expect(clients.map(({ error }) => error?.code)).toEqual(['token-expired', 'wrong-token', undefined]);
});

it('its hooks let a client in before a room is opened, and configure that room', async () => {
  const configured = [];
  const { relay, join } = await openRelay({
    game,
    authenticate: async ({ token, context }) =>
      token !== undefined && `${token} in ${context.room} from ${context.address}`,
    configureRoom: async (name) => ({ seed: configured.push(name) + 40 }),
  });
  expect([(await join('a')).error.code, configured]).toEqual(['unauthorized', []]);
  const [ada] = [await join('a', { token: 'ada' }), await join('a', { token: 'bob' })];
  expect(relay.rooms.get('a').players.map(({ data }) => data)).toEqual([
    'ada in a from 127.0.0.1',
    'bob in a from 127.0.0.1',
  ]);
  expect(stateOf(ada).seed).toBe(41);
});

it("behind a trusted proxy, and only there, limits apply to the proxy's client", async () => {
  const answersOf = async (trustedProxies) => {
    const { knock } = await openRelay({ maxPerAddress: 1, trustedProxies });
    const answers = [];
    // What a client writes itself comes before what the proxy adds.
    for (const chain of ['192.0.2.1', '192.0.2.2', '192.0.2.3, 192.0.2.1'])
      answers.push((await knock(undefined, { 'x-forwarded-for': chain })) === 429 ? 'refused' : 'in');
    return answers;
  };
  expect(await answersOf(['loopback'])).toEqual(['in', 'in', 'refused']);
  expect(await answersOf(undefined)).toEqual(['in', 'refused', 'refused']);
  await expect(startRelay({ trustedProxies: ['proxy'] })).rejects.toThrow('trustedProxies must list');
});

it.each([
  { path: '/rooms', host: 'one that refuses what is not its own' },
  { path: '/rooms', host: 'one that routes' },
  { path: undefined, host: 'one that routes' },
])('with the path $path it shares a server with another endpoint, $host', async ({ path, host }) => {
  watchConsole('warn');
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const isRouted = host === 'one that routes';
  const chat = new WebSocketServer(isRouted ? { noServer: true } : { server, path: '/chat' });
  const welcome = (socket) => socket.send('hello');
  chat.on('connection', welcome);
  if (isRouted)
    server.on(
      'upgrade',
      (request, ...rest) => request.url === '/chat' && chat.handleUpgrade(request, ...rest, welcome),
    );
  const { join, knock } = await openRelay({ server, path });
  const socket = new WebSocket(`ws://127.0.0.1:${server.address().port}/chat`);
  onTestFinished(() => {
    socket.terminate();
    server.close();
  });
  expect(String(await once(socket, 'message').then(([data]) => data))).toBe('hello');
  expect((await join('a')).status).toBe('playing');
  // A page that the host has served, under whatever name it was reached by.
  expect(await knock('http://game.example', { host: 'game.example' })).toBeInstanceOf(WebSocket);
  expect(await knock('http://other.example', { host: 'game.example' })).toBe(403);
});
