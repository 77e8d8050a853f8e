import { type AtmosSimulation, airMoles, type VoxelPosition } from '@orrery/api';
import { type DeckPlan, deckTiles } from '@orrery/levels';
import { Int3 } from '@orrery/maths';
import { OrreryError } from '@orrery/runtime/engine';
import type { Scene } from '@orrery/toolkit';
import { atmosMember, createDeck, createGasWorld, gasOptions } from '../scenes/gas-scene.js';

export interface DeckPlanOptions {
  /** Walls or doors to leave open. They start empty. */
  readonly breaches?: readonly VoxelPosition[] | undefined;
  /** Doorways start open and empty, so the plan holds the same air either way. */
  readonly openDoors?: boolean | undefined;
}

function requireWall({ size, tiles }: DeckPlan, { x, y, z = 0 }: VoxelPosition): void {
  const isInside = x >= 0 && x < size.x && y >= 0 && y < size.y && z === 0;
  const tile = isInside ? tiles[x + y * size.x] : undefined;
  if (tile === deckTiles.wall || tile === deckTiles.door) return;
  const found =
    tile === undefined
      ? `outside the ${size.x}x${size.y}x1 plan`
      : tile === deckTiles.floor
        ? 'floor'
        : 'void';
  const problem = `${x},${y}${z ? `,${z}` : ''} is ${found}, not a wall. x is the column and y the row, from 0.`;
  throw new OrreryError('invalid-argument', 'breach', problem);
}

/** Covers the plan and a ring of void around it, so that a gap at its edge leaks. */
function createVoidChunks(simulation: AtmosSimulation, size: Int3): void {
  const { chunkSize } = simulation;
  const last = Int3.floorDiv({ ...size, z: 0 }, chunkSize);
  for (let y = -1; y <= last.y; y++) {
    for (let x = -1; x <= last.x; x++) {
      const { origin } = simulation.createChunk({ x, y });
      const max = { x: origin.x + chunkSize.x - 1, y: origin.y + chunkSize.y - 1, z: 0 };
      simulation.editBox({ min: origin, max, classification: 'void' });
    }
  }
}

/** Builds a plan in a flat simulation that has no chunks yet. Its registry needs `oxygen` and `nitrogen`. */
export function applyDeckPlan(
  simulation: AtmosSimulation,
  plan: DeckPlan,
  options: DeckPlanOptions = {},
): void {
  const { breaches = [], openDoors = false } = options;
  const { config, isFlat, chunks } = simulation;
  if (!isFlat || chunks.length > 0 || !config.gases.get('oxygen') || !config.gases.get('nitrogen')) {
    const problem = 'pass a flat simulation with no chunks, whose registry has "oxygen" and "nitrogen".';
    throw new OrreryError('invalid-argument', 'applyDeckPlan', problem);
  }
  for (const breach of breaches) requireWall(plan, breach);
  const { size, tiles } = plan;
  const edits = {
    [deckTiles.floor]: { classification: 'open', gases: airMoles({ volume: config.voxelVolume }) },
    [deckTiles.wall]: { classification: 'solid' },
    [deckTiles.door]: { classification: openDoors ? 'open' : 'solid' },
  } as const;
  createVoidChunks(simulation, size);
  for (let y = 0; y < size.y; y++) {
    const row = tiles.subarray(y * size.x, (y + 1) * size.x);
    for (let start = 0, end = 0; start < size.x; start = end) {
      while (row[end] === row[start]) end++;
      const edit = edits[row[start] as keyof typeof edits];
      if (edit) simulation.editBox({ min: { x: start, y }, max: { x: end - 1, y }, ...edit });
    }
  }
  for (const breach of breaches) simulation.setClassification(breach, 'open');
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
