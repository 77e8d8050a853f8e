import { invalidArgument, OrreryError } from '@orrery/runtime/engine';
import type { ColliderProperties } from '../bodies/options.js';
import type { CharacterProperties } from '../characters/options.js';
import type { CharacterContact, CharacterState } from '../characters/state.js';
import { CHARACTER_SHAPES } from '../characters/store.js';
import type { Ground } from '../grounding/grounding.js';
import type { Shape } from '../shapes/types.js';
import { type Dimension, present, type Vector } from '../space.js';
import { Collider } from './collider.js';
import type { ColliderReference } from './collider-reference.js';

/**
 * A character controller: an upright capsule or box that walks, climbs steps and slopes, and pushes and is pushed by
 * bodies. It moves after the solver, so it rides a platform of any speed. A teleport or `deactivate` ends its fall.
 */
export class Character<D extends Dimension = '3d'> extends Collider<D> {
  readonly #ref: ColliderReference<D>;

  /** @internal */
  constructor(reference: ColliderReference<D>) {
    super(reference);
    this.#ref = reference;
  }

  /** Also false once a restore has given its id to an ordinary body. */
  override get isAlive(): boolean {
    return this.#ref.isAlive && this.#ref.layers.characters.has(this.id);
  }

  get ground(): Ground<D> | undefined {
    return this.#ref.ground('ground');
  }

  get isGrounded(): boolean {
    return this.#ref.ground('isGrounded') !== undefined;
  }

  /** When the last tick began. */
  get wasGrounded(): boolean {
    this.#ref.slot('wasGrounded');
    return this.#ref.layers.grounding.wasGrounded(this.id);
  }

  /** Metres a second over the last tick, with that of any platform. */
  get velocity(): Vector<D> {
    return present(this.#ref.space, this.#state('velocity').velocity);
  }

  get walkVelocity(): Vector<D> {
    return present(this.#ref.space, this.#state('walkVelocity').walk);
  }

  /** What it met in the last tick, scenery included. */
  get contacts(): CharacterContact<D>[] {
    const { space } = this.#ref;
    return this.#state('contacts').contacts.map((contact) => ({
      ...contact,
      point: present(space, contact.point),
      normal: present(space, contact.normal),
    }));
  }

  /** Whether, in the last tick, a heavy or kinematic body pressed on it while it had no way out. */
  get isCrushed(): boolean {
    return this.#state('isCrushed').isCrushed;
  }

  get properties(): Required<CharacterProperties> {
    return { ...this.#state('properties').traits };
  }

  /** Metres a second, relative to its ground, until it is set again. Under gravity, only the level part counts. */
  setWalkVelocity(velocity: Vector<D>): void {
    this.#ref.run('setWalkVelocity', { velocity });
  }

  /** Leaves upwards at so many metres a second. It works in the air too, so check `isGrounded` first. */
  jump(speed: number): void {
    this.#ref.run('jump', { speed });
  }

  /** Newton seconds in any direction, on top of its walk. Upwards, it leaves the ground. */
  applyImpulse(impulse: Vector<D>): void {
    this.#ref.run('pushCharacter', { impulse });
  }

  /** Lets it fall through the one-way platform that it stands on. On other ground, it does nothing. */
  dropThrough(): void {
    this.#ref.run('dropCharacter');
  }

  override configure(properties: CharacterProperties & ColliderProperties<D>): void {
    this.#ref.run('configureCharacter', properties);
  }

  /** Another capsule or box, as for crouching. */
  override setShape(shape: Shape<D>): void {
    if (!CHARACTER_SHAPES.includes(shape?.type))
      throw invalidArgument('setShape', "a character's shape is a capsule or a box.");
    super.setShape(shape);
  }

  override setScale(): never {
    throw invalidArgument('setScale', 'a character has no scale. Give it another capsule with setShape.');
  }

  override setAgent(): never {
    throw invalidArgument(
      'setAgent',
      'a character moves itself, so it has no agent. Draw it with readPoses.',
    );
  }

  #state(operation: string): CharacterState {
    const slot = this.#ref.slot(operation);
    if (this.isAlive) return this.#ref.layers.characters.stateAt(slot);
    const problem = `since a restore, collider ${this.id} is not a character. Check isAlive, or use getBody.`;
    throw new OrreryError('stale-handle', operation, problem);
  }
}
