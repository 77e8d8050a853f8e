import { crc32 } from '@exodus/bytes/crc.js';
import type { Block } from '@orrery/runtime';
import { OrreryError, show } from '@orrery/runtime/engine';
import { deflateSync, inflateSync } from 'fflate';
import { CHUNK_BYTES, CHUNK_CELLS } from '../cells/bits.js';
import type { ChunkStore } from './chunk-store.js';

const LAYERS = ['cells', 'background', 'heat'] as const;

type Layer = Uint32Array | Int16Array;

/** In byte planes, which compress better. */
function pack(layers: readonly Layer[]): Uint8Array {
  const planes = new Uint8Array(layers.length * CHUNK_BYTES);
  for (const [index, cells] of layers.entries()) {
    for (let plane = 0; plane < cells.BYTES_PER_ELEMENT; plane++) {
      const start = index * CHUNK_BYTES + plane * CHUNK_CELLS;
      for (let i = 0; i < CHUNK_CELLS; i++) planes[start + i] = cells[i]! >>> (8 * plane);
    }
  }
  return deflateSync(planes, { level: 1, mem: 4 });
}

function unpackLayer(planes: Uint8Array, index: number, name: string): Layer {
  const cells = new (name === 'heat' ? Int16Array : Uint32Array)(CHUNK_CELLS);
  for (let plane = 0; plane < cells.BYTES_PER_ELEMENT; plane++) {
    const start = index * CHUNK_BYTES + plane * CHUNK_CELLS;
    for (let i = 0; i < CHUNK_CELLS; i++) cells[i]! |= planes[start + i]! << (8 * plane);
  }
  return cells;
}

/**
 * An unloaded chunk. Its block reads the store on demand, so a checkpoint costs no memory for it. When the chunk
 * leaves the store, the block takes over the bytes, which then live exactly as long as a checkpoint holds them.
 */
export class StoredChunk {
  readonly block: Block;
  readonly #store: ChunkStore;
  readonly #checksum: number;
  #pinned: Uint8Array | undefined;

  constructor(store: ChunkStore, { key, fields }: Block) {
    const names = LAYERS.filter((name) => name in fields);
    const bytes = pack(names.map((name) => fields[name] as Layer));
    this.#store = store;
    this.#checksum = crc32(bytes);
    store.set(key, bytes);
    this.block = { key, fields: this.#createFields(names) };
  }

  /** Takes the bytes back. If the store fails to give them, nothing changes. */
  pin(): void {
    this.#pinned ??= new Uint8Array(this.#read());
  }

  /** After `pin`. */
  removeFromStore(): void {
    this.#store.delete(this.block.key);
  }

  // A method of its own, so that the getters do not keep the constructor's arrays alive.
  #createFields(names: readonly string[]): Block['fields'] {
    const fields = {};
    for (const [index, name] of names.entries()) {
      const get = (): Layer => unpackLayer(inflateSync(this.#read()), index, name);
      Object.defineProperty(fields, name, { enumerable: true, get });
    }
    return fields;
  }

  #read(): Uint8Array {
    if (this.#pinned) return this.#pinned;
    const { key } = this.block;
    const bytes = this.#store.get(key);
    if (bytes && crc32(bytes) === this.#checksum) return bytes;
    const problem = `the store has ${bytes ? 'other bytes' : 'nothing'} for ${show(key)}. Give each world a store of its own, and leave its entries alone.`;
    throw new OrreryError('damaged-store', 'load chunk', problem);
  }
}
