import { LockstepClient, MemoryNetwork, Room } from '@orrery/lockstep';
import { Random } from '@orrery/maths';
import { defineSystem, diffCheckpoints, replay } from '@orrery/runtime';
import { decodeSave, encodeSave } from '@orrery/serialization';
import { expect, it } from 'vitest';
import game, { act, defineQuarry, ecs, registry, sticks } from './quarry.js';

const FRAME = 1 / 30;

function createMatch(mode, roomGame) {
  const network = new MemoryNetwork({ seed: 12, roundTripSeconds: 0.15, jitterSeconds: 0.03 });
  const room = new Room({ game: roomGame, hashInterval: 1 });
  const random = Random.create(7);
  const [peers, desyncs] = [[], []];
  room.onDesync((desync) => desyncs.push(desync));
  return {
    room,
    peers,
    desyncs,
    join(own = game) {
      const transport = network.createTransport(room);
      const peer = {
        client: new LockstepClient({ game: own, transport, mode }),
        transport,
        hashes: new Map(),
        refusals: 0,
      };
      peer.client.onHash(({ tickCount, hash }) => peer.hashes.set(tickCount, hash));
      peer.client.onRefused(() => peer.refusals++);
      peers.push(peer);
    },
    runTo(tickCount, turnSeconds = 5) {
      for (let idleFrames = 0; room.tickCount < tickCount; idleFrames++) {
        const before = room.tickCount;
        for (const { client } of peers) act(client, random, FRAME, turnSeconds);
        for (const each of [network, room, ...peers.map(({ client }) => client)]) each.update(FRAME);
        if (room.tickCount > before) idleFrames = 0;
        if (idleFrames > 100) throw new Error(`the match stands still at tick ${before}`);
      }
    },
  };
}

// Without an authority, the hashes that the clients agree on are all their own.
it.each(['wait', 'predict'])(
  'four clients agree on every hash of 10,000 ticks: %s',
  { timeout: 600_000 },
  (mode) => {
    const { room, peers, desyncs, join, runTo } = createMatch(mode, undefined);
    for (let count = 0; count < 3; count++) join();
    runTo(2000);
    peers[1].transport.disconnect(3);
    runTo(4000);
    join();
    runTo(5000);
    // Long enough to need a checkpoint.
    peers[2].transport.disconnect(25);
    runTo(10_000);
    join();
    runTo(10_100);

    const { hashes, client } = peers[0];
    const wrong = peers.flatMap((peer) =>
      [...peer.hashes].filter(([tick, hash]) => tick <= 10_090 && hashes.get(tick) !== hash),
    );
    expect([wrong, desyncs]).toEqual([[], []]);
    expect(new Set(hashes.values()).size).toBeGreaterThan(10_090);
    expect(peers.map((peer) => Math.round(peer.hashes.size / 100))).toEqual([101, 101, 96, 61, 1]);
    expect(peers.map((peer) => room.tickCount - peer.client.confirmedTickCount < 5)).toEqual(
      peers.map(() => true),
    );
    expect(peers.some(({ refusals }) => refusals > 0)).toBe(true);
    expect(client.stats.rollbacks > 200).toBe(mode === 'predict');
  },
);

it('with an authority and hectic input, the replay gives the hashes that the clients confirmed', () => {
  const { room, peers, desyncs, join, runTo } = createMatch('predict', game);
  for (let count = 0; count < 4; count++) join();
  runTo(200, 0.4);
  const { recording } = decodeSave(encodeSave(room.toRecordings()[0]));
  const copy = game.start();
  replay(copy, recording);
  for (const { hashes } of peers) {
    const shared = recording.waypoints.filter(({ tickCount }) => hashes.has(tickCount));
    expect(shared.length).toBeGreaterThan(180);
    expect(shared.map(({ hash }) => hash)).toEqual(shared.map(({ tickCount }) => hashes.get(tickCount)));
  }
  const changes = diffCheckpoints(recording.start, copy.captureCheckpoint(), { limit: 1e6 });
  const changed = changes.filter(({ field }) => field !== 'tickCount').map(({ member }) => member);
  expect([desyncs, [...new Set(changed)]]).toEqual([[], ['ecs', 'sticks', 'atmos', 'physics', 'sand']]);
});

it('a flipped bit is traced to its tick, entity, field and both values', () => {
  const flawed = defineSystem({
    ...sticks,
    tick(state, stack) {
      sticks.tick(state, stack);
      if (stack.tickCount + 1 !== 60) return;
      const entity = stack.get(ecs).getEntityByKey(registry.player, 1);
      stack.get(ecs).getRef(entity, registry.score).value ^= 64;
    },
  });
  const { peers, desyncs, join, runTo } = createMatch('predict', game);
  join();
  runTo(10, Infinity);
  join(defineQuarry(flawed));
  runTo(100, Infinity);
  const differences = [{ member: 'ecs', field: 'component:score:0.value[1]', left: 0, right: 64 }];
  expect(desyncs).toEqual([
    { player: 1, agreedTickCount: 59, tickCount: 60, comparedTickCount: 60, differences },
  ]);
  expect(peers[1].hashes.get(90)).toBe(peers[0].hashes.get(90));
});
