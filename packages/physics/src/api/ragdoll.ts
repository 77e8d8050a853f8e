import type { ColliderId } from '../bodies/store.js';
import type { JointId } from '../joints/store.js';
import { linkSlotsOf } from '../ragdolls/commands.js';
import type { RagdollId, RagdollRecord, SelfCollision } from '../ragdolls/store.js';
import type { Dimension } from '../space.js';
import { DYNAMIC } from '../state/codes.js';
import { Handle, type Reference } from '../state/reference.js';
import type { World } from '../world/world.js';

/** Bodies and their joints, which change motion type together. It outlives its links, until `destroy`. */
export class Ragdoll<D extends Dimension = '3d'> extends Handle<RagdollId> {
  readonly dimension: D;
  readonly #world: World;
  readonly #ref: Reference<RagdollId>;

  /** @internal */
  constructor(world: World, reference: Reference<RagdollId>) {
    super(reference);
    this.dimension = reference.entry.space.dimension as D;
    this.#world = world;
    this.#ref = reference;
  }

  /** In the order given, without those that have been destroyed. */
  get linkIds(): ColliderId[] {
    return this.#record('linkIds').links.filter((id) => this.#world.colliders.find(id));
  }

  get jointIds(): JointId[] {
    return this.#record('jointIds').joints.filter((id) => this.#world.joints.roster.find(id));
  }

  get selfCollision(): SelfCollision {
    return this.#record('selfCollision').selfCollision;
  }

  get isDynamic(): boolean {
    const [first] = linkSlotsOf(this.#world, this.#slot('isDynamic'));
    return first !== undefined && this.#world.colliders.is(first, DYNAMIC);
  }

  /** Hands every link to the solver, with the velocity that the host was giving it. Only between ticks. */
  activateDynamic(): void {
    this.#slot('activateDynamic');
    this.#world.core.run('switchRagdoll', { id: this.id, isDynamic: true });
  }

  /** Stops every link, and hands it to the host. Only between ticks. */
  deactivateToKinematic(): void {
    this.#slot('deactivateToKinematic');
    this.#world.core.run('switchRagdoll', { id: this.id, isDynamic: false });
  }

  /** Destroys its joints. The links stay, as ordinary bodies. */
  destroy(): void {
    this.#slot('destroyRagdoll');
    this.#world.core.run('destroyRagdoll', { id: this.id });
  }

  #slot(operation: string): number {
    return this.#ref.require(operation).slot;
  }

  #record(operation: string): RagdollRecord {
    return this.#world.ragdolls.at(this.#slot(operation));
  }
}
