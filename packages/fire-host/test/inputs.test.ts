import { FireGrid } from '@orrery/fire-core';
import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { defineRareIgnition, defineSuppression } from '../src/index.js';
import { at, box, createWorld } from './support.js';

describe('suppression', () => {
  const size = at(12, 3, 1);
  const meadow = new FireGrid(size)
    .cellsIn(box(at(0), size))
    .map((cell) => ({ cell, material: 'vegetation', heat: cell % 12 === 0 ? 15 : 0 }));
  const strip = box(at(5), at(1, 3, 1));

  function defend(changes = meadow) {
    const suppression = defineSuppression();
    const world = createWorld([suppression], { size, changes, parameters: { emberChance: 0 } });
    return { ...world, suppression, counters: () => world.countersOf(suppression) };
  }

  it.each([
    ['nothing', undefined, true],
    ['a sprayer', { kind: 'sprayer', footprint: strip }, false],
    ['a berm', { kind: 'berm', footprint: strip }, false],
    [
      'a fan against the fire',
      { kind: 'fan', footprint: box(at(5), at(3, 3, 1)), wind: { x: -10, y: 0 } },
      false,
    ],
  ])('with %s in the way, fire crosses the meadow or not', async (_, defense, crosses) => {
    const { fire, stack, run, suppression } = defend();
    if (defense) suppression.place(stack, { key: 'line', ...defense });
    await run(70);
    expect([4, 11].map((x) => fire.getCell(at(x, 1)).burnHistory > 0)).toEqual([true, crosses]);
  });

  it('puts a flame out with a bucket or a stamp, on the next tick', async () => {
    const { fire, stack, run, suppression, counters } = defend(
      [0, 6, 11]
        .map((cell) => ({ cell, material: 'tree', heat: 15 }))
        .concat({ cell: 1, fuel: 1, flammability: 0 }),
    );
    await run();
    suppression.dumpBucket(stack, { cell: 0, contamination: 4 });
    suppression.stamp(stack, { cell: at(6) });
    expect(fire.getCell(0).water).toBe(0);
    await run();
    expect(
      [0, 1, 12].map((cell) => [fire.getCell(cell).water, fire.getCell(cell).soilContamination]),
    ).toEqual([
      [3, 4],
      [1, 4],
      [0, 0],
    ]);
    await run();
    expect([0, 6, 11].map((cell) => fire.getCell(cell).burning)).toEqual([false, false, true]);
    expect(counters()).toEqual({
      sprayedCells: 0,
      buckets: 1,
      stamps: 1,
      waterUsed: 4,
      contaminatedWaterUsed: 4,
    });
  });

  it('sprays until the fuel is drenched, and no longer', async () => {
    const { stack, run, suppression, counters } = defend([{ cell: 5, material: 'tree' }]);
    suppression.place(stack, { key: 'hose', kind: 'sprayer', footprint: strip, water: 2 });
    await run(6);
    expect(counters()).toMatchObject({ sprayedCells: 2, waterUsed: 3 });
  });

  it('adds fans up, takes the strongest berm, and undoes either when it is moved or removed', async () => {
    const { fire, stack, run, suppression } = defend([]);
    const read = () =>
      [4, 5, 6].map((cell) => [fire.getCell(cell).windX, fire.getCell(cell).spreadResistance]);
    for (const [key, x, strength] of [
      ['a', 4, 9],
      ['b', 5, 12],
    ]) {
      const footprint = box(at(x), at(2, 1, 1));
      suppression.place(stack, { key: `fan ${key}`, kind: 'fan', footprint, wind: { x: strength, y: 0 } });
      suppression.place(stack, { key: `berm ${key}`, kind: 'berm', footprint, resistance: strength });
    }
    await run();
    expect(read()).toEqual([
      [9, 9],
      [15, 12],
      [12, 12],
    ]);
    suppression.remove(stack, 'fan a');
    suppression.place(stack, { key: 'berm b', kind: 'berm', footprint: box(at(9)) });
    await run();
    expect(read()).toEqual([
      [0, 9],
      [12, 9],
      [12, 0],
    ]);
    expectError(() => suppression.remove(stack, 'fan a'), 'unknown-defense', '"fan a"');
    expectError(() => suppression.dumpBucket(stack, { cell: at(12) }), 'invalid-argument', 'cell.x');
  });
});

describe('rare ignition', () => {
  const size = at(40, 40, 1);
  const cells = [...Array(1600).keys()];

  /** One tick in which every cell is such a candidate. */
  async function roll(candidate, { change, seed, ...options } = {}) {
    const ignited = [];
    const candidates = () => cells.map((cell) => ({ cell, ...candidate }));
    const ignition = defineRareIgnition({ candidates, onIgnition: (cell) => ignited.push(cell), ...options });
    const world = createWorld([ignition], {
      size,
      seed,
      changes: cells.map((cell) => ({ cell, material: 'crop', ...change })),
    });
    await world.run();
    return { ...world, ignition, ignited, counters: world.countersOf(ignition) };
  }
  const drought = { isDrought: () => true };

  it.each([
    ['an ordinary building, even in a drought', { kind: 'building' }, drought, 'skippedIneligible'],
    ['living vegetation', { kind: 'vegetation' }, {}, 'skippedIneligible'],
    [
      'irrigated vegetation in a drought',
      { kind: 'vegetation', isIrrigated: true },
      drought,
      'skippedIneligible',
    ],
    ['a cell without fuel', { kind: 'dead-vegetation' }, { change: { fuel: 0 } }, 'skippedIneligible'],
    ['a wet cell', { kind: 'fire-using-building' }, { change: { water: 1 } }, 'skippedWet'],
  ])('never lights %s', async (_, candidate, options, reason) => {
    const { counters } = await roll(candidate, { chance: 1, ...options });
    expect(counters).toMatchObject({ candidates: 1600, [reason]: 1600, rolls: 0, ignitions: 0 });
  });

  it.each([
    ['a building that uses fire', { kind: 'fire-using-building' }, {}, 160],
    ['dead vegetation', { kind: 'dead-vegetation' }, {}, 160],
    ['dead vegetation in a drought', { kind: 'dead-vegetation' }, drought, 640],
    ['irrigated dead vegetation', { kind: 'dead-vegetation', isIrrigated: true }, {}, 16],
    ['vegetation dried by a drought', { kind: 'vegetation' }, drought, 160],
  ])('lights %s at its rate', async (_, candidate, options, expected) => {
    const { counters } = await roll(candidate, { chance: 0.1, ...options });
    expect(counters.rolls).toBe(1600);
    expect(Math.abs(counters.ignitions - expected)).toBeLessThan(3 * Math.sqrt(expected));
  });

  it('is rare by default, keyed by seed and tick, and only queues heat', async () => {
    const candidate = { kind: 'dead-vegetation' };
    expect((await roll(candidate)).ignited).toEqual([]);
    const [first, twin, other] = [
      await roll(candidate, { chance: 0.01 }),
      await roll(candidate, { chance: 0.01 }),
      await roll(candidate, { chance: 0.01, seed: 1 }),
    ];
    expect(twin.ignited).toEqual(first.ignited);
    expect(other.ignited).not.toEqual(first.ignited);
    const count = first.ignited.length;
    expect(first.fire.getCell(first.ignited[0]).heat).toBe(0);
    await first.run();
    expect(first.ignited.slice(count)).not.toEqual(twin.ignited);
    first.ignition.setChance(first.stack, 0);
    const total = first.ignited.length;
    await first.run();
    expect([first.fire.burningCount, first.ignited.length]).toEqual([count, total]);
  });
});
