import type { Quat } from '@orrery/maths';
import type { ColliderId, Environment, Hit, MotionType, PhysicsContext, Settings } from '@orrery/physics';
import { show } from '@orrery/runtime/engine';
import {
  idOf,
  type OperationTable,
  type Page,
  pageOf,
  pageShape,
  refuse,
  type Workspace,
} from '@orrery/toolkit';
import {
  amount,
  type MemberTarget,
  memberTarget,
  type Point,
  point,
  type Reference,
  reference,
} from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { findBody, findCollider, physicsOf } from './edits/bodies.js';

export interface BodySummary {
  readonly id: number;
  readonly dimension: '2d' | '3d';
  /** Its shape's `type`. */
  readonly shape: string;
  readonly position: Point;
  readonly rotation: Quat | number;
  readonly isTrigger: boolean;
  /** This and the rest are absent for a collider without a body. */
  readonly motionType?: MotionType;
  readonly mass?: number;
  readonly linearVelocity?: Point;
  readonly angularVelocity?: Point | number;
  readonly isSleeping?: boolean;
}

export interface BodyReading {
  listBodies(args: Page): { count: number; bodies: BodySummary[] };
  getBody(args: MemberTarget & { body: Reference }): BodySummary;
  /** A ray without `z` is cast among the 2D bodies. */
  raycast(args: MemberTarget & { origin: Point; direction: Point; maxDistance?: number }): {
    hit: Hit | Hit<'2d'> | null;
  };
  getPhysicsEvents(args: MemberTarget): PhysicsContext['events'];
  getPhysics(args: MemberTarget): { settings: Settings; environment: Environment };
}

function describeBody(physics: PhysicsContext, id: ColliderId): BodySummary | undefined {
  const collider = findCollider(physics, id);
  if (!collider) return undefined;
  const { dimension, shape, position, rotation, isTrigger } = collider;
  const summary = { id, dimension, shape: shape.type, position, rotation, isTrigger };
  const body = findBody(physics, id);
  if (!body) return summary;
  const { motionType, mass, linearVelocity, angularVelocity, isSleeping } = body;
  return { ...summary, motionType, mass, linearVelocity, angularVelocity, isSleeping };
}

export const bodyReading: OperationTable<BodyReading, Workspace> = {
  listBodies: {
    description: 'Lists bodies and colliders, a page at a time.',
    input: pageShape,
    run(page, { project }) {
      const physics = physicsOf(project, page);
      const ids = physics.getColliderIds();
      return { count: ids.length, bodies: pageOf(ids, page).map((id) => describeBody(physics, id)!) };
    },
  },
  getBody: {
    description: 'Reads one body or collider.',
    input: () => ({ ...memberTarget(), body: reference() }),
    run: (args, { project }) =>
      describeBody(physicsOf(project, args), idOf(project, args.body)) ??
      refuse(`there is no body ${show(args.body)}`, 'not-found'),
  },
  raycast: {
    description: 'Finds the nearest collider along a ray. A ray without `z` is 2D.',
    input: () => ({
      ...memberTarget(),
      origin: point(),
      direction: point(),
      maxDistance: z.optional(amount()),
    }),
    run({ member, ...ray }, { project }) {
      const { query2D, query3D } = physicsOf(project, { member });
      return { hit: (ray.origin.z === undefined ? query2D : query3D).raycast(ray as never) ?? null };
    },
  },
  getPhysicsEvents: {
    description: 'Lists the contacts, trigger crossings, breaks and other events of the last tick.',
    input: memberTarget,
    run: (target, { project }) => ({ ...physicsOf(project, target).events }),
  },
  getPhysics: {
    description: 'Gives the physics settings and environment.',
    input: memberTarget,
    run(target, { project }) {
      const { settings, environment } = physicsOf(project, target);
      return { settings, environment };
    },
  },
};
