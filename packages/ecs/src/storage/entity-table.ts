import { type BlockCache, type BlockSlot, OrreryError } from '@orrery/runtime/engine';
import { type Entity, entityOf, GENERATION_LIMIT, slotOf } from '../entity.js';
import { mixWord } from '../values/mix.js';
import { Presence } from './presence.js';
import { grown, PAGE_SHIFT, PAGE_SIZE, PAGE_WORDS, SlotSet } from './slot-set.js';

/** Keeps identities below 2^53. */
export const MAX_FINGERPRINT: number = 2 ** 29 - 1;
/** The bit of a fingerprint that marks an entity made before the first tick, and without a name. */
export const UNNAMED_SET_UP = 1;
/** A creation skips up to 2^12 generations. More bits would tell more branches apart, and retire slots sooner. */
const SKIP_BITS = 12;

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

export interface EntityPage {
  readonly generations: Int32Array;
  readonly fingerprints: Int32Array;
  readonly slots: ReturnType<typeof classifySlots>;
}

/**
 * Issues ids. A new entity takes the lowest free slot, so no free list is saved, and entities stay packed at the
 * start of the columns. Its fingerprint decides how far the slot's generation rises, so that another entity, made
 * in that slot on another branch, has another id.
 */
export class EntityTable {
  readonly alive: Presence = new Presence('');
  readonly limit: number;
  /** One more than the highest slot ever used. */
  slotCount: number = 0;
  /** Zero from `slotCount` on. */
  generations: Int32Array = new Int32Array(PAGE_SIZE);
  /** By slot: a hash of how its entity was created, or 0 if it is free. */
  fingerprints: Int32Array = new Int32Array(PAGE_SIZE);
  readonly #cache: BlockCache;
  readonly #blocks: BlockSlot[] = [];
  readonly #free = new SlotSet();
  /** By slot: fingerprints that `tieSetUp` has found to mean one entity. They are the host's, and no state. */
  readonly #ties = new Map<number, Set<number>>();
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

  /** The slot must be in use. No two living entities have the same. */
  identityAt(slot: number): number {
    return entityOf(slot, this.fingerprints[slot]! || this.generations[slot]!);
  }

  /** Whether the slot's entity is the one of the same id that has this fingerprint. Zero, from an old save, fits any. */
  matches(slot: number, fingerprint: number): boolean {
    const own = this.fingerprints[slot]!;
    if (own === fingerprint || own === 0 || fingerprint === 0) return true;
    const tied = this.#ties.get(slot);
    return tied?.has(own) === true && tied.has(fingerprint);
  }

  /** Before loading a page of a save: what set-up code made is the saved entity of its id, however it was patched. */
  tieSetUp(page: number, { generations, fingerprints }: EntityPage): void {
    fingerprints.forEach((saved, at) => {
      const slot = page * PAGE_SIZE + at;
      const own = this.fingerprints[slot]!;
      if (generations[at] !== this.generations[slot] || own === saved || !((own | saved) & UNNAMED_SET_UP))
        return;
      this.#ties.set(slot, (this.#ties.get(slot) ?? new Set<number>()).add(own).add(saved));
    });
  }

  /** Set-up skips no generations, so the ids that it keeps name the same entities in saves of any version. */
  allocate(operation: string, fingerprint: number, isSetUp: boolean): number {
    let slot = this.slotCount;
    if (this.#free.size > 0) {
      slot = this.#free.next(this.#freeFrom);
      this.#free.delete(slot);
      this.#freeFrom = slot + 1;
    } else if (slot < this.limit) {
      this.#reserve(++this.slotCount);
    } else {
      slot = this.#reviveRetiredSlot(operation);
    }
    this.alive.slots.add(slot);
    const skipped = isSetUp ? 0 : fingerprint >>> (32 - SKIP_BITS);
    const generation = Math.min(this.generations[slot]! + 1 + 2 * skipped, GENERATION_LIMIT - 1);
    const mixed = mixWord(fingerprint, generation) & MAX_FINGERPRINT & ~UNNAMED_SET_UP;
    this.#write(slot, generation, (mixed || 2) | (fingerprint & UNNAMED_SET_UP));
    return slot;
  }

  release(slot: number): void {
    this.alive.slots.delete(slot);
    this.#write(slot, this.generations[slot]! + 1, 0);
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
        if (end <= start) return undefined;
        const generations = this.generations.slice(start, end);
        const fingerprints = this.fingerprints.slice(start, end);
        // A page from a save without fingerprints keeps its hash.
        return { fields: { generations, ...(fingerprints.some(Boolean) && { fingerprints }) } };
      };
      this.#blocks.push(this.#cache.add(`entities:${this.#blocks.length}`, read));
    }
    return this.#blocks[page]!;
  }

  /** For restores, which then set `slotCount`. */
  loadPage(page: number, { generations, fingerprints, slots }: EntityPage): void {
    const start = page * PAGE_SIZE;
    this.#reserve(start + PAGE_SIZE);
    this.generations.fill(0, start, start + PAGE_SIZE).set(generations, start);
    this.fingerprints.fill(0, start, start + PAGE_SIZE).set(fingerprints, start);
    this.alive.slots.loadPage(page, slots.alive);
    this.#free.loadPage(page, slots.free);
    this.#freeFrom = 0;
  }

  #reserve(slotCount: number): void {
    if (slotCount <= this.generations.length) return;
    this.generations = grown(this.generations, slotCount);
    this.fingerprints = grown(this.fingerprints, slotCount);
  }

  #write(slot: number, generation: number, fingerprint: number): void {
    this.generations[slot] = generation;
    this.fingerprints[slot] = fingerprint;
    const page = slot >> PAGE_SHIFT;
    (page < this.#blocks.length ? this.#blocks[page]! : this.blockOf(page)).markChanged();
  }

  #recycle(slot: number): void {
    if (this.generations[slot]! >= GENERATION_LIMIT) return;
    this.#free.add(slot);
    if (slot < this.#freeFrom) this.#freeFrom = slot;
  }

  /** The last resort of a context with no other room, which must not shrink however long it runs. */
  #reviveRetiredSlot(operation: string): number {
    const hasRetired = this.slotCount > this.alive.slots.size + this.#held.length;
    const isRevivable = (generation: number, slot: number): boolean =>
      generation >= GENERATION_LIMIT && !this.#held.includes(slot);
    const slot = hasRetired ? this.generations.findIndex(isRevivable) : -1;
    if (slot < 0) throw this.#overflow(operation);
    this.generations[slot] = 0;
    return slot;
  }

  #overflow(operation: string): OrreryError {
    const held = this.#held.length > 0 ? ' Those destroyed in a column loop count until it ends.' : '';
    const problem = `the context is full at ${this.limit} entities. Destroy some, or raise maxEntities.${held}`;
    return new OrreryError('limit-exceeded', operation, problem);
  }
}
