import type { Entity } from '@orrery/ecs';
import type { Vec2 } from '@orrery/maths';
import { registry } from '../../rules/registry.js';
import type { World } from '../../rules/world.js';
import type { Particles } from './particles.js';
import type { Pen } from './pen.js';

/** What everything is drawn with. */
export interface Frame {
  readonly pen: Pen;
  readonly world: World;
  readonly particles: Particles;
  /** Seconds since the page opened, and since the last frame. */
  readonly time: number;
  readonly seconds: number;
  /** How far this frame lies between the last two ticks. */
  readonly alpha: number;
}

const pose = new Float64Array(3);

export function poseOf({ world, alpha }: Frame, entity: Entity): Vec2 & { angle: number } {
  world.physics.readPoses2D([world.ecs.get(entity, registry.body)], pose, alpha);
  return { x: pose[0]!, y: pose[1]!, angle: pose[2]! };
}
