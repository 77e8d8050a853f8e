import { defineAction, defineInput, definePresence } from '@orrery/lockstep';
import { defineGame } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import {
  bang,
  collect,
  createTable,
  faulty,
  grab,
  options,
  set,
  shoot,
  stateOf,
  watchConsole,
} from './arena.js';

const bug = (key) => ({ key, apply: () => undefined[key] });
const [input, action] = [defineInput({ ...bug('stick'), parse: Number }), defineAction(bug('jump'))];
const game = defineGame({ ...options, commands: [input, action, definePresence(bug('spawn'))] });

function playBadly(listen) {
  const table = createTable({ game });
  const client = table.join();
  const heard = [table.room, client].map((peer) => listen && collect((listener) => peer.onError(listener)));
  client.setInput(input, 1);
  table.run(1);
  client.send(action);
  table.run(2);
  return heard;
}

it("a handler's exception reaches the console once on each peer, with its stack", () => {
  const logged = watchConsole();
  playBadly(false);
  const keys = logged.map(([text]) => /"(\w+)" of player 0/.exec(text)[1]);
  expect(keys.sort()).toEqual(['jump', 'jump', 'spawn', 'spawn', 'stick', 'stick']);
  for (const [, error] of logged) expect(error.stack).toContain('mistakes.test.ts');
});

it('a listener takes the place of the console', () => {
  const logged = watchConsole();
  const expected = ['spawn', 'stick', 'jump'].map((key) => ({
    key,
    player: 0,
    error: expect.any(TypeError),
  }));
  expect([playBadly(true), logged]).toEqual([[expected, expected], []]);
});

it('a refusal is logged only by its sender, and only if that has no listener', () => {
  const logged = watchConsole();
  const table = createTable();
  const [a, b] = table.seat(2);
  a.onRefused(() => {});
  for (const client of [a, a, b]) {
    client.send(grab);
    table.run(1);
  }
  expect(logged).toEqual([[expect.stringContaining('"grab" of player 1'), new Error('the coin is gone')]]);
});

it('a desync that nobody listens for reaches the console', () => {
  const logged = watchConsole();
  const table = createTable();
  table.seat(1, { game: faulty((tick) => tick === 30) });
  table.run(1);
  expect(logged).toMatchObject([
    [{ code: 'desync', message: expect.stringContaining('state.coins was 5, not 1') }],
  ]);
});

it("a networked world refuses direct changes, also from an effect's listener, and plays on", () => {
  const table = createTable();
  const [a] = table.seat(1);
  for (const { simulation } of [a, table.room]) {
    const checkpoint = simulation.captureCheckpoint();
    const changes = [
      () => simulation.tick(),
      () => simulation.update(1),
      () => simulation.apply(set.create({ coins: 9 })),
      () => simulation.restoreCheckpoint(checkpoint),
    ];
    for (const change of changes) expectError(change, 'locked', 'room.apply');
    simulation.onEffect(bang, { play: changes[2] });
  }
  const logged = watchConsole();
  a.send(shoot, 1);
  table.run(1);
  expect(logged.map(([{ code }]) => code)).toEqual(['locked', 'locked']);
  expect([stateOf(a).coins, stateOf(a).shots, table.desyncs]).toEqual([1, [[0, 1]], []]);
});
