declare const brand: unique symbol;

/** An entity is only this integer, which is never 0. It needs 53 bits, so keep it in a number or a Float64Array. */
export type Entity = number & { readonly [brand]: 'Entity' };

/** An id is `generation * SLOT_LIMIT + slot`. The generation is odd while the slot is in use. */
export const SLOT_LIMIT: number = 2 ** 24;
/** Keeps ids below 2^53. A slot that reaches it is retired, so that an old id does not come back to life. */
export const GENERATION_LIMIT: number = 2 ** 29 - 2;

export function slotOf(entity: number): number {
  return entity & 0xffffff;
}

export function generationOf(entity: number): number {
  return Math.floor(entity / 0x1000000);
}

export function entityOf(slot: number, generation: number): Entity {
  return (generation * 0x1000000 + slot) as Entity;
}

/** Whether a value could be the id of an entity, living or not. */
export function isEntity(value: unknown): value is Entity {
  return Number.isSafeInteger(value) && generationOf(value as number) % 2 === 1;
}
