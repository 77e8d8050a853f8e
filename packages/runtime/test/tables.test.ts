import { inspect } from 'node:util';
import { expectError } from '@orrery/vitest';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { conformanceTests } from '../src/conformance.js';
import { defineCommand, defineSystem, diffCheckpoints, hashCheckpoint, Stack, Table } from '../src/index.js';

const hutsOf = (count) =>
  new Table(Array.from({ length: count }, (_, id) => [id, { health: 5, at: [id, 0] }]));

/** A stack of one system, and a function that runs code on its state as a command. */
function village(options = {}) {
  const system = defineSystem({
    key: 'v',
    version: 1,
    state: { n: 0, huts: hutsOf(3) },
    tick() {},
    ...options,
  });
  let change;
  const edit = defineCommand({ key: 'edit', apply: (_, { stateOf }) => change(stateOf(system)) });
  const stack = new Stack({ members: [system], commands: [edit] });
  const run = (next) => {
    change = next;
    stack.apply(edit.create());
  };
  return { stack, system, run, state: () => stack.stateOf(system) };
}

const systemOf = (checkpoint) => checkpoint.members[0].checkpoint;

describe('a table', () => {
  it('reads and writes like a map, in order of key', () => {
    const table = new Table([
      ['b', 1],
      [10, 2],
      ['a', 3],
      [-1.5, null],
      [9, { x: 1, y: 2 }],
    ]);
    expect([...table.keys()]).toEqual([-1.5, 9, 10, 'a', 'b']);
    expect(table.update(9, { y: 3 })).toEqual({ x: 1, y: 3 });
    expect([table.delete('a'), table.delete('a'), table.has(-1.5), table.get('9')]).toEqual([
      true,
      false,
      true,
      undefined,
    ]);
    expect([table.size, ...table.values()]).toEqual([4, null, { x: 1, y: 3 }, 2, 1]);
    expect([...new Table(JSON.parse(JSON.stringify(table)))]).toEqual([...table]);
    expect(inspect(table)).toContain("'b' => 1");
    table.clear();
    expect([...table]).toEqual([]);
  });

  it('lets a loop delete and add records', () => {
    const table = hutsOf(4);
    const seen = [];
    for (const [id] of table) {
      seen.push(id);
      table.delete(id + 1);
      table.set(id + 100, {});
    }
    expect([seen, [...table.keys()]]).toEqual([
      [0, 2],
      [0, 2, 100, 102],
    ]);
  });

  it('copies and freezes records', () => {
    const record = { at: [1] };
    const table = new Table().set(1, record);
    record.at[0] = 2;
    expect(table.get(1)).toEqual({ at: [1] });
    expect(() => table.get(1).at.push(3)).toThrow(TypeError);
  });

  it.each([
    ['invalid-argument', 'state.huts[1].health is NaN', ({ huts }) => huts.update(1, { health: Number.NaN })],
    ['invalid-argument', 'cannot be frozen', ({ huts }) => huts.set(1, { cells: new Uint8Array(1) })],
    ['invalid-argument', 'finite number or a string', ({ huts }) => huts.set({}, 1)],
    ['invalid-argument', 'state.huts[1] is undefined', ({ huts }) => huts.set(1, undefined)],
    ['unknown-record', 'state.huts has no record 7', ({ huts }) => huts.update(7, {})],
    ['invalid-argument', 'cannot be replaced', (state) => Object.assign(state, { huts: new Table() })],
    ['invalid-argument', "system's starting state", (state) => Object.assign(state, { more: new Table() })],
  ])('refuses with %s, and the command is undone: %s', (code, message, mistake) => {
    const { stack, run, state } = village();
    const hash = stack.computeStateHash();
    const change = (live) => {
      live.n++;
      live.huts.delete(0);
      live.huts.set(50, {});
      mistake(live);
    };
    expectError(() => run(change), code, message);
    expect([stack.computeStateHash(), state().n, [...state().huts.keys()]]).toEqual([hash, 0, [0, 1, 2]]);
  });

  it('cannot be changed from outside, nor through its definition', () => {
    const { run, state, system } = village();
    let kept;
    run(({ huts }) => (kept = huts));
    for (const huts of [kept, state().huts, system.state.huts])
      expectError(() => huts.delete(1), 'read-only', 'state.huts');
  });

  it('is a snapshot outside a tick', () => {
    const { run, state } = village();
    const before = state().huts;
    run(({ huts }) => huts.set(1, 'ruin').delete(2));
    expect([before.size, before.get(1).health, [...before.keys()]]).toEqual([3, 5, [0, 1, 2]]);
    expect([...state().huts.values()]).toEqual([before.get(0), 'ruin']);
  });

  it('shows in a diff by its path', () => {
    const { stack, run } = village();
    const before = stack.captureCheckpoint();
    run(({ huts }) => huts.update(2, { health: 4 }));
    expect(diffCheckpoints(before, stack.captureCheckpoint())).toEqual([
      { member: 'v', field: 'state.huts[2].health', left: 5, right: 4 },
    ]);
  });

  it('is checked when it comes from elsewhere, and not in a rollback', () => {
    let checks = 0;
    const { stack, run } = village({
      check({ huts }) {
        checks++;
        for (const { health } of huts.values()) if (health < 0) throw new Error('negative health');
      },
    });
    const own = stack.captureCheckpoint();
    run(({ huts }) => huts.delete(1));
    stack.restoreCheckpoint(own);
    expect(checks).toBe(1);
    const copy = structuredClone(own);
    systemOf(copy).blocks[1].header.health = -1;
    expectError(() => stack.restoreCheckpoint(copy), 'invalid-checkpoint', 'negative health');
  });

  it.each([
    ['names no record', ({ blocks }) => Object.assign(blocks[2], { key: 'state.huts[2.0]' })],
    ['belongs to nothing', ({ blocks }) => blocks.push({ key: 'z', header: 1, fields: {} })],
    ['is NaN', ({ blocks }) => Object.assign(blocks[0].header, { health: Number.NaN })],
    ['is undefined', ({ blocks }) => delete blocks[0].header],
    ['has fields', ({ blocks }) => Object.assign(blocks[0].fields, { x: new Uint8Array(1) })],
    ['in the place of a table', ({ header }) => Object.assign(header.state, { huts: [] })],
    ['malformed', ({ header }) => Object.assign(header, { tables: 'huts' })],
  ])('refuses a damaged checkpoint: %s', (message, damage) => {
    const { stack, run } = village();
    const copy = structuredClone(stack.captureCheckpoint());
    damage(systemOf(copy));
    run(({ huts }) => huts.delete(1));
    const hash = stack.computeStateHash();
    expectError(() => stack.restoreCheckpoint(copy), 'invalid-checkpoint', message);
    expect(stack.computeStateHash()).toBe(hash);
  });

  it('holds what a map would, whatever is changed and restored', () => {
    const key = fc.oneof(fc.nat(700), fc.constantFrom('', 'a]', '"', '1'));
    const step = fc.tuple(
      fc.constantFrom('set', 'delete', 'thin', 'save', 'restore', 'load'),
      key,
      fc.nat(9),
    );
    const property = fc.property(fc.array(step, { minLength: 15, maxLength: 30 }), (steps) => {
      const { stack, run, state } = village({ state: { huts: hutsOf(600) } });
      let model = new Map(hutsOf(600));
      const saves = [[stack.captureCheckpoint(), new Map(model)]];
      for (const [action, id, value] of steps) {
        const both = (change) => run(({ huts }) => [huts, model].forEach(change));
        if (action === 'set') both((map) => map.set(id, value));
        else if (action === 'delete') both((map) => map.delete(id));
        else if (action === 'thin')
          both((map) => [...map.keys()].map((k) => String(k)[0] <= value && map.delete(k)));
        else if (action === 'save') saves.push([stack.captureCheckpoint(), new Map(model)]);
        else {
          const [checkpoint, saved] = saves[value % saves.length];
          stack.restoreCheckpoint(action === 'load' ? structuredClone(checkpoint) : checkpoint);
          model = new Map(saved);
        }
      }
      run(({ huts }) => expect(new Map(huts)).toEqual(model));
      const fresh = village({ state: { huts: new Table(state().huts) } }).stack;
      expect(stack.computeStateHash()).toBe(hashCheckpoint(structuredClone(fresh.captureCheckpoint())));
      expect(new Map(state().huts)).toEqual(model);
    });
    fc.assert(property, { seed: 1, numRuns: 15 });
  });
});

describe('a system with a table', () => {
  const system = defineSystem({
    key: 'v',
    version: 1,
    state: { huts: hutsOf(300) },
    tick({ huts }, { tickCount }) {
      huts.set(tickCount * 7, { health: tickCount });
    },
  });
  const raze = defineCommand({
    key: 'raze',
    apply: (id, { stateOf }) => void stateOf(system).huts.delete(id),
  });
  const tests = conformanceTests({
    create: () => new Stack({ members: [system], commands: [raze] }),
    mutators: { raze: (stack) => stack.apply(raze.create(5)) },
    refusals: { outside: (stack) => stack.stateOf(system).huts.clear() },
    quietTicks: 3,
  });
  for (const { name, run } of tests) it(name, run);
});
