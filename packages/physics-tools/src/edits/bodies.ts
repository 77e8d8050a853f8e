import type { Quat } from '@orrery/maths';
import type {
  Body,
  BodyOptions,
  BodyProperties,
  Collider,
  ColliderId,
  ColliderOptions,
  Environment,
  MotionType,
  PhysicsContext,
  Settings,
} from '@orrery/physics';
import { show } from '@orrery/runtime/engine';
import {
  type Box,
  box,
  cornersOf,
  findMember,
  type OperationTable,
  refuse,
  resolve,
  type Shape,
  type World,
} from '@orrery/toolkit';
import {
  type MemberTarget,
  member,
  type Point,
  passedOn,
  point,
  type Reference,
  reference,
} from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';

interface Placement extends MemberTarget {
  /** Default: that of the shape, and 3D for a capsule or a compound. */
  readonly dimension?: '2d' | '3d' | undefined;
  readonly shape: BodyOptions['shape'] | BodyOptions<'2d'>['shape'];
  readonly position?: Point | undefined;
  /** A quaternion, or in 2D an angle. */
  readonly rotation?: Quat | number | undefined;
}

/** Options that go to the engine as they are. */
type Rest<Options> = Omit<Options, keyof Placement | 'agent' | 'parent'>;

interface BodyTarget extends MemberTarget {
  readonly body: Reference;
}

export interface PhysicsChanges {
  readonly settings?: Partial<Settings> | undefined;
  readonly environment?: Partial<Environment> | undefined;
}

interface Motion {
  readonly position?: Point | undefined;
  readonly rotation?: Quat | number | undefined;
  readonly linearVelocity?: Point | undefined;
  readonly angularVelocity?: Point | number | undefined;
}

export interface BodyEdits {
  addBody(args: Placement): { id: number };
  addCollider(args: Placement): { id: number };
  removeBody(args: BodyTarget): void;
  pushBody(args: BodyTarget & { impulse: Point; point?: Point }): void;
  moveBody(args: BodyTarget & Motion): void;
  configureBody(args: BodyTarget & { motionType?: MotionType }): void;
  fillGrid(args: BodyTarget & Box & { value: number }): void;
  updatePhysics(args: MemberTarget & PhysicsChanges): void;
}

/** The further keys of the operations that pass options on. */
export interface PassedBodyOptions {
  addBody: Rest<BodyOptions> | Rest<BodyOptions<'2d'>>;
  addCollider: Rest<ColliderOptions> | Rest<ColliderOptions<'2d'>>;
  configureBody: BodyProperties | BodyProperties<'2d'>;
}

export const physicsOf = (world: World, target: MemberTarget): PhysicsContext =>
  findMember<PhysicsContext>(world, 'physics', target.member).simulation;

// The engine checks each vector against the collider's dimension, so one type serves for both here.
export function findCollider(physics: PhysicsContext, id: ColliderId): Collider | undefined {
  return physics.getCollider(id) ?? (physics.getCollider2D(id) as unknown as Collider | undefined);
}

export function findBody(physics: PhysicsContext, id: ColliderId): Body | undefined {
  return physics.getBody(id) ?? (physics.getBody2D(id) as unknown as Body | undefined);
}

export const speedOf = ({ linearVelocity: { x, y, z = 0 } }: Body): number =>
  Math.sqrt(x * x + y * y + z * z);

export function colliderOf(world: World, target: BodyTarget): Collider {
  return resolve(world, 'body', target.body, (id: ColliderId) => findCollider(physicsOf(world, target), id));
}

export function bodyOf(world: World, target: BodyTarget): Body {
  return (
    findBody(physicsOf(world, target), colliderOf(world, target).id) ??
    refuse('that is a collider without a body, such as scenery or a sensor')
  );
}

const bodyTarget = (): Shape<BodyTarget> => ({ member: member(), body: reference() });
const rotation = (): z.ZodMiniType<Quat | number | undefined> =>
  z.optional(
    z.union(
      [z.number(), z.strictObject({ x: z.number(), y: z.number(), z: z.number(), w: z.number() })],
      'expected a quaternion, or in 2D an angle',
    ),
  );
const placement = (): Shape<Placement> => ({
  member: member(),
  dimension: z.optional(z.enum(['2d', '3d'])),
  shape: passedOn('A physics shape, such as { "type": "sphere", "radius": 0.5 }.'),
  position: z.optional(point()),
  rotation: rotation(),
});

export const physicsChanges = (): Shape<PhysicsChanges> => ({
  settings: z.optional(passedOn('Settings of PhysicsContext, such as substeps and sleep.')),
  environment: z.optional(passedOn('Its environment, such as gravity and gravity2D.')),
});

const PLANAR_SHAPES = ['circle', 'box', 'convex-polygon', 'polygon', 'chain', 'tile-grid'];

function place(world: World, args: Placement, create: 'createBody' | 'createCollider'): { id: number } {
  const { member, dimension = PLANAR_SHAPES.includes(args.shape.type) ? '2d' : '3d', ...options } = args;
  const method = dimension === '2d' ? (`${create}2D` as const) : create;
  return { id: physicsOf(world, { member })[method](options as never).id };
}

export const bodyEdits: OperationTable<BodyEdits, World> = {
  addBody: {
    description: 'Adds a rigid body. It also takes the other options of `createBody`.',
    input: placement,
    passesOn: true,
    run: (args, world) => place(world, args, 'createBody'),
  },
  addCollider: {
    description: 'Adds scenery or a trigger. It also takes the other options of `createCollider`.',
    input: placement,
    passesOn: true,
    run: (args, world) => place(world, args, 'createCollider'),
  },
  removeBody: {
    description: 'Removes a body or a collider.',
    input: bodyTarget,
    run: (target, world) => colliderOf(world, target).destroy(),
  },
  pushBody: {
    description: 'Gives a body an impulse in N·s, at a point or at its centre of mass.',
    input: () => ({ ...bodyTarget(), impulse: point(), point: z.optional(point()) }),
    run: (args, world) => bodyOf(world, args).applyImpulse(args.impulse as never, args.point as never),
  },
  moveBody: {
    description: "Sets a body's pose or velocities, or a collider's pose.",
    input: () => ({
      ...bodyTarget(),
      position: z.optional(point()),
      rotation: rotation(),
      linearVelocity: z.optional(point()),
      angularVelocity: z.optional(z.union([z.number(), point()], 'expected a vector, or in 2D a number')),
    }),
    run({ position, rotation, linearVelocity, angularVelocity, ...target }, world) {
      const collider = colliderOf(world, target);
      if (position !== undefined || rotation !== undefined) collider.setPose({ position, rotation } as never);
      if (linearVelocity !== undefined) bodyOf(world, target).setLinearVelocity(linearVelocity as never);
      if (angularVelocity !== undefined) bodyOf(world, target).setAngularVelocity(angularVelocity as never);
    },
  },
  configureBody: {
    description: "Changes a body's motion type, or any property that its `configure` takes.",
    input: () => ({ ...bodyTarget(), motionType: z.optional(z.enum(['dynamic', 'kinematic', 'static'])) }),
    passesOn: true,
    run({ member, body, motionType, ...properties }, world) {
      const collider = colliderOf(world, { member, body });
      (findBody(physicsOf(world, { member }), collider.id) ?? collider).configure(properties);
      if (motionType) bodyOf(world, { member, body }).setMotionType(motionType);
    },
  },
  fillGrid: {
    description: "Sets a box of cells in a collider's voxel or tile grid. 0 is empty.",
    input: () => ({ ...bodyTarget(), ...box(), value: z.int() }),
    run(args, world) {
      const { shape, dimension } = colliderOf(world, args);
      if (!('grid' in shape) || shape.type === 'height-field')
        refuse(`${show(args.body)} is a ${shape.type}, not a grid`);
      const { gridWorld } = physicsOf(world, args);
      const { min, max } = cornersOf(args);
      if (dimension === '3d') return gridWorld.getVoxelGrid(shape.grid)!.fillCells(min, max, args.value);
      gridWorld
        .getTileGrid(shape.grid)!
        .fillCells({ x: min.x, y: min.y }, { x: max.x, y: max.y }, args.value);
    },
  },
  updatePhysics: {
    description: 'Changes the given physics settings, or parts of the environment such as gravity.',
    input: () => ({ member: member(), ...physicsChanges() }),
    run({ settings, environment, ...target }, world) {
      if (settings) physicsOf(world, target).applySettings(settings);
      if (environment) physicsOf(world, target).applyEnvironment(environment);
    },
  },
};
