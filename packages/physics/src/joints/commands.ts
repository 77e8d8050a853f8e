import { Fixed64 } from '@orrery/fixed-point';
import { Vec3 } from '@orrery/maths';
import { invalidArgument, requireOptions } from '@orrery/runtime/engine';
import type { ColliderId } from '../bodies/store.js';
import { JOINT, JOINT_FRAME } from '../kernel-records.js';
import { type Dimension, parseSpace, type Space } from '../space.js';
import { ANY_MOTION, DISTANCE_JOINT, ENABLED, GENERAL_JOINT, LIVE, PLANAR } from '../state/codes.js';
import { pack } from '../state/layout.js';
import type { Commands, World } from '../world/world.js';
import { type Axes, parseAxes } from './axes.js';
import { completeChanges } from './changes.js';
import { parseKind } from './kinds.js';
import type { JointDescription, JointProperties } from './options.js';
import { frameInWorld, PLACEMENT, parsePlacement } from './placement.js';
import { JOINT_PROPERTIES, planJointProperties } from './properties.js';
import type { JointId } from './store.js';

export type JointArgs = JointDescription & {
  readonly bodyA?: ColliderId;
  readonly bodyB?: ColliderId;
};

export const JOINT_OPTIONS: readonly (keyof JointArgs)[] = [
  'type',
  'key',
  'bodyA',
  'bodyB',
  ...PLACEMENT,
  ...JOINT_PROPERTIES,
];

/** Checks a new joint, and returns the function that adds it, for which the store must have room. */
export function planJoint(operation: string, world: World, space: Space, args: JointArgs): () => JointId {
  const { colliders, joints, kernel } = world;
  const kind = parseKind(operation, space, requireOptions(operation, args, JOINT_OPTIONS).type);
  joints.roster.requireFreeKey(operation, args.key);
  const slots = [args.bodyA, args.bodyB].map((id) => {
    const slot = id === undefined ? -1 : colliders.slotOf(operation, id);
    if (slot >= 0) colliders.attachments.refuse(operation, slot);
    if (slot < 0 || colliders.spaceAt(slot) === space) return slot;
    throw invalidArgument(
      operation,
      `collider ${id} is not ${space.dimension}, and no joint crosses dimensions.`,
    );
  }) as [number, number];
  if (!slots.some((slot) => slot >= 0 && colliders.is(slot, ANY_MOTION)))
    throw invalidArgument(operation, 'bodyA or bodyB must be a body.');
  if (slots[0] === slots[1])
    throw invalidArgument(operation, `bodyA and bodyB are both collider ${args.bodyA}.`);
  const frames = parsePlacement(operation, colliders, kind, slots, args);
  const [from, to] = frames.map((frame, side) => frameInWorld(colliders, slots[side]!, frame).position);
  const length = kind.code === DISTANCE_JOINT ? Fixed64.snap(Vec3.distance(from!, to!)) : 0;
  const writeProperties = planJointProperties(operation, kind, args, length);
  const axes = kind.code === GENERAL_JOINT ? parseAxes(operation, space, args.axes as Axes) : undefined;
  return () =>
    joints.add(kind, args.key, world.frameCount, (slot) => {
      const { table } = joints;
      table.setInt(slot, JOINT.flags, LIVE | ENABLED | (space.isPlanar ? PLANAR : 0));
      table.setInt(slot, JOINT.kind, kind.code);
      for (const [side, { position, rotation }] of frames.entries()) {
        table.setInt(slot, side === 0 ? JOINT.a : JOINT.b, slots[side]! + 1);
        table.setNumbers(
          slot,
          side === 0 ? JOINT.frameA : JOINT.frameB,
          pack(JOINT_FRAME, { anchor: position, rotation }),
        );
      }
      writeProperties(table, slot);
      if (axes) joints.axes.set(slot, space, axes);
      kernel.calls.linkJoint(slot);
      kernel.calls.touchJoint(slot);
    });
}

const rowsOf = (axes: Axes = {}): string =>
  Object.values(axes)
    .map((axis) => (typeof axis === 'string' ? axis : Object.keys(axis).join('+')))
    .join();

export function jointCommands(world: World): Commands {
  const { joints } = world;
  const { table, roster } = joints;
  const { calls } = world.kernel;
  return {
    createJoint(args: JointArgs & { readonly dimension: Dimension }) {
      const operation = 'createJoint';
      const { dimension, ...rest } = requireOptions(operation, args, ['dimension', ...JOINT_OPTIONS]);
      const add = planJoint(operation, world, parseSpace(operation, dimension), rest);
      joints.reserve(1);
      return add();
    },
    configureJoint(args: JointProperties & { readonly id: JointId }) {
      const operation = 'configureJoint';
      const { slot, space } = roster.require(
        operation,
        requireOptions(operation, args, ['id', ...JOINT_PROPERTIES]).id,
      );
      const write = planJointProperties(
        operation,
        joints.kindAt(slot),
        completeChanges(args, {
          limits: joints.limitsAt(slot),
          motor: joints.motorAt(slot),
          spring: joints.springAt(slot),
        }),
        table.getNumber(slot, JOINT.length),
      );
      const former = joints.axes.at(slot);
      const axes = args.axes === undefined ? former : parseAxes(operation, space, args.axes as Axes, former);
      write(table, slot);
      if (axes !== former) joints.axes.set(slot, space, axes!);
      joints.markChanged(slot);
      // An animation sets its motors on every tick, and must keep its warm starts.
      const hasLostRows =
        [args.limits, args.motor, args.spring].includes(null) ||
        args.isEnabled === false ||
        rowsOf(axes) !== rowsOf(former);
      if (hasLostRows) calls.forgetJointLoads(slot);
      if (args.collision === undefined && args.isEnabled === undefined) calls.wakeJoint(slot);
      else calls.touchJoint(slot);
    },
    destroyJoint(args: { readonly id: JointId }) {
      joints.remove(roster.require('destroyJoint', requireOptions('destroyJoint', args, ['id']).id).slot);
    },
  };
}
