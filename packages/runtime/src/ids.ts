import { badCheckpoint } from './checkpoints/validate.js';
import { arrayKindOf } from './data/plain-data.js';
import { OrreryError } from './errors.js';

/** A slot and a generation in one integer, never 0. The brand keeps kinds of id apart. */
export type Id<Brand extends string> = number & { readonly __brand: Brand };

export type SavedIds = { readonly generations: Uint32Array; readonly freeSlots: Uint32Array };

const SLOT_LIMIT = 2 ** 24;
// Keeps ids below 2^53. A slot that reaches it is retired, so an old id never comes back to life.
const GENERATION_LIMIT = 2 ** 29 - 2;

export function idOf<T extends number>(slot: number, generation: number = 0): T | undefined {
  return generation & 1 ? ((generation * SLOT_LIMIT + slot) as T) : undefined;
}

/** Issues ids that rewind: after a restore, the same calls give the same ids. */
export class IdPool<T extends number = number> {
  /** Odd while the slot is in use. */
  protected generations: number[] = [];
  protected freeSlots: number[] = [];

  static slotOf(id: number): number {
    return id & (SLOT_LIMIT - 1);
  }

  /** Builds a pool from `save()`'s result, and refuses an inconsistent one. */
  static load<T extends number>(saved: Partial<SavedIds> | undefined): IdPool<T> {
    if (
      arrayKindOf(saved?.generations) !== 'Uint32Array' ||
      arrayKindOf(saved?.freeSlots) !== 'Uint32Array'
    ) {
      throw badCheckpoint('an id table is missing');
    }
    const pool = new IdPool<T>();
    pool.generations = Array.from(saved!.generations!);
    pool.freeSlots = Array.from(saved!.freeSlots!);
    if (pool.slotCount > SLOT_LIMIT || pool.generations.some((generation) => generation > GENERATION_LIMIT))
      throw badCheckpoint('an id table holds an id that is too large');
    const isFree = (slot: number): boolean =>
      pool.generations[slot]! % 2 === 0 && pool.generations[slot]! < GENERATION_LIMIT;
    if (!pool.freeSlots.every(isFree) || new Set(pool.freeSlots).size !== pool.freeSlots.length) {
      throw badCheckpoint('an id table lists a slot as free that is not');
    }
    return pool;
  }

  /** One more than the highest slot ever used. */
  get slotCount(): number {
    return this.generations.length;
  }

  allocate(): T {
    const slot = this.freeSlots.pop() ?? this.generations.length;
    if (slot >= SLOT_LIMIT) {
      throw new OrreryError(
        'limit-exceeded',
        'create',
        `all ${SLOT_LIMIT} ids are in use. Destroy something first.`,
      );
    }
    this.generations[slot] = (this.generations[slot] ?? 0) + 1;
    return this.idAt(slot)!;
  }

  /** `id` must be live. */
  free(id: T): void {
    const slot = IdPool.slotOf(id);
    if (++this.generations[slot]! < GENERATION_LIMIT) this.freeSlots.push(slot);
  }

  has(id: unknown): id is T {
    return typeof id === 'number' && this.idAt(IdPool.slotOf(id)) === id;
  }

  /** The live id in a slot, if there is one. */
  idAt(slot: number): T | undefined {
    return idOf(slot, this.generations[slot]);
  }

  save(): SavedIds {
    return { generations: new Uint32Array(this.generations), freeSlots: new Uint32Array(this.freeSlots) };
  }
}
