import type { Block } from '@orrery/runtime';
import {
  type BlockCache,
  type BlockSlot,
  badCheckpoint,
  IdPool,
  isRecord,
  requireField,
} from '@orrery/runtime/engine';
import { OVERFLOW_QUANTA } from './model.js';
import { Parcel, type Vessel } from './parcel.js';
import type { GasSpec } from './rules.js';

export const AMOUNT_PREFIX = 'amount/';

/** The name of a gas's field in a block. Gases go by name, so a block does not depend on registry order. */
export function amountField(name: string): string {
  return AMOUNT_PREFIX + name;
}

/** The gases that a block holds, checked against the registry that comes with it. */
export function gasIdsIn(block: Block, gases: readonly GasSpec[]): number[] {
  return Object.keys(block.fields)
    .filter((field) => field.startsWith(AMOUNT_PREFIX))
    .map((field) => {
      const id = gases.findIndex(({ name }) => amountField(name) === field);
      if (id < 0) throw badCheckpoint(`${block.key}.${field} is not a gas of its configuration`);
      return id;
    });
}

/** A block's field of whole quanta. Only flows may be negative. */
export function requireQuanta(block: Block, name: string, length: number): Float64Array {
  const values = requireField(block, name, Float64Array, length);
  const min = name.startsWith('flow') ? -4 * OVERFLOW_QUANTA : 0;
  const index = values.findIndex(
    (value) => !Number.isInteger(value) || value < min || value > 7 * OVERFLOW_QUANTA,
  );
  if (index >= 0) throw badCheckpoint(`${block.key}.${name}[${index}] is ${values[index]}`);
  return values;
}

/** Gas outside the grid, such as a canister's. */
export class Container implements Vessel {
  readonly id: number;
  readonly slot: BlockSlot;
  volume: number;
  contents: Parcel;
  isAlive: boolean = true;

  constructor(id: number, volume: number, gases: readonly GasSpec[], cache: BlockCache) {
    this.id = id;
    this.volume = volume;
    this.contents = new Parcel(gases);
    this.slot = cache.add(`container/${IdPool.slotOf(id)}`, () => {
      const { amounts, energy, gases: held } = this.contents;
      const fields: Record<string, Float64Array> = { energy: Float64Array.of(energy) };
      held.forEach(({ name }, gas) => {
        if (amounts[gas] !== 0) fields[amountField(name)] = amounts.slice(gas, gas + 1);
      });
      return { header: { volume: this.volume }, fields };
    });
  }

  read(out: Parcel): Parcel {
    return out.copyFrom(this.contents);
  }

  prepare(): void {}

  write(contents: Parcel): void {
    this.contents.copyFrom(contents);
    this.slot.markChanged();
  }
}

/** A world's containers. */
export class Containers {
  ids: IdPool = new IdPool();
  readonly #byId = new Map<number, Container>();
  readonly #cache: BlockCache;

  constructor(cache: BlockCache) {
    this.#cache = cache;
  }

  /** In an order that depends on history, so only for work in which order does not matter. */
  values(): IterableIterator<Container> {
    return this.#byId.values();
  }

  get(id: number): Container | undefined {
    return this.#byId.get(id);
  }

  create(volume: number, gases: readonly GasSpec[], id: number = this.ids.allocate()): Container {
    const container = new Container(id, volume, gases, this.#cache);
    this.#byId.set(id, container);
    return container;
  }

  destroy(container: Container): void {
    this.ids.free(container.id);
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

  /** Checks a checkpoint's containers, and returns the function that loads them. */
  planRestore(ids: IdPool, blocks: readonly Block[], gases: readonly GasSpec[]): () => void {
    const saved = blocks.map((block) => {
      const id = ids.idAt(Number(block.key.slice('container/'.length)));
      const volume = isRecord(block.header) ? block.header.volume : undefined;
      if (id === undefined || typeof volume !== 'number' || !(volume > 0 && volume < Infinity)) {
        throw badCheckpoint(`${block.key} has no id or no volume`);
      }
      const contents = new Parcel(gases);
      contents.energy = requireQuanta(block, 'energy', 1)[0]!;
      for (const gas of gasIdsIn(block, gases)) {
        contents.amounts[gas] = requireQuanta(block, amountField(gases[gas]!.name), 1)[0]!;
      }
      return { id, volume, contents, block };
    });
    return () => {
      this.ids = ids;
      const kept = new Set(saved.map(({ id }) => id));
      for (const container of this.values()) if (!kept.has(container.id)) this.#drop(container);
      for (const { id, volume, contents, block } of saved) {
        const container = this.get(id) ?? this.create(volume, gases, id);
        Object.assign(container, { volume, contents });
        container.slot.adopt(block);
      }
    };
  }

  #drop(container: Container): void {
    container.isAlive = false;
    container.slot.remove();
    this.#byId.delete(container.id);
  }
}
