import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { defineCommand, defineMember, defineSystem, replay, Stack, startRecording } from '../src/index.js';
import { runTicks, Tally } from './tally.js';

const tally = defineMember('tally');
const double = defineCommand({
  key: 'double',
  apply: (_, { get }) => get(tally).add(1, get(tally).values[1]),
});

function createStack(onTick = () => {}) {
  const feeder = defineSystem({
    key: 'feeder',
    version: 1,
    state: { fed: 0 },
    tick(state, context) {
      context.get(tally).add(1, ++state.fed);
      onTick(state, context);
    },
  });
  return new Stack({ members: [tally.use(new Tally()), feeder], commands: [double] });
}

function record(stack) {
  const recorder = startRecording(stack);
  stack.get(tally).add(0, 10);
  runTicks(stack, 2);
  stack.apply(double.create());
  expect(() => stack.get(tally).add(9, 1)).toThrow();
  stack.tick();
  return recorder.stop();
}

it('records only successful commands from outside, at the outermost simulation', () => {
  expect(record(createStack()).commands).toEqual([
    { tickCount: 0, command: { type: 'add', member: 'tally', args: { counter: 0, amount: 10 } } },
    { tickCount: 2, command: { type: 'double' } },
  ]);
  expectError(() => startRecording(createStack().get(tally)), 'in-stack');
});

it('replays into a fresh instance, which knows that it is replaying', () => {
  const flags = [];
  const copy = createStack((_, context) => flags.push(context.isReplaying));
  replay(copy, structuredClone(record(createStack())));
  expect(copy.get(tally).values).toEqual([13, 9]);
  copy.tick();
  expect(flags).toEqual([true, true, true, false]);
});

it('puts the world back when a replay diverges or is malformed', () => {
  const recording = record(createStack());
  const other = createStack((state) => state.fed++);
  other.tick();
  const hash = other.computeStateHash();
  expectError(() => replay(other, recording), 'replay-diverged', 'recorded');
  const shuffled = { ...recording, commands: recording.commands.toReversed() };
  expectError(() => replay(other, shuffled), 'invalid-argument', 'commands[1].tickCount');
  expect(other.computeStateHash()).toBe(hash);
});

it('refuses what a replay would miss', () => {
  const stack = createStack((_, context) => context.get(tally).writeRaw(4));
  const recorder = startRecording(stack);
  stack.tick();
  expectError(() => stack.get(tally).writeRaw(1), 'unrecorded-write', 'inside a system or a command');
  expectError(() => stack.restoreCheckpoint(stack.captureCheckpoint()), 'recording');
  expectError(() => startRecording(stack), 'recording');
  expect(recorder.stop()).toBe(recorder.stop());
  stack.get(tally).writeRaw(1);
  expect(stack.get(tally).values).toEqual([1, 1]);
});

it('names a write through a kept reference when it audits', () => {
  const kept = [];
  const stack = createStack((state) => kept.push(state));
  startRecording(stack, { audit: true });
  runTicks(stack, 2);
  kept.at(-1).fed = 50;
  expectError(() => stack.tick(), 'unrecorded-write', 'feeder state.fed went from 2 to 50');
});

it('keeps what came before a fault', () => {
  const stack = createStack((state) => expect(state.fed).toBeLessThan(3));
  const recorder = startRecording(stack);
  expect(() => runTicks(stack, 5)).toThrow();
  const copy = createStack();
  replay(copy, recorder.stop());
  expect(copy.tickCount).toBe(2);
});
