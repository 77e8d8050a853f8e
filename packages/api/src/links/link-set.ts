import type { LinkSet as StoredLinkSet } from '@orrery/atmos-core/internal';
import { frozenCopy } from '@orrery/runtime/engine';
import { staleHandle } from '../engine/lookup.js';
import type { WorldState } from '../engine/world-state.js';
import type { AtmosLink } from './link.js';

export type LinkSetId = number & { readonly __brand: 'link-set' };

/** A portal, a dock or any other batch of links, which come and go together. */
export class LinkSet {
  readonly id: LinkSetId;
  readonly #state: WorldState;
  readonly #set: StoredLinkSet;

  /** @internal */
  constructor(state: WorldState, set: StoredLinkSet) {
    this.id = set.id as LinkSetId;
    this.#state = state;
    this.#set = set;
  }

  /** True until the tick after `destroy`, or until one of its chunks or simulations goes. */
  get isAlive(): boolean {
    return !this.#state.core.isDisposed && this.#state.gas.links.get(this.id) === this.#set;
  }

  /** `pending` and `closing` last until the next tick starts. */
  get status(): 'pending' | 'active' | 'closing' {
    const { status } = this.#live('status');
    return status === 'cancelled' ? 'closing' : status;
  }

  /** In canonical order. */
  get links(): readonly AtmosLink[] {
    return frozenCopy('links', 'links', this.#live('links').links) as readonly AtmosLink[];
  }

  get openFraction(): number {
    return this.#live('openFraction').openFraction;
  }

  /** Works a valve. It applies at once, and is no change of topology. */
  setOpenFraction(openFraction: number): void {
    this.#state.core.run('setOpenFraction', { id: this.#live('setOpenFraction').id, openFraction });
  }

  /** Removes the links when the next tick starts. */
  destroy(): void {
    this.#state.core.run('destroyLinks', { id: this.#live('destroy').id });
  }

  #live(operation: string): StoredLinkSet {
    this.#state.core.requireAlive(operation);
    if (!this.isAlive) throw staleHandle(operation, 'link set');
    return this.#set;
  }
}
