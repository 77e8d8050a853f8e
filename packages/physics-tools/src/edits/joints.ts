import type {
  CharacterOptions,
  ColliderId,
  Joint,
  JointId,
  JointOptions,
  JointProperties,
} from '@orrery/physics';
import { type OperationTable, refuse, resolve, type Shape, type World } from '@orrery/toolkit';
import {
  amount,
  type MemberTarget,
  member,
  name,
  type Point,
  point,
  type Reference,
  reference,
} from '@orrery/toolkit/shapes';
import * as z from 'zod/mini';
import { colliderOf, physicsOf } from './bodies.js';

interface JointTarget extends MemberTarget {
  readonly joint: Reference;
}

/** The operations of what moves bodies: joints and characters. */
export interface JointEdits {
  addJoint(args: MemberTarget & { type: string; bodyA?: Reference; bodyB?: Reference }): { id: number };
  configureJoint(args: JointTarget): void;
  removeJoint(args: JointTarget): void;
  addCharacter(args: MemberTarget & { position: Point }): { id: number };
  steerCharacter(
    args: MemberTarget & {
      body: Reference;
      walkVelocity?: Point;
      jump?: number;
      impulse?: Point;
      dropThrough?: boolean;
    },
  ): void;
}

type Rest<Options> = Options extends unknown ? Omit<Options, 'type' | 'bodyA' | 'bodyB' | 'position'> : never;

/** The further keys of the operations that pass options on. */
export interface PassedJointOptions {
  addJoint: Rest<JointOptions | JointOptions<'2d'>>;
  configureJoint: JointProperties | JointProperties<'2d'>;
  addCharacter: Rest<CharacterOptions>;
}

const jointTarget = (): Shape<JointTarget> => ({ member: member(), joint: reference() });

function jointOf(world: World, target: JointTarget): Joint | Joint<'2d'> {
  const physics = physicsOf(world, target);
  return resolve(
    world,
    'joint',
    target.joint,
    (id: JointId) => physics.getJoint(id) ?? physics.getJoint2D(id),
  );
}

export const jointEdits: OperationTable<JointEdits, World> = {
  addJoint: {
    description: 'Joins two bodies, or one to the world. It also takes the other options of `createJoint`.',
    input: () => ({
      member: member(),
      type: name(),
      bodyA: z.optional(reference()),
      bodyB: z.optional(reference()),
    }),
    passesOn: true,
    run({ member, ...options }, world) {
      const [bodyA, bodyB] = [options.bodyA, options.bodyB].map((body) =>
        body === undefined ? undefined : colliderOf(world, { member, body }),
      );
      const dimension: string = (bodyA ?? bodyB ?? refuse('give bodyA, bodyB or both')).dimension;
      const method = dimension === '2d' ? 'createJoint2D' : 'createJoint';
      return { id: physicsOf(world, { member })[method]({ ...options, bodyA, bodyB } as never).id };
    },
  },
  configureJoint: {
    description: "Changes any property that a joint's `configure` takes.",
    input: jointTarget,
    passesOn: true,
    run: ({ member, joint, ...properties }, world) => jointOf(world, { member, joint }).configure(properties),
  },
  removeJoint: {
    description: 'Removes a joint.',
    input: jointTarget,
    run: (target, world) => jointOf(world, target).destroy(),
  },
  addCharacter: {
    description:
      'Adds a character, in 2D if its position has no `z`. It also takes the options of `createCharacter`.',
    input: () => ({ member: member(), position: point() }),
    passesOn: true,
    run({ member, ...options }, world) {
      const method = options.position.z === undefined ? 'createCharacter2D' : 'createCharacter';
      return { id: physicsOf(world, { member })[method](options as never).id };
    },
  },
  steerCharacter: {
    description:
      "Sets a character's walking velocity, makes it jump at a speed, knocks it back, or drops it through a one-way platform.",
    input: () => ({
      member: member(),
      body: reference(),
      walkVelocity: z.optional(point()),
      jump: z.optional(amount()),
      impulse: z.optional(point()),
      dropThrough: z.optional(z.boolean()),
    }),
    run({ body, walkVelocity, jump, impulse, dropThrough, ...target }, world) {
      const physics = physicsOf(world, target);
      const character = resolve(
        world,
        'character',
        body,
        (id: ColliderId) => physics.getCharacter(id) ?? physics.getCharacter2D(id),
      );
      if (walkVelocity) character.setWalkVelocity(walkVelocity as never);
      if (jump !== undefined) character.jump(jump);
      if (impulse) character.applyImpulse(impulse as never);
      if (dropThrough) character.dropThrough();
    },
  },
};
