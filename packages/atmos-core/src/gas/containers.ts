import {
  type BlockCache,
  type BlockSlot,
  badCheckpoint,
  IdPool,
  IdTable,
  isRecord,
  requireField,
  requireNumber,
  type SavedBlocks,
} from '@orrery/runtime/engine';
import type { Watchers } from '../storage/watchers.js';
import { amountField, checkQuanta, gasIdsIn } from './gas-blocks.js';
import { type Identity, isSameObject, readIdentity } from './identity.js';
import { Parcel, type Vessel } from './parcel.js';
import type { GasSpec } from './rules.js';

/** A container's volume, in m³. */
export const MIN_VOLUME = 1e-6;
export const MAX_VOLUME = 1e9;

const PREFIX = 'container/';
const keyOf = (id: number): string => PREFIX + IdPool.slotOf(id);

type Home = { readonly cache: BlockCache; readonly watchers: Watchers };

/** Gas outside the grid, such as a canister's. */
export class Container implements Vessel {
  readonly id: number;
  readonly slot: BlockSlot;
  identity: Identity;
  volume: number;
  contents: Parcel;
  isAlive: boolean = true;
  readonly #watchers: Watchers;

  constructor(id: number, volume: number, gases: readonly GasSpec[], { cache, watchers }: Home) {
    this.#watchers = watchers;
    this.id = id;
    this.volume = volume;
    this.contents = new Parcel(gases);
    this.slot = cache.add(keyOf(id), () => {
      const { amounts, energy, gases: held } = this.contents;
      const fields: Record<string, Float64Array> = { energy: Float64Array.of(energy) };
      held.forEach(({ name }, gas) => {
        if (amounts[gas] !== 0) fields[amountField(name)] = amounts.slice(gas, gas + 1);
      });
      return { header: { volume: this.volume, identity: this.identity }, fields };
    });
  }

  read(out: Parcel): Parcel {
    return out.copyFrom(this.contents);
  }

  prepare(): void {}

  write(contents: Parcel): void {
    this.contents.copyFrom(contents);
    this.markChanged();
  }

  markChanged(): void {
    this.slot.markChanged();
    this.#watchers.containerChanged(this.id);
  }
}

/** A world's containers. */
export class Containers {
  readonly #ids: IdTable;
  readonly #byId = new Map<number, Container>();
  readonly #home: Home;
  /** By kind of process: the one that last ran, and the ids of the containers that have changed since. */
  readonly #unsettled = new Map<string, { process: object; ids: Set<number> }>();

  constructor(home: Home) {
    this.#home = home;
    home.watchers.add({
      containerChanged: (id) => {
        for (const { ids } of this.#unsettled.values()) {
          if (this.#byId.get(id)?.isAlive) ids.add(id);
          else ids.delete(id);
        }
      },
    });
    this.#ids = new IdTable(home.cache, 'container-ids');
  }

  /** In an order that depends on history, so only for work in which order does not matter. */
  values(): IterableIterator<Container> {
    return this.#byId.values();
  }

  /** Those that a process may change. One that it has left alone, and that has not changed since, it would again. */
  takeUnsettled(kind: string, process: object): readonly Container[] {
    const last = this.#unsettled.get(kind);
    if (last?.process !== process) {
      this.#unsettled.set(kind, { process, ids: new Set() });
      return [...this.values()];
    }
    const containers = Array.from(last.ids, (id) => this.#byId.get(id)!);
    if (containers.length > 0) last.ids.clear();
    return containers;
  }

  get(id: number): Container | undefined {
    return this.#byId.get(id);
  }

  create(volume: number, gases: readonly GasSpec[], id: number = this.#ids.allocate()): Container {
    const container = new Container(id, volume, gases, this.#home);
    this.#byId.set(id, container);
    container.markChanged();
    return container;
  }

  destroy(container: Container): void {
    this.#ids.free(container.id);
    this.#drop(container);
  }

  setGases(gases: readonly GasSpec[]): void {
    for (const container of this.values()) {
      const old = container.contents;
      container.contents = new Parcel(gases);
      container.contents.energy = old.energy;
      gases.forEach(({ name }, id) => {
        container.contents.amounts[id] = old.amounts[old.gases.findIndex((gas) => gas.name === name)] ?? 0;
      });
    }
  }

  /** Takes its changes out of `blocks`, checks them, and returns the function that loads them. */
  planRestore(blocks: SavedBlocks, gases: readonly GasSpec[]): () => void {
    const ids = this.#ids.plan(blocks);
    const saved = blocks.takeChanges(PREFIX).flatMap(([key, block]) => {
      if (!block) return [];
      const id = ids.idAt(Number(key.slice(PREFIX.length)));
      if (id === undefined || key !== keyOf(id)) throw badCheckpoint(`${key} has no id`);
      const header = isRecord(block.header) ? block.header : {};
      const volume = requireNumber(
        'restoreCheckpoint',
        `${block.key}.volume`,
        header.volume,
        MIN_VOLUME,
        MAX_VOLUME,
      );
      const contents = new Parcel(gases);
      checkQuanta(block, 1);
      contents.energy = requireField(block, 'energy', Float64Array)[0]!;
      for (const gas of gasIdsIn(block, gases))
        contents.amounts[gas] = block.fields[amountField(gases[gas]!.name)]![0] as number;
      return { id, identity: readIdentity(block.key, block.header), volume, contents, block };
    });
    if (!blocks.isOwn && saved.length !== ids.countLive()) throw badCheckpoint('a container is missing');
    return () => {
      for (const slot of ids.changedSlots) {
        const held = this.get(this.#ids.idAt(slot)!);
        if (held) this.#drop(held);
      }
      ids.load();
      for (const { id, identity, volume, contents, block } of saved) {
        const held = this.get(id);
        if (held && !isSameObject(held.identity, identity)) this.#drop(held);
        const container = this.get(id) ?? this.create(volume, gases, id);
        Object.assign(container, { identity, volume, contents });
        container.markChanged();
        container.slot.adopt(block);
      }
    };
  }

  #drop(container: Container): void {
    container.isAlive = false;
    container.markChanged();
    container.slot.remove();
    this.#byId.delete(container.id);
  }
}
