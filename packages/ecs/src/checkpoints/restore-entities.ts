import type { Block } from '@orrery/runtime';
import { badCheckpoint, incompatibleCheckpoint, requireField } from '@orrery/runtime/engine';
import { GENERATION_LIMIT } from '../entity.js';
import { classifySlots } from '../storage/entity-table.js';
import { EMPTY_PAGE, PAGE_MASK, PAGE_SHIFT, PAGE_SIZE, pageCountFor } from '../storage/slot-set.js';
import type { World } from '../world.js';

interface EntityPage {
  readonly block: Block | undefined;
  readonly generations: Int32Array;
  readonly slots: ReturnType<typeof classifySlots>;
}

function readGenerations(block: Block, isLast: boolean): Int32Array {
  const generations = requireField(block, 'generations', Int32Array, isLast ? undefined : PAGE_SIZE);
  if (generations.length === 0 || generations.length > PAGE_SIZE) {
    throw badCheckpoint(`${block.key} has ${generations.length} slots`);
  }
  return generations;
}

/** The checked entities of a checkpoint, which the rest of it is checked against. */
export class EntityRestore {
  readonly #world: World;
  readonly #changedPages = new Map<number, EntityPage>();
  #slotCount = 0;

  constructor(world: World, blocks: ReadonlyMap<number, Block>) {
    this.#world = world;
    const { entities } = world;
    for (let page = 0; page < Math.max(blocks.size, pageCountFor(entities.slotCount)); page++) {
      const block = blocks.get(page);
      if (!block && page < blocks.size) throw badCheckpoint(`the block entities:${page} is missing`);
      const generations = block ? readGenerations(block, page === blocks.size - 1) : new Int32Array(0);
      this.#slotCount += generations.length;
      if (entities.blockOf(page).holds(block)) continue;
      for (let i = 0; i < generations.length; i++) {
        if (generations[i]! >= 1 && generations[i]! <= GENERATION_LIMIT) continue;
        throw badCheckpoint(`entities:${page}.generations[${i}] is ${generations[i]}`);
      }
      this.#changedPages.set(page, { block, generations, slots: classifySlots(generations) });
    }
    if (this.#slotCount > entities.limit) {
      throw incompatibleCheckpoint(
        `the checkpoint needs room for ${this.#slotCount} entities, but maxEntities is ${entities.limit}. Raise it.`,
      );
    }
  }

  get hasChanges(): boolean {
    return this.#changedPages.size > 0;
  }

  /** The bits of the slots that will be in use. */
  aliveInPage(page: number): Int32Array {
    if (page * PAGE_SIZE >= this.#slotCount) return EMPTY_PAGE;
    return this.#changedPages.get(page)?.slots.alive ?? this.#world.entities.alive.slots.wordsOfPage(page);
  }

  willBeAlive(slot: number): boolean {
    if (slot < 0 || slot >= this.#slotCount) return false;
    const page = this.#changedPages.get(slot >> PAGE_SHIFT);
    return page
      ? (page.generations[slot & PAGE_MASK]! & 1) === 1
      : this.#world.entities.alive.slots.has(slot);
  }

  commit(): void {
    const { entities } = this.#world;
    for (const [page, { block, generations, slots }] of this.#changedPages) {
      this.#dropTransientValues(page * PAGE_SIZE, generations);
      entities.loadPage(page, generations, slots);
      entities.blockOf(page).adopt(block);
    }
    entities.slotCount = this.#slotCount;
  }

  /** Only an entity that is alive on both sides of the restore keeps its transient values. */
  #dropTransientValues(start: number, generations: Int32Array): void {
    const { stores, entities } = this.#world;
    for (const store of stores) {
      if (store.transientLeaves.length === 0) continue;
      const { slots } = store.presence;
      for (let slot = slots.next(start); slot >= 0 && slot < start + PAGE_SIZE; slot = slots.next(slot + 1)) {
        if (generations[slot - start] === entities.generations[slot]) continue;
        if (store.schema.isTransient) store.delete(slot);
        else for (const leaf of store.transientLeaves) store.writeLeaf(slot, leaf, leaf.initial);
      }
    }
  }
}
