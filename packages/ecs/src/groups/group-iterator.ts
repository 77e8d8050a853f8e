import type { Entity } from '../entity.js';
import type { GroupHost, GroupState } from './group-state.js';

/** One loop over a group. `for…of` calls `return` when it is left early, so the loop always closes. */
export class GroupIterator implements Iterator<Entity, undefined> {
  readonly #host: GroupHost;
  readonly #group: GroupState;
  readonly #epoch: number;
  /** The next slot to look at, or -1 once the loop has ended. */
  #from = 0;

  constructor(host: GroupHost, group: GroupState) {
    this.#host = host;
    this.#group = group;
    this.#epoch = host.loops.open();
  }

  next(): IteratorResult<Entity, undefined> {
    const slot = this.#advance();
    // One object literal for both cases lets the optimiser do without the object.
    const value = slot < 0 ? undefined : this.#host.entities.entityAt(slot);
    return { value, done: slot < 0 } as IteratorResult<Entity, undefined>;
  }

  return(): IteratorResult<Entity, undefined> {
    if (this.#from >= 0) {
      this.#from = -1;
      this.#host.loops.close(this.#epoch);
    }
    return { value: undefined, done: true };
  }

  #advance(): number {
    if (this.#from < 0) return -1;
    this.#host.loops.requireCurrent(this.#epoch);
    const group = this.#group;
    let slot = group.matching.next(this.#from);
    while (slot >= 0 && !group.wasMember(slot)) slot = group.matching.next(slot + 1);
    if (slot < 0) this.return();
    else this.#from = slot + 1;
    return slot;
  }
}
