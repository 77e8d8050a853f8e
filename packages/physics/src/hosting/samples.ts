// What agents have written since the last tick, as one command, so that a replay needs no agents.

import { requireArray, requireBoolean, requireOptions } from '@orrery/runtime/engine';
import { setTarget } from '../bodies/inputs.js';
import { slotFor, type Target } from '../bodies/life-commands.js';
import { POSE_KEYS, type PoseArgs, parsePose, planElevation, planPose } from '../bodies/poses.js';
import { KINEMATIC } from '../state/codes.js';
import type { Commands, World } from '../world/world.js';

/** A host's pose, or for a dynamic body only its scale and height. */
export type Sample = Target & PoseArgs & { readonly isInteracting?: boolean | undefined };

export function sampleCommands(world: World): Commands {
  const { colliders } = world;
  const { calls } = world.kernel;

  function planSample(sample: Sample): () => void {
    const operation = 'sampleAgents';
    const slot = slotFor(world, operation, sample, [...POSE_KEYS, 'isInteracting']);
    const { position, rotation, scale, elevation, isInteracting = false } = sample;
    const setElevation = planElevation(operation, colliders, slot, elevation);
    const isPosed = (position ?? rotation ?? scale) !== undefined;
    const follow = isPosed ? planFollowing(operation, slot, { position, rotation, scale }) : undefined;
    requireBoolean(operation, 'isInteracting', isInteracting);
    return () => {
      setElevation();
      follow?.();
      if (isInteracting) calls.wake(slot);
    };
  }

  function planFollowing(operation: string, slot: number, sample: PoseArgs): () => void {
    if (!colliders.is(slot, KINEMATIC)) return planPose(operation, colliders, slot, sample);
    const rescale =
      sample.scale === undefined ? undefined : planPose(operation, colliders, slot, { scale: sample.scale });
    const target = parsePose(operation, colliders, slot, sample);
    return () => {
      rescale?.();
      setTarget(world, slot, target);
    };
  }

  return {
    sampleAgents(args: { readonly samples: readonly Sample[] }) {
      const { samples } = requireOptions('sampleAgents', args, ['samples']);
      requireArray('sampleAgents', 'samples', samples);
      for (const commit of samples.map(planSample)) commit();
    },
  };
}
