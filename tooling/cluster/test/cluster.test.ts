import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createRedisStore } from '@orrery/colyseus/node';
import { replay } from '@orrery/runtime';
import { Redis } from 'ioredis';
import { expect, it, onTestFinished } from 'vitest';
import { expectStoreContract } from '../../../packages/colyseus/test/store-contract.js';
import { startRedis } from '../src/redis.js';
import { bin, gamePath, playFor, readReplay, readTurns, startCluster, until } from './cluster.js';
import game, { ring } from './game.js';

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Lets every match end, and checks it against its replay. */
async function expectSoundEnd(cluster, matchCount, survivors) {
  const { players } = cluster;
  cluster.isStamping = false;
  await playFor(cluster, 4);
  const matches = new Map(
    players.map(({ client }) => [
      client.matchId,
      players.filter((each) => each.client.matchId === client.matchId),
    ]),
  );
  expect(matches.size).toBe(matchCount);
  for (const { client, cards, surprises } of players) {
    const { joins, leaves, cards: stamped } = client.simulation.stateOf(ring);
    expect({ joins, leaves, surprises, cards: stamped[client.player] }).toEqual({
      joins: 4,
      leaves: 0,
      surprises: [],
      cards,
    });
  }
  for (const { client } of players) client.dispose();
  for (const server of survivors) await until(async () => (await server.countRooms()) === 0);

  for (const [matchId, four] of matches) {
    const recording = await readReplay(cluster, matchId);
    expect(recording.start.tickCount).toBe(0);
    const stack = game.start();
    replay(stack, recording);
    // Every hash that any of them has seen, and has not been told to forget, is the replay's.
    const hashes = new Map();
    stack.restoreCheckpoint(recording.start);
    for (let next = 0; stack.tickCount < recording.endTickCount; ) {
      while (recording.commands[next]?.tickCount === stack.tickCount)
        stack.apply(recording.commands[next++].command);
      stack.tick();
      hashes.set(stack.tickCount, stack.computeStateHash());
    }
    for (const player of four) {
      expect(player.hashes.size).toBeGreaterThan(20);
      expect([...player.hashes].filter(([tick, hash]) => hashes.get(tick) !== hash)).toEqual([]);
    }
  }
  for (const rooms of readTurns(cluster).values())
    expect(rooms, 'one room after another').toEqual([...new Set(rooms)]);
}

it('Redis keeps the contract of a store', async () => {
  const server = await startRedis();
  const redis = new Redis(server.url);
  onTestFinished(() => {
    redis.disconnect();
    return server.kill();
  });
  await expectStoreContract(createRedisStore(redis));
});

it('30 matches outlive a Redis that is away, a process that is killed and one that is drained', async () => {
  const cluster = await startCluster(3, 120);
  const [killed, drained, last] = cluster.servers;
  const countRewinds = () => sum(cluster.players.map(({ rewinds }) => rewinds));
  await playFor(cluster, 3);
  const placed = await Promise.all(cluster.servers.map((server) => server.countRooms()));
  expect([sum(placed), Math.min(...placed) > 0]).toEqual([30, true]);

  // It comes back empty, which is the worst that it can do.
  await cluster.redis.kill();
  await sleep(5000);
  cluster.redis = await startRedis(cluster.redis.port);
  await playFor(cluster, 4);
  expect(countRewinds()).toBe(0);

  // A crash just after a write would lose nothing, so writes are held up for longer than the second between them.
  const redis = new Redis(cluster.redis.url);
  await redis.call('CLIENT', 'PAUSE', 60_000, 'WRITE');
  await sleep(1500);
  killed.child.kill('SIGKILL');
  await killed.exited;
  await redis.call('CLIENT', 'UNPAUSE');
  redis.disconnect();
  await playFor(cluster, 4);
  const afterCrash = countRewinds();
  expect(afterCrash).toBeGreaterThan(0);
  expect((await drained.countRooms()) + (await last.countRooms())).toBe(30);

  drained.child.kill('SIGTERM');
  expect(await drained.exited).toEqual([0, null]);
  await playFor(cluster, 3);
  expect([countRewinds(), await last.countRooms()]).toEqual([afterCrash, 30]);

  await expectSoundEnd(cluster, 30, [last]);
  const replays = join(cluster.folder, 'replays');
  const verdict = execFileSync(process.execPath, [
    bin,
    'verify',
    join(replays, readdirSync(replays)[0]),
    '--game',
    gamePath,
    '--json',
  ]);
  expect(JSON.parse(verdict).ok).toBe(true);
}, 600_000);

it('a process that stands still and wakes again runs none of the matches that have moved', async () => {
  const cluster = await startCluster(2, 16);
  await playFor(cluster, 3);
  // Rooms that open within a second may all go to one process.
  const [frozen, other] =
    (await cluster.servers[0].countRooms()) > 0 ? cluster.servers : cluster.servers.toReversed();
  frozen.child.kill('SIGUSR2');
  await playFor(cluster, 3);
  frozen.child.kill('SIGCONT');
  await until(async () => (await frozen.countRooms()) === 0);
  expect(await other.countRooms()).toBe(4);
  await expectSoundEnd(cluster, 4, cluster.servers);
}, 600_000);
