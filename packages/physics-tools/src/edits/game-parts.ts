import type {
  AttachmentOptions,
  ColliderId,
  FluidOptions,
  HeightFieldOptions,
  HeightRegion,
  RadialImpulse,
  VehicleControls,
  VehicleOptions,
} from '@orrery/physics';
import { show } from '@orrery/runtime/engine';
import { type OperationTable, refuse, resolve, type World } from '@orrery/toolkit';
import {
  amount,
  type MemberTarget,
  member,
  type Point,
  passedOn,
  point,
  type Reference,
  reference,
} from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { colliderOf, physicsOf } from './bodies.js';

interface Target extends MemberTarget {
  readonly body: Reference;
}

interface Placed extends MemberTarget {
  readonly position: Point;
}

/** The operations of terrain, vehicles, fluids, attachments and blasts. */
export interface GamePartEdits {
  addHeightField(args: MemberTarget & { columns: number; rows: number; position?: Point }): { id: number };
  editHeightField(args: Target & { region?: HeightRegion; heights?: number[]; isHole?: boolean }): void;
  addVehicle(args: Placed): { id: number };
  driveVehicle(args: Target): void;
  addFluid(args: Placed): { id: number };
  attachCollider(args: Target): { id: number };
  pushBodiesAway(args: Placed & { radius: number; impulse: number }): { count: number };
}

type Rest<Options> = Options extends unknown ? Omit<Options, 'position'> : never;

/** The further keys of the operations that pass options on. */
export interface PassedGamePartOptions {
  addHeightField: Omit<HeightFieldOptions, 'columns' | 'rows'>;
  addVehicle: Rest<VehicleOptions | VehicleOptions<'2d'>>;
  driveVehicle: VehicleControls;
  addFluid: Rest<FluidOptions | FluidOptions<'2d'>>;
  attachCollider: AttachmentOptions | AttachmentOptions<'2d'>;
  pushBodiesAway: Omit<RadialImpulse, 'position' | 'radius' | 'impulse'>;
}

/** The name of a context's method for the dimension of a position. */
const inDimensionOf = <Name extends string>({ z }: Point, name: Name): Name | `${Name}2D` =>
  z === undefined ? `${name}2D` : name;

export const gamePartEdits: OperationTable<GamePartEdits, World> = {
  addHeightField: {
    description:
      'Adds terrain, with its first sample at `position`. It also takes `heights`, `spacing` and `key`.',
    input: () => ({ member: member(), columns: z.int(), rows: z.int(), position: z.optional(point()) }),
    passesOn: true,
    run({ member, position, ...options }, world) {
      const physics = physicsOf(world, { member });
      const { shape, key } = physics.gridWorld.createHeightField(options);
      return { id: physics.createCollider({ shape, key, position: position as never }).id };
    },
  },
  editHeightField: {
    description:
      'Sets the `heights` of terrain, or with `isHole` opens or closes its cells, in a `region` or all over.',
    input: () => ({
      member: member(),
      body: reference(),
      region: z.optional(passedOn('Its first column and row, and how many columns and rows it has.')),
      heights: z.optional(z.array(z.number())),
      isHole: z.optional(z.boolean()),
    }),
    run({ region, heights, isHole, ...target }, world) {
      const { shape } = colliderOf(world, target);
      if (shape.type !== 'height-field')
        refuse(`${show(target.body)} is a ${shape.type}, not a height field`);
      const field = physicsOf(world, target).gridWorld.getHeightField(shape.grid)!;
      if (heights) field.setHeights(heights, region);
      const cells = region ?? { column: 0, row: 0, columns: field.columns - 1, rows: field.rows - 1 };
      if (isHole !== undefined) field.setHoles(cells, isHole);
    },
  },
  addVehicle: {
    description:
      'Adds a car, in 2D if its position has no `z`. It also takes the options of `createVehicle`.',
    input: () => ({ member: member(), position: point() }),
    passesOn: true,
    run: ({ member, ...options }, world) => ({
      id: physicsOf(world, { member })[inDimensionOf(options.position, 'createVehicle')](options as never).id,
    }),
  },
  driveVehicle: {
    description: "Sets any of a vehicle's `throttle`, `steering`, `brake` and `handbrake`.",
    input: () => ({ member: member(), body: reference() }),
    passesOn: true,
    run({ member, body, ...controls }, world) {
      const physics = physicsOf(world, { member });
      const find = (id: ColliderId) => physics.getVehicle(id) ?? physics.getVehicle2D(id);
      resolve(world, 'vehicle', body, find).setControls(controls);
    },
  },
  addFluid: {
    description:
      'Adds water, in 2D if its position has no `z`. It also takes the `shape` and other options of `createFluid`.',
    input: () => ({ member: member(), position: point() }),
    passesOn: true,
    run: ({ member, ...options }, world) => ({
      id: physicsOf(world, { member })[inDimensionOf(options.position, 'createFluid')](options as never).id,
    }),
  },
  attachCollider: {
    description: 'Adds a collider or a trigger that rides on a body. It also takes the options of `attach`.',
    input: () => ({ member: member(), body: reference() }),
    passesOn: true,
    run: ({ member, body, ...options }, world) => ({
      id: colliderOf(world, { member, body }).attach(options as never).id,
    }),
  },
  pushBodiesAway: {
    description: 'Sets off a blast. It also takes the other options of `applyRadialImpulse`.',
    input: () => ({ member: member(), position: point(), radius: amount(), impulse: z.number() }),
    passesOn: true,
    run: ({ member, ...options }, world) => ({
      count: physicsOf(world, { member })[inDimensionOf(options.position, 'applyRadialImpulse')](
        options as never,
      ).length,
    }),
  },
};
