import { describe, expect, it } from 'vitest';
import { defineEdit, SandWorld, standardMaterials } from '../src/index.js';
import { createBox, run, settle, withCode } from './support.js';

const solid = (name: string, more: object) =>
  ({ name, kind: 'solid', palette: ['#808080'], ...more }) as const;
const materials = [
  ...standardMaterials,
  solid('heater', { temperature: 1000, conductivity: 1 }),
  solid('cooler', { temperature: -200, conductivity: 1 }),
  solid('copper', { conductivity: 1 }),
  solid('felt', { conductivity: 0 }),
];
const heatedChunks = (world: SandWorld) =>
  world.captureCheckpoint().blocks.filter(({ fields }) => 'heat' in fields);

describe('heat', () => {
  it.each([
    ['copper', 1],
    ['stone', 0.4],
  ])('falls off through %s as in a cooling fin, across seams, and then sleeps', (material, conductivity) => {
    const { world, bounds } = createBox(100, 8, { materials });
    world.fillRect({ ...bounds, material });
    world.fillRect({ ...bounds, x: -4, width: 1, material: 'heater' });
    settle(world);
    // k·T'' = loss·T, with k = conductivity / 8 and loss = 1 / 512 a step.
    const length = Math.sqrt((512 * conductivity) / 8);
    for (const distance of [2, 5]) {
      const degrees = world.temperatureAt(distance - 4, 0);
      // Rounding toward the ambient temperature costs a few degrees.
      expect(Math.abs(degrees - 1000 * Math.exp(-distance / length))).toBeLessThan(25);
      expect(world.temperatureAt(-4 - distance, 0)).toBeCloseTo(degrees, 0);
    }
  });

  it('does not cross an insulator', () => {
    const { world, bounds } = createBox(20, 8, { materials });
    world.fillRect({ ...bounds, x: 0, width: 1, material: 'felt' });
    world.fillRect({ ...bounds, x: -2, width: 1, material: 'heater' });
    run(world, 100);
    expect([world.temperatureAt(-1, 0) > 400, world.temperatureAt(1, 0)]).toEqual([true, 0]);
  });

  it.each([600, -150])('of %i °C fades, and leaves nothing to save', (temperature) => {
    const world = new SandWorld({ ambientTemperature: 20 });
    world.setTemperature({ x: 0, y: 0, radius: 4, temperature });
    expect([world.temperatureAt(0, 0), world.temperatureAt(9, 0), heatedChunks(world).length]).toEqual([
      temperature,
      20,
      4,
    ]);
    settle(world, 1000);
    expect([world.temperatureAt(0, 0), world.stats.changedChunks]).toEqual([20, 0]);
  });

  it('has no layer where only cold cells move', () => {
    const { world } = createBox(40, 40);
    world.fillCircle({ x: 0, y: 0, radius: 6, material: 'water' });
    run(world, 20);
    expect(heatedChunks(world)).toEqual([]);
  });

  it('outlasts unloading and a restore, and is undone with a failed edit', () => {
    const scorch = defineEdit({
      key: 'scorch',
      apply(_, editor) {
        editor.setTemperature({ x: 60, y: 9, radius: 9, temperature: 50 });
        throw new Error('no');
      },
    });
    const [world, copy] = [0, 1].map(() => new SandWorld({ edits: [scorch] }));
    world.setTemperature({ x: 55, y: 9, radius: 3, temperature: -80.5 });
    const hash = world.computeStateHash();
    expect(() => world.edit(scorch)).toThrow('no');
    world.unloadChunks();
    copy.restoreCheckpoint(structuredClone(world.captureCheckpoint()));
    for (const each of [world, copy]) {
      expect([...each.readTemperatures({ x: 58, y: 9, width: 7, height: 1 })]).toEqual([
        -80.5, 0, 0, 0, 0, 0, 0,
      ]);
      expect(each.computeStateHash()).toBe(hash);
    }
  });
});

describe('the standard materials', () => {
  it.each([
    ['ice', 3, 9, 'water'],
    ['water', -3, -9, 'ice'],
    ['water', 95, 110, 'steam'],
    ['oil', 200, 240, 'burning-oil'],
    ['wood', 280, 320, 'ember'],
    ['sand', 950, 1050, 'glass'],
    ['stone', 1350, 1450, 'lava'],
  ])('leave %s alone at %i °C, and at %i °C turn it to %s', (material, mild, harsh, product) => {
    const fateAt = (temperature: number) => {
      const world = new SandWorld({ bounds: { x: 0, y: 0, width: 1, height: 1 } });
      world.setCell({ x: 0, y: 0, material });
      for (let tick = 0; tick < 400 && world.materialAt(0, 0).name === material; tick++) {
        world.setTemperature({ x: 0, y: 0, radius: 0, temperature });
        world.tick();
      }
      return world.materialAt(0, 0).name;
    };
    expect([fateAt(mild), fateAt(harsh)]).toEqual([material, product]);
  });

  it('melt ice near lava and not far from it, and freeze water round a cooler', () => {
    const { world, bounds } = createBox(140, 30, { materials, reactions: undefined });
    world.fillRect({ ...bounds, x: -70, width: 4, material: 'lava' });
    world.fillRect({ ...bounds, x: -66, width: 2, material: 'glass' });
    for (const x of [-60, -30]) world.fillRect({ x, y: -10, width: 2, height: 2, material: 'ice' });
    world.fillRect({ ...bounds, x: 20, width: 2, material: 'stone' });
    world.fillRect({ ...bounds, x: 22, material: 'water' });
    world.fillRect({ x: 60, y: 0, width: 2, height: 2, material: 'cooler' });
    run(world, 600);
    const names = [
      [-60, -10],
      [-30, -10],
      [58, 0],
      [30, 0],
    ].map(([x, y]) => world.materialAt(x, y).name);
    expect([names[0] === 'ice', ...names.slice(1)]).toEqual([false, 'ice', 'ice', 'water']);
  });

  it.each([
    [20, 'water'],
    [0, undefined],
    [-20, 'ice'],
  ])('follow an ambient temperature of %i °C', (ambientTemperature, all) => {
    const { world, bounds } = createBox(10, 10, { reactions: undefined, ambientTemperature });
    world.fillRect({ ...bounds, material: 'ice' });
    world.fillRect({ ...bounds, y: 0, material: 'water' });
    settle(world);
    expect(world.countMaterials(bounds)[all ?? 'ice']).toBe(all ? 100 : 50);
  });
});

it('refuses temperatures that cannot be', () => {
  expect(() => new SandWorld().setTemperature({ x: 0, y: 0, radius: 1, temperature: -300 })).toThrow(
    'temperature',
  );
  expect(() => new SandWorld({ reactions: [{ material: 'ice', above: 9, below: 1 }] })).toThrow(
    withCode('invalid-config'),
  );
});
