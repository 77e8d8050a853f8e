import { defineAction, defineInput, defineServerState, LockstepClient, Room } from '@orrery/lockstep';
import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import {
  bang,
  chime,
  collect,
  createTable,
  expectAgreement,
  game,
  grab,
  note,
  presence,
  set,
  setups,
  shoot,
  stateOf,
  steer,
} from './arena.js';

describe.each(setups)('$name', ({ setup }) => {
  it('held input is applied in every tick until it is released, and an action once', () => {
    const table = createTable(setup);
    const [a, b] = table.seat(2);
    a.setInput(steer, 2);
    a.send(shoot, 7);
    table.run(2);
    a.setInput(steer, undefined);
    table.run(1);
    const { inputs, places, shots } = stateOf(b);
    expect(Math.abs(inputs[0] - 40)).toBeLessThanOrEqual(1);
    expect(places).toEqual({ 0: 2 * inputs[0], 1: 0 });
    expect(shots).toEqual([[0, 7]]);
    expectAgreement(table.room, table.clients);
  });

  it('a command that throws changes nothing anywhere, and only its sender is told', () => {
    const table = createTable(setup);
    const [a, b] = table.seat(2);
    const refusals = [a, b].map((client) => collect((listener) => client.onRefused(listener)));
    a.send(grab);
    table.run(0.1);
    b.send(grab);
    table.run(1);
    expect([a, b].map((client) => stateOf(client).coins)).toEqual([0, 0]);
    expect(refusals).toEqual([[], [{ key: 'grab', args: undefined, reason: 'the coin is gone' }]]);
    expectAgreement(table.room, table.clients);
  });

  it('any plain data arrives as it was sent', () => {
    const table = createTable(setup);
    const [a, b] = table.seat(2);
    const value = {
      $: 1,
      $$x: [null, 0.1 + 0.2, -(2n ** 70n), 'é\u{1f680}\ud800"'],
      arrays: [Float32Array.of(0.1), BigInt64Array.of(-1n), new Uint8Array(0)],
    };
    a.send(note, value);
    table.run(1);
    expect(stateOf(b).notes).toEqual([value]);
    expectAgreement(table.room, table.clients);
  });

  it('the server has commands and state of its own', () => {
    const table = createTable(setup);
    const enemies = defineServerState('enemies');
    const [a] = table.seat(1);
    const seen = collect((listener) => a.onServerState(enemies, listener));
    const tickCount = table.room.tickCount + 3;
    table.room.onTick((tick) => tick === tickCount && table.room.publish(enemies, [{ x: tick }]));
    table.room.apply(set.create({ coins: 5 }));
    table.room.apply({ type: 'unheard-of' });
    table.run(1);
    const [late] = table.seat(1);
    const stamped = { tickCount, value: [{ x: tickCount }] };
    expect([seen, late.getServerState(enemies)]).toEqual([[stamped], stamped]);
    expect(stateOf(late).coins).toBe(5);
    expectAgreement(table.room, table.clients);
  });
});

it('server state is outside the hash', () => {
  const [quiet, busy] = [false, true].map((publishes) => {
    const table = createTable({ network: { jitterSeconds: 0 } });
    if (publishes) table.room.onTick((tick) => table.room.publish(defineServerState('time'), tick));
    return table.seat(1)[0];
  });
  expect(busy.getServerState(defineServerState('time')).value).toBeGreaterThan(30);
  expect(busy.hashes).toEqual(quiet.hashes);
});

it("prediction shows a player's own input at once, repeats others' held input, and repeats no action", () => {
  const table = createTable();
  const [a, b] = table.seat(2);
  a.setInput(steer, 1);
  table.run(0.07);
  expect([stateOf(a).places[0], stateOf(table.room).places[0]]).toEqual([expect.toSatisfy((x) => x > 0), 0]);
  a.send(shoot, 1);
  table.run(1, () => expect(stateOf(b).shots.length).toBeLessThanOrEqual(1));
  const { rollbacks } = b.stats;
  const offset = ({ places, clock }) => clock - places[0];
  table.run(1, () => {
    expect(b.predictedTicks).toBeGreaterThan(2);
    expect(offset(stateOf(b))).toBe(offset(stateOf(table.room)));
  });
  expect([stateOf(b).shots.length, b.stats.rollbacks]).toEqual([1, rollbacks]);
});

it('a waiting client never runs a tick that is not confirmed', () => {
  const table = createTable({ mode: 'wait' });
  const [a] = table.seat(1);
  const ticks = collect((listener) => a.onTick(listener));
  table.run(1, (frame) => {
    a.setInput(steer, frame % 5);
    expect(a.simulation.tickCount).toBe(a.confirmedTickCount);
  });
  expect(ticks).toEqual(ticks.map((_, index) => ticks[0] + index));
  expect([ticks.length > 15, a.stats.rollbacks]).toEqual([true, 0]);
});

it('each effect plays once through rollbacks, and a mispredicted one is cancelled', () => {
  const table = createTable();
  const [a, b] = table.seat(2);
  const heard = [];
  for (const effect of [bang, chime]) {
    b.simulation.onEffect(effect, {
      play: ({ payload }) => heard.push(`play ${effect.key} ${payload}`),
      cancel: ({ payload }) => heard.push(`cancel ${effect.key} ${payload}`),
    });
  }
  table.run(2, (frame) => {
    a.setInput(steer, frame % 7);
    if (frame % 30 === 0) [a, b][(frame / 30) % 2].send(shoot, frame);
  });
  expect(b.stats.rollbacks).toBeGreaterThan(20);
  expect(heard.splice(0)).toEqual([0, 30, 60, 90].map((id) => `play bang ${id}`));
  a.send(grab);
  table.run(0.1);
  b.send(grab);
  table.run(1);
  expect(heard).toEqual(['play chime 1', 'play chime 0', 'cancel chime 1']);
});

it("the room's own check refuses a command before it is ordered", () => {
  const validate = ({ key, args }) => {
    if (key === 'shoot' && args > 10) throw new Error('too many');
  };
  const table = createTable({ game: undefined, validate });
  const [a, b] = table.seat(2);
  const refusals = collect((listener) => a.onRefused(listener));
  for (const id of [11, 10]) a.send(shoot, id);
  table.run(1);
  expect([stateOf(a).shots, stateOf(b).shots]).toEqual([[[0, 10]], [[0, 10]]]);
  expect(refusals).toEqual([{ key: 'shoot', args: 11, reason: 'too many' }]);
});

it('a burst of actions is spread over ticks, in order', () => {
  const table = createTable();
  const [a] = table.seat(1);
  const ids = Array.from({ length: 256 }, (_, id) => id);
  for (const id of ids) a.send(shoot, id);
  expectError(() => a.send(shoot, 0), 'limit-exceeded', '256 commands are waiting');
  const counts = [0];
  table.room.onTick(() => counts.push(stateOf(table.room).shots.length));
  table.run(2);
  expect(stateOf(a).shots).toEqual(ids.map((id) => [0, id]));
  expect(Math.max(...counts.slice(1).map((count, index) => count - counts[index]))).toBe(32);
});

it('mistakes are named where they are made', () => {
  const { room, seat, network } = createTable();
  const [a] = seat(1);
  const transport = network.createTransport(room);
  expectError(() => a.send(steer, 1), 'unknown-command', 'no action "steer". It has "shoot", "grab", "note"');
  expectError(() => a.send(presence, 'leave'), 'unknown-command');
  expectError(() => a.send(set, {}), 'unknown-command');
  expectError(() => a.send(grab, 1), 'invalid-argument', 'takes no arguments');
  expectError(() => a.send(note, Number.NaN), 'invalid-argument', 'note.args is NaN');
  expectError(() => a.send(note, 'é'.repeat(4000)), 'limit-exceeded', 'limit is 16384');
  expectError(() => a.send(note, JSON.parse('['.repeat(40) + ']'.repeat(40))), 'limit-exceeded', 'nested');
  expect(() => a.setInput(steer, 10)).toThrow();
  expectError(() => defineInput({ key: 'x', apply() {} }), 'invalid-argument', 'parse must be a function');
  expectError(() => defineAction({ key: 'x', aply() {} }), 'invalid-argument', 'no option "aply"');
  expectError(() => new LockstepClient({ game, transport, mode: 'fast' }), 'invalid-argument', 'mode');
  expectError(() => new LockstepClient({ game: game.start(), transport }), 'invalid-argument', 'defineGame');
  expectError(() => new Room({ limits: { maxRate: 1 } }), 'invalid-argument', 'no option "maxRate"');
  expectError(() => new Room().apply(set.create({})), 'not-ready');
  expectError(() => room.kick(3), 'unknown-player');
});
