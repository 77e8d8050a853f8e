import { createWorld, query } from 'bitecs';
import { collectGarbage } from '../../garbage.js';
import { type Row, race } from '../../measure.js';
import {
  BITECS,
  createGame,
  createRivalPair,
  ENTITY_COUNT,
  type Game,
  move,
  requireEqual,
  spawn,
  spawnRival,
} from './game.js';

function fillGame(count: number): Game {
  const game = createGame();
  for (let i = 0; i < count; i++) spawn(game, i);
  move(game);
  return game;
}

function fillRival(): object {
  const [world, position, velocity] = [createWorld(), createRivalPair(), createRivalPair()] as const;
  for (let i = 0; i < ENTITY_COUNT; i++) spawnRival(world, position, velocity, i);
  return [world, query(world, [position, velocity])];
}

async function bytesInUse(): Promise<number> {
  // Array buffers are freed on another thread, some time after they are found dead.
  for (let round = 0; round < 3; round++) {
    collectGarbage();
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

async function bytesAnEntity(fill: () => object): Promise<number> {
  const before = await bytesInUse();
  const worlds = [fill(), fill(), fill()];
  return ((await bytesInUse()) - before) / worlds.length / ENTITY_COUNT;
}

/** Entities with a position and a velocity, 16 bytes of values, and one query. */
export async function memory(): Promise<Omit<Row, 'name'>> {
  const ours = await bytesAnEntity(() => fillGame(ENTITY_COUNT));
  return { unit: 'bytes an entity', ours, baseline: await bytesAnEntity(fillRival), baselineName: BITECS };
}

/** A whole life: growing from nothing, ten steps, a checkpoint, a hash, and destroying everything. */
function live(count: number): void {
  const game = fillGame(count);
  for (let step = 1; step < 10; step++) move(game);
  game.captureCheckpoint();
  game.computeStateHash();
  for (const entity of game.createGroup()) game.destroyEntity(entity);
  requireEqual('the count of survivors', game.entityCount, 0);
}

export function million(): Omit<Row, 'name'> {
  const { ours, baseline } = race(
    { ours: () => live(10 * ENTITY_COUNT), baseline: () => live(ENTITY_COUNT) },
    { warmUps: 1, rounds: 7 },
  );
  return { unit: 'ms', ours, baseline, baselineName: '100,000 entities', target: 15 };
}
