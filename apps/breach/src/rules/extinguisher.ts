import type { Entity } from '@orrery/ecs';
import { Vec2 } from '@orrery/maths';
import { ROOM_KELVINS } from './air.js';
import { douse, jetOf } from './leaks.js';
import { indexOf } from './plan.js';
import { registry } from './registry.js';
import { bodyOf, cellAt, entitiesWith, isInSpace, isSolid, type World } from './world.js';

/** Metres. */
export const SPRAY_RANGE = 4.5;
/** How far the edges of the cone stray sideways for each metre ahead. */
export const SPRAY_SPREAD = 0.3;
/** Of a valve's flame, a second. */
const DOUSING = 0.7;
/** Newtons. Boots hold against it, but in space it makes a jet pack. */
const RECOIL = 300;

function cellsInCone(world: World, from: Vec2, facing: Vec2): Map<number, Vec2> {
  const cells = new Map<number, Vec2>();
  for (const stray of [-SPRAY_SPREAD, 0, SPRAY_SPREAD]) {
    const ray = { x: facing.x - stray * facing.y, y: facing.y + stray * facing.x };
    for (let distance = 0; distance <= SPRAY_RANGE; distance += 0.5) {
      const cell = cellAt(Vec2.add(from, Vec2.scale(ray, distance)));
      if (isSolid(world, cell)) break;
      cells.set(indexOf(cell), cell);
    }
  }
  return cells;
}

/** Chills the air in a cone, and beats down the flames of the valves in it. */
export function spray(world: World, sprayer: Entity, facing: Vec2, seconds: number): void {
  const { deck, ecs } = world;
  const from = ecs.get(sprayer, registry.position);
  const cells = cellsInCone(world, from, facing);
  for (const cell of cells.values()) {
    const excess = (deck.sample(cell)?.temperature ?? 0) - ROOM_KELVINS;
    if (excess > 3) deck.getMixture(cell).setTemperature(ROOM_KELVINS + 0.6 * excess);
  }
  for (const valve of entitiesWith(world, registry.valve)) {
    if (!ecs.get(valve, registry.valve.isLeaking)) continue;
    if (jetOf(world, valve).some((cell) => cells.has(indexOf(cell)))) douse(world, valve, DOUSING * seconds);
  }
  if (isInSpace(world, cellAt(from))) bodyOf(world, sprayer).applyForce(Vec2.scale(facing, -RECOIL));
}
