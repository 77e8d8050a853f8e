import { defineServerState, joinRecordings, Room } from '@orrery/lockstep';
import { defineGame } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import {
  collect,
  createTable,
  expectAgreement,
  game,
  options,
  replayed,
  set,
  shoot,
  stateOf,
  steer,
  watchConsole,
} from './arena.js';

/** The server goes without a word, and `room` takes its place. */
function crash(table, room) {
  for (const client of table.clients) client.transport.disconnect(0.5);
  table.room = room;
  for (const client of table.clients) client.hashes.clear();
}

function store(room) {
  const stored = { saved: room.saveMatch(), log: '' };
  room.onLog((line) => (stored.log += line));
  return stored;
}

const rewindsOf = (clients) => clients.map((client) => collect((listener) => client.onRewind(listener)));

describe('a stored match', () => {
  it('moves to another room with every tick, seat, server state and waiting command', async () => {
    const table = createTable({ seed: 9 });
    const motto = defineServerState('motto');
    const [a, b] = [...table.seat(1, { joinData: 'Ada' }), ...table.seat(1, { joinData: 'Bob' })];
    const rewinds = rewindsOf([a, b]);
    a.setInput(steer, 1);
    table.room.publish(motto, 'onwards');
    table.run(2);
    table.room.apply(set.create({ coins: 7 }));
    const { tickCount, matchId } = table.room;
    const saved = table.room.saveMatch();
    table.room.suspend();
    table.room = await Room.resume({ ...table.settings, seed: 1 }, { saved });
    expect(table.room).toMatchObject({ tickCount, matchId, isResumed: true, setup: { seed: 9 } });
    b.send(shoot, 1);
    table.run(3);
    const [late] = table.seat(1);
    expect([a.player, b.player, rewinds]).toEqual([0, 1, [[], []]]);
    expect(stateOf(late)).toMatchObject({ seed: 9, coins: 7, shots: [[1, 1]] });
    expect(stateOf(late).events.filter((event) => /join|leave/.test(event))).toEqual([
      'join 0',
      'join 1',
      'join 2',
    ]);
    expect(late.players.map(({ data }) => data)).toEqual(['Ada', 'Bob', undefined]);
    expect(late.getServerState(motto).value).toBe('onwards');
    expectAgreement(table.room, table.clients);
  });

  it('goes on from its log after a crash, tells of the lost ticks, and applies each action once', async () => {
    const table = createTable();
    const [a] = table.seat(1);
    const stored = store(table.room);
    const [b] = table.seat(1);
    const rewinds = rewindsOf([a, b]);
    const fire = (from) =>
      table.run(2, (frame) => frame % 20 === 0 && [a, b][(frame / 20) % 2].send(shoot, from + frame / 20));
    fire(0);
    const [{ saved, log }, keptTick] = [stored, table.room.tickCount];
    fire(6);
    const parts = table.room.toRecordings();
    const seenTick = a.confirmedTickCount;
    // With a line twice, and one cut short, as a store may have them.
    crash(table, await Room.resume(table.settings, { saved, log: `${log}${log}["t",` }));
    expect(table.room.tickCount).toBe(keptTick);
    table.run(4);
    expect(rewinds[0]).toEqual([{ fromTickCount: seenTick, toTickCount: keptTick }]);
    expect(rewinds[1]).toHaveLength(1);
    expect(stateOf(a).shots.toSorted((x, y) => x[1] - y[1])).toEqual(
      Array.from({ length: 12 }, (_, id) => [id % 2, id]),
    );
    expectAgreement(table.room, table.clients);
    const whole = joinRecordings([...table.room.toRecordings(), ...parts]);
    expect([whole.start.tickCount, replayed(whole).computeStateHash()]).toEqual([
      0,
      table.room.simulation.computeStateHash(),
    ]);
    for (const recording of a.toRecordings()) replayed(recording);
  });

  it('tells a client that returns after the match has passed its tick again, if only on the console', async () => {
    const warnings = watchConsole('warn');
    const table = createTable();
    const [a, b] = table.seat(2);
    rewindsOf([a]);
    const saved = table.room.saveMatch();
    table.run(1);
    crash(table, await Room.resume(table.settings, { saved }));
    b.transport.disconnect(5);
    table.run(8);
    expect(warnings).toEqual([[expect.stringContaining('the server has lost ticks')]]);
    expectAgreement(table.room, [a, b]);
  });

  it('lets go of a player who never returns, and of one whose leaving reached no tick', async () => {
    const table = createTable({ reconnectSeconds: 3 });
    const [a, b] = table.seat(3);
    rewindsOf([a]);
    table.room.kick(2);
    const saved = table.room.saveMatch();
    table.run(0.2);
    crash(table, await Room.resume(table.settings, { saved }));
    b.transport.disconnect(100);
    table.run(5);
    expect(Object.keys(stateOf(a).places)).toEqual(['0']);
  });

  it.each([
    [{ version: 2 }, 'version 1 in the saved match'],
    [{ create: () => options.create({ seed: 77 }) }, 'another first state'],
  ])('is refused by a game that has changed: %#', async (change, message) => {
    const saved = new Room({ game, seed: 1 }).saveMatch();
    const resumed = Room.resume({ game: defineGame({ ...options, ...change }) }, { saved });
    await expect(resumed).rejects.toMatchObject({
      code: 'other-rules',
      message: expect.stringContaining(message),
    });
  });
});

describe('after a restart with no store', () => {
  it('clients of an authority close, and do not join the new match', () => {
    const table = createTable();
    const clients = table.seat(2);
    crash(table, new Room(table.settings));
    const reloaded = table.join({ matchId: clients[0].matchId, seatKey: clients[0].seatKey });
    table.run(3);
    expect([...clients, reloaded].map(({ error }) => error.code)).toEqual(Array(3).fill('match-gone'));
    expect(table.room.players).toEqual([]);
  });

  it('peers with no authority go on from the first that returns, in their seats', () => {
    const table = createTable({ game: undefined, reconnectSeconds: 5 });
    const [a, b, c] = table.seat(3);
    const rewinds = rewindsOf([a, b]);
    a.setInput(steer, 1);
    table.run(2);
    b.transport.disconnect(0.6);
    a.send(shoot, 1);
    table.run(0.5);
    const { matchId, confirmedTickCount } = b;
    crash(table, new Room(table.settings));
    a.transport.disconnect(3);
    c.transport.disconnect(100);
    table.run(9);
    expect([a.player, b.player, table.room.matchId]).toEqual([0, 1, matchId]);
    expect(rewinds).toMatchObject([[{ toTickCount: confirmedTickCount }], []]);
    expect([stateOf(b).shots, Object.keys(stateOf(b).places)]).toEqual([[[0, 1]], ['0', '1']]);
    expect(stateOf(b).places[0]).toBeGreaterThan(100);
    expectAgreement(table.room, [a, b]);
  });

  it('peers are told if a stranger has begun another match first', () => {
    const table = createTable({ game: undefined });
    const [a] = table.seat(1);
    crash(table, new Room(table.settings));
    a.transport.disconnect(3);
    table.seat(1);
    table.run(4);
    expect(a.error.code).toBe('match-gone');
  });
});

it('a paused room orders nothing, keeps its players, and does not hurry afterwards', () => {
  const table = createTable();
  const [a] = table.seat(1);
  const { tickCount } = table.room;
  table.room.isPaused = true;
  table.run(15);
  expect([table.room.tickCount, a.statuses]).toEqual([tickCount, ['loading', 'playing']]);
  table.room.isPaused = false;
  table.run(1);
  expect(table.room.tickCount - tickCount).toBeCloseTo(20, -0.6);
});

it('a hidden tab connects again without any update', () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const table = createTable();
  const [a, b] = table.seat(2);
  table.suspended.add(b);
  b.transport.disconnect(5);
  table.run(12, () => vi.advanceTimersByTime(1000 / 60));
  expect([b.status, stateOf(a).events.at(-1)]).toEqual(['playing', 'reconnect 1']);
  expect(table.room.tickCount - b.confirmedTickCount).toBeLessThan(30);
});

it('a long match gives its replay in parts as it goes, which join into one', () => {
  const table = createTable({ maxRecordingBytes: 100_000, hashInterval: 5 });
  const parts = collect((listener) => table.room.onRecording(listener));
  table.seat(1, { mode: 'wait' })[0].setInput(steer, 1);
  table.run(130);
  expect(table.room.toRecordings()[0].start.tickCount).toBeGreaterThan(0);
  const whole = joinRecordings([...parts, table.room.toRecordings().at(-1)]);
  expect([whole.start.tickCount, replayed(whole).tickCount]).toEqual([0, table.room.tickCount]);
  expectError(() => joinRecordings([parts[0], parts[2]]), 'invalid-argument', 'no part holds the ticks');
});
