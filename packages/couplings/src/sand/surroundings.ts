import type { Vec3 } from '@orrery/maths';
import type { ColliderId, PhysicsContext, Shape } from '@orrery/physics';
import type { SandRect, SandWorld } from '@orrery/sand';
import { bulkOf } from '../bodies/bulk.js';
import type { AnyBody, Space } from '../bodies/space.js';
import { type GridTransform, mapAxes } from '../grid-transform.js';

/** What the sand coupling works with in one tick. */
export interface Surroundings {
  readonly sand: SandWorld;
  readonly physics: PhysicsContext;
  readonly space: Space;
  readonly transform: GridTransform;
  readonly area: SandRect;
  /** The collider that stands for the sand. */
  readonly terrain: ColliderId;
}

/** A body's place in the sand's cells. A 2D body is in the middle of their depth. */
export function locate({ space, transform }: Surroundings, body: AnyBody): Vec3 {
  const place = transform.toGrid(space.lift(body.worldCenterOfMass));
  return space.dimension === '2d' ? { ...place, z: 0.5 } : place;
}

/** A cell through the sand's whole depth, a little shrunk so that a body which only rests on it does not count. */
export function shapeOfCell({ space, transform }: Surroundings): Shape {
  const { x, y, z } = transform.cellSize;
  const extent = transform.turnToWorld({ x: 0.8 * x, y: 0.8 * y, z });
  const size = space.lower(mapAxes((axis) => Math.max(0.0001, Math.abs(extent[axis]))));
  return { type: space.dimension === '2d' ? 'box' : 'cuboid', size } as Shape;
}

export function clip(rect: SandRect, area: SandRect): SandRect {
  const [x, y] = [Math.max(rect.x, area.x), Math.max(rect.y, area.y)];
  const width = Math.min(rect.x + rect.width, area.x + area.width) - x;
  const height = Math.min(rect.y + rect.height, area.y + area.height) - y;
  return { x, y, width: Math.max(0, width), height: Math.max(0, height) };
}

/** The cells of the area that a body may touch within `margin` metres. */
export function cellsAround(surroundings: Surroundings, body: AnyBody, margin: number): SandRect {
  const { cellSize } = surroundings.transform;
  const center = locate(surroundings, body);
  // Half as much again, for shapes that reach further than a box of the same inertia.
  const reach = 1.5 * bulkOf(body).radius + margin;
  const [across, down] = [Math.ceil(reach / cellSize.x), Math.ceil(reach / cellSize.y)];
  const corner = { x: Math.floor(center.x) - across, y: Math.floor(center.y) - down };
  return clip({ ...corner, width: 2 * across + 1, height: 2 * down + 1 }, surroundings.area);
}
