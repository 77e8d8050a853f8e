import { Vec2 } from '@orrery/maths';
import { defineSystem, type SystemDefinition } from '@orrery/runtime';
import { neighborsOf } from './plan.js';
import { registry } from './registry.js';
import { isStanding, removeWall } from './station.js';
import { bodyOf, cue, entitiesWith, ticksIn, transform, type World, worldOf } from './world.js';

export const fuseSeconds: { readonly charge: number; readonly meteor: number } = { charge: 2.5, meteor: 5 };
/** Metres. */
export const BLAST_RADIUS = 2.6;

export function plantBomb({ ecs }: World, cell: Vec2, kind: keyof typeof fuseSeconds): void {
  ecs.createEntity({ cell, bomb: { isMeteor: kind === 'meteor', fuseTicks: ticksIn(fuseSeconds[kind]) } });
}

function explode(world: World, cell: Vec2): void {
  const { ecs } = world;
  // Two tiles, so that a crate fits through at any angle.
  const walls = [cell, ...neighborsOf(cell)].filter((wall) => isStanding(world, wall));
  for (const wall of walls.slice(0, 2)) removeWall(world, wall);
  for (const entity of entitiesWith(world, registry.body)) {
    const away = Vec2.sub(ecs.get(entity, registry.position), transform.centerOf2D(cell));
    const force = 1 - Vec2.length(away) / BLAST_RADIUS;
    if (force <= 0) continue;
    const body = bodyOf(world, entity);
    body.applyImpulse(Vec2.scale(Vec2.normalize(away), 9 * force * body.mass));
    const health = ecs.tryGet(entity, registry.suit.health);
    if (health !== undefined) ecs.set(entity, registry.suit.health, Math.max(0, health - 0.7 * force));
  }
}

export const bombs: SystemDefinition = defineSystem({
  key: 'bombs',
  version: 1,
  state: {},
  tick(_, stack) {
    const world = worldOf(stack);
    const { ecs } = world;
    for (const bomb of entitiesWith(world, registry.bomb)) {
      const fuseTicks = ecs.get(bomb, registry.bomb.fuseTicks);
      if (fuseTicks > 1) {
        ecs.set(bomb, registry.bomb.fuseTicks, fuseTicks - 1);
        continue;
      }
      const cell = ecs.get(bomb, registry.cell);
      ecs.destroyEntity(bomb);
      explode(world, cell);
      stack.emit(cue, { kind: 'blast', ...cell });
    }
  },
});
