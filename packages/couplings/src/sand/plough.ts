import { Vec3 } from '@orrery/maths';
import { SandCell, type SandRect } from '@orrery/sand';
import { bulkOf } from '../bodies/bulk.js';
import type { AnyBody } from '../bodies/space.js';
import { isConvex } from './obstacles.js';
import { boxOf, clip, grow, locate, type Surroundings, shapeOfCell, type Visitor } from './surroundings.js';

export interface PloughSettings {
  readonly minImpactSpeed: number;
  readonly resistance: number;
  readonly splash: number;
}

interface Obstacle {
  /** In the rectangle that was searched. */
  readonly index: number;
  readonly distance: number;
  /** Of a powder's resistance. */
  readonly share: number;
}

const RESISTANCE_BY_KIND: Readonly<Record<string, number>> = { powder: 1, liquid: 0.1 };
/** Cells/s. The sand world refuses more than twice as much. */
const MAX_THROW = 2048;
/** Cells. No path is cleared further ahead, or for a body that reaches further. */
const MAX_TRAVEL = 512;

/** The loose cells that the body would run into, nearest first: those that meet it when swept backwards. */
function findObstacles(
  surroundings: Surroundings,
  body: AnyBody,
  rect: SandRect,
  velocity: Vec3,
  maxDistance: number,
): Obstacle[] {
  const { sand, physics, space, transform } = surroundings;
  const sweep = {
    shape: shapeOfCell(surroundings),
    direction: space.lower(Vec3.scale(velocity, -1)),
    maxDistance,
    layerMask: 1 << body.layer,
  };
  const obstacles: Obstacle[] = [];
  for (const [index, cell] of sand.readRegion(rect).entries()) {
    const { kind } = sand.materials[SandCell.material(cell)]!;
    const share = RESISTANCE_BY_KIND[kind];
    // Thrown cells rise through the body, and would fill a boat.
    if (share === undefined || (kind === 'liquid' && !isConvex(body))) continue;
    const center = transform.centerOf({
      x: rect.x + (index % rect.width),
      y: rect.y + Math.floor(index / rect.width),
    });
    for (const { collider, distance } of space
      .queries(physics)
      .sweepAll({ ...sweep, position: space.lower(center) })) {
      if (collider === body.id) obstacles.push({ index, distance, share });
    }
  }
  return obstacles.sort((a, b) => a.distance - b.distance || a.index - b.index);
}

/** Throws the cells on each side of the body up and away from it, and a little onwards. */
function throwAside(
  surroundings: Surroundings,
  body: AnyBody,
  rect: SandRect,
  thrown: readonly Obstacle[],
  velocity: Vec3,
): void {
  const { sand, transform } = surroundings;
  const { x: width, y: height } = transform.cellSize;
  const speed = Math.min(Vec3.length(velocity), MAX_THROW * Math.min(width, height));
  const onwards = 0.5 * speed * transform.turnToGrid(Vec3.normalize(velocity)).x;
  const middle = locate(surroundings, body).x - rect.x;
  for (const side of [-1, 1]) {
    const mask = new Uint8Array(rect.width * rect.height);
    for (const { index } of thrown) mask[index] = (index % rect.width) + 0.5 < middle === side < 0 ? 1 : 0;
    const launch = { x: (onwards + 0.4 * side * speed) / width, y: -speed / height };
    sand.throwCells({ ...rect, mask, velocity: launch, scatter: (0.3 * speed) / Math.max(width, height) });
  }
}

/** Lets a fast body clear its path of powder and liquid, for as long as its energy lasts. Returns the cells thrown. */
export function plough(
  surroundings: Surroundings,
  visitor: Visitor,
  seconds: number,
  settings: PloughSettings,
): number {
  const { space, transform, area } = surroundings;
  const { body } = visitor;
  const { cellSize } = transform;
  const velocity = space.lift(body.linearVelocity);
  const speed = Vec3.length(velocity);
  if (speed <= settings.minImpactSpeed) return 0;
  const { z } = locate(surroundings, body);
  // Half a cell more than the tick's travel, since contacts look ahead.
  const travel = speed * seconds + 0.5 * Math.max(cellSize.x, cellSize.y);
  const rect = clip(
    grow(boxOf(visitor), Math.min(MAX_TRAVEL, Math.ceil(travel / Math.min(cellSize.x, cellSize.y)))),
    area,
  );
  if (z < 0 || z > 1 || visitor.link.reach > MAX_TRAVEL || rect.width === 0 || rect.height === 0) return 0;

  const thickness = Math.sqrt(bulkOf(body).area / 1.5);
  const joulesPerCell = settings.resistance * cellSize.x * cellSize.y * thickness;
  const spare = 0.5 * body.mass * (speed * speed - settings.minImpactSpeed * settings.minImpactSpeed);
  const thrown: Obstacle[] = [];
  let spent = 0;
  for (const obstacle of findObstacles(surroundings, body, rect, velocity, travel)) {
    if (spent + obstacle.share * joulesPerCell > spare) break;
    spent += obstacle.share * joulesPerCell;
    thrown.push(obstacle);
  }
  if (thrown.length === 0) return 0;
  throwAside(surroundings, body, rect, thrown, Vec3.scale(velocity, settings.splash));
  const slower = Math.sqrt(Math.max(0, speed * speed - (2 * spent) / body.mass));
  body.setLinearVelocity(space.lower(Vec3.scale(velocity, slower / speed)));
  return thrown.length;
}
