import {
  type EngineCore,
  IdPool,
  POSE_WIDTH,
  type PoseSource,
  type TeleportCounts,
} from '@orrery/runtime/engine';
import type { BodyState, SandBodyId } from './body-state.js';

/** Each body's top left corner, in cells, with steps smoothed out. */
export function createBodyPoses(
  core: EngineCore,
  bodies: ReadonlyMap<number, BodyState>,
  teleports: TeleportCounts,
): PoseSource<SandBodyId> {
  return {
    core,
    read(sample) {
      sample.reserve(bodies.size);
      sample.count = 0;
      for (const body of bodies.values()) {
        const row = sample.count++;
        const at = POSE_WIDTH * row;
        sample.ids[row] = body.id;
        sample.identities[row] = body.identity;
        sample.teleports[row] = teleports.at(IdPool.slotOf(body.id));
        sample.poses.fill(0, at, at + POSE_WIDTH);
        sample.poses[at] = body.x;
        sample.poses[at + 1] = body.y + body.stepOffset;
        sample.poses[at + 6] = 1;
      }
    },
  };
}
