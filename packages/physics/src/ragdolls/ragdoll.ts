import type { ColliderId } from '../bodies/store.js';
import type { World } from '../context/world.js';
import type { JointId } from '../joints/store.js';
import type { Dimension, Space } from '../space.js';
import { DYNAMIC } from '../state/codes.js';
import type { Entry } from '../state/roster.js';
import { linkSlotsOf } from './commands.js';
import type { RagdollId, RagdollRecord, SelfCollision } from './store.js';

/** Bodies and their joints, which change role together. */
export class Ragdoll<D extends Dimension = '3d'> {
  readonly id: RagdollId;
  readonly dimension: D;
  readonly #world: World;
  readonly #entry: Entry<RagdollId>;

  private constructor(world: World, entry: Entry<RagdollId>) {
    this.id = entry.id;
    this.dimension = entry.space.dimension as D;
    this.#world = world;
    this.#entry = entry;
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

  /** False once it has been destroyed, reset or rewound away. Everything else then throws. */
  get isAlive(): boolean {
    return !this.#world.core.isDisposed && this.#world.ragdolls.roster.holds(this.#entry);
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
    this.#world.core.requireAlive(operation);
    return this.#world.ragdolls.roster.requireHeld(operation, this.#entry);
  }

  #record(operation: string): RagdollRecord {
    return this.#world.ragdolls.at(this.#slot(operation));
  }
}
