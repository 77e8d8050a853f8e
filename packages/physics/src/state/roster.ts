import { Hasher } from '@orrery/maths';
import type { Block } from '@orrery/runtime';
import {
  type BlockCache,
  type BlockSlot,
  badCheckpoint,
  hashData,
  IdPool,
  OrreryError,
  requireField,
  requireName,
  show,
} from '@orrery/runtime/engine';
import type { Space } from '../space.js';

/** What no change or patch can alter about an object. A handle never passes to an object of another form. */
export interface Form {
  readonly space: Space;
  /** Whether a collider has a body, or the type of a joint. */
  readonly kind?: number;
}

/** One object's stay in a slot. */
export interface Entry<T extends number> extends Form {
  readonly id: T;
  readonly slot: number;
  readonly identity: number;
  readonly key: string | undefined;
  /** How it came: created before the first tick, created later, or brought by a restore. */
  readonly source: 'set-up' | 'play' | 'restore';
  isDestroyed?: boolean;
}

interface SavedRoster<T extends number> {
  readonly ids: IdPool<T>;
  /** Whether the very same objects go on. */
  readonly isSame: boolean;
  load(formAt: (slot: number) => Form): void;
}

/** Identities from here up were derived at creation. Lower ones were made up for a save that had none. */
export const FIRST_TRUE_IDENTITY: number = 2 ** 52;

const hasher = /* @__PURE__ */ new Hasher();

/** From 1 to 2^52 - 1. Saves hold the results, so what callers pass must stay the same in every release. */
export function fingerprintOf(description: unknown): number {
  return Number(hashData(hasher.reset(), description).digest() >> 12n) || 1;
}

function parseKeys(block: Block | undefined, ids: IdPool): Map<number, string> {
  const rows = (block ? block.header : []) as [string, number][];
  const isRow = (row: unknown): boolean =>
    Array.isArray(row) && typeof row[0] === 'string' && ids.has(row[1]);
  const keys = Array.isArray(rows) && rows.every(isRow) && new Map(rows.map(([key, id]) => [id, key]));
  if (!keys || new Set(keys.values()).size !== rows.length) throw badCheckpoint('its keys are malformed');
  return keys;
}

/** The ids, identities and keys of one kind of object. Until the first is added, it adds nothing to a checkpoint. */
export class Roster<T extends number> {
  readonly noun: string;
  count: number = 0;
  readonly #idsSlot: BlockSlot;
  readonly #keysSlot: BlockSlot;
  #ids = new IdPool<T>();
  #entries: (Entry<T> | undefined)[] = [];
  readonly #byKey = new Map<string, Entry<T>>();

  constructor(cache: BlockCache, noun: string) {
    this.noun = noun;
    this.#idsSlot = cache.add(`${noun}-ids`, () => {
      const identities = new Float64Array(this.slotCount);
      for (const entry of this.#entries) if (entry) identities[entry.slot] = entry.identity;
      return this.slotCount > 0 ? { fields: { ...this.#ids.save(), identities } } : undefined;
    });
    this.#keysSlot = cache.add(`${noun}-keys`, () => {
      const header = [...this.#byKey].sort(([, a], [, b]) => a.id - b.id).map(([key, { id }]) => [key, id]);
      return header.length > 0 ? { header, fields: {} } : undefined;
    });
  }

  get slotCount(): number {
    return this.#ids.slotCount;
  }

  at(slot: number): Entry<T> | undefined {
    return this.#entries[slot];
  }

  find(id: unknown): Entry<T> | undefined {
    const entry = typeof id === 'number' ? this.#entries[IdPool.slotOf(id)] : undefined;
    return entry?.id === id ? entry : undefined;
  }

  findKey(key: string): Entry<T> | undefined {
    return this.#byKey.get(key);
  }

  /** In order of slot. */
  list(space?: Space): Entry<T>[] {
    return this.#entries.filter((entry): entry is Entry<T> => !!entry && (!space || entry.space === space));
  }

  require(operation: string, id: unknown): Entry<T> {
    const entry = this.find(id);
    if (entry) return entry;
    const problem = `no ${this.noun} has the id ${show(id)}. It may have been destroyed.`;
    throw new OrreryError(`unknown-${this.noun}`, operation, problem);
  }

  requireFreeKey(operation: string, key: unknown): void {
    if (key === undefined || !this.#byKey.has(requireName(operation, 'key', key))) return;
    const problem = `another ${this.noun} has the key ${show(key)}. Choose a new one.`;
    throw new OrreryError('duplicate', operation, problem);
  }

  /** `create` fills the new slot, and returns plain data that says what the object was created as. */
  add(
    form: Form,
    key: string | undefined,
    frame: number,
    create: (slot: number, id: T) => unknown,
  ): Entry<T> {
    const id = this.#ids.allocate();
    const slot = IdPool.slotOf(id);
    const identity = FIRST_TRUE_IDENTITY + fingerprintOf([this.noun, id, frame, key, create(slot, id)]);
    const source = frame === 0 ? 'set-up' : 'play';
    const entry = { id, slot, identity, key, space: form.space, kind: form.kind ?? 0, source } as const;
    this.#enter(entry);
    this.#markChanged(entry);
    return entry;
  }

  remove(slot: number): void {
    const entry = this.#entries[slot]!;
    entry.isDestroyed = true;
    this.#ids.free(entry.id);
    this.#entries[slot] = undefined;
    this.count--;
    if (entry.key !== undefined) this.#byKey.delete(entry.key);
    this.#markChanged(entry);
  }

  /** Takes its blocks out of `blocks`. */
  plan(blocks: Map<string, Block>): SavedRoster<T> {
    const [idsBlock, keysBlock] = [this.#idsSlot, this.#keysSlot].map(({ key }) => blocks.get(key));
    for (const { key } of [this.#idsSlot, this.#keysSlot]) blocks.delete(key);
    if (this.#idsSlot.holds(idsBlock) && this.#keysSlot.holds(keysBlock))
      return { ids: this.#ids, isSame: true, load() {} };
    const ids = idsBlock ? IdPool.load<T>(idsBlock.fields) : new IdPool<T>();
    const identities = idsBlock ? requireField(idsBlock, 'identities', Float64Array, ids.slotCount) : [];
    for (const [slot, identity] of identities.entries()) {
      const isValid = ids.idAt(slot) ? Number.isSafeInteger(identity) && identity > 0 : identity === 0;
      if (!isValid) throw badCheckpoint(`${this.noun} ${slot} has no valid identity`);
    }
    const keys = parseKeys(keysBlock, ids);
    const load = (formAt: (slot: number) => Form): void => {
      const former = this.#entries;
      this.#ids = ids;
      this.#entries = Array(ids.slotCount).fill(undefined);
      this.#byKey.clear();
      this.count = 0;
      for (const [slot, identity] of identities.entries()) {
        const [id, held] = [ids.idAt(slot), former[slot]];
        if (id === undefined) continue;
        const [key, { space, kind = 0 }] = [keys.get(id), formAt(slot)];
        const isHeld = held?.identity === identity && held.id === id && held.key === key;
        const goesOn = isHeld && held.space === space && held.kind === kind;
        this.#enter(goesOn ? held : { id, slot, identity, key, space, kind, source: 'restore' });
      }
      this.#idsSlot.adopt(idsBlock);
      this.#keysSlot.adopt(keysBlock);
    };
    return { ids, isSame: false, load };
  }

  #enter(entry: Entry<T>): void {
    this.#entries[entry.slot] = entry;
    this.count++;
    if (entry.key !== undefined) this.#byKey.set(entry.key, entry);
  }

  #markChanged({ key }: Entry<T>): void {
    this.#idsSlot.markChanged();
    if (key !== undefined) this.#keysSlot.markChanged();
  }
}
