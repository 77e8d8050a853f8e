import type { ColliderId } from '../bodies/store.js';
import type { World } from '../context/world.js';
import type { JointId } from '../joints/store.js';
import type { Dimension, Space } from '../space.js';
import { DYNAMIC } from '../state/codes.js';
import { Reference } from '../state/reference.js';
import type { Entry } from '../state/roster.js';
import { linkSlotsOf } from './commands.js';
import type { RagdollId, RagdollRecord, SelfCollision } from './store.js';

/** Bodies and their joints, which change role together. */
export class Ragdoll<D extends Dimension = '3d'> {
  readonly dimension: D;
  readonly #world: World;
  readonly #ref: Reference<RagdollId>;

  private constructor(world: World, entry: Entry<RagdollId>) {
    this.dimension = entry.space.dimension as D;
    this.#world = world;
    this.#ref = new Reference(world.core, world.ragdolls.roster, entry);
  }

  /** @internal */
  static find<D extends Dimension>(
    operation: string,
    world: World,
    space: Space<D>,
    id: RagdollId,
  ): Ragdoll<D> | undefined {
    world.core.requireAlive(operation);
    const entry = world.ragdolls.roster.find(id);
    return entry?.space === space ? new Ragdoll(world, entry) : undefined;
  }

  /** It changes only if a restore finds its `key` on another ragdoll. */
  get id(): RagdollId {
    return this.#ref.entry.id;
  }

  /** Tells it from any other ragdoll that has its id on another branch of history. */
  get identity(): number {
    return this.#ref.entry.identity;
  }

  get key(): string | undefined {
    return this.#ref.require('key').key;
  }

  /** False while it is destroyed or rewound away, and can be neither read nor changed. */
  get isAlive(): boolean {
    return this.#ref.isAlive;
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
