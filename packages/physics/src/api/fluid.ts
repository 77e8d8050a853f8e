import { OrreryError } from '@orrery/runtime/engine';
import type { ColliderProperties } from '../bodies/options.js';
import type { FluidProperties } from '../forces/fluids.js';
import { type Dimension, present } from '../space.js';
import { Collider } from './collider.js';
import type { ColliderReference } from './collider-reference.js';

/** A trigger that buoys up and drags the dynamic bodies in it. */
export class Fluid<D extends Dimension = '3d'> extends Collider<D> {
  readonly #ref: ColliderReference<D>;

  /** @internal */
  constructor(reference: ColliderReference<D>) {
    super(reference);
    this.#ref = reference;
  }

  get properties(): Required<FluidProperties<D>> {
    const { id } = this.#ref.require('properties');
    const { substance } = this.#ref.layers.fluids.states.get(id) ?? {};
    if (substance) return { ...substance, flow: present(this.#ref.space, substance.flow) };
    throw new OrreryError('stale-handle', 'properties', `since a restore, collider ${id} is not a fluid.`);
  }

  override configure(properties: FluidProperties<D> & ColliderProperties<D>): void {
    this.#ref.run('configureFluid', properties);
  }
}
