import { hashCell } from '@orrery/fire-core';
import { describe, expect, it } from 'vitest';
import { rulesSource } from '../src/shader/source.js';
import { at, cellsOf, createFire, fill, run } from './support.js';

// Every expected value here is worked out by hand from docs/fire/rules.md. These parameters leave nothing to chance:
// a cell cools by one level a tick, a flame uses a unit of fuel a tick, and gas stays where it is.
const exact = {
  ignitionPoint: 10,
  waterPenalty: 2,
  spread: 128,
  windEffect: 10,
  slopeEffect: 100,
  plumeLoss: 5,
  cooling: 256,
  heatLossCooling: 0,
  heatCooling: 0,
  waterCooling: 3,
  evaporation: 256,
  burnHeat: 3,
  burnChance: 256,
  emberChance: 0,
  smokeYield: 2,
  steamYield: 4,
  ...Object.fromEntries(
    ['smokeRise', 'smokeFade', 'steamRise', 'steamFade', 'gasDiffusion', 'gasDrift'].map((name) => [name, 0]),
  ),
};

async function oneCell(change, parameters = {}, ticks = 1) {
  const fire = createFire(at(1, 1, 1), [{ cell: 0, ...change }], { parameters: { ...exact, ...parameters } });
  return (await run(fire, ticks)).getCell(0);
}

it('keeps floats out of the rules', () => {
  const code = rulesSource().replace(/\/\/.*/g, '');
  expect(code).toContain('fn combust');
  expect(code.match(/\b(f32|f16|vec\d[fh]|mat\dx\d\w*|\d+\.\d*|\.\d+|\d+[fh]|\d+e\d+)\b/g)).toBeNull();
});

describe('one cell', () => {
  it.each([
    // A tree has flammability 2, so it burns from heat 8.
    [
      'stays below its threshold',
      { material: 'tree', heat: 8 },
      { heat: 7, burning: false, fuel: 12, smoke: 0 },
    ],
    // 9 - 1 = 8, and the flame adds 3 + 2.
    [
      'ignites at its threshold',
      { material: 'tree', heat: 9 },
      { heat: 13, burning: true, fuel: 11, burnHistory: 1, smoke: 2 },
    ],
    [
      'needs more heat with less flammability',
      { material: 'building', heat: 9 },
      { heat: 8, burning: false },
    ],
    ['does not burn without fuel', { material: 'terrain', heat: 15 }, { heat: 14, burning: false, smoke: 0 }],
    // 13 - 1 - 3 = 9, below the threshold of 8 + 2.
    [
      'is held back by damp',
      { material: 'tree', heat: 13, water: 1 },
      { heat: 9, burning: false, water: 0, steam: 4 },
    ],
    [
      'burns through damp when hot enough',
      { material: 'tree', heat: 14, water: 1 },
      { heat: 15, burning: true, water: 0 },
    ],
    [
      'is quenched by a drenching',
      { material: 'tree', heat: 15, water: 3 },
      { heat: 5, burning: false, water: 2, fuel: 12 },
    ],
    ['of standing water never boils away', { material: 'water', heat: 15 }, { heat: 5, water: 3, steam: 0 }],
    [
      'opens up as its last fuel goes',
      { material: 'tree', heat: 15, fuel: 1 },
      { fuel: 0, burning: false, terrain: false, flammability: 0, ash: 1 },
    ],
    ['of ground stays solid', { material: 'terrain', heat: 15, fuel: 1 }, { fuel: 0, terrain: true, ash: 0 }],
    [
      'of contaminated fuel taints its smoke and ash',
      { material: 'tree', heat: 15, fuel: 1, soilContamination: 3 },
      { smokeContamination: 3, ashContamination: 3, soilContamination: 3 },
    ],
    [
      'of an unknown material leaves nothing clean',
      { material: 'unknown', heat: 15, fuel: 1 },
      { smoke: 2, smokeContamination: 7, ash: 0 },
    ],
    [
      'of bad water stays bad, and taints ash',
      { material: 'badwater', heat: 15, ash: 1 },
      { heat: 5, materialClass: 'badwater', ashContamination: 7 },
    ],
  ])('%s', async (_, change, expected) => {
    expect(await oneCell(change)).toMatchObject(expected);
  });

  it('cools by its heat loss and its heat', async () => {
    // (256 + 4 × 128 + 12 × 64) / 256 = 6.
    expect((await oneCell({ heat: 12, heatLoss: 4 }, { heatLossCooling: 128, heatCooling: 64 })).heat).toBe(
      6,
    );
  });

  it('never burns when drenched, however water is tuned', async () => {
    const cell = await oneCell(
      { material: 'tree', heat: 15, water: 3 },
      { waterCooling: 0, waterPenalty: 0 },
    );
    expect(cell).toMatchObject({ heat: 14, burning: false });
  });

  it('leaves ash in proportion to its fuel, up to the full scale', async () => {
    // 12 × 6/16 and 15 × 7/16, rounded up.
    expect(await oneCell({ material: 'tree', heat: 15 }, {}, 12)).toMatchObject({
      fuel: 0,
      ash: 5,
      burnHistory: 12,
      smoke: 7,
    });
    expect((await oneCell({ material: 'building', heat: 15 }, {}, 15)).ash).toBe(7);
  });

  it('draws the rolls that hashCell gives', async () => {
    const size = at(64, 1, 1);
    const parameters = { ...exact, spread: 0, cooling: 64, burnChance: 30, burnPressure: 4, evaporation: 8 };
    const byte = (cell, place) => (hashCell(cell, 1, 77) >>> (8 * place)) & 255;
    const after = async (change) =>
      cellsOf(await run(createFire(size, fill(size, at(0), size, change), { parameters, seed: 77 })));
    const cells = [...Array(64).keys()];
    expect((await after({ heat: 9 })).map(({ heat }) => heat)).toEqual(
      cells.map((i) => (byte(i, 0) < 64 ? 8 : 9)),
    );
    // 30 + 4 × (15 + 2 × 2) = 106.
    expect((await after({ material: 'tree', heat: 15 })).map(({ fuel }) => fuel)).toEqual(
      cells.map((i) => (byte(i, 2) < 106 ? 11 : 12)),
    );
    const boils = (i) => byte(i, 1) < 8 * (byte(i, 0) < 64 ? 8 : 9);
    expect((await after({ heat: 9, water: 1 })).map(({ water }) => water)).toEqual(
      cells.map((i) => (boils(i) ? 0 : 1)),
    );
  });
});

describe('a flame of heat 12', () => {
  /** The heat of its neighbours after it has burnt for one tick. Each has cooled by one. */
  async function heatAround(changes = [], options = {}) {
    // 8 - 1 is the threshold of flammability 3, and the flame adds 2 + 3.
    const flame = { cell: at(2, 2, 1), material: 'vegetation', heat: 8 };
    const parameters = { ...exact, burnHeat: 2, plumeLoss: 15 };
    const fire = await run(createFire(at(5, 5, 3), [flame, ...changes], { parameters, ...options }));
    expect(fire.getCell(flame.cell).heat).toBe(12);
    await run(fire);
    return (dx, dy, dz) => fire.getCell(at(2 + dx, 2 + dy, 1 + dz)).heat;
  }

  it('gives half its heat across a face, a quarter across an edge, and nothing further', async () => {
    const heat = await heatAround();
    expect([heat(1, 0, 0), heat(0, -1, 0), heat(1, 1, 0), heat(2, 0, 0)]).toEqual([5, 5, 2, 0]);
  });

  it('gives twice as much upwards, and half as much downwards', async () => {
    const heat = await heatAround();
    expect([heat(0, 0, 1), heat(1, 0, 1), heat(1, 1, 1), heat(0, 0, -1), heat(1, 1, -1)]).toEqual([
      11, 5, 3, 2, 0,
    ]);
  });

  it('gives 250% downwind at 5 m/s, 75% across the wind and 50% upwind', async () => {
    const heat = await heatAround([], { wind: { x: 5, y: 0 } });
    expect([heat(1, 0, 0), heat(-1, 0, 0), heat(0, 1, 0)]).toEqual([14, 2, 4]);
  });

  it("follows a cell's own wind and resistance", async () => {
    const heat = await heatAround([
      { cell: at(2, 1, 1), windY: -5 },
      { cell: at(3, 2, 1), spreadResistance: 5 },
      { cell: at(1, 2, 1), spreadResistance: 15 },
    ]);
    expect([heat(0, -1, 0), heat(1, 0, 0), heat(-1, 0, 0)]).toEqual([14, 3, 0]);
  });

  it.each([{ material: 'terrain' }, { material: 'water' }, { spreadResistance: 15 }])(
    'does not slip between two cells of %j',
    async (barrier) => {
      const heat = await heatAround([at(3, 2, 1), at(2, 3, 1)].map((cell) => ({ cell, ...barrier })));
      expect([heat(1, 1, 0), heat(1, -1, 0)]).toEqual([0, 2]);
    },
  );
});

describe('a column', () => {
  async function column(changes, parameters = {}, ticks = 1) {
    const fire = createFire(at(1, 1, 4), changes, { parameters: { ...exact, ...parameters } });
    const cells = cellsOf(await run(fire, ticks));
    return (name) => cells.map((cell) => cell[name]);
  }

  it('carries hot air up, but not through a solid', async () => {
    expect((await column([{ cell: 0, heat: 15 }], {}, 2))('heat')).toEqual([13, 9, 5, 0]);
    expect(
      (
        await column(
          [
            { cell: 0, heat: 15 },
            { cell: 1, material: 'terrain' },
          ],
          {},
          2,
        )
      )('heat'),
    ).toEqual([13, 9, 0, 0]);
  });

  it('lifts smoke and steam as far as there is room, with the worst contamination', async () => {
    const changes = [
      { cell: 0, smoke: 6, smokeContamination: 4, steam: 4 },
      { cell: 1, smoke: 6, smokeContamination: 1 },
    ];
    const read = await column(changes, { smokeRise: 128, steamRise: 192 });
    expect(read('smoke')).toEqual([5, 4, 3, 0]);
    expect(read('smokeContamination')).toEqual([4, 4, 1, 0]);
    expect(read('steam')).toEqual([1, 3, 0, 0]);
  });

  it('loses gas to the sky only if that is open, and to fading', async () => {
    const top = [{ cell: 3, smoke: 6, steam: 6 }];
    expect((await column(top, { smokeRise: 128 }))('smoke')).toEqual([0, 0, 0, 3]);
    expect((await column(top, { smokeRise: 128, openSky: false }))('smoke')).toEqual([0, 0, 0, 6]);
    expect((await column(top, { steamFade: 256 }, 2))('steam')).toEqual([0, 0, 0, 4]);
  });

  it('drops ash a cell a tick, piles it up, and taints what lands on bad soil', async () => {
    const changes = [
      { cell: 0, material: 'terrain', soilContamination: 2 },
      { cell: 1, ash: 5 },
      { cell: 3, ash: 4 },
    ];
    expect((await column(changes))('ash')).toEqual([0, 5, 4, 0]);
    const settled = await column(changes, {}, 3);
    expect(settled('ash')).toEqual([0, 7, 2, 0]);
    expect(settled('ashContamination')).toEqual([0, 2, 0, 0]);
  });
});
