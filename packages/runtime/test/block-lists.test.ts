import { expectError } from '@orrery/vitest';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { assembleCheckpoint } from '../src/checkpoints/captured.js';
import { BlockCache, IdPool, IdTable } from '../src/engine.js';

const capture = (cache) =>
  assembleCheckpoint({ info: {}, tickCount: 0, header: null, members: [] }, cache.capture());
const changedKeys = (cache, checkpoint) =>
  cache
    .compare(checkpoint)
    .takeChanges('')
    .map(([key]) => key)
    .sort();

function filledCache(count) {
  const cache = new BlockCache();
  const slots = Array.from({ length: count }, (_, i) =>
    cache.add(`k${i}`, () => ({ header: i, fields: {} })),
  );
  return { cache, slots };
}

it('a restore is shown only what differs from its own checkpoint, and all of any other', () => {
  const { cache, slots } = filledCache(2000);
  const own = capture(cache);
  slots[7].markChanged();
  slots[1500].remove();
  capture(cache);
  slots[900].markChanged();
  cache.add('new', () => ({ fields: {} }));
  expect(changedKeys(cache, own)).toEqual(['k1500', 'k7', 'k900', 'new']);
  for (const other of [{ ...own }, structuredClone(own), capture(filledCache(2000).cache)])
    expect([cache.compare(other).isOwn, changedKeys(cache, other).length]).toEqual([false, 2001]);
});

it('a small change shares all but one segment of a long list', () => {
  const { cache, slots } = filledCache(2000);
  const before = cache.capture();
  slots[1234].markChanged();
  const after = cache.capture();
  expect(before.segments.length).toBeGreaterThan(7);
  expect(after.segments.filter((segment) => !before.segments.includes(segment))).toHaveLength(1);
  expect(after.under('k123').map(({ header }) => header)).toEqual([
    123,
    ...Array.from({ length: 10 }, (_, i) => 1230 + i),
  ]);
});

it('a table of ids issues what a pool would, whatever is freed and restored', () => {
  const step = fc.tuple(
    fc.constantFrom('allocate', 'free', 'save', 'restore', 'load'),
    fc.constantFrom(1, 2, 100, 256, 300),
  );
  const property = fc.property(fc.array(step, { minLength: 20, maxLength: 40 }), (steps) => {
    const cache = new BlockCache();
    const table = new IdTable(cache, 'ids');
    let pool = new IdPool();
    const saves = [[capture(cache), pool.save()]];
    const idsOf = (ids) => Array.from({ length: ids.slotCount }, (_, slot) => ids.idAt(slot));
    for (const [action, count] of steps) {
      if (action === 'allocate')
        for (let i = 0; i < count; i++) for (const ids of [table, pool]) ids.allocate();
      else if (action === 'free')
        for (const id of idsOf(pool).filter(Boolean).slice(-count))
          for (const ids of [table, pool]) ids.free(id);
      else if (action === 'save') saves.push([capture(cache), pool.save()]);
      else {
        const [checkpoint, saved] = saves[count % saves.length];
        const plan = table.plan(cache.compare(action === 'load' ? structuredClone(checkpoint) : checkpoint));
        pool = IdPool.load(saved);
        expect(idsOf(plan).join()).toBe(idsOf(pool).join());
        plan.load();
      }
    }
    expect(table.save()).toEqual(pool.save());
    expect(capture(cache).blocks).toEqual(IdTable.blocksOf('ids', pool.save()));
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

it.each([
  ['missing or short', (blocks) => blocks.shift()],
  ['is no page', (blocks) => Object.assign(blocks[1], { key: 'ids/01' })],
  ['free that is not', (blocks) => Object.assign(blocks[0].fields, { freeSlots: Uint32Array.of(3) })],
  ['holds 300 entries', (blocks) => Object.assign(blocks[1].fields, { generations: new Uint32Array(300) })],
])('a damaged table of ids is refused: %s', (message, damage) => {
  const cache = new BlockCache();
  const table = new IdTable(cache, 'ids');
  for (let i = 0; i < 300; i++) table.allocate();
  const copy = structuredClone(capture(cache));
  damage(copy.blocks);
  expectError(() => table.plan(cache.compare(copy)), 'invalid-checkpoint', message);
});
