import { OrreryError, show } from '@orrery/runtime/engine';
import { chunkOfKey } from './chunk-keys.js';

/**
 * Holds the changed chunks that one world has unloaded. A `Map` is one. It is scratch space: saves embed the
 * chunks, and the world deletes what it has put here. A chunk that it did not put here is an error.
 *
 * The world never overwrites or deletes an entry that it did not write, and throws `store-in-use` when it meets
 * one. If `set` throws, the tick is refused and nothing is lost. Missing or altered bytes give `damaged-store`.
 *
 * Each stored chunk keeps a small record in memory. A checkpoint reads stored chunks on demand, so when one leaves
 * the store, its compressed bytes stay in memory for as long as a checkpoint needs them.
 */
export interface SandChunkStore {
  set(key: string, bytes: Uint8Array): unknown;
  /** Undefined for a key that has no entry. */
  get(key: string): Uint8Array | undefined;
  delete(key: string): unknown;
  /** With it, a store that holds chunks is refused when the world is made, and not only when one is met. */
  keys?(): Iterable<string>;
}

/** A game's store, in which the world overwrites and deletes only its own entries. */
export class ChunkStore {
  readonly #store: SandChunkStore;
  readonly #written = new Set<string>();

  constructor(operation: string, store: SandChunkStore) {
    this.#store = store;
    for (const key of store.keys?.() ?? []) if (chunkOfKey(key)) throw storeInUse(operation, key);
  }

  /** Refuses to go on as if an entry from another run or world were not there. */
  requireNoForeignEntry(operation: string, key: string): void {
    if (!this.#written.has(key) && this.get(key)) throw storeInUse(operation, key);
  }

  get(key: string): Uint8Array | undefined {
    try {
      return this.#store.get(key);
    } catch (error) {
      // How a store that reads files says that there is none.
      if ((error as { code?: string })?.code === 'ENOENT') return undefined;
      throw error;
    }
  }

  set(key: string, bytes: Uint8Array): void {
    this.requireNoForeignEntry('unload chunk', key);
    // First, since a write that fails may leave part of an entry.
    this.#written.add(key);
    this.#store.set(key, bytes);
  }

  delete(key: string): void {
    this.#store.delete(key);
    this.#written.delete(key);
  }
}

function storeInUse(operation: string, key: string): OrreryError {
  const problem = `the store holds ${show(key)}, which this world did not write. A store is scratch space for one run, not a save: give each world an empty one, and keep a world with writeSave.`;
  return new OrreryError('store-in-use', operation, problem);
}
