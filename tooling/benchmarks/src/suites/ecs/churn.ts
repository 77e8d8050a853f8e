import type { Entity, Group } from '@orrery/ecs';
import { addEntity, createWorld, query, removeComponent, removeEntity, type World } from 'bitecs';
import { collectGarbage } from '../../garbage.js';
import { type Row, race } from '../../measure.js';
import {
  addRivalPair,
  BITECS,
  createGame,
  createRivalPair,
  ENTITY_COUNT,
  nanosecondsEach,
  position,
  requireEqual,
  spawn,
  spawnRival,
  velocity,
} from './game.js';

const rivalPosition = createRivalPair();
const rivalVelocity = createRivalPair();
const rounds = { warmUps: 3, rounds: 15 };
const shared = { unit: 'ns an entity', baselineName: BITECS, target: 0.25 };

// Both libraries put some work off until a query is read, so each half of a round ends by reading it.

function readGroup(group: Group, expected: number): void {
  group.readColumns([], ({ slots }) => requireEqual('the size of the group', slots.length, expected));
}

function readQuery(world: World, expected: number): void {
  requireEqual('the size of the query', query(world, [rivalPosition, rivalVelocity]).length, expected);
}

/** Gives every entity a velocity, and takes it away again. */
export function addRemove(): Omit<Row, 'name'> {
  const game = createGame();
  const world = createWorld();
  const placed = game.createGroup({ include: [position] });
  const moving = game.createGroup({ include: [position, velocity] });
  readQuery(world, 0);
  const entities = Array.from({ length: ENTITY_COUNT }, () =>
    game.createEntity({ position: { x: 0, y: 0 } }),
  );
  const rivals = Array.from({ length: ENTITY_COUNT }, () => addEntity(world));
  for (const entity of rivals) addRivalPair(world, entity, rivalPosition, 0, 0);

  const times = race(
    {
      ours() {
        for (let i = 0; i < ENTITY_COUNT; i++) game.set(entities[i]!, velocity, { x: 1, y: 2 });
        readGroup(moving, ENTITY_COUNT);
        for (let i = 0; i < ENTITY_COUNT; i++) game.remove(entities[i]!, velocity);
        readGroup(moving, 0);
      },
      rival() {
        for (let i = 0; i < ENTITY_COUNT; i++) addRivalPair(world, rivals[i]!, rivalVelocity, 1, 2);
        readQuery(world, ENTITY_COUNT);
        for (let i = 0; i < ENTITY_COUNT; i++) removeComponent(world, rivals[i]!, rivalVelocity);
        readQuery(world, 0);
      },
      // So that the next contender does not pay for this one's garbage.
      collectGarbage,
      inLoops() {
        for (const entity of placed) game.set(entity, velocity, { x: 1, y: 2 });
        readGroup(moving, ENTITY_COUNT);
        for (const entity of moving) game.remove(entity, velocity);
        readGroup(moving, 0);
      },
    },
    rounds,
  );
  const details = { 'from inside loops over groups, ns': nanosecondsEach(times.inLoops) };
  return { ...shared, ours: nanosecondsEach(times.ours), baseline: nanosecondsEach(times.rival), details };
}

/** Makes every entity with its own position and a common velocity, and destroys it again. */
export function createDestroy(): Omit<Row, 'name'> {
  const game = createGame();
  const world = createWorld();
  const moving = game.createGroup({ include: [position, velocity] });
  readQuery(world, 0);
  const template = game.buildEntity().add(position).set(velocity, { x: 1, y: 2 });
  const entities = new Float64Array(ENTITY_COUNT);
  const destroyAll = (): void => {
    readGroup(moving, ENTITY_COUNT);
    for (let i = 0; i < ENTITY_COUNT; i++) game.destroyEntity(entities[i] as Entity);
    readGroup(moving, 0);
  };

  const times = race(
    {
      ours() {
        for (let i = 0; i < ENTITY_COUNT; i++) {
          const entity = template.create();
          game.set(entity, position, { x: i, y: 0 });
          entities[i] = entity;
        }
        destroyAll();
      },
      rival() {
        for (let i = 0; i < ENTITY_COUNT; i++)
          entities[i] = spawnRival(world, rivalPosition, rivalVelocity, i);
        readQuery(world, ENTITY_COUNT);
        for (let i = 0; i < ENTITY_COUNT; i++) removeEntity(world, entities[i]!);
        readQuery(world, 0);
      },
      collectGarbage,
      byName() {
        for (let i = 0; i < ENTITY_COUNT; i++) entities[i] = spawn(game, i);
        destroyAll();
      },
      chained() {
        for (let i = 0; i < ENTITY_COUNT; i++) {
          entities[i] = game
            .buildEntity()
            .set(position, { x: i, y: 0 })
            .set(velocity, { x: 1, y: 2 })
            .create();
        }
        destroyAll();
      },
    },
    rounds,
  );
  const details = {
    'through createEntity({ … }), ns': nanosecondsEach(times.byName),
    'through a new chain each, ns': nanosecondsEach(times.chained),
  };
  return { ...shared, ours: nanosecondsEach(times.ours), baseline: nanosecondsEach(times.rival), details };
}
