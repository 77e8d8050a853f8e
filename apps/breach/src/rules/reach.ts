import type { Entity } from '@orrery/ecs';
import { Vec2 } from '@orrery/maths';
import { registry } from './registry.js';
import { canToggle, cellsOfDoor, isStanding } from './station.js';
import { cellAt, entitiesWith, isOccupied, transform, type World } from './world.js';

/** Metres. */
const REACH = 1.9;

/** What a crew member could use or repair. The rules act on it, and the page shows it. */
export interface Job {
  readonly kind: 'door' | 'hole' | 'valve' | 'crewmate';
  readonly entity: Entity;
  readonly point: Vec2;
  /** Something stands in the gap, or the valve is in flames. */
  readonly isBlocked: boolean;
}

/** The one that is nearest, and most nearly ahead. */
function pick<T extends { readonly point: Vec2 }>(choices: T[], from: Vec2, facing: Vec2): T | undefined {
  const costOf = ({ point }: T): number => {
    const offset = Vec2.sub(point, from);
    return Vec2.length(offset) - 0.5 * Vec2.dot(Vec2.normalize(offset), facing);
  };
  return choices.reduce<T | undefined>(
    (best, choice) => (best && costOf(best) <= costOf(choice) ? best : choice),
    undefined,
  );
}

export function findJob(world: World, worker: Entity, facing: Vec2): Job | undefined {
  const { ecs } = world;
  const from = ecs.get(worker, registry.position);
  const jobs: Job[] = [];
  const offer = (kind: Job['kind'], entity: Entity, point: Vec2, isBlocked: () => boolean): void => {
    if (Vec2.distance(point, from) < REACH) jobs.push({ kind, entity, point, isBlocked: isBlocked() });
  };
  for (const door of entitiesWith(world, registry.door)) {
    const [first, second] = cellsOfDoor(world, door);
    offer('door', door, transform.centerOf2D(Vec2.lerp(first, second, 0.5)), () => !canToggle(world, door));
  }
  for (const hole of entitiesWith(world, registry.hole)) {
    const cell = ecs.get(hole, registry.cell);
    offer('hole', hole, transform.centerOf2D(cell), () => isOccupied(world, cell));
  }
  for (const valve of entitiesWith(world, registry.valve)) {
    const { isLeaking, flame } = ecs.get(valve, registry.valve);
    if (isLeaking)
      offer('valve', valve, transform.centerOf2D(ecs.get(valve, registry.cell)), () => flame > 0);
  }
  for (const mate of entitiesWith(world, registry.suit)) {
    if (mate !== worker && ecs.get(mate, registry.suit.health) === 0)
      offer('crewmate', mate, ecs.get(mate, registry.position), () => false);
  }
  const free = jobs.filter(({ isBlocked }) => !isBlocked);
  return pick(free, from, facing) ?? pick(jobs, from, facing);
}

/** The wall that a crew member's charge would go on. */
export function findWall(world: World, worker: Entity, facing: Vec2): Vec2 | undefined {
  const from = world.ecs.get(worker, registry.position);
  const here = cellAt(from);
  const walls = [-1, 0, 1]
    .flatMap((y) => [-1, 0, 1].map((x) => ({ x: here.x + x, y: here.y + y })))
    .filter((cell) => isStanding(world, cell))
    .map((cell) => ({ cell, point: transform.centerOf2D(cell) }));
  return pick(walls, from, facing)?.cell;
}
