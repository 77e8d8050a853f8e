// Commands that move and push bodies.

import { Vec3 } from '@orrery/maths';
import { invalidArgument } from '@orrery/runtime/engine';
import { BODY } from '../kernel-records.js';
import { snapVector } from '../space.js';
import { ANY_MOTION, AWAKE, DOMAIN, DYNAMIC, FOLLOWED_TARGET, KINEMATIC, MAX_LOAD } from '../state/codes.js';
import type { Commands, World } from '../world/world.js';
import { worldCenterOf } from './frames.js';
import { addLoad, setTarget } from './inputs.js';
import { requireActive, requireRole, slotFor, type Target } from './life-commands.js';
import { clearTarget, ORIGIN, POSE_KEYS, type PoseArgs, parsePose, planPose } from './poses.js';

interface Push extends Target {
  readonly linear?: unknown;
  readonly angular?: unknown;
  readonly point?: unknown;
}

export function motionCommands(world: World): Commands {
  const { colliders } = world;
  const { table } = colliders;
  const { calls } = world.kernel;

  function activeBody(operation: string, args: Target, keys?: readonly string[]): number {
    const slot = slotFor(world, operation, args, keys);
    requireRole(operation, colliders, slot, ANY_MOTION, 'a body');
    requireActive(operation, colliders, slot);
    return slot;
  }

  /** A force or impulse through the centre of mass and its moment, or undefined if the body ignores pushes. */
  function parsePush(
    operation: string,
    args: Push,
    names: readonly [string, string],
  ): [number, Vec3, Vec3] | undefined {
    const slot = activeBody(operation, args, ['linear', 'angular', 'point']);
    const space = colliders.spaceAt(slot);
    const isLinear = args.angular === undefined || args.linear !== undefined;
    const linear = isLinear ? space.parseVector(operation, names[0], args.linear, MAX_LOAD) : ORIGIN;
    let angular =
      args.angular === undefined ? ORIGIN : space.parseAngular(operation, names[1], args.angular, MAX_LOAD);
    if (args.point !== undefined) {
      const arm = Vec3.sub(space.parseVector(operation, 'point', args.point), worldCenterOf(colliders, slot));
      angular = snapVector(Vec3.add(angular, Vec3.cross(arm, linear)));
    }
    return colliders.is(slot, DYNAMIC) ? [slot, linear, angular] : undefined;
  }

  return {
    setPose: (args: Target & PoseArgs) =>
      planPose('setPose', colliders, slotFor(world, 'setPose', args, POSE_KEYS), args)(),
    moveTo(args: Target & PoseArgs) {
      const slot = activeBody('moveTo', args, ['position', 'rotation']);
      requireRole('moveTo', colliders, slot, KINEMATIC, 'a kinematic body');
      setTarget(world, slot, parsePose('moveTo', colliders, slot, args));
    },
    setVelocity(args: Push) {
      const operation = 'setVelocity';
      const slot = activeBody(operation, args, ['linear', 'angular']);
      requireRole(operation, colliders, slot, DYNAMIC | KINEMATIC, 'a dynamic or kinematic body');
      const space = colliders.spaceAt(slot);
      const isLinear = args.angular === undefined || args.linear !== undefined;
      const linear = isLinear ? space.parseVector(operation, 'linearVelocity', args.linear) : undefined;
      const angular =
        args.angular === undefined
          ? undefined
          : space.parseAngular(operation, 'angularVelocity', args.angular);
      const hadTarget = (table.getInt(slot, BODY.status) & FOLLOWED_TARGET) !== 0;
      if (linear || hadTarget) table.setVec(slot, BODY.linearVelocity, linear ?? ORIGIN);
      if (angular || hadTarget) table.setVec(slot, BODY.angularVelocity, angular ?? ORIGIN);
      table.setBits(slot, BODY.status, FOLLOWED_TARGET, false);
      clearTarget(colliders, slot);
      calls.enforceFrozenAxes(slot);
      calls.touch(slot);
    },
    applyForce(args: Push) {
      const push = parsePush('applyForce', args, ['force', 'torque']);
      if (push) addLoad(world, push[0], { force: push[1], torque: push[2] });
    },
    applyImpulse(args: Push) {
      const push = parsePush('applyImpulse', args, ['impulse', 'angularImpulse']);
      if (!push) return;
      const [slot, { x, y, z }, turn] = push;
      if (!calls.applyImpulse(slot, x, y, z, turn.x, turn.y, turn.z)) {
        throw invalidArgument(
          'applyImpulse',
          `the body's velocity would exceed ${DOMAIN}. Use a smaller impulse.`,
        );
      }
    },
    dropThrough(args: Target) {
      const dropper = activeBody('dropThrough', args);
      for (const slot of [dropper, ...colliders.attachments.of(dropper)]) calls.dropThrough(slot);
      calls.touch(dropper);
    },
    wake: (args: Target) => calls.wake(activeBody('wake', args)),
    sleep(args: Target) {
      const sleeper = activeBody('sleep', args);
      for (const slot of [sleeper, ...colliders.attachments.of(sleeper)]) calls.putToSleep(slot);
      for (const id of colliders.loads.ids) {
        const slot = colliders.find(id)?.slot;
        if (slot !== undefined && !(table.getInt(slot, BODY.status) & AWAKE)) colliders.loads.cancel(id);
      }
    },
  };
}
