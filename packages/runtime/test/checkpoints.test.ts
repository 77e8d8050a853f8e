import { Hasher } from '@orrery/maths';
import { expectError } from '@orrery/vitest';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { BlockCache, cloneData, hashData } from '../src/engine.js';
import { diffCheckpoints, hashCheckpoint, isOrreryError, Stack } from '../src/index.js';
import { runTicks, Tally } from './tally.js';

describe('checkpoints', () => {
  it('share the blocks that did not change, also across a restore', () => {
    const tally = new Tally();
    const first = tally.captureCheckpoint();
    tally.tick();
    const second = tally.captureCheckpoint();
    expect(second.blocks[0]).not.toBe(first.blocks[0]);
    expect(second.blocks[1]).toBe(first.blocks[1]);
    tally.restoreCheckpoint(first);
    expect(tally.captureCheckpoint().blocks[0]).toBe(first.blocks[0]);
  });

  it('survive a structured clone with their hash', () => {
    const tally = new Tally();
    runTicks(tally, 3);
    const copy = structuredClone(tally.captureCheckpoint());
    expect(hashCheckpoint(copy)).toBe(tally.computeStateHash());
    const other = new Tally();
    other.restoreCheckpoint(copy);
    expect([other.tickCount, other.values]).toEqual([3, [3, 0]]);
  });

  it.each([
    ['invalid-checkpoint', 'not a checkpoint', () => undefined],
    ['incompatible-checkpoint', 'kind is "gas"', (c) => ({ ...c, info: { ...c.info, kind: 'gas' } })],
    ['incompatible-checkpoint', 'stateVersion is 2', (c) => ({ ...c, info: { ...c.info, stateVersion: 2 } })],
    ['incompatible-checkpoint', 'tickRate is 60', (c) => ({ ...c, info: { ...c.info, tickRate: 60 } })],
    ['invalid-checkpoint', 'tickCount is -1', (c) => ({ ...c, tickCount: -1 })],
    ['invalid-checkpoint', 'out of order', (c) => ({ ...c, blocks: c.blocks.toReversed() })],
    ['invalid-checkpoint', 'Float64Array of 1', (c) => ({ ...c, blocks: [{ key: 'a', fields: {} }] })],
    [
      'invalid-checkpoint',
      'a.values[0] is NaN',
      (c) => ({ ...c, blocks: [{ key: 'a', fields: { values: Float64Array.of(Number.NaN) } }] }),
    ],
  ])('are refused with %s: %s', (code, message, damage) => {
    const tally = new Tally();
    const damaged = damage(tally.captureCheckpoint());
    tally.tick();
    const hash = tally.computeStateHash();
    expectError(() => tally.restoreCheckpoint(damaged), code, message);
    expect(tally.computeStateHash()).toBe(hash);
  });

  it('differ by member, field and both values', () => {
    const tally = new Tally();
    const inner = new Stack({ members: [{ name: 'tally', simulation: tally }] });
    const stack = new Stack({ members: [{ name: 'inner', simulation: inner }] });
    const before = stack.captureCheckpoint();
    tally.add(1, 7);
    const after = stack.captureCheckpoint();
    expect(diffCheckpoints(before, after)).toEqual([
      { member: 'inner:tally', field: 'b.values[0]', left: 0, right: 7 },
    ]);
    expect(diffCheckpoints(after, structuredClone(after))).toEqual([]);
    expect(diffCheckpoints(before, { ...before, members: [] })).toEqual([
      { member: 'inner', field: '', left: 'present', right: undefined },
    ]);
    stack.tick();
    expect(diffCheckpoints(before, stack.captureCheckpoint(), { limit: 2 })).toHaveLength(2);
  });
});

it('the block cache lists what a full copy would, whatever was done to it', () => {
  const step = fc.tuple(fc.constantFrom('set', 'remove', 'adopt', 'capture'), fc.nat(5), fc.nat(3));
  const contents = (value) => (value ? { fields: { value: Uint8Array.of(value) } } : undefined);
  const property = fc.property(fc.array(step, { minLength: 40, maxLength: 80 }), (steps) => {
    const cache = new BlockCache();
    const [values, slots] = [new Map(), new Map()];
    for (const [action, number, value] of steps) {
      const key = `k${number}`;
      if (action === 'capture') {
        const expected = [...values].filter(([, v]) => v).sort();
        expect([...cache.capture()]).toEqual(expected.map(([k, v]) => ({ key: k, ...contents(v) })));
      } else if (action === 'remove') {
        slots.get(key)?.remove();
        slots.delete(key);
        values.delete(key);
      } else {
        if (!slots.has(key))
          slots.set(
            key,
            cache.add(key, () => contents(values.get(key))),
          );
        values.set(key, value);
        if (action === 'set') slots.get(key).markChanged();
        else slots.get(key).adopt(value ? { key, ...contents(value) } : undefined);
      }
    }
  });
  fc.assert(property, { seed: 1 });
});

describe('plain data', () => {
  const hash = (value) => hashData(new Hasher(), value).digest();

  it('hashes alike whatever its key order or sign of zero', () => {
    expect(hash({ a: -0, b: [1], c: undefined })).toBe(hash({ b: [1], a: 0 }));
  });

  it('hashes by type and structure', () => {
    const values = [
      null,
      'null',
      true,
      1,
      1n,
      '1',
      [],
      {},
      [[], 1],
      [[1]],
      Int8Array.of(1),
      Uint8Array.of(1),
    ];
    expect(new Set(values.map(hash)).size).toBe(values.length);
  });

  it('is copied in full, even from a Buffer', () => {
    const original = { bytes: Buffer.from([1]), list: [{ zero: -0 }], floats: Float32Array.of(-0) };
    const copy = cloneData('test', 'value', original);
    original.bytes[0] = 2;
    expect([copy.bytes[0], copy.list[0].zero, copy.floats[0]]).toEqual([1, 0, 0]);
  });

  const loop = {};
  loop.self = loop;
  it.each([
    [{ a: [1, Number.NaN] }, 'value.a[1] is NaN'],
    [{ a: Float64Array.of(0, Infinity) }, 'value.a[1] is Infinity'],
    [{ a: new Map() }, 'value.a is an instance of Map'],
    [[undefined], 'value[0] is undefined'],
    [{ f() {} }, 'value.f is a function'],
    [JSON.parse('{"__proto__":1}'), '__proto__'],
    [loop, 'contains itself'],
  ])('excludes case %#', (value, message) => {
    expectError(() => cloneData('test', 'value', value), 'invalid-argument', message);
  });
});

it('errors are recognised without instanceof', () => {
  expect(() => new Tally().add(5, 1)).toThrow(expect.toSatisfy(isOrreryError));
  expect([new Error('x'), null, { code: 'busy' }].some(isOrreryError)).toBe(false);
});
