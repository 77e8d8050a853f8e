import type { Block } from '@orrery/runtime';
import { type BlockCache, type BlockSlot, IdPool, OrreryError, show } from '@orrery/runtime/engine';
import type { Space } from '../space.js';

/** One stay in a slot. Handles hold it, so they stay dead even if a rewind issues their id again. */
export interface Entry<T extends number> {
  readonly id: T;
  readonly slot: number;
  readonly space: Space;
}

export interface SavedRoster<T extends number> {
  readonly ids: IdPool<T>;
  readonly block: Block | undefined;
}

/** The ids of joints or of ragdolls. Until the first is issued, it adds nothing to a checkpoint. */
export class Roster<T extends number> {
  readonly #noun: string;
  readonly #slot: BlockSlot;
  #ids = new IdPool<T>();
  #entries: (Entry<T> | undefined)[] = [];

  constructor(cache: BlockCache, noun: string) {
    this.#noun = noun;
    this.#slot = cache.add(`${noun}-ids`, () =>
      this.slotCount > 0 ? { fields: this.#ids.save() } : undefined,
    );
  }

  get slotCount(): number {
    return this.#ids.slotCount;
  }

  at(slot: number): Entry<T> | undefined {
    return this.#entries[slot];
  }

  find(id: unknown): Entry<T> | undefined {
    return this.#ids.has(id) ? this.#entries[IdPool.slotOf(id)] : undefined;
  }

  list(space?: Space): T[] {
    return this.#entries.flatMap((entry) =>
      entry && (space ?? entry.space) === entry.space ? entry.id : [],
    );
  }

  require(operation: string, id: unknown): Entry<T> {
    const entry = this.find(id);
    if (entry) return entry;
    const problem = `no ${this.#noun} has the id ${show(id)}. It may have been destroyed.`;
    throw new OrreryError(`unknown-${this.#noun}`, operation, problem);
  }

  holds(entry: Entry<T>): boolean {
    return this.#entries[entry.slot] === entry;
  }

  /** For a handle. */
  requireHeld(operation: string, entry: Entry<T>): number {
    if (this.holds(entry)) return entry.slot;
    const problem = `${this.#noun} ${entry.id} has been destroyed, reset or rewound away. Check isAlive, or get a fresh handle by id.`;
    throw new OrreryError('stale-handle', operation, problem);
  }

  add(space: Space): Entry<T> {
    const id = this.#ids.allocate();
    const entry = { id, slot: IdPool.slotOf(id), space };
    this.#entries[entry.slot] = entry;
    this.#slot.markChanged();
    return entry;
  }

  remove(slot: number): void {
    this.#ids.free(this.#entries[slot]!.id);
    this.#entries[slot] = undefined;
    this.#slot.markChanged();
  }

  /** Takes its block out of `blocks`. */
  plan(blocks: Map<string, Block>): SavedRoster<T> {
    const block = blocks.get(this.#slot.key);
    blocks.delete(this.#slot.key);
    if (this.#slot.holds(block)) return { ids: this.#ids, block };
    return { ids: block ? IdPool.load<T>(block.fields) : new IdPool<T>(), block };
  }

  isSame({ ids }: SavedRoster<T>): boolean {
    return ids === this.#ids;
  }

  /** An entry goes on if its id is alive in the same dimension. */
  load({ ids, block }: SavedRoster<T>, spaceAt: (slot: number) => Space): void {
    this.#ids = ids;
    this.#slot.adopt(block);
    this.#entries = Array.from({ length: ids.slotCount }, (_, slot) => {
      const [id, held] = [ids.idAt(slot), this.#entries[slot]];
      if (id === undefined) return undefined;
      return held?.id === id && held.space === spaceAt(slot) ? held : { id, slot, space: spaceAt(slot) };
    });
  }
}
