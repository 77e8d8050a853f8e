import { Hasher } from '@orrery/maths';
import type { Block } from '@orrery/runtime';
import {
  type BlockCache,
  type BlockContents,
  BlockPages,
  badCheckpoint,
  hashData,
  IdPool,
  IdTable,
  type LiveIds,
  OrreryError,
  requireField,
  requireName,
  type SavedBlocks,
  type SavedPages,
  show,
} from '@orrery/runtime/engine';
import type { Space } from '../space.js';
import { CHUNK } from './saved-table.js';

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
  readonly ids: LiveIds<T>;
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

type KeyRow = readonly [key: string, id: number];

const keysIn = (block: Block | undefined): readonly KeyRow[] => (block?.header ?? []) as unknown as KeyRow[];

function checkIdentities(noun: string, pages: SavedPages, presentCount: number, ids: LiveIds): void {
  const lengthOf = (block: Block): number => requireField(block, 'identities', Float64Array).length;
  if (pages.lengthFrom(presentCount, CHUNK, lengthOf) !== ids.slotCount)
    throw badCheckpoint(`the identities of its ${noun}s disagree with their table of ids`);
  const [keys, keyed] = [new Set<string>(), new Set<number>()];
  for (const [page, block] of pages.changed) {
    for (const [at, identity] of ((block?.fields.identities ?? []) as Float64Array).entries()) {
      const slot = page * CHUNK + at;
      const isValid = ids.idAt(slot) ? Number.isSafeInteger(identity) && identity > 0 : identity === 0;
      if (!isValid) throw badCheckpoint(`${noun} ${slot} has no valid identity`);
    }
    const isRow = (row: KeyRow): boolean =>
      Array.isArray(row) &&
      typeof row[0] === 'string' &&
      ids.has(row[1]) &&
      Math.floor(IdPool.slotOf(row[1]) / CHUNK) === page &&
      keys.size < keys.add(row[0]).size &&
      keyed.size < keyed.add(row[1]).size;
    const rows = keysIn(block);
    if (!Array.isArray(rows) || !rows.every(isRow)) throw badCheckpoint('its keys are malformed');
  }
}

/** The ids, identities and keys of one kind of object. Until the first is added, it adds nothing to a checkpoint. */
export class Roster<T extends number> {
  readonly noun: string;
  count: number = 0;
  readonly #ids: IdTable<T>;
  /** A page has the identities of a chunk of slots, and in its header their keys. */
  readonly #pages: BlockPages;
  readonly #entries: (Entry<T> | undefined)[] = [];
  readonly #byKey = new Map<string, Entry<T>>();

  constructor(cache: BlockCache, noun: string) {
    this.noun = noun;
    this.#ids = new IdTable(cache, `${noun}-ids`);
    this.#pages = new BlockPages(cache, `${noun}-identities`, (page) => this.#read(page));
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
    this.#markChanged(slot);
    return entry;
  }

  remove(slot: number): void {
    const entry = this.#entries[slot]!;
    entry.isDestroyed = true;
    this.#ids.free(entry.id);
    this.#leave(entry);
    this.#markChanged(slot);
  }

  /** Takes its changes out of `blocks`. */
  plan(blocks: SavedBlocks): SavedRoster<T> {
    const ids = this.#ids.plan(blocks);
    const pages = this.#pages.plan(blocks);
    if (!blocks.isOwn) checkIdentities(this.noun, pages, this.slotCount, ids);
    if (pages.changed.size + ids.changedSlots.length === 0) return { ids, isSame: true, load: ids.load };
    const load = (formAt: (slot: number) => Form): void => {
      const end = Math.max(this.slotCount, ids.slotCount);
      ids.load();
      const changed = new Set(pages.changed.keys());
      for (const slot of ids.changedSlots) changed.add(Math.floor(slot / CHUNK));
      // All leave before any enters, since a key may have moved between slots.
      const entering = [...changed].flatMap((page) => this.#expelChanged(page, end, pages.at(page), formAt));
      for (const entry of entering) this.#enter(entry);
      this.#entries.length = ids.slotCount;
      pages.adopt();
    };
    return { ids, isSame: false, load };
  }

  /** Drops the entries of a page that do not go on in `block`, and returns those that are to replace them. */
  #expelChanged(
    page: number,
    end: number,
    block: Block | undefined,
    formAt: (slot: number) => Form,
  ): Entry<T>[] {
    const keys = new Map(keysIn(block).map(([key, id]) => [id, key]));
    const entering: Entry<T>[] = [];
    for (let slot = page * CHUNK; slot < Math.min(end, (page + 1) * CHUNK); slot++) {
      const id = this.#ids.idAt(slot);
      const held = this.#entries[slot];
      if (id !== undefined) {
        const identity = block!.fields.identities![slot % CHUNK] as number;
        const key = keys.get(id);
        const { space, kind = 0 } = formAt(slot);
        const isHeld = held?.identity === identity && held.id === id && held.key === key;
        if (isHeld && held.space === space && held.kind === kind) continue;
        entering.push({ id, slot, identity, key, space, kind, source: 'restore' });
      }
      if (held) this.#leave(held);
    }
    return entering;
  }

  #read(page: number): BlockContents | undefined {
    const count = Math.min(CHUNK, this.slotCount - page * CHUNK);
    if (count <= 0) return undefined;
    const identities = new Float64Array(count);
    const header: KeyRow[] = [];
    for (let at = 0; at < count; at++) {
      const entry = this.#entries[page * CHUNK + at];
      if (entry) identities[at] = entry.identity;
      if (entry?.key !== undefined) header.push([entry.key, entry.id]);
    }
    return { header, fields: { identities } };
  }

  #enter(entry: Entry<T>): void {
    this.#entries[entry.slot] = entry;
    this.count++;
    if (entry.key !== undefined) this.#byKey.set(entry.key, entry);
  }

  #leave({ slot, key }: Entry<T>): void {
    this.#entries[slot] = undefined;
    this.count--;
    if (key !== undefined) this.#byKey.delete(key);
  }

  #markChanged(slot: number): void {
    this.#pages.markChanged(Math.floor(slot / CHUNK));
  }
}
