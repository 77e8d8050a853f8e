import { expectError } from '@orrery/vitest';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { defineKernel, IdPool } from '../src/engine.js';

// A module that imports env.memory and exports peek(address), which loads an i32.
const binary = [
  [0, 97, 115, 109, 1, 0, 0, 0],
  [1, 6, 1, 96, 1, 127, 1, 127],
  [2, 18, 1, 3, ...Buffer.from('env'), 6, ...Buffer.from('memory'), 2, 1, 1, 128, 128, 4],
  [3, 2, 1, 0],
  [7, 8, 1, 4, ...Buffer.from('peek'), 0, 0],
  [10, 9, 1, 7, 0, 32, 0, 40, 2, 0, 11],
].flat();
const kernel = defineKernel(Buffer.from(binary).toString('base64'));

describe('a kernel', () => {
  it.each([false, true])('gets a growing memory of its own (shared: %s)', (shared) => {
    const [one, other] = [kernel.instantiate({ shared }), kernel.instantiate({ shared })];
    const pointer = one.heap.allocate(1_000_000);
    other.heap.allocate(1_000_000);
    one.heap.i32[pointer / 4] = 42;
    expect([one.exports.peek(pointer), other.exports.peek(pointer)]).toEqual([42, 0]);
    expect(one.heap.u8.buffer instanceof SharedArrayBuffer).toBe(shared);
  });

  it('says so when it cannot be compiled', () => {
    expectError(() => defineKernel('AAAA').instantiate(), 'unsupported', 'WebAssembly');
  });
});

describe('the heap', () => {
  it('hands out zeroed ranges that never overlap, and takes them all back', () => {
    const property = fc.property(
      fc.array(fc.tuple(fc.nat(7), fc.nat(90_000)), { minLength: 30 }),
      (steps) => {
        const { heap } = kernel.instantiate();
        const room = heap.headroomBytes;
        const live = new Map();
        const holds = ([pointer, size], value) =>
          heap.u8.subarray(pointer, pointer + size).every((b) => b === value);
        for (const [tag, size] of steps) {
          const [old = 0, oldSize = 0] = live.get(tag) ?? [];
          const pointer = heap.reallocate(old, size);
          const kept = Math.min(size, oldSize);
          expect([holds([pointer, kept], tag + 1), holds([pointer + kept, size - kept], 0)]).toEqual([
            true,
            true,
          ]);
          heap.u8.fill(tag + 1, pointer, pointer + size);
          live.set(tag, [pointer, size]);
        }
        for (const [pointer] of live.values()) heap.free(pointer);
        expect([heap.usedBytes, heap.headroomBytes]).toEqual([0, room]);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 20 });
  });

  it('refuses to pass its limit, or to grow under a live view', () => {
    const { heap } = kernel.instantiate();
    expectError(() => heap.allocate(2 ** 31, 'createChunk'), 'limit-exceeded', /createChunk.*2048 MiB/);
    heap.reserve(500_000, 'test');
    const view = heap.f64;
    heap.pin();
    heap.allocate(499_000);
    expectError(() => heap.allocate(5_000_000), 'busy');
    expect(heap.f64).toBe(view);
    heap.unpin();
    expect(heap.allocate(5_000_000)).toBeGreaterThan(0);
  });
});

describe('ids', () => {
  it('stay dead when their slot is used again', () => {
    const pool = new IdPool();
    const first = pool.allocate();
    let id = first;
    for (let i = 0; i < 1000; i++) {
      pool.free(id);
      id = pool.allocate();
    }
    expect([pool.has(first), pool.has(id), pool.has(0), IdPool.slotOf(id)]).toEqual([false, true, false, 0]);
  });

  it('come out the same after a restore', () => {
    const pool = new IdPool();
    const ids = [pool.allocate(), pool.allocate(), pool.allocate()];
    pool.free(ids[2]);
    pool.free(ids[0]);
    const copy = IdPool.load(pool.save());
    for (let i = 0; i < 4; i++) expect(copy.allocate()).toBe(pool.allocate());
    expectError(() => IdPool.load({ ...pool.save(), freeSlots: Uint32Array.of(1) }), 'invalid-checkpoint');
    const huge = { generations: Uint32Array.of(2 ** 32 - 1), freeSlots: new Uint32Array() };
    expectError(() => IdPool.load(huge), 'invalid-checkpoint', 'too large');
  });
});
