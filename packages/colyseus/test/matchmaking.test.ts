import { Client } from '@colyseus/sdk';
import { createColyseusTransport } from '@orrery/colyseus';
import { startServer } from '@orrery/colyseus/node';
import { joinRoom } from '@orrery/lockstep';
import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { boardOf, game, join, serve, until, write } from './game.js';

it('players who come at once fill rooms, which close when they have left', async () => {
  const { url, rooms } = await serve({ maxPlayers: 2 });
  const clients = await Promise.all([0, 1, 2, 3].map(() => join(url)));
  expect([...rooms.values()].map(({ players }) => players.length)).toEqual([2, 2]);
  for (const client of clients) client.send(write, client.matchId);
  await until(() => clients.every((client) => boardOf(client).notes.length === 2));
  for (const client of clients) expect(boardOf(client).notes).toEqual([client.matchId, client.matchId]);
  for (const client of clients) client.dispose();
  await until(() => rooms.size === 0);
});

it('a full or locked match takes spectators and its own players, and nobody else', async () => {
  const hosts = [];
  const { url } = await serve({ maxPlayers: 2, onRoomOpen: (_room, _id, host) => hosts.push(host) });
  const [a, b] = [await join(url), await join(url)];
  const { matchId, seatKey } = a;
  const [extra, fan, reloaded] = [
    await join(url, { matchId }),
    await join(url, { roomId: hosts[0].roomId }, { spectator: true }),
    await join(url, { matchId }, { seatKey }),
  ];
  expect([extra.error.code, fan.players.length, reloaded.player]).toEqual(['room-full', 2, 0]);
  await hosts[0].lock();
  b.dispose();
  await until(() => hosts[0].lockstep.players.length === 1);
  expect((await join(url, { matchId })).error.message).toContain('closed to new players');
  expect((await join(url, { method: 'join' })).error.code).toBe('unknown-room');
  expect((await join(url, { matchId }, { seatKey })).player).toBe(0);
  await hosts[0].unlock();
  expect((await join(url)).matchId).toBe(matchId);
  for (const id of ['0'.repeat(32), '../up'])
    expect((await join(url, { matchId: id })).error.code).toBe('match-gone');
});

it("Colyseus's hook and options decide who plays, as whom, and on which map", async () => {
  const { url, rooms } = await serve({
    filterBy: ['map'],
    onAuth(token) {
      if (!token) throw new Error('sign in first');
      return { name: token, email: 'kept on the server' };
    },
    authenticate: ({ context }) => context.auth.name,
    configureRoom: (_name, { map }) => ({ gameOptions: { map } }),
  });
  expect([(await join(url)).error, rooms.size]).toMatchObject([
    { code: 'unauthorized', problem: 'sign in first.' },
    0,
  ]);
  const clients = [];
  for (const [token, map] of [
    ['ada', 'moon'],
    ['bob', 'mars'],
    ['eve', 'moon'],
  ])
    clients.push(await join(url, { options: { map } }, { token }));
  await until(() => boardOf(clients[0]).joins.length === 2 && boardOf(clients[1]).joins.length === 1);
  expect(clients.slice(0, 2).map(boardOf)).toMatchObject([
    {
      map: 'moon',
      joins: [
        [0, 'ada'],
        [1, 'eve'],
      ],
    },
    { map: 'mars', joins: [[0, 'bob']] },
  ]);
});

it("joinRoom gets a match's options first, also through a Client of Colyseus's own", async () => {
  const { url, rooms } = await serve({ gameOptions: { map: 'moon' } });
  const client = await joinRoom({ game, transport: createColyseusTransport(new Client(url)) });
  expect([client.status, boardOf(client).map]).toEqual(['connecting', 'moon']);
  await until(() => client.status === 'playing');
  expect([...rooms.keys()]).toEqual([client.matchId]);
  client.dispose();
});

it('it reports its health and figures, and refuses requests beyond its limits', async () => {
  const { url } = await serve({ maxPerAddress: 4, maxRooms: 1 });
  const http = url.replace('ws', 'http');
  const client = await join(url);
  await until(() => client.confirmedTickCount > 0);
  expect(await (await fetch(`${http}/health`)).json()).toEqual({ status: 'ok', rooms: 1 });
  expect(await (await fetch(`${http}/metrics`)).text()).toMatch(
    /^orrery_ticks_total [1-9].*^orrery_players 1$/ms,
  );
  const post = async (method, body, headers) =>
    (
      await fetch(`${http}/matchmake/${method}/game`, {
        method: 'POST',
        body,
        headers: { 'content-type': 'application/json', ...headers },
      })
    ).status;
  expect(await post('join', '{}', { origin: 'https://other.example' })).toBe(403);
  expect(await post('join', JSON.stringify('x'.repeat(20_000)))).toBe(413);
  expect(await post('create', '{}')).toBe(523);
  await until(async () => (await post('join', '{}')) === 429);
});

it('mistakes are named where they are made', async () => {
  expectError(() => createColyseusTransport('localhost:2567'), 'invalid-argument', 'ws://');
  expectError(
    () => createColyseusTransport('ws://localhost', { method: 'find' }),
    'invalid-argument',
    'method',
  );
  await expect(startServer({ game, leaseSeconds: 1 })).rejects.toThrow('twice flushSeconds');
  await expect(startServer({ game, redis: 'localhost' })).rejects.toThrow('redis://');
  await expect(startServer({ game, publicAddress: 'wss://a' })).rejects.toThrow('no ws://');
  const server = await serve();
  const { port } = new URL(server.url);
  await expect(startServer({ game, port: Number(port) })).rejects.toThrow('the port is in use');
  await server.close();
  await expect(startServer({ game, redis: `redis://:hush@127.0.0.1:${port}` })).rejects.toThrow(
    `cannot reach Redis at 127.0.0.1:${port}`,
  );
});
