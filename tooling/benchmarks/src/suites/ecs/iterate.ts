import { Context, type Members } from '@orrery/ecs';
import { Random } from '@orrery/maths';
import { addComponent, addEntity, asBuffer, createWorld, query, type World } from 'bitecs';
import { type Row, race } from '../../measure.js';
import {
  addRivalPair,
  BITECS,
  ENTITY_COUNT,
  nanosecondsEach,
  position,
  registry,
  requireEqual,
  velocity,
} from './game.js';
import { moveRivalByBuffer, moveRivalByForOf, rivalPosition, rivalVelocity } from './rival-loops.js';

const game = new Context({ registry, maxEntities: ENTITY_COUNT });
const empty = game.captureCheckpoint();
const moving = game.createGroup({ include: [position, velocity] });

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
function compare(world: World, moveOurs: () => void): { ours: number; baseline: number } {
  const times = race(
    {
      ours: moveOurs,
      buffer: () => moveRivalByBuffer(world),
      forOf: () => moveRivalByForOf(world),
    },
    { warmUps: 100, rounds: 400 },
  );
  const sum = (column: Float32Array): number => column.reduce((total, value) => total + value, 0);
  requireEqual('the distance moved', 2 * sum(game.getFixedColumns(position).y), sum(rivalPosition.y));
  return {
    ours: nanosecondsEach(times.ours, moving.size),
    baseline: nanosecondsEach(Math.min(times.buffer, times.forOf), moving.size),
  };
}

const everyone = (): number[] => Array.from({ length: ENTITY_COUNT }, (_, i) => i);
const shared = { unit: 'ns a member', baselineName: BITECS, target: 1 };

export function iterate(): Omit<Row, 'name'> {
  const { ours, baseline } = compare(
    populate(everyone(), () => 0),
    moveByRuns,
  );
  const bySlots = race({ moveBySlots }, { warmUps: 100, rounds: 400 }).moveBySlots;
  const details = {
    'by slots instead of runs, ns': nanosecondsEach(bySlots),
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
  const { ours, baseline } = compare(populate(shuffled, tagsOf), moveBySlots);
  const ordered = compare(populate(inOrder, tagsOf), moveBySlots);
  const details = {
    'if they joined in order of id, ns': ordered.ours,
    'bitECS if they joined in order of id, ns': ordered.baseline,
  };
  return { ...shared, ours, baseline, details };
}
