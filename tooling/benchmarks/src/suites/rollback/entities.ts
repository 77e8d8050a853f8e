import { strictEqual } from 'node:assert';
import { Context, defineRegistry, field, relation } from '@orrery/ecs';
import { defineSystem, Stack, Table } from '@orrery/runtime';
import type { Subject } from './cycle.js';

const ACTIVE_COUNT = 1000;

const registry = defineRegistry({
  position: field('vec2'),
  velocity: field('vec2'),
  childOf: relation({ exclusive: true }),
});
const { position, velocity, childOf } = registry;

export function movers(restingCount: number): Subject {
  const world = new Context({ registry });
  for (let i = 0; i < restingCount; i++) world.createEntity({ position: { x: i, y: 0 } });
  const active = Array.from({ length: ACTIVE_COUNT }, (_, i) =>
    world.createEntity({ position: { x: i, y: 0 }, velocity: { x: 0, y: 1 } }),
  );
  return {
    world,
    change() {
      for (const entity of active) {
        const [at, speed] = [world.get(entity, position), world.get(entity, velocity)];
        world.set(entity, position, { x: at.x + speed.x, y: at.y + speed.y });
      }
    },
    check: () => strictEqual(world.get(active.at(-1)!, position).y, 1),
  };
}

/** Children of one parent, of which a thousand move to another. */
export function children(restingCount: number): Subject {
  const world = new Context({ registry });
  const [home, away] = [world.createEntity(), world.createEntity()];
  const all = Array.from({ length: restingCount + ACTIVE_COUNT }, () =>
    world.createEntity({ childOf: home }),
  );
  const active = all.slice(-ACTIVE_COUNT);
  return {
    world,
    change() {
      for (const entity of active) world.addRelation(entity, childOf, away);
    },
    check: () => strictEqual(world.getSources(away, childOf).length, ACTIVE_COUNT),
  };
}

/** A system whose tick hurts a thousand records, spread evenly through its table. */
export function records(count: number): Subject {
  const units = new Table(Array.from({ length: count }, (_, id) => [id, { id, hp: 5, at: { x: id, y: 0 } }]));
  const army = defineSystem({
    key: 'army',
    version: 1,
    state: { units },
    tick(state) {
      for (let id = 0; id < count; id += count / ACTIVE_COUNT)
        state.units.update(id, { hp: state.units.get(id)!.hp - 1 });
    },
  });
  const world = new Stack({ members: [army] });
  const countHurt = (): number => [...world.stateOf(army).units.values()].filter(({ hp }) => hp < 5).length;
  return { world, check: () => strictEqual(countHurt(), ACTIVE_COUNT) };
}
