import { Listeners } from '@orrery/runtime/engine';
import { type Entity, entityOf, generationOf, isEntity, slotOf } from '../entity.js';
import type { EventQueue } from '../events.js';
import type { CollectorState } from '../storage/collector-state.js';
import type { EntityTable } from '../storage/entity-table.js';
import type { DependentGroup, Presence } from '../storage/presence.js';
import { grown, PAGE_WORDS, pageCountFor, SlotSet } from '../storage/slot-set.js';
import type { Loops } from './loops.js';
import { SlotList } from './slot-list.js';

type GroupListener = (entity: Entity, isAdded: boolean) => void;

export interface GroupHost {
  readonly entities: EntityTable;
  readonly loops: Loops;
  readonly events: EventQueue;
}

const NOBODY = -1;
const scratchWords = /* @__PURE__ */ new Int32Array(PAGE_WORDS);

/** The entities that match one filter. It follows from the components alone, so it is never saved. */
export class GroupState implements DependentGroup {
  readonly key: string;
  readonly isTransient: boolean;
  readonly include: readonly Presence[];
  /** Those that match right now, also during a loop. */
  readonly matching: SlotSet = new SlotSet();
  readonly list: SlotList = new SlotList(this.matching);
  readonly listeners: Listeners<GroupListener> = new Listeners();
  readonly entryCollectors: CollectorState[] = [];
  readonly exitCollectors: CollectorState[] = [];
  readonly #exclude: readonly Presence[];
  readonly #host: GroupHost;
  /** The slots that have changed during the loops in progress: the first `#changedCount`. */
  #changed: Int32Array = new Int32Array(0);
  #changedCount = 0;
  /** By slot: 0 if it has not changed, or else the generation of the member it held before, or NOBODY. */
  #before: Int32Array = new Int32Array(0);
  #sizeBefore = 0;

  /** `include` is never empty: a filter without one includes being alive. */
  constructor(host: GroupHost, key: string, include: readonly Presence[], exclude: readonly Presence[]) {
    this.#host = host;
    this.key = key;
    this.include = include;
    this.#exclude = exclude;
    this.isTransient = [...include, ...exclude].some((term) => term.isTransient);
    for (let page = 0; page < pageCountFor(host.entities.slotCount); page++) this.rebuildPage(page);
  }

  get isSettled(): boolean {
    return this.#changedCount === 0;
  }

  /** As of the start of the outermost loop, if one is in progress. So is `has`. */
  get size(): number {
    return this.isSettled ? this.matching.size : this.#sizeBefore;
  }

  has(entity: unknown): boolean {
    if (!isEntity(entity)) return false;
    const slot = slotOf(entity);
    const before = this.#heldBefore(slot);
    if (before !== 0) return before === generationOf(entity);
    return this.matching.has(slot) && this.#host.entities.has(entity);
  }

  /** Whether a matching slot's entity was a member when the outermost loop began. Loops visit only those. */
  wasMember(slot: number): boolean {
    const before = this.#heldBefore(slot);
    return before === 0 || before === this.#host.entities.generations[slot];
  }

  update(slot: number): void {
    const matches = this.#matches(slot);
    if (matches !== this.matching.has(slot)) this.#change(slot, matches);
  }

  admit(slot: number): void {
    if (!this.matching.has(slot) && this.#matches(slot)) this.#change(slot, true);
  }

  updateQuietly(slot: number): void {
    if (this.matching.has(slot)) this.matching.delete(slot);
    if (this.#matches(slot)) this.matching.add(slot);
  }

  drop(slot: number): void {
    if (this.matching.has(slot)) this.#change(slot, false);
  }

  rebuildPage(page: number): void {
    const words = scratchWords.fill(-1);
    for (const term of this.include) intersect(words, term.slots.wordsOfPage(page), 0);
    for (const term of this.#exclude) intersect(words, term.slots.wordsOfPage(page), -1);
    this.matching.loadPage(page, words);
  }

  /** When the outermost loop ends. An entity that left and came back meanwhile has not changed. */
  settle(announce: boolean): void {
    const { generations } = this.#host.entities;
    const isHeard = announce && !this.listeners.isEmpty;
    for (let i = 0; i < this.#changedCount; i++) {
      const slot = this.#changed[i]!;
      const before = this.#before[slot]!;
      this.#before[slot] = 0;
      if (!isHeard) continue;
      const now = this.matching.has(slot) ? generations[slot]! : NOBODY;
      if (now === before) continue;
      if (before !== NOBODY) this.#announce(entityOf(slot, before), false);
      if (now !== NOBODY) this.#announce(entityOf(slot, now), true);
    }
    this.#changedCount = 0;
  }

  #matches(slot: number): boolean {
    const { include } = this;
    const exclude = this.#exclude;
    for (let i = 0; i < include.length; i++) if (!include[i]!.slots.has(slot)) return false;
    for (let i = 0; i < exclude.length; i++) if (exclude[i]!.slots.has(slot)) return false;
    return true;
  }

  #change(slot: number, isAdded: boolean): void {
    const { entities, loops } = this.#host;
    if (loops.depth > 0) this.#defer(slot, isAdded);
    else if (!this.listeners.isEmpty) this.#announce(entities.entityAt(slot), isAdded);
    if (isAdded) this.matching.add(slot);
    else this.matching.delete(slot);
    // Collectors are state, so they must not depend on whether a loop happens to be running.
    const collectors = isAdded ? this.entryCollectors : this.exitCollectors;
    for (let i = 0; i < collectors.length; i++) collectors[i]!.collect(entities.entityAt(slot));
  }

  #defer(slot: number, isAdded: boolean): void {
    if (slot >= this.#before.length) this.#before = grown(this.#before, slot + 1);
    if (this.#before[slot] !== 0) return;
    if (this.isSettled) {
      this.#sizeBefore = this.matching.size;
      this.#host.loops.unsettled.push(this);
    }
    if (this.#changedCount === this.#changed.length) this.#changed = grown(this.#changed, 16);
    this.#changed[this.#changedCount++] = slot;
    this.#before[slot] = isAdded ? NOBODY : this.#host.entities.generations[slot]!;
  }

  #heldBefore(slot: number): number {
    return this.#changedCount > 0 && slot < this.#before.length ? this.#before[slot]! : 0;
  }

  #announce(entity: Entity, isAdded: boolean): void {
    this.#host.events.push(this.listeners, (listener) => listener(entity, isAdded));
  }
}

/** `flip` is -1 to intersect with the complement. */
function intersect(words: Int32Array, other: Int32Array, flip: number): void {
  for (let i = 0; i < PAGE_WORDS; i++) words[i]! &= other[i]! ^ flip;
}
