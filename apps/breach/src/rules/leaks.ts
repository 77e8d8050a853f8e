import type { Entity } from '@orrery/ecs';
import { Vec2 } from '@orrery/maths';
import { defineSystem, type SystemDefinition } from '@orrery/runtime';
import { FLAME_KELVINS, oxygenAt } from './air.js';
import { steps } from './plan.js';
import { registry } from './registry.js';
import { cue, entitiesWith, isSolid, ticksIn, type World, worldOf } from './world.js';

const JET_TILES = 3;
const MOLES_PER_SECOND = 4.5;
const PILOT_KELVINS = 1100;
/** Of the oxygen in fresh air. */
const MIN_OXYGEN = 0.3;
/** The jet itself is mostly fumes, so a flame draws on the air this far ahead. */
const BREATH_TILES = 7;
/** How long a leak takes to find a spark, at first and after it has been put out. */
const SPARK_SECONDS = 6;
/** How fast a flame that has been knocked down grows back, a second. */
const RECOVERY = 0.15;

export function jetOf({ ecs }: World, valve: Entity, length: number = JET_TILES): Vec2[] {
  const mouth = ecs.get(valve, registry.cell);
  const step = steps[ecs.get(valve, registry.valve.direction)]!;
  return Array.from({ length }, (_, along) => Vec2.add(mouth, Vec2.scale(step, along)));
}

export function startLeak({ ecs }: World, valve: Entity): void {
  ecs.set(valve, registry.valve, { isLeaking: true, flame: 0, sparkTicks: ticksIn(SPARK_SECONDS) });
}

export function douse(world: World, valve: Entity, amount: number): void {
  const flame = world.ecs.get(valve, registry.valve.flame);
  if (flame > amount) world.ecs.set(valve, registry.valve.flame, flame - amount);
  else startLeak(world, valve);
}

function canBreathe(world: World, valve: Entity): boolean {
  for (const cell of jetOf(world, valve, BREATH_TILES)) {
    if (isSolid(world, cell)) break;
    if (oxygenAt(world.deck, cell) > MIN_OXYGEN) return true;
  }
  return false;
}

/** A broken valve pours out methane, and lights it. From there on the fire is the gas engine's own reaction. */
export const leaks: SystemDefinition = defineSystem({
  key: 'leaks',
  version: 1,
  state: {},
  tick(_, stack) {
    const world = worldOf(stack);
    const { deck, ecs } = world;
    for (const valve of entitiesWith(world, registry.valve)) {
      const { isLeaking, flame, sparkTicks } = ecs.get(valve, registry.valve);
      if (!isLeaking) continue;
      const jet = jetOf(world, valve);
      const moles = (MOLES_PER_SECOND * stack.deltaSeconds) / JET_TILES;
      for (const cell of jet) deck.addGas(cell, { gas: 'methane', moles });

      const isEngulfed = jet.every((cell) => deck.sample(cell)!.temperature > FLAME_KELVINS);
      if (!canBreathe(world, valve)) startLeak(world, valve);
      else if (flame > 0) {
        ecs.set(valve, registry.valve.flame, Math.min(1, flame + RECOVERY * stack.deltaSeconds));
        for (const air of jet.map((cell) => deck.getMixture(cell))) {
          air.setTemperature(Math.max(air.temperature, PILOT_KELVINS * (0.6 + 0.4 * flame)));
        }
      } else if (sparkTicks > 0 && !isEngulfed) ecs.set(valve, registry.valve.sparkTicks, sparkTicks - 1);
      else {
        ecs.set(valve, registry.valve.flame, 1);
        stack.emit(cue, { kind: 'ignite', ...jet[0]! });
      }
    }
  },
});
