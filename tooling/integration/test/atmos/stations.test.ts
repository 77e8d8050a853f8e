import { readFileSync } from 'node:fs';
import { deckTiles, readDeckPlan } from '@orrery/levels';
import { atmosMember, builtInScenes, createDeckPlanScene, startScene } from '@orrery/scenes';
import { externalData } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { expectConserved } from './random-scenes.js';

const MOLES_A_TILE = 101_325 / (8.314462618 * 293.15);

function run(scene, options, ticks) {
  const stack = startScene(scene, options);
  for (let i = 0; i < ticks; i++) stack.tick();
  const world = stack.get(atmosMember);
  expectConserved(world);
  return { stack, world, deck: world.simulations[0] };
}

describe.for([
  ['saltern', 94, 59, 254],
  ['packed', 93, 77, 240],
  ['box', 148, 126, 518],
  ['emergency-shuttle', 12, 7, 72],
])('the real station %s', ([name, x, y, roomTiles]) => {
  const load = (test) => readDeckPlan(readFileSync(externalData(test, `stations/${name}.txt`)));
  const breaches = [{ x, y, z: 0 }];

  it('vents the room behind a breach, leaves every other room bit-identical, and sleeps', (test) => {
    const plan = load(test);
    const scene = createDeckPlanScene(name, plan);
    const sealed = run(scene, {}, 1).deck;
    const { deck, world } = run(scene, { breaches }, 9000);
    const changed = [...plan.tiles.keys()].filter((index) => {
      const position = { x: index % plan.size.x, y: Math.floor(index / plan.size.x) };
      const [before, after] = [sealed, deck].map((each) =>
        JSON.stringify(each.getVoxelSnapshot(position), ['moles', 'oxygen', 'nitrogen', 'temperature']),
      );
      return plan.tiles[index] === deckTiles.floor && before !== after;
    });
    expect([changed.length, sealed.awakeChunkCount, deck.awakeChunkCount]).toEqual([roomTiles, 0, 0]);
    expect(Math.abs(world.getLedger().vented.moles / (roomTiles * MOLES_A_TILE) - 1)).toBeLessThan(0.0005);
  });

  it('flows alike through open doors for any chunk size, with and without sleep', (test) => {
    const scene = createDeckPlanScene(name, load(test));
    const variants = [
      [8, 8, true],
      [16, 16, true],
      [13, 7, true],
      [13, 7, false],
    ].map(([width, height, sleep]) =>
      run(scene, { breaches, openDoors: true, sleep, chunkSize: { x: width, y: height, z: 1 } }, 25),
    );
    expect(new Set(variants.map(({ deck }) => deck.computeDigest())).size).toBe(1);
    expect(variants[0].world.getLedger().vented.moles).toBeGreaterThan(1000);
  });
});

describe('the built-in scene', () => {
  const runBuiltIn = (name, ticks, options = {}) =>
    run(
      builtInScenes.find((scene) => scene.name === name),
      options,
      ticks,
    );

  it('station-breach empties the open rooms and spares the closed ones', () => {
    const { deck } = runBuiltIn('station-breach', 900);
    const kilopascals = [
      [65, 14],
      [34, 3],
      [5, 14],
    ].map(([x, y]) => deck.sample({ x, y }).pressure / 1000);
    expect(kilopascals).toEqual([expect.closeTo(0, -1), expect.closeTo(0, -1), expect.closeTo(101.325, 2)]);
  });

  it('docking fills the shuttle from the tank, and lets it go', () => {
    const { world } = runBuiltIn('docking', 600);
    expect(world.simulations[1].sample({ x: 7, y: 5 }).pressure).toBeGreaterThan(99_000);
    expect(3000 - world.containers[0].totalMoles).toBeCloseTo(world.simulations[1].getTotals().moles, -2.3);
    expect([world.linkSets, world.topologyVersion]).toEqual([[], 2]);
  });

  it('gas-fire burns its methane, and then rains', () => {
    const { reacted, condensed, added } = runBuiltIn('gas-fire', 400).world.getLedger();
    expect(Number(reacted.amounts.methane) / Number(added.amounts.methane)).toBeGreaterThan(0.9);
    expect(condensed.moles).toBeGreaterThan(100);
  });

  it.each(['station-breach', 'docking', 'gas-fire'])(
    '%s has the same gas for any chunks and without sleep',
    (name) => {
      const digests = [{}, { chunkSize: { x: 5, y: 3, z: 1 } }, { sleep: false }].map((options) =>
        runBuiltIn(name, 120, options)
          .world.simulations.map((simulation) => simulation.computeDigest())
          .join(),
      );
      expect(new Set(digests).size).toBe(1);
    },
  );
});
