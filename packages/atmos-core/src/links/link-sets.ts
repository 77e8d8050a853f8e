import { Int3 } from '@orrery/maths';
import type { Block, Data } from '@orrery/runtime';
import {
  type BlockCache,
  type BlockSlot,
  badCheckpoint,
  cloneData,
  IdPool,
  invalidArgument,
  isRecord,
  OrreryError,
  type SavedIds,
} from '@orrery/runtime/engine';
import { type Identity, isSameObject, readIdentity } from '../gas/identity.js';
import type { Grid } from '../storage/grid.js';
import { type CellRef, compareCells, compareLinks, describeCell, type Link, type LinkSet } from './link.js';
import { LinkNetwork } from './network.js';

type SavedLinks = { ids: SavedIds; sets: LinkSet[]; version: number; hasQueued: boolean };

const describeEdge = ({ first, second }: Link): string =>
  `${describeCell(first)} and ${describeCell(second)}`;
const isInForce = ({ status }: LinkSet): boolean => status === 'active' || status === 'closing';
const isLeaving = ({ status }: LinkSet): boolean => status === 'closing' || status === 'cancelled';

const statuses: readonly unknown[] = [
  'pending',
  'active',
  'closing',
  'cancelled',
] satisfies LinkSet['status'][];

function isSameSet(live: LinkSet, saved: LinkSet): boolean {
  const isSameLink = (link: Link, index: number): boolean =>
    compareLinks(link, saved.links[index]!) === 0 && link.flags === saved.links[index]!.flags;
  return (
    isSameObject(live.identity, saved.identity) &&
    live.links.length === saved.links.length &&
    live.links.every(isSameLink)
  );
}

/** A world's explicit links. Creating and destroying them waits for the start of the next tick. */
export class LinkSets {
  /** Rises at each tick boundary at which the links have changed. */
  version: number = 0;
  #hasQueued = false;
  #ids = new IdPool();
  #sets = new Map<number, LinkSet>();
  /** The edges of the sets that are staying, to refuse duplicates. */
  #edges = new Set<string>();
  #network: LinkNetwork | undefined;
  readonly #slot: BlockSlot;
  readonly #gridWithId: (id: number) => Grid | undefined;

  constructor(cache: BlockCache, gridWithId: (id: number) => Grid | undefined) {
    this.#gridWithId = gridWithId;
    this.#slot = cache.add('links', () => {
      const saved: SavedLinks = {
        ids: this.#ids.save(),
        sets: this.sets,
        version: this.version,
        hasQueued: this.#hasQueued,
      };
      return { header: cloneData('captureCheckpoint', 'links', saved) as unknown as Data, fields: {} };
    });
  }

  /** In order of id. */
  get sets(): LinkSet[] {
    return [...this.#sets.values()].sort((a, b) => a.id - b.id);
  }

  /** The links in force. It is a new object exactly when they may have changed. */
  get network(): LinkNetwork {
    this.#network ??= new LinkNetwork(this.sets.filter(isInForce), this.#gridWithId);
    return this.#network;
  }

  get(id: number): LinkSet | undefined {
    return this.#sets.get(id);
  }

  /** Every endpoint must lie in a chunk. */
  create(operation: string, given: readonly Link[], openFraction: number, identity: Identity): LinkSet {
    const edges = new Set<string>();
    const links = given.map(({ first, second, flags }) => {
      const link =
        compareCells(first, second) <= 0 ? { first, second, flags } : { first: second, second: first, flags };
      const edge = describeEdge(link);
      const { x, y, z } = Int3.sub(first, second);
      if (first.simulation === second.simulation && Math.abs(x) + Math.abs(y) + Math.abs(z) <= 1) {
        const problem = `${edge} are one cell or ordinary neighbours, which need no link.`;
        throw invalidArgument(operation, problem);
      }
      if (edges.has(edge) || this.#edges.has(edge)) {
        throw new OrreryError(
          'duplicate',
          operation,
          `${edge} are linked already. Combine the flags in one link.`,
        );
      }
      edges.add(edge);
      return link;
    });
    const set: LinkSet = {
      id: this.#ids.allocate(),
      identity,
      links: links.sort(compareLinks),
      status: 'pending',
      openFraction,
    };
    this.#sets.set(set.id, set);
    for (const edge of edges) this.#edges.add(edge);
    this.#queueChange();
    return set;
  }

  destroy(set: LinkSet): void {
    if (isLeaving(set)) return;
    set.status = set.status === 'active' ? 'closing' : 'cancelled';
    for (const link of set.links) this.#edges.delete(describeEdge(link));
    this.#queueChange();
  }

  setOpenFraction(set: LinkSet, openFraction: number): void {
    set.openFraction = openFraction;
    this.#slot.markChanged();
    if (isInForce(set)) this.#wakeEndpoints(set);
  }

  applyQueued(): void {
    if (!this.#hasQueued) return;
    for (const set of this.#sets.values()) {
      if (set.status !== 'active' && set.status !== 'cancelled') this.#wakeEndpoints(set);
      if (set.status === 'pending') set.status = 'active';
    }
    for (const set of this.sets.filter(isLeaving)) this.#remove(set);
    this.version++;
    this.#hasQueued = false;
    this.#network = undefined;
    this.#slot.markChanged();
  }

  /** Removes at once each set that has lost a chunk or a simulation. */
  dropOrphans(): void {
    const exists = (cell: CellRef): boolean => this.#gridWithId(cell.simulation)?.chunkOf(cell) !== undefined;
    for (const set of this.sets) {
      if (set.links.every(({ first, second }) => exists(first) && exists(second))) continue;
      this.destroy(set);
      this.#wakeEndpoints(set);
      this.#remove(set);
      this.#slot.markChanged();
    }
    // Also if no set went: a restore of one grid may have put another chunk in the place of a linked one.
    this.#network = undefined;
  }

  /** Checks a checkpoint's links, and returns the function that loads them. */
  planRestore(block: Block | undefined, exists: (cell: CellRef) => boolean): () => void {
    const saved = (isRecord(block?.header) ? block.header : {}) as Partial<SavedLinks>;
    const ids = IdPool.load(saved.ids);
    const { version, hasQueued } = saved;
    const isCell = (cell: CellRef): boolean =>
      [cell?.x, cell?.y, cell?.z].every(Number.isInteger) && exists(cell);
    const isLink = (link: Link): boolean =>
      isCell(link?.first) &&
      isCell(link.second) &&
      compareCells(link.first, link.second) < 0 &&
      link.flags === (link.flags | 0) &&
      link.flags > 0;
    const isSet = (set: LinkSet, index: number): boolean =>
      ids.has(set?.id) &&
      set.id > (saved.sets![index - 1]?.id ?? 0) &&
      (set.status === 'active' || (hasQueued === true && statuses.includes(set.status))) &&
      typeof set.openFraction === 'number' &&
      set.openFraction >= 0 &&
      set.openFraction <= 1 &&
      Array.isArray(set.links) &&
      set.links.every(isLink);
    if (!Array.isArray(saved.sets) || !Number.isSafeInteger(version) || !saved.sets.every(isSet)) {
      throw badCheckpoint('its links are malformed');
    }
    const sets = cloneData('restoreCheckpoint', 'links', saved.sets).map((set) => ({
      ...set,
      identity: readIdentity(`link set ${set.id}`, set),
    }));
    return () => {
      const old = this.#sets;
      this.#ids = ids;
      this.#sets = new Map();
      for (const set of sets) {
        const live = old.get(set.id);
        // Reusing the object keeps its handles valid.
        this.#sets.set(set.id, live && isSameSet(live, set) ? Object.assign(live, set) : set);
      }
      this.#edges = new Set(sets.flatMap((set) => (isLeaving(set) ? [] : set.links.map(describeEdge))));
      this.version = version!;
      this.#hasQueued = hasQueued === true;
      this.#network = undefined;
      this.#slot.adopt(block);
    };
  }

  #remove(set: LinkSet): void {
    this.#sets.delete(set.id);
    this.#ids.free(set.id);
  }

  #queueChange(): void {
    this.#hasQueued = true;
    this.#slot.markChanged();
  }

  #wakeEndpoints({ links }: LinkSet): void {
    for (const { first, second } of links) {
      for (const cell of [first, second]) this.#gridWithId(cell.simulation)?.chunkOf(cell)?.keepAwake();
    }
  }
}
