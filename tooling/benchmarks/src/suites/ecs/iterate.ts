import { Context, type Members } from '@orrery/ecs';
import { Random } from '@orrery/maths';
import { addComponent, addEntity, asBuffer, createWorld, query, type World } from 'bitecs';
import { type Row, race } from '../../measure.js';
import {
  addRivalPair,
  BITECS,
  createRivalPair,
  ENTITY_COUNT,
  move,
  nanosecondsEach,
  position,
  registry,
  requireEqual,
  velocity,
} from './game.js';

const game = new Context({ registry, maxEntities: ENTITY_COUNT });
const empty = game.captureCheckpoint();
const moving = game.createGroup({ include: [position, velocity] });
const rivalPosition = createRivalPair();
const rivalVelocity = createRivalPair();

// V8 compiles a loop over typed arrays that it knows to be constant to about half the instructions. Both sides
// get that from a function that runs once, because the bundler turns top-level constants into variables.

const { moveByRuns, moveBySlots } = (() => {
  const { x, y } = game.getFixedColumns(position);
  const { x: vx, y: vy } = game.getFixedColumns(velocity);
  function visitRun(start: number, end: number): void {
    for (let slot = start; slot < end; slot++) {
      x[slot]! += vx[slot]!;
      y[slot]! += vy[slot]!;
    }
  }
  function visitSlots({ slots }: Members): void {
    for (let i = 0; i < slots.length; i++) {
      const slot = slots[i]!;
      x[slot]! += vx[slot]!;
      y[slot]! += vy[slot]!;
    }
  }
  return {
    moveByRuns: () => moving.writeColumns([], (members) => members.forEachRun(visitRun)),
    moveBySlots: () => moving.writeColumns([], visitSlots),
  };
})();

const { moveRivalByBuffer, moveRivalByForOf } = (() => {
  const { x, y } = rivalPosition;
  const { x: vx, y: vy } = rivalVelocity;
  return {
    moveRivalByBuffer(world: World): void {
      const entities = query(world, [rivalPosition, rivalVelocity], asBuffer);
      for (let i = 0; i < entities.length; i++) {
        const entity = entities[i]!;
        x[entity]! += vx[entity]!;
        y[entity]! += vy[entity]!;
      }
    },
    moveRivalByForOf(world: World): void {
      for (const entity of query(world, [rivalPosition, rivalVelocity])) {
        x[entity]! += vx[entity]!;
        y[entity]! += vy[entity]!;
      }
    },
  };
})();

function moveChecked(): void {
  const at = { x: 0, y: 0 };
  const speed = { x: 0, y: 0 };
  for (const entity of moving) {
    game.get(entity, position, at);
    game.get(entity, velocity, speed);
    at.x += speed.x;
    at.y += speed.y;
    game.set(entity, position, at);
  }
}

/** Fills both sides alike. `movers` lists the entities that get a velocity, in the order they get it. */
function populate(movers: readonly number[], tagsOf: (i: number) => number): World {
  game.restoreCheckpoint(empty);
  const world = createWorld();
  query(world, [rivalPosition, rivalVelocity], asBuffer);
  const tags = [registry.a, registry.b, registry.c, registry.d].map((ours) => ({ ours, rival: {} }));
  const entities = Array.from({ length: ENTITY_COUNT }, (_, i) => {
    const entity = { ours: game.createEntity({ position: { x: 0, y: 0 } }), rival: addEntity(world) };
    addRivalPair(world, entity.rival, rivalPosition, 0, 0);
    const bits = tagsOf(i);
    for (const { ours, rival } of tags.filter((_, bit) => bits & (1 << bit))) {
      game.add(entity.ours, ours);
      addComponent(world, entity.rival, rival);
    }
    return entity;
  });
  for (const i of movers) {
    game.set(entities[i]!.ours, velocity, { x: 1, y: 2 });
    addRivalPair(world, entities[i]!.rival, rivalVelocity, 1, 2);
  }
  return world;
}

/** Nanoseconds for each member. bitECS is credited with the better of its two documented loops. */
function compare(world: World, moveOurs: () => void): { ours: number; baseline: number; lent: number } {
  const times = race(
    {
      ours: moveOurs,
      buffer: () => moveRivalByBuffer(world),
      lent: () => move(game),
      forOf: () => moveRivalByForOf(world),
    },
    { warmUps: 100, rounds: 400 },
  );
  const sum = (column: Float32Array): number => column.reduce((total, value) => total + value, 0);
  requireEqual('the distance moved', sum(game.getFixedColumns(position).y), sum(rivalPosition.y));
  return {
    ours: nanosecondsEach(times.ours, moving.size),
    baseline: nanosecondsEach(Math.min(times.buffer, times.forOf), moving.size),
    lent: nanosecondsEach(times.lent, moving.size),
  };
}

const everyone = (): number[] => Array.from({ length: ENTITY_COUNT }, (_, i) => i);
const shared = { unit: 'ns a member', baselineName: BITECS, target: 1 };

export function iterate(): Omit<Row, 'name'> {
  const { ours, baseline, lent } = compare(
    populate(everyone(), () => 0),
    moveByRuns,
  );
  const bySlots = race({ moveBySlots }, { warmUps: 100, rounds: 400 }).moveBySlots;
  const checked = race({ moveChecked }, { warmUps: 10, rounds: 30 }).moveChecked;
  const details = {
    'by slots instead of runs, ns': nanosecondsEach(bySlots),
    'by slots, with columns lent to the callback, ns': lent,
    'checked: for…of with two gets and a set, ns': nanosecondsEach(checked),
  };
  return { ...shared, ours, baseline, details };
}

/** A random half of the entities move, spread over 16 mixes of tags, and they began to at random times. */
export function iterateFragmented(): Omit<Row, 'name'> {
  const random = Random.create(5);
  const tagsOf = (): number => Random.int(random, 0, 16);
  const inOrder = everyone().filter(() => Random.int(random, 0, 2) === 0);
  const shuffled = inOrder
    .map((i) => ({ i, time: Random.int(random, 0, 2 ** 30) }))
    .sort((a, b) => a.time - b.time)
    .map(({ i }) => i);
  const { ours, baseline, lent } = compare(populate(shuffled, tagsOf), moveBySlots);
  const ordered = compare(populate(inOrder, tagsOf), moveBySlots);
  const details = {
    'with columns lent to the callback, ns': lent,
    'if they joined in order of id, ns': ordered.ours,
    'bitECS if they joined in order of id, ns': ordered.baseline,
  };
  return { ...shared, ours, baseline, details };
}
