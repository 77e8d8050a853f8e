import type { Vec3 } from '@orrery/maths';
import type { PhysicsContext, Shape } from '@orrery/physics';
import type { SandPiece, SandRect, SandWorld } from '@orrery/sand';
import type { AnyBody, Space } from '../bodies/space.js';
import { type GridTransform, mapAxes } from '../grid-transform.js';
import type { SandFrame, SandPose } from './frame.js';
import type { SandLink } from './state.js';

/** What the sand coupling works with in one tick. */
export interface Surroundings {
  readonly sand: SandWorld;
  readonly physics: PhysicsContext;
  readonly space: Space;
  readonly transform: GridTransform;
  readonly frame: SandFrame;
  /** The cells that bodies meet. */
  readonly area: SandRect;
}

/** A body that meets the sand, with what has been read of it in this tick. */
export interface Visitor {
  readonly body: AnyBody;
  readonly link: SandLink;
  readonly pose: SandPose;
  readonly isDynamic: boolean;
  /** Set once the pieces have moved. */
  piece?: SandPiece | undefined;
}

/** A body's place in the sand's cells. A 2D body is in the middle of their depth. */
export function locate({ space, transform }: Surroundings, body: AnyBody): Vec3 {
  const place = transform.toGrid(space.lift(body.worldCenterOfMass));
  return space.dimension === '2d' ? { ...place, z: 0.5 } : place;
}

/** A share of a cell through the sand's whole depth. By default a body which only rests on the cell does not touch it. */
export function shapeOfCell({ space, transform }: Surroundings, share: number = 0.8): Shape {
  const { x, y, z } = transform.cellSize;
  const extent = transform.turnToWorld({ x: share * x, y: share * y, z });
  const size = space.lower(mapAxes((axis) => Math.max(0.0001, Math.abs(extent[axis]))));
  return { type: space.dimension === '2d' ? 'box' : 'cuboid', size } as Shape;
}

export function clip(rect: SandRect, area: SandRect): SandRect {
  const [x, y] = [Math.max(rect.x, area.x), Math.max(rect.y, area.y)];
  const width = Math.min(rect.x + rect.width, area.x + area.width) - x;
  const height = Math.min(rect.y + rect.height, area.y + area.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : { x, y, width: 0, height: 0 };
}

export function grow({ x, y, width, height }: SandRect, margin: number): SandRect {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

/** The cells that a body spans, or may span. */
export function boxOf({ piece, pose, link }: Visitor): SandRect {
  return (
    piece?.box ?? grow({ x: Math.floor(pose.x), y: Math.floor(pose.y), width: 1, height: 1 }, link.reach)
  );
}
