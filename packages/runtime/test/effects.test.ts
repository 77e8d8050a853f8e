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
  const { stack, log, start } = listen();
  runTicks(stack, 3);
  stack.restoreCheckpoint(start);
  stack.apply(delay.create());
  stack.tick();
  expect(log).toEqual(['fuse@2']);
  runTicks(stack, 2);
  expect(log).toEqual(['fuse@2', 'cancel fuse@2', 'fuse@3']);
});

it('counts equal effects, and tells those before a checkpoint from those after it', () => {
  const { stack, log } = listen();
  stack.apply(shoot.create('pistol'));
  const checkpoint = stack.captureCheckpoint();
  stack.apply(shoot.create('rifle'));
  stack.apply(shoot.create('rifle'));
  stack.restoreCheckpoint(checkpoint);
  stack.apply(shoot.create('rifle'));
  stack.tick();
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
