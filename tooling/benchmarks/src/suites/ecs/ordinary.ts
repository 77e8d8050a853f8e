import { addEntity, createWorld, query } from 'bitecs';
import { createWorld as createKootaWorld, trait } from 'koota';
import { type Row, race } from '../../measure.js';
import {
  addRivalPair,
  BITECS,
  createGame,
  ENTITY_COUNT,
  type Game,
  nanosecondsEach,
  position,
  requireEqual,
  spawn,
  velocity,
} from './game.js';
import { moveRivalByBuffer, moveRivalByForOf, rivalPosition, rivalVelocity } from './rival-loops.js';

// What a newcomer writes: a context without maxEntities, and the loops that the manual teaches first.

function populate(): Game {
  const game = createGame();
  for (let i = 0; i < ENTITY_COUNT; i++) spawn(game, i);
  return game;
}

function distanceMoved(game: Game): number {
  let sum = 0;
  for (const entity of game.createGroup({ include: [position] })) sum += game.get(entity, position).y;
  return sum;
}

export function iterateDefault(): Omit<Row, 'name'> {
  const world = createWorld();
  query(world, [rivalPosition, rivalVelocity]);
  for (let i = 0; i < ENTITY_COUNT; i++) {
    const entity = addEntity(world);
    addRivalPair(world, entity, rivalPosition, i, 0);
    addRivalPair(world, entity, rivalVelocity, 1, 2);
  }
  const move = (game: Game): void =>
    game
      .createGroup({ include: [position, velocity] })
      .writeColumns([position, velocity], ({ slots }, { x, y }, { x: vx, y: vy }) => {
        for (let i = 0; i < slots.length; i++) {
          const slot = slots[i]!;
          x[slot]! += vx[slot]!;
          y[slot]! += vy[slot]!;
        }
      });
  const game = populate();
  const rounds = { warmUps: 100, rounds: 400 };
  const times = race(
    { ours: () => move(game), buffer: () => moveRivalByBuffer(world), forOf: () => moveRivalByForOf(world) },
    rounds,
  );
  const rivalDistance = rivalPosition.y.reduce((total, value) => total + value, 0);
  requireEqual('the distance moved', 2 * distanceMoved(game), rivalDistance);
  const second = populate();
  const shared = race({ first: () => move(game), second: () => move(second) }, rounds);
  return {
    unit: 'ns a member',
    ours: nanosecondsEach(times.ours),
    baseline: nanosecondsEach(Math.min(times.buffer, times.forOf)),
    baselineName: BITECS,
    target: 1,
    details: { 'if the same callback serves two contexts, ns': nanosecondsEach(shared.first) },
  };
}

/** Two gets and a set for each entity, with a new object from each get. */
export function checked(): Omit<Row, 'name'> {
  const game = populate();
  const moving = game.createGroup({ include: [position, velocity] });
  const Position = trait({ x: 0, y: 0 });
  const Velocity = trait({ x: 0, y: 0 });
  const world = createKootaWorld();
  for (let i = 0; i < ENTITY_COUNT; i++) world.spawn(Position({ x: i, y: 0 }), Velocity({ x: 1, y: 2 }));
  const times = race(
    {
      ours() {
        for (const entity of moving) {
          const at = game.get(entity, position);
          const speed = game.get(entity, velocity);
          game.set(entity, position, { x: at.x + speed.x, y: at.y + speed.y });
        }
      },
      koota() {
        for (const entity of world.query(Position, Velocity)) {
          const at = entity.get(Position)!;
          const speed = entity.get(Velocity)!;
          entity.set(Position, { x: at.x + speed.x, y: at.y + speed.y });
        }
      },
    },
    { warmUps: 10, rounds: 40 },
  );
  const kootaDistance = world.query(Position).reduce((total, entity) => total + entity.get(Position)!.y, 0);
  requireEqual('the distance moved', distanceMoved(game), kootaDistance);
  world.destroy();
  return {
    unit: 'ns an entity',
    ours: nanosecondsEach(times.ours),
    baseline: nanosecondsEach(times.koota),
    baselineName: 'koota 0.6',
    target: 1,
  };
}
