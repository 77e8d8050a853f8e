import { defaultMaterials, MaterialSchema } from '@orrery/fire-core';
import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import * as host from '../src/index.js';
import { at, box, catalog, contained, createWorld } from './support.js';

const definers = { ...host };
const size = at(8, 8, 2);
const meadow = { kind: 'resource', footprint: box(at(0), at(6, 6, 1)) };
const rock = { kind: 'terrain', footprint: box(at(7, 7)) };
const barn = box(at(1, 1), at(2, 2, 2));

/** Every service at work on one small fire. `changed` has other options for some, and `common` for all. */
function createVillage({ changed = {}, common = {}, ...world } = {}) {
  const define = (name, options) => definers[`define${name}`]({ ...options, ...common, ...changed[name] });
  const mapper = define('CellMapper', {
    size,
    sources: [
      meadow,
      rock,
      { key: 'barn', kind: 'building', footprint: barn, targetId: 1, contamination: 2 },
    ],
  });
  const damage = define('BurnDamage', {
    catalog,
    descriptors: { barn: { material: 'building', construction: { log: 9 } } },
  });
  const goods = define('StoredGoods', {
    catalog,
    inventory: { list: () => ({ log: 50, oil: 9 }), remove() {} },
  });
  const ash = define('Ash', { cleanFadeTicks: 7 });
  const exposure = define('Exposure', { creatures: () => [{ id: 1, position: at(0, 1, 1) }] });
  const suppression = define('Suppression');
  const ignition = define('RareIgnition', {
    chance: 0.2,
    candidates: () => [{ cell: at(5, 0), kind: 'dead-vegetation' }],
  });
  const alerts = define('Alerts', { damage, goods, exposure, ash });
  const services = [
    mapper,
    damage,
    goods,
    ash,
    exposure,
    suppression,
    ignition,
    define('Contamination'),
    alerts,
  ];
  const changes = [
    { cell: at(1, 1), heat: 15 },
    { cell: at(3, 3), ash: 7 },
  ];
  const village = createWorld(services, {
    field: mapper.createField(),
    changes,
    parameters: 'harsh',
    ...world,
  });
  damage.register(village.stack, [{ targetId: 1, specId: 'barn', footprint: barn }]);
  suppression.place(village.stack, { key: 'hose', kind: 'sprayer', footprint: box(at(3, 3)) });
  return { ...village, services, mapper, suppression };
}

describe('tick rates', () => {
  it.each([
    [60, undefined],
    [60, 4],
    [60, 5],
    [12, 6],
  ])('of %i for the stack and %s for the services change no result', async (tickRate, own) => {
    const results = [];
    for (const [rate, common] of [
      [4, {}],
      [tickRate, { tickRate: own }],
    ]) {
      const { fire, stack, run, services } = createVillage({ tickRate: rate, common });
      await run(6 * rate);
      results.push([fire.computeStateHash(), services.map((service) => stack.stateOf(service))]);
    }
    expect(results[1]).toEqual(results[0]);
  });

  it("below the fire's are refused when the stack is made", () => {
    expectError(
      () => createWorld([host.defineAsh({ tickRate: 2 })]),
      'invalid-argument',
      'would miss deltas',
    );
  });

  it.each([1, 4, 16])(
    'of %i for the fire leave doses, chances, fading and cooldowns the same a second',
    async (fireRate) => {
      const cells = Array.from({ length: 1200 }, (_, cell) => cell);
      const exposure = host.defineExposure({ creatures: () => [{ id: 1, position: at(0, 0, 1) }] });
      const ignition = host.defineRareIgnition({
        chance: 0.05,
        candidates: () => cells.map((cell) => ({ cell, kind: 'dead-vegetation' })),
      });
      const [ash, alerts] = [host.defineAsh(), host.defineAlerts()];
      const { stack, run, countersOf } = createWorld([exposure, ignition, ash, alerts], {
        size: at(40, 30, 16),
        fireRate,
        parameters: { ...contained, burnChance: 1, burnPressure: 0, smokeYield: 0, plumeLoss: 15 },
        changes: [
          ...cells.map((cell) => ({ cell, material: 'tree' })),
          ...Array.from({ length: 18_000 }, (_, i) => ({ cell: 1200 + i, ash: 7 })),
          { cell: at(0, 0, 1), smoke: 2 },
        ],
      });
      await run(3 * fireRate);
      expect(stack.stateOf(exposure).creatures.get(1).respiratory).toBe(12);
      expect(countersOf(ignition).ignitions / 1200).toBeCloseTo(1 - 0.95 ** 12, 1);
      // 3 s of the 600 s in which every cell loses a level.
      expect(countersOf(ash).faded / 18_000).toBeCloseTo(3 / 600, 2.7);
      // The first flames show in the third tick.
      expect(stack.stateOf(alerts).status['active-fire'].quietUntil).toBe(3 + 10 * fireRate);
    },
  );
});

describe('options', () => {
  const otherCatalog = new host.ResourceCatalog({ log: { fuelValue: 3, flammability: 1 } });
  it.each([
    ['CellMapper', { sources: [meadow] }, 'scenery'],
    [
      'CellMapper',
      { materials: MaterialSchema.extend(defaultMaterials, { tree: { fuel: 3 } }) },
      'materials',
    ],
    ['CellMapper', { catalog }, 'catalog'],
    ['BurnDamage', { descriptors: { barn: { material: 'building', destroyedAt: 0.5 } } }, 'descriptors'],
    ['BurnDamage', { catalog: otherCatalog }, 'catalog'],
    ['StoredGoods', { blastRadius: 5 }, 'blastRadius'],
    ['StoredGoods', { catalog: otherCatalog }, 'catalog'],
    ['Ash', { taintedFadeTicks: 9 }, 'taintedFadeTicks'],
    ['Exposure', { severity: 'death' }, 'severity'],
    ['Exposure', { limits: { singed: 1 } }, 'limits.singed'],
    ['RareIgnition', { droughtFactor: 9 }, 'droughtFactor'],
    ['Alerts', { goods: undefined }, 'goods'],
    ['Alerts', { cooldownTicks: 2 }, 'cooldownTicks'],
  ])('of %s are in the hash, and a checkpoint with others is refused by name', (name, options, field) => {
    const [usual, other] = [{}, { [name]: options }].map((changed) => createVillage({ changed }).stack);
    expect(other.computeStateHash()).not.toBe(usual.computeStateHash());
    expectError(() => other.restoreCheckpoint(usual.captureCheckpoint()), 'incompatible-checkpoint', field);
  });

  it('that change no result are not', () => {
    const sources = [
      rock,
      { key: 'barn', kind: 'building', footprint: barn, targetId: 1, contamination: 2 },
      meadow,
    ];
    const changed = {
      CellMapper: { sources },
      StoredGoods: { blastRadius: 2 },
      BurnDamage: { onDamage() {} },
    };
    const [usual, other] = [{}, { changed, common: { onError() {} } }].map((it) => createVillage(it).stack);
    expect(other.computeStateHash()).toBe(usual.computeStateHash());
  });
});

it('refuses a damaged checkpoint, or else can tick from it', async () => {
  const { stack, run, mapper } = createVillage({ parameters: contained });
  await run(3);
  mapper.place(stack, [{ key: 'shed', kind: 'building', footprint: box(at(0), at(3, 3, 1)), targetId: 0 }]);
  const good = stack.captureCheckpoint();
  const pathsIn = (value, path) =>
    typeof value === 'object' && value !== null
      ? [path, ...Object.keys(value).flatMap((key) => pathsIn(value[key], [...path, key]))]
      : [path];
  const wrongs = [Number.NaN, 1e30, -1, 0.5, 'x', null, 9999];
  let [tried, refused] = [0, 0];
  for (const [index, { checkpoint }] of good.members.entries()) {
    const { state } = checkpoint.header;
    const records = state
      ? checkpoint.blocks.flatMap(({ header }, at) => pathsIn(header, ['blocks', at, 'header']))
      : [];
    for (const path of [
      ...pathsIn(state ?? checkpoint.header, state ? ['header', 'state'] : ['header']),
      ...records,
    ]) {
      // Two of the wrong values for each place, in turn, keep this quick.
      for (const wrong of [0, 1].map(() => wrongs[tried++ % wrongs.length])) {
        const damaged = structuredClone(good);
        const parent = path
          .slice(0, -1)
          .reduce((value, key) => value[key], damaged.members[index].checkpoint);
        parent[path.at(-1)] = wrong;
        try {
          stack.restoreCheckpoint(damaged);
        } catch (error) {
          expect(error.code, path.join('.')).toMatch(/checkpoint|invalid-state|invalid-data/);
          refused++;
          continue;
        }
        await expect(run(), `${path.join('.')} = ${wrong}`).resolves.toBeUndefined();
      }
    }
  }
  expect(refused).toBeGreaterThan(tried / 3);
});
