import { Fixed64 } from '@orrery/fixed-point';
import { Quat, Vec3 } from '@orrery/maths';
import { OrreryError, requireOptions } from '@orrery/runtime/engine';

import type { BodyProperties } from '../bodies/options.js';
import type { ColliderId } from '../bodies/store.js';
import { BODY } from '../kernel-records.js';
import { type Dimension, present, type Rotation, snapVector, type Vector } from '../space.js';
import { axesOfVehicle, type Build, type Motion, wheelPoseOf } from '../vehicles/drive.js';
import { CONTROL_NAMES, type VehicleControls, type VehicleProperties } from '../vehicles/options.js';
import { Body } from './body.js';
import type { ColliderReference } from './collider-reference.js';

/** A wheel as the last tick left it. */
export interface WheelState<D extends Dimension = '3d'> {
  /** Of its hub, along the body's axes: draw it as a child of the body. */
  readonly position: Vector<D>;
  /** Likewise, with its steering and its rolling. In 3D its axle is X. */
  readonly rotation: Rotation<D>;
  readonly radius: number;
  /** Radians a second, and above 0 while it rolls forwards. */
  readonly spin: number;
  /** What it stands on, if anything. */
  readonly ground: ColliderId | undefined;
  /** Newtons that it bears. */
  readonly load: number;
  /** 0 while it grips, and towards 1 the more it skids or spins. */
  readonly slip: number;
}

/** A body on wheels, each of which is a ray with a spring and a tyre. It faces its own +Z, or +X in 2D. */
export class Vehicle<D extends Dimension = '3d'> extends Body<D> {
  readonly #ref: ColliderReference<D>;

  /** @internal */
  constructor(reference: ColliderReference<D>) {
    super(reference);
    this.#ref = reference;
  }

  /** Metres a second along its nose, and below 0 in reverse. */
  get speed(): number {
    const ref = this.#ref;
    const rotation = ref.world.colliders.table.getQuat(ref.slot('speed'), BODY.rotation);
    const forward = Quat.rotate(rotation, axesOfVehicle(ref.space as never).forward);
    return Fixed64.snap(Vec3.dot(forward, ref.vec('speed', BODY.linearVelocity)));
  }

  get controls(): Required<VehicleControls> {
    return { ...this.#state('controls').controls };
  }

  get properties(): Required<VehicleProperties> {
    return { ...this.#state('properties').build.tuning };
  }

  /** In the order given. By default: front left, front right, rear left and rear right. */
  get wheels(): WheelState<D>[] {
    const { space } = this.#ref;
    const { build, ...motion } = this.#state('wheels');
    return motion.wheels.map(({ angle, spin, load, slip, ground }, i) => {
      const { position, rotation } = wheelPoseOf(space as never, build, motion, i);
      return {
        position: present(space, snapVector(position)),
        rotation: (space.isPlanar ? 0 - angle : rotation) as Rotation<D>,
        radius: build.wheels[i]!.radius,
        spin,
        ground: ground || undefined,
        load,
        slip,
      };
    });
  }

  setControls(controls: VehicleControls): void {
    this.#ref.run('setControls', requireOptions('setControls', controls, CONTROL_NAMES));
  }

  override configure(properties: VehicleProperties & BodyProperties<D>): void {
    this.#ref.run('configureVehicle', properties);
  }

  #state(operation: string): Motion & { readonly build: Build } {
    const { builds, motions } = this.#ref.layers.vehicles;
    const { id } = this.#ref.require(operation);
    const build = builds.get(id);
    if (build) return { ...motions.get(id)!, build };
    throw new OrreryError(
      'stale-handle',
      operation,
      `since a restore, collider ${id} is not a vehicle. Use getBody.`,
    );
  }
}
