import { Hasher } from '@orrery/maths';
import { type EngineCore, hashData, IdPool, OrreryError, requireName, show } from '@orrery/runtime/engine';

/** What a handle names. */
export interface Identified {
  readonly id: number;
  readonly identity: number;
  readonly key?: string | undefined;
  readonly width: number;
  readonly height: number;
}

/** The same on every peer and after a rollback, and another for whatever else takes this id on another branch. */
export function createIdentity(id: number, tickCount: number, createdAs: unknown): number {
  return Number(BigInt.asUintN(53, hashData(new Hasher(), [id, tickCount, createdAs]).digest()));
}

/** The identity of what was saved without one, from the little about it that never changes. */
export function fallbackIdentity({ id, width, height }: Omit<Identified, 'identity'>): number {
  return createIdentity(id, -1, [width, height]);
}

/** A handle's link to what it names. It is alive whenever its id holds one of its identities. */
class Link<Item extends Identified> {
  id: number;
  /** Its first, and those that loading a save has tied it to. */
  readonly identities: Set<number>;
  /** Set if it was made before the first tick. */
  readonly fallbackIdentity: number | undefined;
  readonly #core: EngineCore;
  readonly #handles: Pick<Handles<Item, unknown>, 'noun' | 'items'>;

  constructor(core: EngineCore, item: Item, handles: Pick<Handles<Item, unknown>, 'noun' | 'items'>) {
    this.id = item.id;
    this.identities = new Set([item.identity]);
    this.fallbackIdentity = core.tickCount === 0 ? fallbackIdentity(item) : undefined;
    this.#core = core;
    this.#handles = handles;
  }

  get item(): Item | undefined {
    const item = this.#handles.items.get(this.id);
    return item && this.identities.has(item.identity) ? item : undefined;
  }

  get isAlive(): boolean {
    return this.item !== undefined && !this.#core.isDisposed;
  }

  require(operation: string): Item {
    this.#core.requireAlive(operation);
    const { item } = this;
    if (item) return item;
    const problem = `this ${this.#handles.noun} has been destroyed, or is not in the state that was restored. Check isAlive first.`;
    throw new OrreryError('stale-handle', operation, problem);
  }

  run(type: string, args?: object): void {
    this.require(type);
    this.#core.run(type, { ...args, id: this.id });
  }
}

/**
 * What the handles of bodies and regions share. Get them from the world.
 *
 * A handle works whenever its own object is in the world. Rewinding to before the object was destroyed brings it
 * back, and so does making the same object in the same tick again.
 *
 * When a save is loaded, a handle with a `key` goes to the saved object with that key. Any other handle that was
 * made before the first tick goes to the saved object with the same id and size.
 */
export abstract class SandHandle<Item extends Identified> {
  protected readonly link: Link<Item>;

  constructor(link: Link<Item>) {
    this.link = link;
  }

  /** It changes only when a save has this key under another id. */
  get id(): Item['id'] {
    return this.link.id;
  }

  /** Tells it from any other that takes its id after a rewind. It is saved, and the same on every peer. */
  get identity(): number {
    return this.link.require('identity').identity;
  }

  get key(): string | undefined {
    return this.link.require('key').key;
  }

  get isAlive(): boolean {
    return this.link.isAlive;
  }
}

/** Hands out the handles of one kind of item. */
export class Handles<Item extends Identified, Handle> {
  readonly noun: string;
  readonly items: ReadonlyMap<number, Item>;
  readonly #create: (link: Link<Item>) => Handle;
  /** The latest for each slot of the id table. */
  readonly #entries = new Map<number, { link: Link<Item>; handle: Handle }>();

  constructor(noun: string, items: ReadonlyMap<number, Item>, create: (link: Link<Item>) => Handle) {
    this.noun = noun;
    this.items = items;
    this.#create = create;
  }

  get(core: EngineCore, id: number): Handle | undefined {
    const item = this.items.get(id);
    if (!item) return undefined;
    let entry = this.#entries.get(IdPool.slotOf(item.id));
    if (entry?.link.item !== item) {
      const link = new Link(core, item, this);
      entry = { link, handle: this.#create(link) };
      this.#entries.set(IdPool.slotOf(item.id), entry);
    }
    return entry.handle;
  }

  findId(key: string): Item['id'] | undefined {
    for (const item of this.items.values()) if (item.key === key) return item.id;
    return undefined;
  }

  /** A new item's key, if it has one. */
  requireFreeKey(operation: string, key: string | undefined): string | undefined {
    if (key === undefined || this.findId(requireName(operation, 'key', key)) === undefined) return key;
    throw new OrreryError(
      'duplicate',
      operation,
      `another ${this.noun} has the key ${show(key)}. Rename one.`,
    );
  }

  /**
   * Returns what to call after the restore, to tie the handles that it has cut off. One with a key goes to the item
   * with that key. One from the game's set-up goes to the unkeyed item of its id and size, but only when a save is
   * loaded or the item was saved without an identity: on another branch of this run that is another item.
   */
  beforeRestore(isLoad: boolean): () => void {
    const live = [...this.#entries.values()].flatMap((entry) =>
      entry.link.item ? [{ entry, key: entry.link.item.key, slot: IdPool.slotOf(entry.link.id) }] : [],
    );
    return () => {
      const tied = live.flatMap(({ entry, key, slot }) => {
        const { link } = entry;
        const item = link.item ? undefined : this.#findSuccessor(link, key, isLoad);
        if (!item) return [];
        this.#entries.delete(slot);
        link.id = item.id;
        link.identities.add(item.identity);
        return entry;
      });
      for (const entry of tied) this.#entries.set(IdPool.slotOf(entry.link.id), entry);
    };
  }

  #findSuccessor(link: Link<Item>, key: string | undefined, isLoad: boolean): Item | undefined {
    const keyedId = key === undefined ? undefined : this.findId(key);
    const item = this.items.get(keyedId ?? link.id);
    if (keyedId !== undefined || !item) return item;
    const isSameAtSetUp = item.key === undefined && fallbackIdentity(item) === link.fallbackIdentity;
    return isSameAtSetUp && (isLoad || item.identity === link.fallbackIdentity) ? item : undefined;
  }
}
