import type { Vec3 } from '@orrery/maths';
import { requireOptions } from '@orrery/runtime/engine';
import type { Pose } from '../bodies/options.js';
import type { ColliderId } from '../bodies/store.js';
import type { Ground } from '../grounding/grounding.js';
import { type Dimension, present, type Space, type Vector } from '../space.js';
import type { Field } from '../state/layout.js';
import { Reference } from '../state/reference.js';
import type { Entry } from '../state/roster.js';
import type { World } from '../world/world.js';
import type { Layers } from './layers.js';

/** What a collider's handle holds. Its slot can only be had through a check that it is still alive. */
export class ColliderReference<D extends Dimension> extends Reference<ColliderId> {
  readonly layers: Layers;
  readonly world: World;
  readonly space: Space<D>;

  constructor(layers: Layers, entry: Entry<ColliderId>) {
    const { world } = layers;
    super(world.core, world.colliders.roster, entry);
    this.layers = layers;
    this.world = world;
    this.space = entry.space as Space<D>;
  }

  slot(operation: string): number {
    return this.require(operation).slot;
  }

  is(operation: string, flags: number): boolean {
    return this.world.colliders.is(this.slot(operation), flags);
  }

  int(operation: string, field: Field): number {
    return this.world.colliders.table.getInt(this.slot(operation), field);
  }

  number(operation: string, field: Field): number {
    return this.world.colliders.table.getNumber(this.slot(operation), field);
  }

  vec(operation: string, field: Field): Vec3 {
    return this.world.colliders.table.getVec(this.slot(operation), field);
  }

  vector(operation: string, field: Field): Vector<D> {
    return present(this.space, this.vec(operation, field));
  }

  ground(operation: string): Ground<D> | undefined {
    const ground = this.layers.grounding.groundOf(this.slot(operation));
    return (
      ground && {
        ...ground,
        point: present(this.space, ground.point),
        normal: present(this.space, ground.normal),
      }
    );
  }

  run(type: string, args?: object): void {
    this.world.core.run(type, { ...args, id: this.require(type).id });
  }

  /** Runs a command that sets the pose, and keeps the agent's transform in step. */
  place(type: string, pose: Pose<D>): void {
    const slot = this.slot(type);
    requireOptions(type, pose, ['position', 'rotation']);
    this.layers.agents.place(type, slot, pose, (args) => this.run(type, args));
  }
}
