import { GAS_TRANSPORT, type LinkSet as StoredLinkSet, THERMAL_TRANSPORT } from '@orrery/atmos-core/internal';
import { frozenCopy } from '@orrery/runtime/engine';
import { staleHandle } from '../engine/lookup.js';
import type { WorldEngine } from '../engine/world-engine.js';
import type { CellRef } from '../positions.js';

export type LinkSetId = number & { readonly __brand: 'link-set' };

/** What may cross a link. The bits from `firstHostFlag` up to 2^30 mean whatever your solvers make of them. */
export const linkFlags: {
  /** Pressure flow, diffusion, and the heat that the gas carries. */
  readonly gas: number;
  /** Conduction. */
  readonly thermal: number;
  readonly all: number;
  readonly firstHostFlag: number;
} = {
  gas: GAS_TRANSPORT,
  thermal: THERMAL_TRANSPORT,
  all: GAS_TRANSPORT | THERMAL_TRANSPORT,
  firstHostFlag: 4,
};

/** A link has no direction: its endpoints are in canonical order, whichever way they were given. */
export interface AtmosLink {
  readonly first: CellRef;
  readonly second: CellRef;
  readonly flags: number;
}

export interface LinkOptions {
  /** For links that state none. Default `linkFlags.all`. */
  readonly flags?: number | undefined;
  /** From 0 to 1. Scales flow and diffusion, never conduction. Default 1. */
  readonly openFraction?: number | undefined;
}

/** A portal, a dock or any other batch of links, which come and go together. */
export class LinkSet {
  readonly id: LinkSetId;
  readonly #engine: WorldEngine;
  readonly #set: StoredLinkSet;

  /** @internal */
  constructor(engine: WorldEngine, set: StoredLinkSet) {
    this.id = set.id as LinkSetId;
    this.#engine = engine;
    this.#set = set;
  }

  /** True until the tick after `destroy`, or until one of its chunks or simulations goes. */
  get isAlive(): boolean {
    return !this.#engine.core.isDisposed && this.#engine.gas.links.get(this.id) === this.#set;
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
    this.#engine.core.run('setOpenFraction', { id: this.#live('setOpenFraction').id, openFraction });
  }

  /** Removes the links when the next tick starts. */
  destroy(): void {
    this.#engine.core.run('destroyLinks', { id: this.#live('destroy').id });
  }

  #live(operation: string): StoredLinkSet {
    this.#engine.core.requireAlive(operation);
    if (!this.isAlive) throw staleHandle(operation, 'link set');
    return this.#set;
  }
}
