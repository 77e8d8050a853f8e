import type { Int3, Vec2, Vec3 } from '@orrery/maths';
import type { Body, Collider, ColliderId, Dimension, PhysicsContext, Queries, Shape } from '@orrery/physics';
import { requireChoice, requireInteger } from '@orrery/runtime/engine';
import type { GridTransform } from '../grid-transform.js';

export type AnyBody = Body<'2d'> | Body<'3d'>;
export type AnyCollider = Collider<'2d'> | Collider<'3d'>;
type AnyVector = Readonly<Vec2> | Readonly<Vec3>;

/** One dimension of physics, seen through world vectors, so that a coupling is written once for both. */
export interface Space {
  readonly dimension: Dimension;
  getBody(physics: PhysicsContext, id: ColliderId): AnyBody | undefined;
  createCollider(
    physics: PhysicsContext,
    options: { shape: Shape<Dimension>; position: unknown },
  ): AnyCollider;
  /** Typed as 3D, to fit what `lower` gives. */
  queries(physics: PhysicsContext): Queries;
  cellAt(transform: GridTransform, point: AnyVector): Int3;
  /** A vector of this dimension in the world's three axes. */
  lift(vector: AnyVector): Vec3;
  /** The inverse of `lift`. Its type fits a body of either dimension. */
  lower(vector: Readonly<Vec3>): Vec3;
}

export const space3D: Space = {
  dimension: '3d',
  getBody: (physics, id) => physics.getBody(id),
  createCollider: (physics, options) => physics.createCollider(options as never),
  queries: (physics) => physics.query3D,
  cellAt: (transform, point) => transform.cellAt(point as Vec3),
  lift: (vector) => vector as Vec3,
  lower: (vector) => vector,
};

export const space2D: Space = {
  dimension: '2d',
  getBody: (physics, id) => physics.getBody2D(id),
  createCollider: (physics, options) => physics.createCollider2D(options as never),
  queries: (physics) => physics.query2D as unknown as Queries,
  cellAt: (transform, point) => transform.cellAt2D(point),
  lift: ({ x, y }) => ({ x, y: 0, z: y }),
  lower: ({ x, z }) => ({ x, y: z }) as Vec3,
};

export function colliderOf(physics: PhysicsContext, id: ColliderId): AnyCollider | undefined {
  return physics.getCollider(id) ?? physics.getCollider2D(id);
}

export function parseSpace(operation: string, dimension: unknown = '3d'): Space {
  return requireChoice(operation, 'dimension', dimension, ['2d', '3d']) === '2d' ? space2D : space3D;
}

export function parseLayerMask(operation: string, mask: unknown = -1): number {
  return requireInteger(operation, 'layerMask', mask, -(2 ** 31), 2 ** 32 - 1) | 0;
}

/** The active dynamic bodies in some layers, in an order that is the same on every peer. */
export function dynamicBodies(physics: PhysicsContext, space: Space, layerMask: number): AnyBody[] {
  const bodies: AnyBody[] = [];
  for (const id of physics.getColliderIds(space.dimension)) {
    const body = space.getBody(physics, id);
    if (body?.motionType === 'dynamic' && body.isActive && (layerMask >>> body.layer) & 1) bodies.push(body);
  }
  return bodies;
}
