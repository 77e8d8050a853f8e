import { defineGame } from '@orrery/runtime';
import { describe, expect, it } from 'vitest';
import {
  collect,
  createTable,
  expectAgreement,
  FRAME,
  options,
  sending,
  setups,
  shoot,
  stateOf,
  steer,
  TICK_RATE,
} from './arena.js';

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The ticks that the room orders in this time. */
function ticksIn(table, seconds, beforeFrame) {
  const before = table.room.tickCount;
  table.run(seconds, beforeFrame);
  return table.room.tickCount - before;
}

describe.each(setups)('$name', ({ setup }) => {
  it('jitter does not slow the match', () => {
    const table = createTable({ ...setup, network: { jitterSeconds: 0.04 } });
    table.seat(4);
    expect(ticksIn(table, 20)).toBeGreaterThanOrEqual(20 * TICK_RATE - 2);
  });

  it('a suspended peer holds the others up only until the deadline, and later catches up', () => {
    const table = createTable({ ...setup, stallSeconds: 1 });
    const [a, b] = table.seat(2);
    table.suspended.add(a);
    expect(ticksIn(table, 1)).toBeLessThan(6);
    table.run(0.3);
    expect(table.room.players.map(({ isStalled }) => isStalled)).toEqual([true, false]);
    b.send(shoot, 1);
    expect(ticksIn(table, 45)).toBeGreaterThanOrEqual(45 * TICK_RATE - 10);
    table.suspended.clear();
    a.send(shoot, 2);
    table.frame();
    expect(table.room.tickCount - a.confirmedTickCount).toBeLessThan(4);
    table.run(1);
    expect(stateOf(b).shots).toHaveLength(2);
    expect(a.statuses).not.toContain('reconnecting');
    expect(table.room.players.map(({ isStalled }) => isStalled)).toEqual([false, false]);
    expectAgreement(table.room, table.clients);
  });

  it('a slow room slows the simulation, and its clients stay close behind', () => {
    const table = createTable(setup);
    const [a] = table.seat(1);
    const before = table.room.tickCount;
    for (let second = 0; second < 10; second++) {
      table.room.update(1);
      for (let frame = 0; frame < 60; frame++) {
        table.network.update(FRAME);
        a.update(FRAME);
        expect(a.predictedTicks).toBeLessThanOrEqual(TICK_RATE / 2);
      }
    }
    expect(table.room.tickCount - before).toBeLessThanOrEqual(10 * TICK_RATE * 0.25);
    expect(table.room.tickCount - before).toBeGreaterThan(40);
    expect(a.confirmedTickCount).toBe(table.room.tickCount);
    table.run(3);
    expect(ticksIn(table, 2)).toBeGreaterThanOrEqual(2 * TICK_RATE - 1);
  });
});

it('a player who is late again and again costs the others two parts in a hundred', () => {
  const table = createTable();
  const [a] = table.seat(2);
  const ticks = ticksIn(table, 60, (frame) => table.suspended[frame % 30 < 18 ? 'add' : 'delete'](a));
  expect(ticks).toBeGreaterThan(60 * TICK_RATE * 0.97);
});

it('a match in which everyone is suspended pauses', () => {
  const table = createTable();
  const [a] = table.seat(1);
  table.suspended.add(a);
  expect(ticksIn(table, 100)).toBeLessThan(5);
  table.suspended.clear();
  expect(ticksIn(table, 2)).toBeGreaterThan(35);
});

it('peers that start ten ticks apart come to predict equally far', () => {
  const table = createTable();
  const a = table.join();
  table.run(10 / TICK_RATE);
  const b = table.join();
  table.run(3);
  const depths = [[], []];
  table.run(5, () => [a, b].map((client, index) => depths[index].push(client.predictedTicks)));
  expect(Math.abs(mean(depths[0]) - mean(depths[1]))).toBeLessThan(0.5);
  expect(mean(depths[0])).toBeGreaterThan(3);
  expect(mean(depths[0])).toBeLessThan(5.5);
  expect(a.roundTripSeconds).toBeCloseTo(0.15, 1);
});

it('300 ms round trips with constant misprediction raise no false alarm', () => {
  const table = createTable({ network: { roundTripSeconds: 0.3 } });
  const clients = table.seat(3);
  table.run(6, (frame) => clients.map((client, index) => client.setInput(steer, (frame + index) % 7)));
  expect(clients.map(({ stats }) => stats.rollbacks > 100)).toEqual([true, true, true]);
  expect(table.desyncs).toEqual([]);
  expectAgreement(table.room, clients);
});

it('changing the input delay in mid-match leaves one input for each player in each tick', () => {
  const table = createTable();
  const [a, b] = table.seat(2);
  for (const client of [a, b]) client.setInput(steer, 1);
  table.run(1);
  const counts = [];
  table.room.onTick(() => counts.push(stateOf(table.room).inputs));
  const depths = [0, 3, 12, 1].map((delay) => {
    a.inputDelayTicks = delay;
    table.run(2, (frame) => a.setInput(steer, frame % 9));
    const seen = [];
    table.run(1, () => seen.push(a.predictedTicks));
    return mean(seen);
  });
  expect(counts).toEqual(counts.map((_, index) => ({ 0: counts[0][0] + index, 1: counts[0][1] + index })));
  expect(counts.length).toBeGreaterThan(235);
  expect(depths[0] - depths[1]).toBeCloseTo(3, 0);
  expect(depths[2]).toBeLessThan(1);
  expectAgreement(table.room, table.clients);
});

it('a predicting world moves smoothly from frame to frame', () => {
  const fast = defineGame({ ...options, create: (setup) => ({ ...options.create(setup), tickRate: 30 }) });
  const table = createTable({ game: fast });
  const [a] = table.seat(2);
  const times = [];
  table.run(5, () => times.push(a.simulation.tickCount + a.alpha));
  const steps = times.slice(1).map((time, index) => (time - times[index]) / (30 * FRAME));
  expect(Math.min(...steps)).toBeGreaterThan(0.85);
  expect(Math.max(...steps)).toBeLessThan(1.15);
});

it('a client that never reports a hash is let go, so the room keeps no endless history', () => {
  const table = createTable();
  const [a] = table.seat(1);
  const changes = collect((listener) => table.room.onPresence(listener));
  table.seat(1, { wrap: sending((message) => (`${message}`.startsWith('["hashes"') ? [] : [message])) });
  table.run(30);
  expect(changes[1]).toEqual({
    player: 1,
    event: 'disconnect',
    reason: expect.stringContaining('30 seconds behind'),
  });
  expectAgreement(table.room, [a]);
});
