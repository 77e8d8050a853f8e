import { type EngineCore, OrreryError } from '@orrery/runtime/internal';

/** A handle's link to what it names. */
export class Link<Item> {
  readonly core: EngineCore;
  readonly id: number;
  readonly #registry: Handles<Item, unknown>;
  isCut: boolean = false;

  constructor(core: EngineCore, id: number, registry: Handles<Item, unknown>) {
    this.core = core;
    this.id = id;
    this.#registry = registry;
  }

  get isAlive(): boolean {
    return !this.isCut && !this.core.isDisposed;
  }

  require(operation: string): Item {
    this.core.requireAlive(operation);
    if (!this.isCut) return this.#registry.find(this.id)!;
    const problem = `this ${this.#registry.noun} has been destroyed or rewound away. Ask the world for a fresh handle by id.`;
    throw new OrreryError('stale-handle', operation, problem);
  }

  run(type: string, args?: object): void {
    this.require(type);
    this.core.run(type, { ...args, id: this.id });
  }
}

/** One handle for each live id. A handle stays dead even if its id comes back. */
export class Handles<Item, Handle> {
  readonly noun: string;
  readonly find: (id: number) => Item | undefined;
  readonly #create: (link: Link<Item>) => Handle;
  readonly #entries = new Map<number, { link: Link<Item>; handle: Handle }>();

  constructor(noun: string, find: (id: number) => Item | undefined, create: (link: Link<Item>) => Handle) {
    this.noun = noun;
    this.find = find;
    this.#create = create;
  }

  get(core: EngineCore, id: number): Handle | undefined {
    if (!this.find(id)) return undefined;
    let entry = this.#entries.get(id);
    if (!entry) {
      const link = new Link<Item>(core, id, this as Handles<Item, unknown>);
      entry = { link, handle: this.#create(link) };
      this.#entries.set(id, entry);
    }
    return entry.handle;
  }

  cut(id: number): void {
    const entry = this.#entries.get(id);
    if (entry) entry.link.isCut = true;
    this.#entries.delete(id);
  }

  /** After a restore. */
  prune(): void {
    for (const id of this.#entries.keys()) if (!this.find(id)) this.cut(id);
  }
}
