import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { Engine, EngineCore } from '../src/engine.js';
import { defineCommand, defineSystem, hashCheckpoint, replay, Stack, startRecording } from '../src/index.js';
import { runTicks, Tally } from './tally.js';

const system = (key, tick, more = {}) => defineSystem({ key, version: 1, state: {}, tick, ...more });

describe("the caller's interval", () => {
  class Listener extends Engine {
    constructor(heard) {
      const core = new EngineCore({
        info: { kind: 'listener', stateVersion: 1, rulesVersion: 1, tickRate: 60 },
        commands: { note: (name) => void heard.set(name, core.callerDeltaSeconds) },
        step() {},
        capture: () => ({ header: null, blocks: [] }),
        planRestore: () => ({ commit() {} }),
      });
      super(core);
      this.note = (name) => core.run('note', name);
    }
  }

  function start() {
    const heard = new Map();
    const listener = new Listener(heard);
    const note = defineCommand({ key: 'note', apply: (name) => listener.note(name) });
    const inner = new Stack({
      members: [
        system('slow', () => listener.note('nested system'), { tickRate: 10 }),
        { name: 'tally', simulation: new Tally({ tickRate: 20, onTick: () => listener.note('engine') }) },
      ],
    });
    const stack = new Stack({
      commands: [note],
      members: [
        { name: 'inner', simulation: inner },
        system('fast', (_, { apply }) => apply(note.create('command in a tick'))),
        { name: 'listener', simulation: listener },
      ],
    });
    return { heard, stack, note };
  }

  it('is that of the innermost member that ticks, also in a replay', () => {
    const [live, copy] = [start(), start()];
    const recorder = startRecording(live.stack);
    runTicks(live.stack, 6);
    live.stack.apply(live.note.create('outside'));
    replay(copy.stack, recorder.stop());
    const expected = {
      'nested system': 1 / 10,
      engine: 1 / 20,
      'command in a tick': 1 / 60,
      outside: undefined,
    };
    expect(Object.fromEntries(live.heard)).toStrictEqual(expected);
    expect(Object.fromEntries(copy.heard)).toStrictEqual(expected);
  });

  it('does not outlive a tick that throws', () => {
    const heard = new Map();
    const listener = new Listener(heard);
    const stack = new Stack({
      members: [{ name: 'listener', simulation: listener }, system('bad', () => JSON.parse(''))],
    });
    const before = stack.captureCheckpoint();
    expect(() => stack.tick()).toThrow(SyntaxError);
    stack.restoreCheckpoint(before);
    listener.note('after');
    expect([...heard]).toEqual([['after', undefined]]);
  });
});

describe("a system's options", () => {
  const start = (options) => new Stack({ members: [system('drag', () => {}, { options })] });

  it('are hashed, whatever their order, unless there are none', () => {
    const hashOf = (options) => start(options).computeStateHash();
    expect(hashOf({ a: 1, b: 2 })).toBe(hashOf({ b: 2, a: 1 }));
    expect(hashOf({ a: 1 })).not.toBe(hashOf({ a: 2 }));
    expect([hashOf({}), hashOf({ a: undefined })]).toEqual([hashOf(undefined), hashOf(undefined)]);
    expect(hashCheckpoint(start({ a: 1 }).captureCheckpoint())).toBe(hashOf({ a: 1 }));
  });

  it('are named when a checkpoint or a replay has others', () => {
    const [old, stack] = [start({ air: { density: 1 } }), start({ air: { density: 2 } })];
    const change = 'the option air.density of system drag was 1, and is now 2';
    expectError(() => stack.restoreCheckpoint(old.captureCheckpoint()), 'incompatible-checkpoint', change);
    expectError(() => replay(stack, startRecording(old).stop()), 'other-rules', change);
  });

  it('may be missing from a checkpoint, but not from a replay', () => {
    const [old, stack] = [start(), start({ density: 2 })];
    old.tick();
    stack.restoreCheckpoint(old.captureCheckpoint());
    expect(stack.tickCount).toBe(1);
    expectError(
      () => replay(stack, startRecording(old).stop()),
      'other-rules',
      'density of system drag was absent',
    );
  });

  it('must be plain data', () => {
    expectError(() => start({ filter: () => true }), 'invalid-argument', 'options.filter is a function');
  });
});
