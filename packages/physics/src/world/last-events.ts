import { type BlockCache, type BlockSlot, badCheckpoint, type SavedBlocks } from '@orrery/runtime/engine';
import { EVENT } from '../kernel-records.js';
import { EVENT_KINDS, SWEEP_HIT } from '../state/codes.js';
import { sizeOf } from '../state/layout.js';
import {
  compareRows,
  eventOf,
  isStayKind,
  phaseOf,
  type Row,
  tidy,
  typeOf,
  withDepth,
} from './event-rows.js';
import type { ContactEvent, TickEvents } from './event-types.js';

/** In doubles. */
const ROW_LENGTH = /* @__PURE__ */ (() => sizeOf(EVENT) / 8)();
const LISTS: Readonly<Record<string, keyof TickEvents>> = {
  contact: 'contacts',
  trigger: 'triggers',
  'joint-break': 'breaks',
  sleep: 'sleeps',
  wake: 'wakes',
  limit: 'limits',
  blocked: 'blocks',
  crush: 'crushes',
};

/** The kernel lists these only for whoever is watching, so they cannot be state. */
const isKept = (kind: number): boolean => !isStayKind(kind) && kind !== SWEEP_HIT;

/** The last tick's events, as state. A tick only copies them: they are sorted when somebody looks. */
export class LastEvents {
  readonly #slot: BlockSlot;
  #values = new Float64Array(0);
  #length = 0;
  #held: readonly Row[] = [];
  #events: TickEvents | undefined;

  constructor(cache: BlockCache) {
    this.#slot = cache.add('events', () => {
      const rows = this.#rows();
      if (rows.length === 0) return undefined;
      const values = new Float64Array(rows.length * ROW_LENGTH);
      for (const [index, row] of rows.entries()) {
        for (let i = 0; i < row.length; i++) values[index * ROW_LENGTH + i] = i < 3 ? row[i]! : tidy(row[i]);
      }
      return { fields: { values } };
    });
  }

  get events(): TickEvents {
    if (this.#events) return this.#events;
    const lists = Object.fromEntries(Object.values(LISTS).map((name) => [name, [] as object[]]));
    for (const row of this.#rows()) {
      const [type, event] = [typeOf(row[0]!), eventOf(row)];
      const phase = type === 'contact' || type === 'trigger' ? { phase: phaseOf(row[0]!) } : {};
      const whole = { ...phase, ...(type === 'contact' ? withDepth(event as ContactEvent) : event) };
      Object.values(whole).forEach(Object.freeze);
      lists[LISTS[type]!]!.push(Object.freeze(whole));
    }
    Object.values(lists).forEach(Object.freeze);
    this.#events = Object.freeze(lists) as unknown as TickEvents;
    return this.#events;
  }

  /** `fresh` holds the kernel's rows, and `held` the exits from before the tick. */
  replace(fresh: Float64Array, held: readonly Row[]): void {
    if (fresh.length + held.length + this.#length + this.#held.length === 0) return;
    if (fresh.length > this.#values.length) this.#values = new Float64Array(2 * fresh.length);
    this.#values.set(fresh);
    this.#length = fresh.length;
    this.#held = [...held];
    this.#events = undefined;
    this.#slot.markChanged();
  }

  /** Takes its block out of `blocks`. */
  planRestore(blocks: SavedBlocks): () => void {
    const block = blocks.take(this.#slot.key);
    if (this.#slot.holds(block)) return () => {};
    const values = block ? block.fields.values : new Float64Array(0);
    const isValid = (value: number, at: number): boolean =>
      at % ROW_LENGTH !== 0 ||
      (Number.isInteger(value) && value >= 0 && value < EVENT_KINDS && isKept(value));
    if (!(values instanceof Float64Array) || values.length % ROW_LENGTH !== 0 || !values.every(isValid))
      throw badCheckpoint("its last tick's events are malformed");
    return () => {
      this.replace(values, []);
      this.#slot.adopt(block);
    };
  }

  #rows(): Row[] {
    const rows = [...this.#held];
    for (let at = 0; at < this.#length; at += ROW_LENGTH) {
      if (!isKept(this.#values[at]!)) continue;
      const row: number[] = [];
      for (let i = 0; i < ROW_LENGTH; i++) row.push(this.#values[at + i]!);
      rows.push(row);
    }
    return rows.sort(compareRows);
  }
}
