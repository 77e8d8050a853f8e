import {
  Context,
  defineRegistry,
  type Entity,
  type Field,
  field,
  type Registry,
  type Tag,
  tag,
} from '@orrery/ecs';
import { addComponent, addEntity, type World } from 'bitecs';

// The same small game for both libraries: a position and a velocity of two 32-bit floats each, and four tags.

export const ENTITY_COUNT = 100_000;
export const BITECS = 'bitECS 0.4';

type Pair = Field<{ x: number; y: number }, 'plain', PairColumns>;
type Tokens = Record<'position' | 'velocity', Pair> & Record<'a' | 'b' | 'c' | 'd', Tag>;

const pair = field({ x: 'f32', y: 'f32' });
export const registry: Registry<Tokens> = defineRegistry({
  position: pair,
  velocity: pair,
  a: tag(),
  b: tag(),
  c: tag(),
  d: tag(),
});
export const position: Pair = registry.position;
export const velocity: Pair = registry.velocity;
export type Game = Context<typeof registry>;

export function createGame(): Game {
  return new Context({ registry });
}

export function spawn(game: Game, i: number): Entity {
  return game.createEntity({ position: { x: i, y: 0 }, velocity: { x: 1, y: 2 } });
}

/** One step of movement, through the columns that the callback is lent. */
export function move(game: Game): void {
  game
    .createGroup({ include: [position, velocity] })
    .writeColumns([position, velocity], ({ slots }, { x, y }, { x: vx, y: vy }) => {
      for (let i = 0; i < slots.length; i++) {
        const slot = slots[i]!;
        x[slot]! += vx[slot]!;
        y[slot]! += vy[slot]!;
      }
    });
}

export interface PairColumns {
  readonly x: Float32Array;
  readonly y: Float32Array;
}

/** bitECS counts its ids from 1. */
export function createRivalPair(): PairColumns {
  return { x: new Float32Array(ENTITY_COUNT + 1), y: new Float32Array(ENTITY_COUNT + 1) };
}

export function addRivalPair(
  world: World,
  entity: number,
  component: PairColumns,
  x: number,
  y: number,
): void {
  addComponent(world, entity, component);
  component.x[entity] = x;
  component.y[entity] = y;
}

export function spawnRival(
  world: World,
  rivalPosition: PairColumns,
  rivalVelocity: PairColumns,
  i: number,
): number {
  const entity = addEntity(world);
  addRivalPair(world, entity, rivalPosition, i, 0);
  addRivalPair(world, entity, rivalVelocity, 1, 2);
  return entity;
}

/** Guards against a contender that skips work. */
export function requireEqual(what: string, actual: number, expected: number): void {
  if (actual !== expected) throw new Error(`${what} is ${actual}, but should be ${expected}.`);
}

export function nanosecondsEach(milliseconds: number, count: number = ENTITY_COUNT): number {
  return (milliseconds * 1e6) / count;
}
