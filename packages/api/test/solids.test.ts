import { describe, expect, it } from 'vitest';
import { solidMaterials } from '../src/index.js';
import { addRoom, at, createWorld, expectBalanced, runTicks, runUntilAsleep } from './rooms.js';

/** A row of voxels: `.` is open, `#` solid and a space void. */
function row(plan, { chunk = 4, tickRate = 20, config = {} } = {}) {
  const world = createWorld(config, { tickRate });
  const deck = addRoom(world, { size: at(chunk, 1, 1), count: Math.ceil(plan.length / chunk) });
  deck.editBox({ min: at(0), max: at(99), classification: 'solid' });
  for (const [x, symbol] of [...plan].entries())
    deck.setClassification(at(x), { '.': 'open', '#': 'solid', ' ': 'void' }[symbol]);
  return deck;
}

describe('heat in solids', () => {
  it.each([
    [5, 1],
    [20, 1],
    [60, 0.125],
  ])(
    'crosses a wall as its resistances in series say, at %i Hz with voxels of %d m³',
    (tickRate, voxelVolume) => {
      const deck = row('.###.', { tickRate, config: { voxelVolume } });
      deck.solids.fill({
        min: at(1),
        max: at(3),
        material: { heatCapacity: 100, conductivity: 10 },
        temperature: 350,
      });
      deck.outside.fill({ min: at(0), air: { temperature: 400 } });
      deck.outside.fill({ min: at(4), air: { temperature: 300 } });
      runTicks(deck, 100 * tickRate);
      const side = Math.cbrt(voxelVolume);
      const flux = 100 / (1 / 10 + (3 * side) / 10 + 1 / 10);
      expect(deck.solids.getTemperature(at(1))).toBeCloseTo(400 - flux * (1 / 10 + side / 20), 0);
      deck.outside.clear({ min: at(4) });
      const before = deck.getMixture(at(4)).energy;
      deck.tick();
      expect(((deck.getMixture(at(4)).energy - before) * tickRate) / (flux * side * side)).toBeCloseTo(1, 1);
      expectBalanced(deck.world);
    },
  );

  it('radiates into void by the Stefan-Boltzmann law, and less through an insulator', () => {
    const wattsFrom = (material) => {
      const deck = row(' #');
      deck.solids.fill({ min: at(1), material, temperature: 300 });
      runTicks(deck, 20);
      expectBalanced(deck.world);
      return deck.world.getLedger().radiated.joules;
    };
    expect(wattsFrom({ heatCapacity: 1e7, conductivity: 1e6, emissivity: 0.5 })).toBeCloseTo(
      0.5 * 5.670374e-8 * 300 ** 4,
      1,
    );
    // 0.08 W/(m²·K) · (300 K − Ts) = 0.9σTs⁴ at Ts = 128.1 K.
    expect(wattsFrom(solidMaterials.insulation)).toBeCloseTo(13.75, 1);
  });

  it('comes to rest at the common temperature, the same for any chunk size and without sleep', () => {
    const run = (options) => {
      const deck = row('..##..#.', options);
      deck.editBox({ min: at(0), max: at(5), gases: { nitrogen: 1 }, temperature: 300 });
      deck.solids.fill({
        min: at(2),
        max: at(3),
        material: { heatCapacity: 40, conductivity: 50 },
        temperature: 300,
      });
      runTicks(deck, 3);
      expect(deck.solids.addHeat(at(2), 16_000)).toBe(16_000);
      runTicks(deck, 2000);
      return deck;
    };
    const deck = run({ chunk: 1 });
    runUntilAsleep(deck.world, 1);
    // 16 kJ into 4 · 20 + 2 · 40 J/K.
    expect(Math.abs(deck.solids.getTemperature(at(3)) - 400)).toBeLessThan(0.3);
    expect(Math.abs(deck.sample(at(5)).temperature - 400)).toBeLessThan(0.3);
    for (const options of [{ chunk: 3 }, { chunk: 8, config: { sleep: false } }])
      expect(run(options).computeDigest()).toBe(deck.computeDigest());
  });

  it('leaves the world with its voxel or its chunk, and rewinds', () => {
    const deck = row('.###.###');
    expect(deck.solids.fill({ min: at(0), max: at(9), material: solidMaterials.steel }).voxelCount).toBe(6);
    const saved = deck.world.captureCheckpoint();
    deck.setClassification(at(1), 'open');
    deck.setClassification(at(1), 'solid');
    deck.solids.clear({ min: at(2) });
    deck.chunks[1].destroy();
    expect([deck.solids.getTemperature(at(1)), deck.solids.addHeat(at(1), 5)]).toEqual([undefined, 0]);
    expect(deck.world.getLedger().removed.joules).toBeCloseTo(5 * 3.8e6 * 293.15, 0);
    expectBalanced(deck.world);
    deck.world.restoreCheckpoint(saved);
    expect(deck.solids.getTemperature(at(6))).toBeCloseTo(293.15, 6);
    expectBalanced(deck.world);
  });

  it('refuses a bad material, too much heat and a damaged checkpoint', () => {
    const deck = row('#');
    const fill = (material, temperature) => () => deck.solids.fill({ min: at(0), material, temperature });
    expect(fill({ heatCapacity: 0, conductivity: 1 })).toThrow(/material.heatCapacity/);
    expect(fill(solidMaterials.steel, 1e6)).toThrow(/limit is/);
    fill(solidMaterials.steel)();
    const damaged = structuredClone(deck.world.captureCheckpoint());
    damaged.blocks.find(({ key }) => key.endsWith('solids/energy')).fields.values[0] = 0.5;
    expect(() => deck.world.restoreCheckpoint(damaged)).toThrow(/impossible value/);
  });
});
