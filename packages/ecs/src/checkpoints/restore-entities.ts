import type { Block } from '@orrery/runtime';
import { badCheckpoint, incompatibleCheckpoint, requireField } from '@orrery/runtime/engine';
import { GENERATION_LIMIT } from '../entity.js';
import { classifySlots, type EntityPage, MAX_FINGERPRINT } from '../storage/entity-table.js';
import {
  EMPTY_PAGE,
  lowestBit,
  PAGE_MASK,
  PAGE_SHIFT,
  PAGE_SIZE,
  PAGE_WORDS,
  pageCountFor,
} from '../storage/slot-set.js';
import type { World } from '../world.js';

function readGenerations(block: Block, isLast: boolean): Int32Array {
  const generations = requireField(block, 'generations', Int32Array, isLast ? undefined : PAGE_SIZE);
  if (generations.length === 0 || generations.length > PAGE_SIZE) {
    throw badCheckpoint(`${block.key} has ${generations.length} slots`);
  }
  return generations;
}

function requireRange(block: Block, name: string, min: number, max: number): void {
  const values = block.fields[name] as Int32Array;
  for (let i = 0; i < values.length; i++) {
    if (values[i]! < min || values[i]! > max)
      throw badCheckpoint(`${block.key}.${name}[${i}] is ${values[i]}`);
  }
}

function readEntityPage(block: Block | undefined, generations: Int32Array): EntityPage {
  const slots = classifySlots(generations);
  if (block) requireRange(block, 'generations', 1, GENERATION_LIMIT);
  if (block?.fields.fingerprints === undefined)
    return { generations, fingerprints: new Int32Array(generations.length), slots };
  const fingerprints = requireField(block, 'fingerprints', Int32Array, generations.length);
  requireRange(block, 'fingerprints', 0, MAX_FINGERPRINT);
  return { generations, fingerprints, slots };
}

/** The checked entities of a checkpoint, which the rest of it is checked against. */
export class EntityRestore {
  readonly #world: World;
  readonly #changedPages = new Map<number, EntityPage & { readonly block: Block | undefined }>();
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
      this.#changedPages.set(page, { block, ...readEntityPage(block, generations) });
    }
    if (this.#slotCount > entities.limit) {
      throw incompatibleCheckpoint(
        `the checkpoint needs room for ${this.#slotCount} entities, but maxEntities is ${entities.limit}. Raise it.`,
      );
    }
  }

  changesPage(page: number): boolean {
    return this.#changedPages.has(page);
  }

  /** Visits the slots that are in use now, and will not be. */
  forEachEmptiedSlot(visit: (slot: number) => void): void {
    for (const [page, { slots }] of this.#changedPages) {
      const now = this.#world.entities.alive.slots.wordsOfPage(page);
      for (let i = 0; i < PAGE_WORDS; i++) {
        for (let lost = now[i]! & ~slots.alive[i]!; lost !== 0; lost &= lost - 1)
          visit(page * PAGE_SIZE + i * 32 + lowestBit(lost));
      }
    }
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
    for (const [index, page] of this.#changedPages) {
      if (this.#world.core.isLoadingSave) entities.tieSetUp(index, page);
      this.#dropTransientValues(index * PAGE_SIZE, page);
      entities.loadPage(index, page);
      entities.blockOf(index).adopt(page.block);
    }
    entities.slotCount = this.#slotCount;
  }

  /** Only an entity that is alive on both sides of the restore keeps its transient values. */
  #dropTransientValues(start: number, { generations, fingerprints }: EntityPage): void {
    const { stores, entities } = this.#world;
    for (const store of stores) {
      if (store.transientLeaves.length === 0) continue;
      const { slots } = store.presence;
      for (let slot = slots.next(start); slot >= 0 && slot < start + PAGE_SIZE; slot = slots.next(slot + 1)) {
        const hasSameId = generations[slot - start] === entities.generations[slot];
        if (hasSameId && entities.matches(slot, fingerprints[slot - start]!)) continue;
        if (store.schema.isTransient) store.delete(slot);
        else for (const leaf of store.transientLeaves) store.writeLeaf(slot, leaf, leaf.initial);
      }
    }
  }
}
