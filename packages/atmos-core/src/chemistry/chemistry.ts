import type { Containers } from '../gas/containers.js';
import type { Account } from '../gas/ledger.js';
import { OVERFLOW_QUANTA } from '../gas/model.js';
import { Parcel, type Vessel } from '../gas/parcel.js';
import type { GasRules } from '../gas/rules.js';
import type { AwakeChunks, Chunk } from '../storage/chunk.js';
import type { Store } from '../storage/store.js';
import { VoxelVessel } from '../storage/voxel.js';
import { Condensation } from './condensation.js';
import { Flames } from './flames.js';
import { Reaction } from './reaction.js';
import { Reactions } from './reactions.js';

type Process = Reactions | Condensation;
type Vessels = { readonly store: Store; readonly awake: AwakeChunks; readonly containers: Containers };

/** What changes the gas of a voxel or a container where it is. */
export class Chemistry {
  readonly #list: readonly Reaction[];
  readonly #reactions: Reactions;
  readonly #flames: Flames;
  readonly #condensation: Condensation;
  readonly #before: Parcel;
  readonly #after: Parcel;

  constructor(rules: GasRules, deltaSeconds: number) {
    this.#list = rules.reactions.map((spec) => new Reaction(rules, spec));
    this.#reactions = new Reactions(this.#list, rules, deltaSeconds);
    this.#flames = new Flames(this.#list);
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

  spreadFlames({ store, awake }: Vessels): void {
    this.#flames.spread(store, awake.list, this.#burn);
  }

  /** A spark. In a voxel it also lights those beside it, since one alone could burst and cool before the next tick. */
  ignite(store: Store, vessel: Vessel): boolean {
    const first = this.#ignited(vessel);
    if (!first) return false;
    const beside = vessel instanceof VoxelVessel ? vessel.reachable() : [];
    for (const { place, before, after } of [first, ...beside.flatMap((each) => this.#ignited(each) ?? [])]) {
      store.ledger.bookLoss('reacted', before, after);
      place.write(after);
    }
    return true;
  }

  /** What a spark would leave in one place, if anything there burns. It changes no state. */
  #ignited(place: Vessel): { place: Vessel; before: Parcel; after: Parcel } | undefined {
    const before = place.read(this.#before).clone();
    const after = before.clone();
    if (this.#list.filter((reaction) => reaction.ignite(after, place.volume)).length === 0) return undefined;
    after.requireWithin('ignite');
    place.prepare('ignite', after);
    return { place, before, after };
  }

  readonly #burn = (chunk: Chunk, slot: number, reaction: Reaction, share: number): boolean => {
    const gas = chunk.read(slot, this.#after);
    if (!reaction.burn(gas, share)) return false;
    this.#store(chunk, slot, 'reacted');
    return true;
  };

  #run({ store, awake, containers }: Vessels, process: Process, account: Account): void {
    const after = this.#after;
    for (const chunk of awake.list) {
      if (!process.canHappenAmong(chunk.amounts)) continue;
      // Temperatures rule out most voxels, and the kernel finds them far sooner than reading each voxel would.
      const { scratch } = store.batch;
      const highest = store.kernel.measureTemperatures(chunk.record, scratch);
      const { slots } = chunk.layout;
      for (let index = process.findNext(chunk, scratch, highest, 0); index >= 0; ) {
        const slot = slots[index]!;
        if (process.apply(chunk.read(slot, after), store.rules.voxelVolume))
          this.#store(chunk, slot, account);
        index = process.findNext(chunk, scratch, highest, index + 1);
      }
    }
    for (const container of containers.takeUnsettled(account, process)) {
      if (!process.apply(container.read(after), container.volume)) continue;
      this.#book(store, account, container.contents);
      container.write(after);
    }
  }

  #store(chunk: Chunk, slot: number, account: Account): void {
    this.#book(chunk.store, account, chunk.read(slot, this.#before));
    chunk.write(slot, this.#after);
  }

  #book(store: Store, account: Account, before: Parcel): void {
    const after = this.#after;
    if (after.amount === 0) after.energy = 0;
    after.requireWithin('tick', OVERFLOW_QUANTA);
    store.ledger.bookLoss(account, before, after);
  }
}
