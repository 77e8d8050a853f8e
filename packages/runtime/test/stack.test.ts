import { expectError } from '@orrery/vitest';
import { describe, expect, it, vi } from 'vitest';
import { defineCommand, defineGame, defineMember, defineSystem, Stack } from '../src/index.js';
import { runTicks, Tally } from './tally.js';

const tally = defineMember('tally');
const watcher = defineSystem({
  key: 'game/watcher',
  version: 1,
  state: { seen: [] },
  tick: (state, { get }) => void state.seen.push(get(tally).values[0]),
});
const system = (tick, more = {}) => defineSystem({ key: 'system', version: 1, state: {}, tick, ...more });

/** A user's own simulation, built on nothing of ours. */
function createForeign() {
  const inner = new Tally();
  return {
    inner,
    info: inner.info,
    get tickCount() {
      return inner.tickCount;
    },
    tick: () => inner.tick(),
    apply: (command) => inner.apply(command),
    computeStateHash: () => inner.computeStateHash(),
    captureCheckpoint: () => inner.captureCheckpoint(),
    restoreCheckpoint: (checkpoint) => inner.restoreCheckpoint(checkpoint),
    whenReady: vi.fn(async () => {}),
  };
}

describe('a stack', () => {
  it('runs members in order, at whole fractions of its rate', () => {
    const deltas = [];
    const slow = system((_, context) => deltas.push(context.deltaSeconds), { tickRate: 30 });
    const stack = new Stack({ members: [tally.use(new Tally({ tickRate: 20 })), watcher, slow] });
    runTicks(stack, 6);
    expect(stack.info.tickRate).toBe(60);
    expect(stack.stateOf(watcher).seen).toEqual([0, 0, 1, 1, 1, 2]);
    expect(deltas).toEqual([1 / 30, 1 / 30, 1 / 30]);
  });

  it('refuses bad members, and leaves the good ones free', () => {
    const free = new Tally();
    expectError(
      () => new Stack({ tickRate: 50, members: [tally.use(free)] }),
      'invalid-argument',
      'whole fraction',
    );
    expectError(
      () => new Stack({ members: [tally.use(free), watcher, watcher] }),
      'duplicate',
      'game/watcher',
    );
    expectError(() => new Stack({ members: [tally.use({})] }), 'invalid-argument', 'not a Simulation');
    expectError(() => new Stack({ member: [] }), 'invalid-argument', 'no option "member"');
    free.tick();
    const stack = new Stack({ members: [tally.use(free)] });
    expectError(() => new Stack({ members: [tally.use(free)] }), 'in-stack');
    expectError(() => free.tick(), 'in-stack', '"tally"');
    expectError(() => free.restoreCheckpoint(free.captureCheckpoint()), 'in-stack');
    expectError(() => stack.get(defineMember('gas')), 'unknown-member', 'It has "tally"');
    expectError(() => stack.apply({ type: 'toString', member: 'tally' }), 'unknown-command', 'It has "add"');
  });

  it('checks every member before it restores any', () => {
    const stack = new Stack({ members: [tally.use(new Tally()), watcher] });
    const checkpoint = structuredClone(stack.captureCheckpoint());
    stack.tick();
    const hash = stack.computeStateHash();
    checkpoint.members[1].checkpoint.info.stateVersion = 9;
    expectError(() => stack.restoreCheckpoint(checkpoint), 'incompatible-checkpoint', 'system game/watcher');
    checkpoint.members[1].name = 'doors';
    expectError(() => stack.restoreCheckpoint(checkpoint), 'incompatible-checkpoint', '"doors"');
    expect(stack.computeStateHash()).toBe(hash);
  });

  it('gives a frozen copy of system state outside ticks', () => {
    const stack = new Stack({ members: [tally.use(new Tally()), watcher] });
    expect(() => stack.stateOf(watcher).seen.push(1)).toThrow(TypeError);
  });

  it("takes a user's own simulation, and waits for it", async () => {
    const foreign = createForeign();
    const stack = new Stack({ members: [tally.use(foreign)] });
    const start = stack.captureCheckpoint();
    await stack.whenReady();
    stack.tick();
    stack.apply({ member: 'tally', type: 'add', args: { counter: 1, amount: 4 } });
    expect([foreign.inner.values, foreign.whenReady.mock.calls.length]).toEqual([[1, 4], 1]);
    stack.restoreCheckpoint(start);
    expect(foreign.inner.values).toEqual([0, 0]);
    expect(new Stack({ members: [] }).whenReady).toBeUndefined();
  });

  it('disposes its members', () => {
    const stack = new Stack({ members: [tally.use(new Tally())] });
    const member = stack.get(tally);
    expectError(() => member.dispose(), 'in-stack');
    stack[Symbol.dispose]();
    stack.dispose();
    expectError(() => stack.tick(), 'disposed');
    expectError(() => member.add(0, 1), 'disposed');
  });
});

describe('a tick that throws', () => {
  it('faults the world until it is restored', () => {
    const onTick = vi.fn().mockImplementationOnce(() => {
      throw new Error('boom');
    });
    const stack = new Stack({ members: [tally.use(new Tally({ onTick }))] });
    const start = stack.captureCheckpoint();
    expect(() => stack.tick()).toThrow('boom');
    expectError(() => stack.tick(), 'faulted', 'Restore');
    expectError(() => stack.captureCheckpoint(), 'faulted');
    expectError(() => stack.get(tally).add(1, 1), 'faulted');
    stack.restoreCheckpoint(start);
    stack.tick();
    expect(stack.get(tally).values).toEqual([1, 0]);
  });

  it('does not fault it if a member refuses before anything has changed', () => {
    const prepareTick = vi.fn().mockImplementationOnce(() => {
      throw new Error('not yet');
    });
    const stack = new Stack({ members: [watcher, tally.use(new Tally({ prepareTick }))] });
    expect(() => stack.tick()).toThrow('not yet');
    stack.tick();
    expect(stack.stateOf(watcher).seen).toEqual([0]);
  });

  it('names a NaN that a system left in its state', () => {
    const stack = new Stack({ members: [system((state) => Object.assign(state, { speed: 0 / 0 }))] });
    expectError(() => stack.tick(), 'invalid-argument', 'state.speed is NaN');
  });

  it.each(['tick', 'computeStateHash', 'captureCheckpoint', 'dispose'])(
    'includes one that calls %s',
    (method) => {
      const stack = new Stack({ members: [system(() => stack[method]())] });
      expectError(() => stack.tick(), 'busy', method);
    },
  );
});

describe("a game's command", () => {
  const spend = defineCommand({
    key: 'spend',
    parse: (args) => ({ amount: Number(args.amount) }),
    apply({ amount }, { get, stateOf }) {
      stateOf(watcher).seen.push(amount);
      get(tally).apply({ type: 'add', args: { counter: 1, amount } });
      if (amount > 10) throw new Error('too much');
    },
  });

  it.each([
    ['an engine', () => new Tally()],
    ["a user's own simulation", createForeign],
  ])('that throws leaves systems and %s unchanged', (_, create) => {
    const stack = new Stack({ members: [tally.use(create()), watcher], commands: [spend] });
    stack.apply(spend.create({ amount: '3' }));
    const hash = stack.computeStateHash();
    expect(() => stack.apply(spend.create({ amount: 11 }))).toThrow('too much');
    expect(stack.computeStateHash()).toBe(hash);
    expect(stack.stateOf(watcher).seen).toEqual([3]);
  });

  it('never shares its arguments with the caller', () => {
    const keep = defineCommand({
      key: 'keep',
      apply: (args, stack) => stack.stateOf(watcher).seen.push(args),
    });
    const stack = new Stack({ members: [watcher], commands: [keep] });
    const args = { value: 1 };
    stack.apply({ type: 'keep', args });
    args.value = 2;
    expect(stack.stateOf(watcher).seen).toEqual([{ value: 1 }]);
  });
});

describe('a game', () => {
  const gameOf = (version) =>
    defineGame({
      id: 'counting',
      version,
      create({ seed, get }) {
        get(tally).add(1, seed);
        return { members: [watcher] };
      },
    });
  const start = (version) => gameOf(version).start({ seed: 5, members: [tally.use(new Tally())] });

  it('builds on the members and the seed that it is given', () => {
    const stack = start(1);
    stack.tick();
    expect([stack.get(tally).values, stack.stateOf(watcher).seen]).toEqual([[1, 5], [1]]);
    expectError(() => gameOf(1).start(), 'unknown-member', 'needs the engine "tally"');
  });

  it("refuses another version's checkpoint by name", () => {
    const checkpoint = start(1).captureCheckpoint();
    expectError(
      () => start(2).restoreCheckpoint(checkpoint),
      'incompatible-checkpoint',
      '"counting" version 1',
    );
  });
});

it('keeps system state a tree of its own, so that a run and its restore agree', () => {
  const shared = { hits: 0 };
  const aliasing = system(
    (state) => {
      state.target ??= state.enemies[0];
      state.target.hp--;
      for (const own of state.borrowed) own.hits++;
      if (state.borrowed.length === 0) state.borrowed.push(shared, Object.freeze({ hits: 0 }));
    },
    { state: { enemies: [{ hp: 10 }], borrowed: [] } },
  );
  const [live, restored] = [new Stack({ members: [aliasing] }), new Stack({ members: [aliasing] })];
  live.tick();
  restored.restoreCheckpoint(live.captureCheckpoint());
  for (const stack of [live, restored]) runTicks(stack, 2);
  expect(live.stateOf(aliasing)).toEqual({
    enemies: [{ hp: 9 }],
    target: { hp: 7 },
    borrowed: [{ hits: 2 }, { hits: 2 }],
  });
  expect([restored.computeStateHash(), shared.hits]).toEqual([live.computeStateHash(), 0]);
});

it('loses no write of a system that applies a command in mid-tick', () => {
  const nothing = defineCommand({ key: 'nothing', apply() {} });
  const builder = system((state, context) => {
    const made = { value: 1 };
    state.made = made;
    context.apply(nothing.create());
    made.value = 2;
  });
  const stack = new Stack({ members: [builder], commands: [nothing] });
  stack.tick();
  expect(stack.stateOf(builder)).toEqual({ made: { value: 2 } });
});

it("checkpoints share a system's state until any part of it changes, the order of its keys included", () => {
  const changes = [
    (state) => state.list.push(2),
    (state) => state.list[0].deep++,
    (state) => state.bytes[1]++,
    (state) => Object.assign(state, { bytes: Int8Array.from(state.bytes) }),
    (state) => Object.assign(state, { pair: { b: 1, a: 1 } }),
    (state) => Object.assign(state, { pair: [1, 1] }),
    (state) => delete state.pair,
  ];
  const system = defineSystem({
    key: 'mixed',
    version: 1,
    state: { list: [{ deep: 1 }], bytes: new Uint8Array(2), pair: { a: 1, b: 1 } },
    tick: (state, { tickCount }) => void (tickCount % 2 === 1 && changes[tickCount >> 1](state)),
  });
  const stack = new Stack({ members: [system] });
  const saved = () => stack.captureCheckpoint().members[0].checkpoint.header.state;
  for (const _ of changes) {
    const before = saved();
    stack.tick();
    expect(saved()).toBe(before);
    stack.tick();
    expect(saved()).not.toBe(before);
    expect(saved()).toEqual(stack.stateOf(system));
  }
});
