import { definePresence, joinRoom, Room } from '@orrery/lockstep';
import { Random } from '@orrery/maths';
import { defineGame } from '@orrery/runtime';
import { decodeSave, encodeSave } from '@orrery/serialization';
import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import {
  createTable,
  expectAgreement,
  faulty,
  game,
  options,
  set,
  setups,
  shoot,
  stateOf,
  watchConsole,
  world,
} from './arena.js';

const predicting = setups.filter(({ setup }) => setup.mode === 'predict');

async function runAwaiting(table, seconds) {
  for (let frame = 0; frame < 60 * seconds; frame++) {
    table.frame();
    await new Promise(setImmediate);
  }
}

describe.each(predicting)('$name', ({ setup }) => {
  it('each room has a seed of its own unless one is set', () => {
    const seeds = [undefined, undefined, 7].map((seed) => {
      const table = createTable({ ...setup, seed });
      const [a, b] = table.seat(2);
      expect([stateOf(a).seed, stateOf(b).seed]).toEqual(Array(2).fill(table.room.setup.seed));
      return stateOf(a).seed;
    });
    expect([new Set(seeds).size, seeds[2]]).toEqual([3, 7]);
  });

  it('joinRoom builds a world whose very rules follow from the seed and options of the room', async () => {
    const mapped = defineGame({
      ...options,
      create({ seed, options: { map } }) {
        const tick = (state) => Object.assign(state, { clock: state.clock + seed });
        return { members: [{ ...world, options: { map }, tick }], tickRate: 20 };
      },
    });
    const table = createTable({
      game: mapped,
      seed: 3,
      gameOptions: { map: 'moon' },
      token: 'sesame',
      ...setup,
    });
    const join = (token) =>
      joinRoom({ game: mapped, token, transport: table.network.createTransport(table.room) });
    const refusal = join('wrong').catch(({ code }) => code);
    for (const _ of [0, 1]) {
      join('sesame').then((client) => table.clients.push(client));
      await runAwaiting(table, 1.5);
    }
    const direct = table.join({ game: mapped, token: 'sesame', gameOptions: { map: 'mars' } });
    table.run(1);
    for (const client of table.clients.slice(0, 2))
      expect([client.status, stateOf(client).clock]).toEqual(['playing', 3 * client.simulation.tickCount]);
    expect([await refusal, table.desyncs, direct.error.message]).toEqual([
      'wrong-token',
      [],
      expect.stringContaining('joinRoom'),
    ]);
  });

  it('a spectator takes no seat, holds nobody up, and decides nothing', () => {
    watchConsole();
    const table = createTable({ ...setup, maxPlayers: 1, maxSpectators: 3 });
    const [a] = table.seat(1);
    const wrong = table.seat(2, { spectator: true, game: faulty((tick) => tick === 120) });
    const [fan] = table.seat(1, { spectator: true });
    const extra = table.join({ spectator: true });
    a.send(shoot, 1);
    table.run(2);
    fan.transport.disconnect(1);
    table.run(4);
    expect([fan.player, fan.predictedTicks, extra.error.code, table.room.spectatorCount]).toEqual([
      undefined,
      0,
      'room-full',
      3,
    ]);
    expect(fan.players).toEqual([{ player: 0, isConnected: true, data: undefined }]);
    for (const client of [fan, ...wrong])
      expect(stateOf(client)).toMatchObject({ events: ['join 0'], shots: [[0, 1]], coins: 1 });
    expect(table.desyncs.map(({ player }) => player)).toEqual([-1, -1]);
    expectError(() => fan.send(shoot, 1), 'spectator');
    expectAgreement(table.room, [a, fan]);
  });
});

describe('a joiner', () => {
  /** 64 blocks of 4 KiB that do not compress. Each tick changes one of the first two. */
  function createTerrain(seed) {
    const blockOf = (index, salt) => ({
      key: String(index).padStart(2, '0'),
      fields: {
        cells: Uint32Array.from({ length: 1024 }, (_, at) => Random.uint32At(salt, 1024 * index + at)),
      },
    });
    let blocks = Array.from({ length: 64 }, (_, index) => blockOf(index, seed));
    const terrain = {
      info: { kind: 'terrain', stateVersion: 1, rulesVersion: 1, tickRate: 20 },
      tickCount: 0,
      tick: () =>
        (blocks = blocks.with(++terrain.tickCount % 2, blockOf(terrain.tickCount % 2, terrain.tickCount))),
      apply() {},
      captureCheckpoint: () => ({
        info: terrain.info,
        tickCount: terrain.tickCount,
        header: null,
        blocks,
        members: [],
      }),
      restoreCheckpoint: (checkpoint) =>
        ([terrain.tickCount, blocks] = [checkpoint.tickCount, checkpoint.blocks]),
    };
    return terrain;
  }

  it.each(
    predicting.flatMap(({ name, setup }) => [
      { name, setup, terrain: 'that never differs', seedOf: () => 1, most: 20_000 },
      { name, setup, terrain: 'that follows the seed', seedOf: (seed) => seed, most: 20_000 },
      {
        name,
        setup,
        terrain: 'that it cannot build',
        seedOf: () => Math.floor(1e9 * Math.random()),
        most: 300_000,
      },
    ]),
  )('downloads no terrain but one $terrain, $name', ({ setup, seedOf, most }) => {
    const game = { id: 'terrain', version: 1, start: ({ seed }) => createTerrain(seedOf(seed)) };
    const table = createTable({ game, seed: 42, hashInterval: 5, ...setup });
    const clients = table.seat(2, { game });
    expect(clients[1].stats.bytesReceived).toBeLessThan(most);
    expectAgreement(table.room, clients);
  });
});

it('a room starts from a save, through the migration of a game that has been patched', () => {
  const old = game.start();
  old.apply(set.create({ coins: 5 }));
  for (let tick = 0; tick < 50; tick++) old.tick();
  const save = decodeSave(encodeSave(old.captureCheckpoint()));
  const patched = defineGame({ ...options, version: 2, migrate: ({ stateOf }) => stateOf(world).coins++ });
  const table = createTable({ game: patched, save });
  const [a] = table.seat(1);
  expect([stateOf(a).coins, table.room.toRecordings()[0].start.tickCount]).toEqual([6, 50]);
  expectAgreement(table.room, [a]);
  expectError(() => new Room({ save }), 'invalid-argument', 'only a room with a game');
});

it.each([false, true])(
  "a join's data passes the hook, and reaches the world and every peer: async %s",
  async (isAsync) => {
    const logged = watchConsole();
    const greet = definePresence({
      key: 'greet',
      parse: ({ name, userId }) => `${name} ${userId}`,
      apply: (event, { stateOf }, _player, who) => void stateOf(world).notes.push(`${who} ${event}`),
    });
    const asked = [];
    const check = ({ token, data }) => {
      asked.push(token);
      if (token === 'banned') throw new Error('you are banned');
      return token === 'unknown' ? false : { name: data.name, userId: token.length };
    };
    const named = defineGame({ ...options, commands: [greet] });
    const table = createTable({ game: named, authenticate: isAsync ? async (join) => check(join) : check });
    const joins = [
      { token: 'abc', joinData: { name: 'Ada', userId: 1 } },
      { token: 'banned' },
      { token: 'unknown' },
      { token: 'bug' },
    ];
    const [a, ...others] = joins.map(table.join);
    await runAwaiting(table, 1);
    a.transport.disconnect();
    await runAwaiting(table, 2);
    expect(stateOf(a).notes.filter((note) => !note.endsWith('disconnect'))).toEqual([
      'Ada 3 join',
      'Ada 3 reconnect',
    ]);
    for (const peer of [a, table.room])
      expect(peer.players).toMatchObject([{ data: { name: 'Ada', userId: 3 } }]);
    expect(others.map(({ error }) => [error.code, error.problem])).toEqual(
      [
        'you are banned',
        'the room has turned this client away.',
        'the server could not check this client.',
      ].map((text) => ['unauthorized', text]),
    );
    expect([asked.length, logged]).toEqual([
      4,
      [[expect.stringContaining('authenticate'), expect.any(TypeError)]],
    ]);
    expectError(() => table.join({ joinData: 'x'.repeat(2000) }), 'limit-exceeded', 'joinData needs');
  },
);
