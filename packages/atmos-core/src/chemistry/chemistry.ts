import type { Containers } from '../gas/containers.js';
import type { Account } from '../gas/ledger.js';
import { OVERFLOW_QUANTA } from '../gas/model.js';
import { Parcel } from '../gas/parcel.js';
import type { GasRules } from '../gas/rules.js';
import type { AwakeChunks } from '../storage/chunk.js';
import type { Store } from '../storage/store.js';
import { Condensation } from './condensation.js';
import { Reactions } from './reactions.js';

type Process = Reactions | Condensation;
type Vessels = { readonly store: Store; readonly awake: AwakeChunks; readonly containers: Containers };

/** The stages that act on each awake voxel and each container by itself. */
export class Chemistry {
  readonly #reactions: Reactions;
  readonly #condensation: Condensation;
  readonly #before: Parcel;
  readonly #after: Parcel;

  constructor(rules: GasRules, deltaSeconds: number) {
    this.#reactions = new Reactions(rules, deltaSeconds);
    this.#condensation = new Condensation(rules);
    this.#before = new Parcel(rules.gases);
    this.#after = new Parcel(rules.gases);
  }

  react(vessels: Vessels): void {
    this.#run(vessels, this.#reactions, 'reacted');
  }

  condense(vessels: Vessels): void {
    this.#run(vessels, this.#condensation, 'condensed');
  }

  #run({ store, awake, containers }: Vessels, process: Process, account: Account): void {
    const after = this.#after;
    for (const chunk of awake.list) {
      if (!process.canHappenAmong(chunk.amounts)) continue;
      for (const slot of chunk.layout.slots) {
        if (!process.apply(chunk.read(slot, after), store.rules.voxelVolume)) continue;
        this.#book(store, account, chunk.read(slot, this.#before));
        chunk.write(slot, after);
      }
    }
    for (const container of containers.values()) {
      if (!process.apply(container.read(after), container.volume)) continue;
      this.#book(store, account, container.contents);
      container.write(after);
    }
  }

  #book(store: Store, account: Account, before: Parcel): void {
    const after = this.#after;
    if (after.amount === 0) after.energy = 0;
    after.requireWithin('tick', OVERFLOW_QUANTA);
    store.ledger.bookLoss(account, before, after);
  }
}
