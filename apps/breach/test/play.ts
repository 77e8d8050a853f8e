import { Vec2 } from '@orrery/maths';
import { game, presence, steer } from '../src/index.js';
import { idle } from '../src/rules/crew.js';
import { registry } from '../src/rules/registry.js';
import { shift } from '../src/rules/shift.js';
import { bodyOf, entitiesWith, ticksIn, worldOf } from '../src/rules/world.js';

export const aims = { right: 0, down: 16, left: 32, up: 48 };

/** A game without a network, driven by the commands that players send. */
export function startGame({ players = 1, seed = 1 } = {}) {
  const stack = game.start({ seed });
  const world = worldOf(stack);
  const { ecs, deck } = world;
  for (let player = 0; player < players; player++) stack.apply(presence.create({ player, args: 'join' }));
  const memberOf = (player) => ecs.getEntityByKey(registry.player, player);
  const hold = (controls, player = 0) =>
    stack.apply(steer.create({ player, args: { ...idle, ...controls } }));
  /** Stops early once `isDone`, and says whether it did. */
  const run = (seconds, isDone = () => false) => {
    for (let tick = 0; tick < ticksIn(seconds) && !isDone(); tick++) stack.tick();
    return isDone();
  };
  return {
    stack,
    world,
    ecs,
    deck,
    hold,
    run,
    memberOf,
    act: (action, player = 0) => stack.apply(action.create({ player })),
    place(point, player = 0) {
      bodyOf(world, memberOf(player)).setPosition(point);
      bodyOf(world, memberOf(player)).setLinearVelocity(Vec2.create());
      ecs.set(memberOf(player), registry.position, point);
    },
    positionOf: (player = 0) => ecs.get(memberOf(player), registry.position),
    suitOf: (player = 0) => ecs.get(memberOf(player), registry.suit),
    shift: () => stack.stateOf(shift),
    count: (part) => entitiesWith(world, part).length,
    leaks: () =>
      entitiesWith(world, registry.valve).filter((valve) => ecs.get(valve, registry.valve.isLeaking)),
    pressureAt: (cell) => deck.sample(cell).pressure,
  };
}
