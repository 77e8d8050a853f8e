import type { Context, Entity, Part } from '@orrery/ecs';
import type { FireCell, FireParameters, Wind } from '@orrery/fire-core';
import type { Int3, Quat } from '@orrery/maths';
import type { ColliderId, Environment, Hit, MotionType, PhysicsContext, Settings } from '@orrery/physics';
import { isOrreryError } from '@orrery/runtime';
import { show } from '@orrery/runtime/engine';
import {
  entitiesOf,
  findBody,
  findCollider,
  fireOf,
  idOf,
  type MemberTarget,
  type OperationTable,
  type Point,
  physicsOf,
  type Reference,
  refuse,
  type Shape,
  shapes,
} from '@orrery/scenes/internal';
import * as z from 'zod/mini';
import type { Session } from '../session.js';
import { type Cells, cellsShape, listCells, memberShape } from './gas-reading.js';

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

interface Page extends MemberTarget {
  readonly offset?: number | undefined;
  /** Default 1,000. */
  readonly limit?: number | undefined;
}

export interface EngineReading {
  listBodies(args: Page): { count: number; bodies: BodySummary[] };
  getBody(args: MemberTarget & { body: Reference }): BodySummary;
  /** A ray without `z` is cast among the 2D bodies. */
  raycast(args: MemberTarget & { origin: Point; direction: Point; maxDistance?: number }): {
    hit: Hit | Hit<'2d'> | null;
  };
  getPhysics(args: MemberTarget): { settings: Settings; environment: Environment };
  sampleFire(args: MemberTarget & Cells): { cells: ((FireCell & { position: Int3 }) | null)[] };
  getFire(args: MemberTarget): { size: Int3; wind: Wind; parameters: FireParameters };
  listEntities(args: Page): {
    count: number;
    entities: { id: number; components: Record<string, unknown> }[];
  };
}

const pageShape = (): Shape<Page> => ({
  ...memberShape(),
  offset: z.optional(shapes.whole(0)),
  limit: z.optional(shapes.whole(0, 100_000)),
});
const pageOf = <T>(all: readonly T[], { offset = 0, limit = 1000 }: Page): T[] =>
  all.slice(offset, offset + limit);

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

/** Relations give their targets. What is not plain data, such as a sprite, is left out. */
function componentsOf(context: Context, entity: Entity): Record<string, unknown> {
  const read = (part: Part): unknown => {
    try {
      return structuredClone(context.tryGet(entity, part));
    } catch (error) {
      const targets = isOrreryError(error) ? context.getTargets(entity, part as never) : [];
      return targets.length > 0 ? targets : undefined;
    }
  };
  const parts = Object.entries(context.registry as unknown as Record<string, Part>);
  return Object.fromEntries(
    parts.map(([name, part]) => [name, read(part)]).filter(([, value]) => value !== undefined),
  );
}

export const engineReading: OperationTable<EngineReading, Session> = {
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
    input: () => ({ ...memberShape(), body: shapes.reference() }),
    run: (args, { project }) =>
      describeBody(physicsOf(project, args), idOf(project, args.body)) ??
      refuse(`there is no body ${show(args.body)}`, 'not-found'),
  },
  raycast: {
    description: 'Finds the nearest collider along a ray. A ray without `z` is 2D.',
    input: () => ({
      ...memberShape(),
      origin: shapes.point(),
      direction: shapes.point(),
      maxDistance: z.optional(shapes.amount()),
    }),
    run({ member, ...ray }, { project }) {
      const { query2D, query3D } = physicsOf(project, { member });
      return { hit: (ray.origin.z === undefined ? query2D : query3D).raycast(ray as never) ?? null };
    },
  },
  getPhysics: {
    description: 'Gives the physics settings and environment.',
    input: memberShape,
    run(target, { project }) {
      const { settings, environment } = physicsOf(project, target);
      return { settings, environment };
    },
  },
  sampleFire: {
    description: 'Reads up to 65,536 fire cells: a list of `positions`, or a box.',
    input: () => ({ ...memberShape(), ...cellsShape() }),
    run(args, { project }) {
      const fire = fireOf(project, args);
      return {
        cells: listCells(args).map((position) =>
          fire.grid.contains(position) ? { position, ...fire.getCell(position) } : null,
        ),
      };
    },
  },
  getFire: {
    description: "Gives the fire's size, wind and parameters.",
    input: memberShape,
    run(target, { project }) {
      const { grid, wind, parameters } = fireOf(project, target);
      return { size: grid.size, wind, parameters };
    },
  },
  listEntities: {
    description: 'Lists entities with their components, a page at a time.',
    input: pageShape,
    run(page, { project }) {
      const context = entitiesOf(project, page);
      const ids = pageOf(context.createGroup().toArray(), page);
      return {
        count: context.entityCount,
        entities: ids.map((id) => ({ id, components: componentsOf(context, id) })),
      };
    },
  },
};
