import { expectError } from '@orrery/vitest';
import { describe, expect, it, vi } from 'vitest';
import { Engine, EngineCore, requireNumber } from '../src/engine.js';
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
      outside: 1 / 60,
    };
    expect(Object.fromEntries(live.heard)).toStrictEqual(expected);
    expect(Object.fromEntries(copy.heard)).toStrictEqual(expected);
  });

  it('does not outlive a tick that throws', () => {
    const heard = new Map();
    const listener = new Listener(heard);
    const stack = new Stack({
      members: [
        { name: 'listener', simulation: listener },
        system('bad', () => JSON.parse(''), { tickRate: 30 }),
      ],
    });
    const before = stack.captureCheckpoint();
    expect(() => runTicks(stack, 2)).toThrow(SyntaxError);
    stack.restoreCheckpoint(before);
    listener.note('after');
    expect([...heard]).toEqual([['after', 1 / 60]]);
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

describe("a system's check", () => {
  it('sees every member when the stack is built, and a refusal leaves them free', () => {
    const tally = { name: 'tally', simulation: new Tally() };
    const check = (_, { get, deltaSeconds }) =>
      requireNumber('slow', 'steps', deltaSeconds * get(tally).info.tickRate, 0, 1);
    const startAt = (tickRate) =>
      new Stack({ members: [system('slow', () => {}, { check, tickRate }), tally] });
    expectError(() => startAt(10), 'invalid-argument', 'but is 2');
    expect(startAt(20).info.tickRate).toBe(20);
  });

  it.each([-1, undefined])('refuses a checkpoint that holds %s, and skips its own', (bad) => {
    const check = vi.fn((state) => requireNumber('bank', 'gold', state.gold.valueOf(), 0));
    const stack = new Stack({ members: [system('bank', () => {}, { state: { gold: 1 }, check })] });
    const checkpoint = stack.captureCheckpoint();
    stack.restoreCheckpoint(checkpoint);
    expect(check).toHaveBeenCalledOnce();
    const damaged = structuredClone(checkpoint);
    damaged.members[0].checkpoint.header.state.gold = bad;
    expectError(() => stack.restoreCheckpoint(damaged), 'invalid-checkpoint');
  });
});

describe("a user's own simulation", () => {
  const count = system('count', (state) => void state.n++, { state: { n: 0 } });

  function start(onTick) {
    const inner = new Stack({ members: [count, { name: 'tally', simulation: new Tally({ onTick }) }] });
    const own = { info: inner.info, dispose: vi.fn() };
    Object.defineProperty(own, 'tickCount', { get: () => inner.tickCount });
    for (const name of ['tick', 'apply', 'captureCheckpoint', 'restoreCheckpoint', 'computeStateHash'])
      own[name] = (value) => inner[name](value);
    return { inner, own, stack: new Stack({ members: [{ name: 'own', simulation: own }] }) };
  }

  it('keeps its nested members in hashes, checkpoints and replays', () => {
    const [live, copy] = [start(), start()];
    const recorder = startRecording(live.stack, { hashInterval: 1 });
    runTicks(live.stack, 3);
    const before = live.stack.computeStateHash();
    live.stack.apply({ member: 'own:tally', type: 'add', args: { counter: 1, amount: 5 } });
    expect(live.stack.computeStateHash()).not.toBe(before);
    expect(hashCheckpoint(live.stack.captureCheckpoint())).toBe(live.stack.computeStateHash());
    replay(copy.stack, structuredClone(recorder.stop()));
    expect([copy.inner.stateOf(count).n, copy.inner.get({ name: 'tally' }).values]).toEqual([3, [3, 5]]);
  });

  it('recovers from a fault', () => {
    const { stack, inner } = start(() => JSON.parse(''));
    const before = stack.captureCheckpoint();
    expect(() => stack.tick()).toThrow(SyntaxError);
    stack.restoreCheckpoint(before);
    expect(inner.stateOf(count).n).toBe(0);
  });

  it('belongs to one stack, and is disposed with it once', () => {
    const { stack, own } = start();
    expectError(() => new Stack({ members: [{ name: 'again', simulation: own }] }), 'in-stack', '"again"');
    stack.dispose();
    stack.dispose();
    expect(own.dispose).toHaveBeenCalledOnce();
  });
});

it("a stack holds an owner's simulation in its place", () => {
  const tally = new Tally();
  const stack = new Stack({ members: [{ name: 'tally', simulation: { asSimulation: () => tally } }] });
  stack.tick();
  expect([stack.get({ name: 'tally' }) === tally, tally.tickCount]).toEqual([true, 1]);
});

describe('onRestored', () => {
  it('is called once every member is back, and a listener that throws stops nothing', () => {
    const [first, second] = [new Tally(), new Tally()];
    const stack = new Stack({
      members: [
        { name: 'a', simulation: first },
        { name: 'b', simulation: second },
      ],
    });
    const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
    const seen = [];
    first.onRestored(() => JSON.parse(''));
    first.onRestored(() => seen.push(second.values[0]));
    const stop = stack.onRestored(() => seen.push('stack'));
    const start = stack.captureCheckpoint();
    stack.tick();
    stack.restoreCheckpoint(start);
    stop();
    stack.restoreCheckpoint(start);
    expect([seen, logged.mock.calls[0]]).toEqual([[0, 'stack', 0], [expect.any(SyntaxError)]]);
    logged.mockRestore();
  });

  it('is called after a failed command has been undone, and what it changes is recorded', () => {
    const tally = new Tally();
    const fail = defineCommand({ key: 'fail', apply: () => tally.add(0, 1) ?? JSON.parse('') });
    const stack = new Stack({ members: [{ name: 'tally', simulation: tally }], commands: [fail] });
    tally.onRestored(() => tally.add(1, 7));
    const recorder = startRecording(stack);
    expect(() => stack.apply(fail.create())).toThrow(SyntaxError);
    expect([tally.values, recorder.stop().commands.length]).toEqual([[0, 7], 1]);
  });
});

it('every restore migrates an earlier state version, and refuses a later one', () => {
  class Gauge extends Engine {
    constructor() {
      const core = new EngineCore({
        info: { kind: 'gauge', stateVersion: 2, rulesVersion: 1, tickRate: 1 },
        commands: {},
        step() {},
        capture: () => ({ header: { metres: this.metres ?? 0 }, blocks: [] }),
        migrateState: (old) => ({ ...old, header: { metres: old.header.centimetres / 100 } }),
        planRestore: ({ header }) => ({ commit: () => Object.assign(this, header) }),
      });
      super(core);
    }
  }
  const gauge = new Gauge();
  const savedAs = (stateVersion, centimetres) => ({
    ...gauge.captureCheckpoint(),
    info: { ...gauge.info, stateVersion },
    header: { centimetres },
  });
  gauge.restoreCheckpoint(savedAs(1, 250));
  expect(gauge.metres).toBe(2.5);
  const recording = { start: savedAs(1, 50), commands: [], waypoints: [], endTickCount: 0 };
  expectError(() => replay(gauge, recording), 'other-rules', 'state version 1');
  replay(gauge, recording, { to: { tickCount: 0 } });
  expect(gauge.metres).toBe(0.5);
  expectError(() => gauge.restoreCheckpoint(savedAs(3, 0)), 'incompatible-checkpoint', 'stateVersion is 3');
});
