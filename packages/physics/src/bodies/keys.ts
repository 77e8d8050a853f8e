import type { Block } from '@orrery/runtime';
import {
  type BlockCache,
  type BlockSlot,
  badCheckpoint,
  type IdPool,
  OrreryError,
  requireName,
  show,
} from '@orrery/runtime/engine';
import type { ColliderId } from './store.js';

export interface SavedKeys {
  readonly block: Block | undefined;
  readonly isSame: boolean;
  readonly ids: ReadonlyMap<string, ColliderId>;
}

/** The names that the host has given colliders. Unlike ids, they do not depend on the order of creation. */
export class Keys {
  readonly #slot: BlockSlot;
  #ids = new Map<string, ColliderId>();
  #keys = new Map<ColliderId, string>();

  constructor(cache: BlockCache) {
    this.#slot = cache.add('collider-keys', () =>
      this.#ids.size > 0 ? { header: [...this.#ids].sort((a, b) => a[1] - b[1]), fields: {} } : undefined,
    );
  }

  get ids(): ReadonlyMap<string, ColliderId> {
    return this.#ids;
  }

  keyOf(id: ColliderId): string | undefined {
    return this.#keys.get(id);
  }

  requireFree(operation: string, key: unknown): void {
    if (!this.#ids.has(requireName(operation, 'key', key))) return;
    throw new OrreryError(
      'duplicate',
      operation,
      `another collider has the key ${show(key)}. Choose a new one.`,
    );
  }

  add(id: ColliderId, key: string): void {
    this.#ids.set(key, id);
    this.#keys.set(id, key);
    this.#slot.markChanged();
  }

  remove(id: ColliderId): void {
    const key = this.#keys.get(id);
    if (key === undefined) return;
    this.#ids.delete(key);
    this.#keys.delete(id);
    this.#slot.markChanged();
  }

  /** Takes its block out of `blocks`. `ids` are those of the same checkpoint. */
  plan(blocks: Map<string, Block>, ids: IdPool, isTrusted: boolean): SavedKeys {
    const block = blocks.get(this.#slot.key);
    blocks.delete(this.#slot.key);
    const isSame = this.#slot.holds(block);
    if (isSame && isTrusted) return { block, isSame, ids: this.#ids };
    const entries = (block ? block.header : []) as [string, ColliderId][];
    const isEntry = (entry: unknown): boolean =>
      Array.isArray(entry) && typeof entry[0] === 'string' && ids.has(entry[1]);
    const saved = Array.isArray(entries) && entries.every(isEntry) ? new Map(entries) : undefined;
    if (!saved || new Set(saved.values()).size !== entries.length)
      throw badCheckpoint('its keys are malformed');
    return { block, isSame, ids: saved };
  }

  load({ block, isSame, ids }: SavedKeys): void {
    if (isSame) return;
    this.#ids = new Map(ids);
    this.#keys = new Map([...ids].map(([key, id]) => [id, key]));
    this.#slot.adopt(block);
  }
}
