import { expectError } from '@orrery/vitest';
import { expect, it, vi } from 'vitest';
import { defineCommand, defineEffect, defineSystem, Stack } from '../src/index.js';
import { runTicks } from './tally.js';

const bang = defineEffect('bang');
const fuse = defineSystem({
  key: 'fuse',
  version: 1,
  state: { due: 2 },
  tick(state, context) {
    if (context.tickCount + 1 === state.due) context.emit(bang, 'fuse');
  },
});
const delay = defineCommand({ key: 'delay', apply: (_, stack) => stack.stateOf(fuse).due++ });
const shoot = defineCommand({
  key: 'shoot',
  apply(gun, stack) {
    stack.emit(bang, gun);
    if (gun === 'jammed') throw new Error('jammed');
  },
});

function listen(options = {}) {
  const stack = new Stack({ members: [fuse], commands: [delay, shoot], ...options });
  const log = [];
  const played = new Set();
  const unsubscribe = stack.onEffect(bang, {
    play(effect) {
      played.add(effect);
      log.push(`${effect.payload}@${effect.tick}`);
    },
    cancel: (effect) => log.push(`cancel ${played.has(effect) ? effect.payload : 'unknown'}@${effect.tick}`),
  });
  return { stack, log, unsubscribe, start: stack.captureCheckpoint() };
}

it('reports an effect once, however often its tick runs', () => {
  const { stack, log, start } = listen();
  for (const ticks of [3, 1, 2, 5]) {
    stack.restoreCheckpoint(start);
    runTicks(stack, ticks);
  }
  expect(log).toEqual(['fuse@2']);
});

it('cancels a mispredicted effect once its tick has run without it', () => {
  const { stack, log, start } = listen({ effectToleranceTicks: 0 });
  runTicks(stack, 3);
  stack.restoreCheckpoint(start);
  stack.apply(delay.create());
  stack.tick();
  expect(log).toEqual(['fuse@2']);
  runTicks(stack, 2);
  expect(log).toEqual(['fuse@2', 'cancel fuse@2', 'fuse@3']);
});

it('counts equal effects, and tells those before a checkpoint from those after it', () => {
  const { stack, log } = listen({ effectToleranceTicks: 0 });
  stack.apply(shoot.create('pistol'));
  const checkpoint = stack.captureCheckpoint();
  stack.apply(shoot.create('rifle'));
  stack.apply(shoot.create('rifle'));
  stack.restoreCheckpoint(checkpoint);
  stack.apply(shoot.create('rifle'));
  runTicks(stack, 1);
  expect(log).toEqual(['pistol@1', 'rifle@1', 'rifle@1', 'cancel rifle@1']);
});

it('drops the effects of a command that fails', () => {
  const { stack, log } = listen();
  const hash = stack.computeStateHash();
  expect(() => stack.apply(shoot.create('jammed'))).toThrow('jammed');
  expect(stack.computeStateHash()).toBe(hash);
  stack.tick();
  expect(log).toEqual([]);
  expectError(() => stack.emit(bang, 'outside'), 'not-in-tick');
});

it('starts afresh after a jump beyond its memory, until the listener leaves', () => {
  const { stack, log, start, unsubscribe } = listen({ effectMemoryTicks: 3 });
  runTicks(stack, 4);
  stack.restoreCheckpoint(start);
  runTicks(stack, 2);
  unsubscribe();
  stack.apply(shoot.create('pistol'));
  expect(log).toEqual(['fuse@2', 'fuse@2']);
});

it('keeps going when a listener throws', () => {
  const { stack } = listen();
  const logged = vi.spyOn(console, 'error').mockImplementation(() => undefined);
  const play = vi.fn();
  stack.onEffect(bang, { play: () => JSON.parse('') });
  stack.onEffect(bang, { play });
  runTicks(stack, 3);
  expect([play.mock.calls.length, logged.mock.calls]).toEqual([1, [[expect.any(SyntaxError)]]]);
  logged.mockRestore();
});

it.each([
  { moves: 1, expected: ['fuse@2'] },
  { moves: 3, expected: ['fuse@2'] },
  { moves: 4, expected: ['fuse@2', 'cancel fuse@2', 'fuse@6'] },
])('takes an effect that a rollback moves by $moves for the same, within 3 ticks', ({ moves, expected }) => {
  const { stack, log, start } = listen({ effectToleranceTicks: 3 });
  runTicks(stack, 3);
  stack.restoreCheckpoint(start);
  for (let move = 0; move < moves; move++) stack.apply(delay.create());
  // A rollback after each tick, as a predicting client has, must not settle the doubt either way.
  for (let tick = 0; tick < 9; tick++) {
    stack.tick();
    stack.restoreCheckpoint(stack.captureCheckpoint());
  }
  expect(log).toEqual(expected);
});

it('plays a series of equal effects once each when the whole series moves', () => {
  const { stack, log, start } = listen({ effectToleranceTicks: 3 });
  for (const offset of [0, 2, 1]) {
    stack.restoreCheckpoint(start);
    for (let tick = 0; tick < 30; tick++) {
      if (tick < 15 && tick % 3 === offset) stack.apply(shoot.create('step'));
      stack.tick();
    }
  }
  expect(log).toEqual(['step@1', 'fuse@2', 'step@4', 'step@7', 'step@10', 'step@13']);
});

it('gives a listener for confirmed effects each one once, where no room confirms them', () => {
  const { stack, start } = listen();
  const play = vi.fn();
  stack.onEffect(bang, { play, confirmedOnly: true });
  for (const _ of [1, 2]) {
    stack.restoreCheckpoint(start);
    runTicks(stack, 3);
  }
  expect(play.mock.calls).toEqual([[{ tick: 2, payload: 'fuse' }]]);
});
