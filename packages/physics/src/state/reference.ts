import { OrreryError } from '@orrery/runtime/engine';
import { type Entry, FIRST_TRUE_IDENTITY, type Roster } from './roster.js';

/** The context or grid world that a roster belongs to. */
interface Owner {
  readonly isDisposed: boolean;
  requireAlive(operation: string): void;
}

/**
 * What a handle holds: an object, whichever branch of history the world is on. It is found anew on each use, so
 * a restore need not know the handles.
 */
export class Reference<T extends number> {
  readonly #owner: Owner;
  readonly #roster: Roster<T>;
  readonly #original: Entry<T>;
  #latest: Entry<T>;

  constructor(owner: Owner, roster: Roster<T>, entry: Entry<T>) {
    this.#owner = owner;
    this.#roster = roster;
    this.#original = entry;
    this.#latest = entry;
  }

  get isAlive(): boolean {
    return !this.#owner.isDisposed && this.#find() !== undefined;
  }

  /** The object as it is, or as it was last seen. */
  get entry(): Entry<T> {
    return this.#find() ?? this.#latest;
  }

  require(operation: string): Entry<T> {
    this.#owner.requireAlive(operation);
    const entry = this.#find();
    if (entry) return entry;
    const problem = `${this.#roster.noun} ${this.#latest.id} has been destroyed, reset or rewound away. Check isAlive, or get a fresh handle by id.`;
    throw new OrreryError('stale-handle', operation, problem);
  }

  #find(): Entry<T> | undefined {
    const original = this.#original;
    const held = this.#roster.at(original.slot);
    const found = held?.identity === original.identity ? held : this.#findInSave(held);
    if (found?.space !== original.space || found.kind !== original.kind) return undefined;
    this.#latest = found;
    return found;
  }

  /** What stands for the object in a save that was made by other code. `held` is what has its slot. */
  #findInSave(held: Entry<T> | undefined): Entry<T> | undefined {
    const { id, key, source, isDestroyed } = this.#original;
    if (isDestroyed && source !== 'set-up') return undefined;
    const namesake = key === undefined ? undefined : this.#roster.findKey(key);
    if (namesake) return namesake.source === 'restore' ? namesake : undefined;
    // A save without identities has only ids to go by. Of its objects, colliders alone could have keys.
    const goesById = source === 'set-up' && (key === undefined || this.#roster.noun !== 'collider');
    const isOld = held?.id === id && held.identity < FIRST_TRUE_IDENTITY && held.key === undefined;
    return goesById && isOld ? held : undefined;
  }
}

/** Names one collider, joint, ragdoll or grid, and never another. */
export abstract class Handle<Id extends number> {
  readonly #ref: Reference<Id>;

  /** @internal */
  constructor(reference: Reference<Id>) {
    this.#ref = reference;
  }

  /** It changes only if a restore finds its `key` on an object with another id. */
  get id(): Id {
    return this.#ref.entry.id;
  }

  /**
   * Tells it from whatever has its id on another branch of history. It follows from the id, the tick and what the
   * object was created as. It is saved, and the same on every peer.
   */
  get identity(): number {
    return this.#ref.entry.identity;
  }

  get key(): string | undefined {
    return this.#ref.require('key').key;
  }

  /** False while it is destroyed, reset or rewound away. It can then be neither read nor changed. */
  get isAlive(): boolean {
    return this.#ref.isAlive;
  }
}
