import fc from 'fast-check';
import { expect, it } from 'vitest';
import { defineCellMapper } from '../src/index.js';
import { at, box, createWorld } from './support.js';

const footprint = box(at(0));
const grass = { kind: 'resource', footprint };
const hut = { key: 'hut', kind: 'building', footprint };

function withSources(sources) {
  const mapper = defineCellMapper({ size: at(2, 1, 1), sources });
  const world = createWorld([mapper], { field: mapper.createField() });
  return {
    ...world,
    place: (...placed) => mapper.place(world.stack, placed),
    remove: (...keys) => mapper.remove(world.stack, keys),
    remains: () => world.stack.stateOf(mapper).remains.size,
    /** A flame takes a unit of fuel in each tick, and the tick that puts it out takes one more. */
    async burn(units) {
      world.fire.registerChange({ cell: 0, heat: 15 });
      await world.run(units);
      world.fire.registerChange({ cell: 0, heat: 0 });
      await world.run(2);
    },
  };
}

it.each([
  ['burnt-out scenery', grass, 10],
  ['half-burnt scenery', grass, 4],
  ['a burnt-out source with a key', { ...grass, key: 'lawn' }, 10],
  ['a half-burnt source with a key', { ...grass, key: 'constructor' }, 4],
])('uncovers %s as it was', async (_, source, units) => {
  const { fire, run, burn, place, remove, remains } = withSources([source]);
  await burn(units);
  const { fuel, burnHistory, flammability, terrain } = fire.getCell(0);
  expect(fuel).toBe(10 - units);
  for (const ticks of [0, 1, 3]) {
    place(hut);
    await run(ticks);
    expect(fire.getCell(0).fuel).toBe(ticks > 0 ? 15 : fuel);
    remove('hut');
    await run();
    expect(fire.getCell(0)).toMatchObject({ fuel, burnHistory, flammability, terrain });
  }
  expect([fire.burntCount, remains()]).toEqual([1, 0]);
});

it.each([
  [0, 10],
  [6, 6],
  [15, 0],
])(
  'burns what is hidden as far as its cover: after %i of 15 units, %i of 10 are left',
  async (units, fuel) => {
    const { fire, run, burn, remove } = withSources([grass, hut]);
    if (units > 0) await burn(units);
    remove('hut');
    await run();
    expect(fire.getCell(0)).toMatchObject({ materialClass: 'vegetation', fuel });
  },
);

it('keeps a harvest, also when the cover moves away, and gives fresh fuel to what is planted anew', async () => {
  const { fire, run, place, remove } = withSources([{ ...grass, key: 'lawn' }]);
  fire.registerChange({ cell: 0, fuel: 3 });
  await run();
  place(hut);
  await run();
  place({ ...hut, footprint: box(at(1)) });
  await run();
  expect(fire.getCell(0).fuel).toBe(3);
  place(hut);
  place({ ...grass, key: 'lawn' });
  await run();
  remove('hut');
  await run();
  expect(fire.getCell(0).fuel).toBe(10);
});

it('never burns the same fuel twice, however covers come and go over a flame', async () => {
  const covers = ['slab', 'wall'].map((key) => ({ key, kind: 'building', burnable: false, footprint }));
  const script = fc.array(fc.constantFrom('tick', 0, 1), { minLength: 30, maxLength: 40 });
  const burnsOnce = async (actions) => {
    const { fire, stack, run, place, remove } = withSources([grass]);
    let burnt = 0;
    fire.onStep(({ deltas }) => {
      for (const { fuelBurnt } of deltas) burnt += fuelBurnt;
      fire.registerChange({ cell: 0, heat: 15 });
    });
    const placed = new Set();
    for (const action of actions) {
      if (action === 'tick') await run();
      else if (placed.delete(covers[action].key)) remove(covers[action].key);
      else placed.add(covers[action].key) && place(covers[action]);
    }
    remove(...placed);
    await run(14);
    stack.dispose();
    expect(burnt).toBe(10);
  };
  await fc.assert(fc.asyncProperty(script, burnsOnce), { seed: 3, numRuns: 20, endOnFailure: true });
});
