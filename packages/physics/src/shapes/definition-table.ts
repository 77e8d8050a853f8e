import type { Block, Data } from '@orrery/runtime';
import { type BlockCache, type BlockSlot, badCheckpoint, isRecord } from '@orrery/runtime/engine';
import { parseSpace } from '../space.js';
import { type Definition, parseShape } from './definition.js';

interface Entry {
  readonly definition: Definition;
  readonly index: number;
  readonly slot: BlockSlot;
  users: number;
}

export type SavedDefinitions = ReadonlyMap<
  number,
  { readonly definition: Definition; readonly block: Block }
>;

const PREFIX = 'geometry/';
/** So that a restore parses no mesh that this process has seen. */
const parsedBlocks = /* @__PURE__ */ new WeakMap<object, Definition>();

function contentsOf(definition: Definition): Omit<Block, 'key'> {
  const { points, indices, ...shape } = definition.shape as { points?: number[]; indices?: number[] };
  const fields = {
    ...(points && { points: Float64Array.from(points) }),
    ...(indices && { indices: Int32Array.from(indices) }),
  };
  parsedBlocks.set(fields, definition);
  return { header: { dimension: definition.space.dimension, shape: shape as Data }, fields };
}

function definitionIn({ key, header, fields }: Block): Definition {
  const known = parsedBlocks.get(fields);
  if (known) return known;
  if (!isRecord(header) || !isRecord(header.shape)) throw badCheckpoint(`${key} describes no shape`);
  const definition = parseShape(key, parseSpace(key, header.dimension), { ...header.shape, ...fields });
  parsedBlocks.set(fields, definition);
  return definition;
}

/** The distinct shapes in use. Each is one block, which every checkpoint shares for as long as it is in use. */
export class DefinitionTable {
  readonly #cache: BlockCache;
  readonly #entries: (Entry | undefined)[] = [];
  readonly #byKey = new Map<string, Entry>();
  /** No index below this is free. */
  #firstFree = 0;

  constructor(cache: BlockCache) {
    this.#cache = cache;
  }

  at(index: number): Definition {
    return this.#entries[index]!.definition;
  }

  /** Returns its index: the lowest free one if it is new, which needs no history to be the same everywhere. */
  hold(definition: Definition): number {
    let entry = this.#byKey.get(definition.key);
    if (!entry) {
      while (this.#entries[this.#firstFree]) this.#firstFree++;
      entry = this.#add(definition, this.#firstFree);
    }
    entry.users++;
    return entry.index;
  }

  release(index: number): void {
    const entry = this.#entries[index]!;
    if (--entry.users === 0) this.#remove(entry);
  }

  /** Takes its blocks out of `blocks`. */
  plan(blocks: Map<string, Block>): SavedDefinitions {
    const saved = new Map<number, { definition: Definition; block: Block }>();
    const keys = new Set<string>();
    for (const block of blocks.values()) {
      const { key } = block;
      if (!/^geometry\/(0|[1-9]\d{0,7})$/.test(key)) continue;
      const definition = definitionIn(block);
      if (keys.has(definition.key)) throw badCheckpoint(`${key} repeats another shape`);
      keys.add(definition.key);
      saved.set(Number(key.slice(PREFIX.length)), { definition, block });
      blocks.delete(key);
    }
    return saved;
  }

  holds(saved: SavedDefinitions): boolean {
    return (
      saved.size === this.#byKey.size &&
      [...saved].every(([index, { block }]) => this.#entries[index]?.slot.holds(block))
    );
  }

  /** `indices` has the index of each collider's shape. */
  load(saved: SavedDefinitions, indices: Iterable<number>): void {
    for (const entry of this.#byKey.values()) {
      entry.users = 0;
      if (saved.get(entry.index)?.definition.key !== entry.definition.key) this.#remove(entry);
    }
    for (const [index, { definition, block }] of saved)
      (this.#entries[index] ?? this.#add(definition, index)).slot.adopt(block);
    for (const index of indices) this.#entries[index]!.users++;
  }

  #add(definition: Definition, index: number): Entry {
    const entry = {
      definition,
      index,
      users: 0,
      slot: this.#cache.add(PREFIX + index, () => contentsOf(definition)),
    };
    this.#entries[index] = entry;
    this.#byKey.set(definition.key, entry);
    return entry;
  }

  #remove(entry: Entry): void {
    entry.slot.remove();
    this.#entries[entry.index] = undefined;
    this.#byKey.delete(entry.definition.key);
    this.#firstFree = Math.min(this.#firstFree, entry.index);
  }
}
