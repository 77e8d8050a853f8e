import { defineChunkField, defineSolverSettings, methaneCombustion, type SolverContext } from '@orrery/api';
import { readDeckPlan } from '@orrery/levels';
import { Random } from '@orrery/maths';
import { defineSystem, type SystemDefinition } from '@orrery/runtime';
import type { Scene } from '@orrery/toolkit';
import { applyDeckPlan } from '../levels/deck-plan.js';
import { atmosMember, createDeck, createGasWorld, gasOptions } from './gas-scene.js';

const PLAN = `
 ########################################
 #..............#...........#...........#
 #..............#...........#...........#
 #..............#...........#...........#
 #..........................D...........#
 #..........................#...........#
 #..............#...........#...........#
 #..............#...........#...........#
 #..............######..#################
 #..............#...........#
 #..............#...........#
 #..............#...........#
 ############################`;

const SPARK_TICK = 20;

/** Ticks that a voxel has spent above the sprinklers' trigger. */
const soak = /* @__PURE__ */ defineChunkField({ key: 'gas-fire/soak', type: 'u16', rollback: true });
const sprinklers = /* @__PURE__ */ defineSolverSettings<{
  kelvins: number;
  delayTicks: number;
  watts: number;
}>({
  key: 'gas-fire/sprinklers',
});

/** Cools each voxel that has been hot for a while, until the steam of the fire condenses. */
function sprinkle({ simulations, config, deltaSeconds }: SolverContext): void {
  const settings = config.getSettings(sprinklers);
  if (!settings) return;
  for (const chunk of simulations.flatMap(({ chunks }) => chunks)) {
    // A hot voxel keeps its chunk awake, so a sleeping chunk has nothing to cool.
    if (!chunk.isAwake) continue;
    const ticks = chunk.field(soak);
    for (let index = 0; index < chunk.voxelCount; index++) {
      if (chunk.getTemperature(index) <= settings.kelvins) continue;
      if (ticks[index]! >= settings.delayTicks)
        chunk.getMixture(index).addHeat(-settings.watts * deltaSeconds);
      else ticks[index]!++;
      chunk.wake();
    }
  }
}

function createSpark(seed: number): SystemDefinition {
  const random = Random.create(seed);
  return defineSystem({
    key: 'spark',
    version: 1,
    state: { x: Random.int(random, 3, 8), y: Random.int(random, 3, 12) },
    tick({ x, y }, { tickCount, get }) {
      const [deck] = get(atmosMember).simulations;
      // The viewer may have removed the deck, or that chunk.
      if (tickCount === SPARK_TICK && deck?.sample({ x, y })) deck.ignite({ x, y });
    },
  });
}

export const gasFire: Scene = {
  name: 'gas-fire',
  description: 'A spark lights a methane leak; sprinklers then cool the fumes until their steam condenses.',
  ticks: 400,
  options: gasOptions,
  createMembers(options) {
    const world = createGasWorld(options, {
      reactions: [methaneCombustion],
      solverSettings: [sprinklers.entry({ kelvins: 320, delayTicks: 60, watts: 200_000 })],
    });
    const deck = createDeck(world, options);
    applyDeckPlan(deck, readDeckPlan(PLAN), options);
    deck.editBox({ min: { x: 2, y: 2 }, max: { x: 15, y: 12 }, gases: { methane: 4 } });
    world.solvers.register('gas-fire/sprinklers', sprinkle);
    return [atmosMember.use(world), createSpark(options.seed ?? 0)];
  },
};
