import { type BlockCache, type BlockSlot, OrreryError } from '@orrery/runtime/engine';
import { type Entity, entityOf, GENERATION_LIMIT, slotOf } from '../entity.js';
import { Presence } from './presence.js';
import { grown, PAGE_SHIFT, PAGE_SIZE, PAGE_WORDS, SlotSet } from './slot-set.js';

/** Which slots of a page are in use, and which may be used again. */
export function classifySlots(generations: Int32Array): { alive: Int32Array; free: Int32Array } {
  const alive = new Int32Array(PAGE_WORDS);
  const free = new Int32Array(PAGE_WORDS);
  for (let i = 0; i < generations.length; i++) {
    const generation = generations[i]!;
    if (generation & 1) alive[i >> 5]! |= 1 << i;
    else if (generation < GENERATION_LIMIT) free[i >> 5]! |= 1 << i;
  }
  return { alive, free };
}

/**
 * Issues ids. A new entity takes the lowest free slot, so the generations alone decide every later id, and
 * entities stay packed at the start of the columns.
 */
export class EntityTable {
  readonly alive: Presence = new Presence('');
  readonly limit: number;
  /** One more than the highest slot ever used. */
  slotCount: number = 0;
  /** Zero from `slotCount` on. */
  generations: Int32Array = new Int32Array(PAGE_SIZE);
  readonly #cache: BlockCache;
  readonly #blocks: BlockSlot[] = [];
  readonly #free = new SlotSet();
  /** No slot below this is free. */
  #freeFrom = 0;
  /** Column loops in progress. They hold slots, so none that is freed may be used again until they end. */
  #holders = 0;
  #held: number[] = [];

  constructor(cache: BlockCache, limit: number) {
    this.#cache = cache;
    this.limit = limit;
  }

  has(entity: unknown): entity is Entity {
    if (typeof entity !== 'number') return false;
    const slot = slotOf(entity);
    if (slot >= this.slotCount) return false;
    const generation = this.generations[slot]!;
    return (generation & 1) === 1 && entityOf(slot, generation) === entity;
  }

  /** The slot must be in use. */
  entityAt(slot: number): Entity {
    return entityOf(slot, this.generations[slot]!);
  }

  allocate(operation: string): number {
    let slot = this.slotCount;
    if (this.#free.size > 0) {
      slot = this.#free.next(this.#freeFrom);
      this.#free.delete(slot);
      this.#freeFrom = slot + 1;
    } else {
      if (slot >= this.limit) throw this.#overflow(operation);
      this.#reserve(++this.slotCount);
    }
    this.alive.slots.add(slot);
    this.#advance(slot);
    return slot;
  }

  release(slot: number): void {
    this.alive.slots.delete(slot);
    this.#advance(slot);
    if (this.#holders > 0) this.#held.push(slot);
    else this.#recycle(slot);
  }

  holdSlots(): void {
    this.#holders++;
  }

  stopHoldingSlots(): void {
    if (--this.#holders > 0 || this.#held.length === 0) return;
    // A restore may have revived, freed or forgotten any of them.
    for (const slot of this.#held) {
      if (slot < this.slotCount && !this.alive.slots.has(slot) && !this.#free.has(slot)) this.#recycle(slot);
    }
    this.#held = [];
  }

  blockOf(page: number): BlockSlot {
    while (this.#blocks.length <= page) {
      const start = this.#blocks.length * PAGE_SIZE;
      const read = () => {
        const end = Math.min(this.slotCount, start + PAGE_SIZE);
        return end > start ? { fields: { generations: this.generations.slice(start, end) } } : undefined;
      };
      this.#blocks.push(this.#cache.add(`entities:${this.#blocks.length}`, read));
    }
    return this.#blocks[page]!;
  }

  /** For restores, which then set `slotCount`. */
  loadPage(page: number, generations: Int32Array, slots: ReturnType<typeof classifySlots>): void {
    const start = page * PAGE_SIZE;
    this.#reserve(start + PAGE_SIZE);
    this.generations.fill(0, start, start + PAGE_SIZE).set(generations, start);
    this.alive.slots.loadPage(page, slots.alive);
    this.#free.loadPage(page, slots.free);
    this.#freeFrom = 0;
  }

  #reserve(slotCount: number): void {
    if (slotCount > this.generations.length) this.generations = grown(this.generations, slotCount);
  }

  #advance(slot: number): void {
    this.generations[slot]!++;
    const page = slot >> PAGE_SHIFT;
    (page < this.#blocks.length ? this.#blocks[page]! : this.blockOf(page)).markChanged();
  }

  #recycle(slot: number): void {
    if (this.generations[slot]! >= GENERATION_LIMIT) return;
    this.#free.add(slot);
    if (slot < this.#freeFrom) this.#freeFrom = slot;
  }

  #overflow(operation: string): OrreryError {
    const held = this.#held.length > 0 ? ' Those destroyed in a column loop count until it ends.' : '';
    const problem = `the context is full at ${this.limit} entities. Destroy some, or raise maxEntities.${held}`;
    return new OrreryError('limit-exceeded', operation, problem);
  }
}
