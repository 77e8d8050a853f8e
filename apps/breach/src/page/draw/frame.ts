import type { Entity } from '@orrery/ecs';
import type { Vec2 } from '@orrery/maths';
import type { ColliderId } from '@orrery/physics';
import type { Track } from '@orrery/view';
import { registry } from '../../rules/registry.js';
import type { World } from '../../rules/world.js';
import type { Particles } from './particles.js';
import type { Pen } from './pen.js';

/** What everything is drawn with. */
export interface Frame {
  readonly pen: Pen;
  readonly world: World;
  /** Where to draw the crew and the cargo, between ticks and through rollbacks. */
  readonly bodies: Track<ColliderId>;
  readonly particles: Particles;
  /** Seconds since the page opened, and since the last frame. */
  readonly time: number;
  readonly seconds: number;
  /** How far this frame lies between the last two ticks. */
  readonly alpha: number;
}

export function poseOf({ world, bodies }: Frame, entity: Entity): Vec2 & { angle: number } {
  const { position, angle } = bodies.get(world.ecs.get(entity, registry.body))!;
  return { x: position.x, y: position.y, angle };
}
