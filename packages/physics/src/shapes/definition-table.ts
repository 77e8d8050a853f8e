import type { Block, Data } from '@orrery/runtime';
import {
  type BlockCache,
  BlockPages,
  badCheckpoint,
  isRecord,
  type SavedBlocks,
} from '@orrery/runtime/engine';
import { parseSpace } from '../space.js';
import { type Definition, parseShape } from './definition.js';

interface Entry {
  readonly definition: Definition;
  readonly index: number;
  users: number;
}

export interface SavedDefinitions {
  /** Whether there is nothing to load. */
  readonly isSame: boolean;
  at(index: number): Definition | undefined;
  /** How many colliders now have a shape whose index the checkpoint frees, or gives to another shape. */
  readonly displacedUsers: number;
  isDisplaced(index: number): boolean;
  /** The indices whose shapes the checkpoint brings. */
  readonly loaded: readonly number[];
  /** Takes the shape indices of the colliders that the restore replaces, and of those that replace them. */
  load(leaving: readonly number[], coming: readonly number[]): void;
}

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
  readonly #pages: BlockPages;
  readonly #entries: (Entry | undefined)[] = [];
  readonly #byKey = new Map<string, Entry>();
  /** No index below this is free. */
  #firstFree = 0;

  constructor(cache: BlockCache) {
    this.#pages = new BlockPages(cache, 'geometry', (index) => {
      const entry = this.#entries[index];
      return entry && contentsOf(entry.definition);
    });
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

  /** Takes its changes out of `blocks`. */
  plan(blocks: SavedBlocks): SavedDefinitions {
    const pages = this.#pages.plan(blocks);
    const saved = new Map<number, Definition>();
    const keys = new Set<string>();
    const displaced = new Map<number, Entry>();
    for (const [index, block] of pages.changed) {
      const definition = block && definitionIn(block);
      const held = this.#entries[index];
      if (held && held.definition.key !== definition?.key) displaced.set(index, held);
      if (!definition) continue;
      if (keys.has(definition.key)) throw badCheckpoint(`${block.key} repeats another shape`);
      keys.add(definition.key);
      saved.set(index, definition);
    }
    return {
      isSame: pages.changed.size === 0,
      at: (index) => (pages.changed.has(index) ? saved.get(index) : this.#entries[index]?.definition),
      displacedUsers: [...displaced.values()].reduce((sum, { users }) => sum + users, 0),
      isDisplaced: (index) => displaced.has(index),
      loaded: [...saved.keys()],
      load: (leaving, coming) => {
        for (const index of leaving) this.#entries[index]!.users--;
        for (const entry of displaced.values()) this.#remove(entry);
        for (const [index, definition] of saved) if (!this.#entries[index]) this.#add(definition, index);
        for (const index of coming) this.#entries[index]!.users++;
        pages.adopt();
      },
    };
  }

  #add(definition: Definition, index: number): Entry {
    const entry = { definition, index, users: 0 };
    this.#entries[index] = entry;
    this.#byKey.set(definition.key, entry);
    this.#pages.markChanged(index);
    return entry;
  }

  #remove(entry: Entry): void {
    this.#pages.markChanged(entry.index);
    this.#entries[entry.index] = undefined;
    this.#byKey.delete(entry.definition.key);
    this.#firstFree = Math.min(this.#firstFree, entry.index);
  }
}
