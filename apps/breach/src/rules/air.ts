import { type AtmosSimulation, AtmosWorld, airMoles } from '@orrery/api';
import type { Vec2 } from '@orrery/maths';
import { neighborsOf, planSize, tileAt } from './plan.js';
import { registry } from './registry.js';
import { entitiesWith, TICK_RATE, type World } from './world.js';

export const ROOM_KELVINS = 293.15;
export const ROOM_PASCALS = 101_325;
/** Methane burns above it, and air this hot is drawn as flame. */
export const FLAME_KELVINS = 650;

const CHUNK = { x: 11, y: 11 };
const CHUNKS_PER_STATION = (planSize.x / CHUNK.x) * (planSize.y / CHUNK.y);
const FRESH = airMoles();
/** Each tile is cooled and scrubbed once in this many ticks. */
export const SWEEP_TICKS = 6;

export function createAtmosphere(stations: number): AtmosWorld {
  const world = new AtmosWorld({
    tickRate: TICK_RATE,
    config: {
      // A room takes some seconds to empty, which is long enough to run for the door.
      speedOfSound: 25,
      gases: [{ name: 'oxygen' }, { name: 'nitrogen' }, { name: 'methane' }, { name: 'smoke' }],
      reactions: [
        {
          name: 'fire',
          inputs: { methane: 1, oxygen: 2 },
          outputs: { smoke: 3 },
          heat: 700_000,
          minTemperature: FLAME_KELVINS - 150,
          rate: {
            type: 'linear',
            temperature: { from: [FLAME_KELVINS - 150, 4], to: [1500, 1.5], above: 'hold' },
          },
        },
      ],
    },
  });
  const deck = world.createSimulation({ flat: true, chunkSize: CHUNK });
  for (let y = 0; y < (stations * planSize.y) / CHUNK.y; y++) {
    for (let x = 0; x < planSize.x / CHUNK.x; x++) deck.createChunk({ x, y });
  }
  return world;
}

export function stationCountOf({ deck }: World): number {
  return deck.chunks.length / CHUNKS_PER_STATION;
}

/** The oxygen in a tile, as a share of that in fresh air at the same temperature. */
export function oxygenAt(deck: AtmosSimulation, cell: Vec2): number {
  const moles = deck.sampleMoles(cell, 'oxygen');
  return moles ? (moles * deck.sample(cell)!.temperature) / (FRESH.oxygen * ROOM_KELVINS) : 0;
}

export function countFlames({ deck }: World): number {
  let count = 0;
  for (const chunk of deck.chunks) {
    if (!chunk.isAwake) continue;
    for (let index = 0; index < chunk.voxelCount; index++) {
      // A wisp of hot gas in a vented room is no fire.
      if (chunk.getTemperature(index) > FLAME_KELVINS && chunk.getMoles(index) > 3) count++;
    }
  }
  return count;
}

/** The holes that open on space. */
export function findBreaches(world: World): Vec2[] {
  return entitiesWith(world, registry.hole)
    .map((hole) => world.ecs.get(hole, registry.cell))
    .filter((cell) => neighborsOf(cell).some((near) => tileAt(near) === 'space'));
}

/** The hull draws heat from the air, and filters turn fumes back into it. */
export function condition({ deck }: World, phase: number): void {
  for (const chunk of deck.chunks) {
    if (!chunk.isAwake) continue;
    for (let index = phase; index < chunk.voxelCount; index += SWEEP_TICKS) {
      const excess = chunk.getTemperature(index) - ROOM_KELVINS;
      if (excess > 3) chunk.getMixture(index).setTemperature(ROOM_KELVINS + 0.88 * excess);
      for (const [fume, share] of [
        ['smoke', 0.05],
        ['methane', 0.01],
      ] as const) {
        const moles = chunk.getMoles(index, fume);
        if (moles < 0.02) continue;
        const air = chunk.getMixture(index);
        air.adjustMoles('oxygen', 0.66 * share * moles);
        air.adjustMoles(fume, -share * moles);
      }
    }
  }
}
