import type { AtmosSimulation } from '@orrery/api';
import type { DeckPlan } from '@orrery/levels';
import { invalidArgument } from '@orrery/runtime/engine';
import type { Scene } from '@orrery/toolkit';
import { atmosMember, createDeck, createGasWorld, gasOptions } from '../scenes/gas-scene.js';
import { applyVolume, type DeckPlanOptions } from './gas-volume.js';

/** Builds a plan in a flat simulation that has no chunks yet. Its registry needs `oxygen` and `nitrogen`. */
export function applyDeckPlan(
  simulation: AtmosSimulation,
  plan: DeckPlan,
  options: DeckPlanOptions = {},
): void {
  const { config, isFlat, chunks } = simulation;
  if (!isFlat || chunks.length > 0 || !config.gases.get('oxygen') || !config.gases.get('nitrogen')) {
    const problem = 'pass a flat simulation with no chunks, whose registry has "oxygen" and "nitrogen".';
    throw invalidArgument('applyDeckPlan', problem);
  }
  applyVolume(simulation, plan, options);
}

/** A scene of a plan's rooms full of air. */
export function createDeckPlanScene(name: string, plan: DeckPlan): Scene {
  return {
    name,
    description: `A deck plan of ${plan.size.x} by ${plan.size.y} tiles.`,
    ticks: 600,
    options: gasOptions,
    createMembers(options) {
      const world = createGasWorld(options);
      applyDeckPlan(createDeck(world, options), plan, options);
      return [atmosMember.use(world)];
    },
  };
}
