import { firePresets } from '@orrery/fire-core';
import { expect, it } from 'vitest';
import { at, burnOut, cellsOf, createFire, fill, run, runUntil, totalOf } from './support.js';

const meadow = (size) => fill(size, at(0), { ...size, z: 1 }, { material: 'vegetation' });
const hasBurnt = (cell) => (fire) => fire.getCell(cell).burnHistory > 0;

it.each(Object.keys(firePresets))(
  'with the preset %s, one spark burns a meadow, which then cools and goes idle',
  async (parameters) => {
    const size = at(7, 5, 2);
    const fire = createFire(size, [...meadow(size), { cell: at(3, 2), heat: 15 }], { parameters });
    await burnOut(fire);
    const cells = cellsOf(fire);
    expect([fire.burningCount, fire.burntCount, fire.stats.frontierCells]).toEqual([0, 35, 0]);
    expect(['fuel', 'heat', 'smoke', 'steam'].map((name) => totalOf(cells, name))).toEqual([0, 0, 0, 0]);
    expect(totalOf(cells, 'ash')).toBe(35 * 3);
  },
);

it('lets even warmth cool away', async () => {
  const size = at(6, 6, 3);
  const fire = createFire(size, fill(size, at(0), size, { material: 'terrain', heatLoss: 0, heat: 15 }));
  expect(await burnOut(fire)).toBeLessThan(100);
  expect(totalOf(cellsOf(fire), 'heat')).toBe(0);
});

it('runs faster downwind than in a calm, and slower upwind', async () => {
  const size = at(16, 5, 1);
  const start = [...meadow(size), ...fill(size, at(0), at(1, 5, 1), { heat: 15 })];
  const crossing = (x) =>
    runUntil(
      createFire(size, start, { wind: { x, y: 0 }, parameters: { emberChance: 0 } }),
      hasBurnt(at(15, 2)),
    );
  const [downwind, calm, upwind] = [await crossing(8), await crossing(0), await crossing(-2)];
  expect(downwind).toBeLessThan(0.8 * calm);
  expect(upwind).toBeGreaterThan(1.2 * calm);
});

it('runs faster uphill than on the flat, and slower downhill', async () => {
  const size = at(12, 5, 13);
  function crossing(heightAt) {
    const changes = Array.from({ length: 12 }, (_, x) => [
      ...fill(size, at(x), at(1, 5, heightAt(x) + 1), { material: 'terrain' }),
      ...fill(size, at(x, 0, heightAt(x)), at(1, 5, 1), { material: 'vegetation', heat: x === 0 ? 15 : 0 }),
    ]);
    return runUntil(createFire(size, changes.flat()), hasBurnt(at(11, 2, heightAt(11))));
  }
  const flat = await crossing(() => 0);
  expect(await crossing((x) => x)).toBeLessThan(0.8 * flat);
  expect(await crossing((x) => x >> 1)).toBeLessThan(0.9 * flat);
  expect(await crossing((x) => 5 - (x >> 1))).toBeGreaterThan(1.2 * flat);
});

it('throws embers over a stream in a gale, and only downwind', async () => {
  const size = at(20, 9, 3);
  const streams = [3, 12].flatMap((x) => fill(size, at(x), at(2, 9, 1), { material: 'water' }));
  async function burntBanks(options) {
    const fire = createFire(size, [...meadow(size), ...streams, { cell: at(5, 4), heat: 15 }], options);
    await burnOut(fire);
    const burnt = cellsOf(fire).filter((cell) => cell.burnHistory > 0);
    return [burnt.some(({ x }) => x < 3), burnt.some(({ x }) => x > 13)];
  }
  expect(await burntBanks({ wind: { x: 12, y: 0 } })).toEqual([false, true]);
  expect(await burntBanks({ wind: { x: 12, y: 0 }, parameters: { emberChance: 0 } })).toEqual([false, false]);
  expect(await burntBanks({ wind: { x: 4, y: 0 } })).toEqual([false, false]);
});

it.each(Object.keys(firePresets))(
  'with the preset %s, water puts out a blaze that has all its fuel',
  async (parameters) => {
    const size = at(4, 4, 3);
    const block = (change) => fill(size, at(0), at(4, 4, 2), change);
    const fire = await run(createFire(size, block({ material: 'building', heat: 15 }), { parameters }), 2);
    expect(fire.burningCount).toBe(32);
    fire.registerChanges(block({ water: 3 }));
    await run(fire, 2);
    const fuel = totalOf(cellsOf(fire), 'fuel');
    expect(fire.burningCount).toBe(0);
    await burnOut(fire);
    expect(totalOf(cellsOf(fire), 'fuel')).toBe(fuel);
    expect(fuel).toBeGreaterThan(32 * 11);
  },
);

it.each([
  ['straight', ({ x }) => x - 5],
  ['diagonal', ({ x, y }) => x + y - 9],
  ['leaning', ({ x, y, z }) => x + y + z - 11],
])('lets no heat, ember, smoke or steam through a %s wall one cell thick', async (_, sideOf) => {
  const size = at(10, 10, 4);
  const changes = cellsOf(createFire(size)).map(({ x, y, z }) => {
    const side = sideOf({ x, y, z });
    const material = side === 0 ? 'terrain' : z === 0 ? 'vegetation' : 'empty';
    return { cell: { x, y, z }, material, ...(side < 0 && { heat: 15, steam: 7 }) };
  });
  const fire = createFire(size, changes, { wind: { x: 15, y: 9 }, parameters: { emberChance: 200 } });
  const touched = new Set();
  fire.onStep(({ deltas }) => {
    for (const cell of deltas.cellIndices) touched.add(Math.sign(sideOf(fire.grid.positionOf(cell))));
  });
  await burnOut(fire);
  expect(touched).toEqual(new Set([-1, 0]));
});

it('conserves smoke and steam as they rise and drift', async () => {
  const size = at(14, 9, 8);
  const rocks = cellsOf(createFire(size)).flatMap((_, cell) =>
    cell % 11 === 3 ? [{ cell, material: 'terrain' }] : [],
  );
  const puff = fill(size, at(2, 3), at(3, 3, 2), { smoke: 7, steam: 5 });
  const parameters = { smokeFade: 0, steamFade: 0, openSky: false };
  const fire = createFire(size, [...rocks, ...puff], { parameters, wind: { x: 6, y: 0 } });
  await run(fire, 25, () => {
    expect(['smoke', 'steam'].map((name) => totalOf(cellsOf(fire), name))).toEqual([18 * 7, 18 * 5]);
  });
  const centre = (axis) => cellsOf(fire).reduce((sum, cell) => sum + cell.smoke * cell[axis], 0) / (18 * 7);
  expect(centre('z')).toBeGreaterThan(5);
  expect(centre('x')).toBeGreaterThan(6);
  expect(Math.abs(centre('y') - 4)).toBeLessThan(1);
});

it('never reduces contamination', async () => {
  const size = at(8, 6, 4);
  const ground = fill(size, at(0), at(8, 6, 2), { material: 'tree' }).map((change, i) => ({
    ...change,
    soilContamination: i % 8,
    water: +(i % 5 === 0),
  }));
  const fire = createFire(size, [...ground, { cell: 9, material: 'badwater' }, { cell: 3, heat: 15 }], {
    wind: { x: 2, y: 1 },
  });
  const soil = () => cellsOf(fire).map((cell) => [cell.soilContamination, cell.materialClass]);
  const start = soil();
  let checked = 0;
  fire.onStep(({ deltas }) => {
    for (const { before, after } of deltas) {
      // A few levels may all leave in one tick, and cleaner ones take their place.
      if (before.smoke < 7 || after.smoke === 0) continue;
      expect(after.smokeContamination).toBeGreaterThanOrEqual(before.smokeContamination);
      checked++;
    }
  });
  await burnOut(fire);
  expect(checked).toBeGreaterThan(100);
  expect(soil()).toEqual(start);
  const ashen = cellsOf(fire).filter(({ ash }) => ash > 0);
  expect(ashen.length).toBeGreaterThan(40);
  expect(ashen.filter((cell) => cell.ashContamination < cell.soilContamination)).toEqual([]);
});

it('visits only the cells near the fire', async () => {
  const size = at(64, 64, 8);
  const fire = await run(createFire(size, [{ cell: at(30, 30, 3), material: 'tree', heat: 15 }]));
  expect(fire.stats.frontierCells).toBe(2);
  expect((await run(fire)).stats.frontierCells).toBe(27);
});
