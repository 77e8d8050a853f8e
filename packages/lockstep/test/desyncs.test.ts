import { defineGame } from '@orrery/runtime';
import { describe, expect, it } from 'vitest';
import {
  collect,
  createTable,
  expectAgreement,
  faulty,
  options,
  replayed,
  set,
  setups,
  shoot,
  stateOf,
  steer,
  world,
} from './arena.js';

describe.each(setups)('$name', ({ setup }) => {
  it.each([0, 2])('a flipped bit in player %i is traced, and the peer is put right', (player) => {
    const table = createTable(setup);
    const game = faulty((tick) => tick === 200);
    const clients = [0, 1, 2].flatMap((index) => table.seat(1, index === player ? { game } : {}));
    const reports = clients.map((client) => collect((listener) => client.onDesync(listener)));
    table.run(8, (frame) => {
      clients[player].setInput(steer, frame % 5);
      if (frame % 10 === 0 && frame < 400) clients[player].send(shoot, frame);
    });
    const desync = {
      player,
      tickCount: 200,
      agreedTickCount: 199,
      comparedTickCount: 200,
      differences: [{ member: 'world', field: 'state.coins', left: 1, right: 5 }],
    };
    expect(table.desyncs).toEqual([desync]);
    expect(reports).toEqual(clients.map((_, index) => (index === player ? [desync] : [])));
    expect(stateOf(clients[player])).toMatchObject({ coins: 1, shots: { length: 40 } });
    clients[player].hashes.delete(200);
    expectAgreement(table.room, clients);
    const recordings = clients[player].toRecordings();
    expect(recordings.map((each) => replayed(each).tickCount)).toEqual([
      199,
      clients[player].confirmedTickCount,
    ]);
  });

  it('hashes that are further apart bracket the tick', () => {
    const table = createTable({ ...setup, hashInterval: 10 });
    table.seat(1);
    table.seat(1, { game: faulty((tick) => tick === 103) });
    table.run(4);
    expect(table.desyncs).toMatchObject([
      { player: 1, agreedTickCount: 100, tickCount: 110, differences: [{ right: 5 }] },
    ]);
  });

  it('a peer that keeps differing is removed, and the others play on', () => {
    const table = createTable(setup);
    const [a] = table.seat(1);
    const [b] = table.seat(1, { game: faulty((tick) => tick > 100 && tick % 7 === 0) });
    table.run(20);
    expect(b.error).toMatchObject({ code: 'desync', message: expect.stringContaining('keeps differing') });
    expect(new Set(table.desyncs.map(({ player }) => player))).toEqual(new Set([1]));
    expectAgreement(table.room, [a]);
  });

  it('a peer that goes wrong while it is hidden or away is put right too', () => {
    const table = createTable(setup);
    table.seat(1);
    const [b] = table.seat(1, { game: faulty((tick) => tick === 120) });
    table.suspended.add(b);
    table.run(1);
    b.transport.disconnect(5);
    table.run(6);
    table.suspended.clear();
    table.run(3);
    expect(table.desyncs).toMatchObject([
      { player: 1, tickCount: 120, differences: [{ left: 1, right: 5 }] },
    ]);
    expect(stateOf(b).coins).toBe(1);
  });
});

it('a tick that throws closes the room, which keeps its replay', () => {
  const table = createTable();
  const [a] = table.seat(1);
  table.room.apply(set.create({ isBroken: true }));
  expect(() => table.run(1)).toThrow('the reactor has melted');
  table.run(1);
  expect(a.error).toMatchObject({
    code: 'faulted',
    message: expect.stringContaining('the reactor has melted'),
  });
  for (const peer of [a, table.room])
    expect(replayed(peer.toRecordings()[0]).tickCount).toBe(table.room.tickCount - 1);
});

it('a tick that throws only in a prediction does no harm', () => {
  const tick = (state, context) => {
    if (context.tickCount === 100 && state.coins === 1) throw new Error('never happens');
    world.tick(state, context);
  };
  const game = defineGame({ ...options, create: () => ({ members: [{ ...world, tick }], tickRate: 20 }) });
  const table = createTable({ game });
  table.room.onTick((tickCount) => tickCount === 100 && table.room.apply(set.create({ coins: 2 })));
  table.seat(2);
  table.run(5);
  expect(table.room.tickCount).toBeGreaterThan(120);
  expectAgreement(table.room, table.clients);
});
