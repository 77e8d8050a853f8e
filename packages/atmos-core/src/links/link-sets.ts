import { Int3 } from '@orrery/maths';
import type { Block, Data } from '@orrery/runtime';
import {
  type BlockCache,
  type BlockContents,
  BlockPages,
  type BlockSlot,
  badCheckpoint,
  cloneData,
  IdPool,
  IdTable,
  invalidArgument,
  isRecord,
  OrreryError,
  requireField,
  type SavedBlocks,
} from '@orrery/runtime/engine';
import { type Identity, isSameObject, readIdentity } from '../gas/identity.js';
import type { Grid } from '../storage/grid.js';
import { type CellRef, compareCells, compareLinks, describeCell, type Link, type LinkSet } from './link.js';
import { LinkNetwork } from './network.js';

const describeEdge = ({ first, second }: Link): string =>
  [first, second].map(({ x, y, z }) => `${x},${y},${z}`).join(' and ');
const keyOf = ({ first, second }: Link): string => `${describeCell(first)} and ${describeCell(second)}`;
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

function saveSet({ velocities, ...set }: LinkSet): BlockContents {
  const header = cloneData('captureCheckpoint', 'links', set) as unknown as Data;
  return { header, fields: velocities.some(Boolean) ? { velocities: velocities.slice() } : {} };
}

function readVelocities(block: Block, count: number): Float64Array {
  if (!('velocities' in block.fields)) return new Float64Array(count);
  const velocities = requireField(block, 'velocities', Float64Array, count);
  if (velocities.every((velocity) => Math.abs(velocity) <= 0.5)) return velocities.slice();
  throw badCheckpoint('its links are malformed');
}

/** A world's explicit links. Creating and destroying them waits for the start of the next tick. */
export class LinkSets {
  /** Rises at each tick boundary at which the links have changed. */
  version: number = 0;
  #hasQueued = false;
  readonly #ids: IdTable;
  readonly #sets = new Map<number, LinkSet>();
  /** The edges of the sets that are staying, to refuse duplicates. */
  readonly #edges = new Set<string>();
  #network: LinkNetwork | undefined;
  readonly #slot: BlockSlot;
  /** One for each set, by the slot of its id. */
  readonly #blocks: BlockPages;
  readonly #gridWithId: (id: number) => Grid | undefined;

  constructor(cache: BlockCache, gridWithId: (id: number) => Grid | undefined) {
    this.#gridWithId = gridWithId;
    this.#ids = new IdTable(cache, 'link-ids');
    this.#slot = cache.add('links', () => ({
      header: { version: this.version, hasQueued: this.#hasQueued },
      fields: {},
    }));
    this.#blocks = new BlockPages(cache, 'link', (slot) => {
      const set = this.#setAt(slot);
      return set && saveSet(set);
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
      const edge = keyOf(link);
      const { x, y, z } = Int3.sub(first, second);
      if (first.simulation === second.simulation && Math.abs(x) + Math.abs(y) + Math.abs(z) <= 1) {
        const problem = `${describeEdge(link)} are one cell or ordinary neighbours, which need no link.`;
        throw invalidArgument(operation, problem);
      }
      if (edges.has(edge) || this.#edges.has(edge)) {
        throw new OrreryError(
          'duplicate',
          operation,
          `${describeEdge(link)} are linked already. Combine the flags in one link.`,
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
      velocities: new Float64Array(links.length),
    };
    this.#sets.set(set.id, set);
    for (const edge of edges) this.#edges.add(edge);
    this.#queueChange(set);
    return set;
  }

  destroy(set: LinkSet): void {
    if (isLeaving(set)) return;
    set.status = set.status === 'active' ? 'closing' : 'cancelled';
    for (const link of set.links) this.#edges.delete(keyOf(link));
    this.#queueChange(set);
  }

  setOpenFraction(set: LinkSet, openFraction: number): void {
    set.openFraction = openFraction;
    this.markChanged(set);
    if (isInForce(set)) this.#wakeEndpoints(set);
  }

  markChanged({ id }: LinkSet): void {
    this.#blocks.markChanged(IdPool.slotOf(id));
  }

  applyQueued(): void {
    if (!this.#hasQueued) return;
    for (const set of this.#sets.values()) {
      if (set.status !== 'active' && set.status !== 'cancelled') this.#wakeEndpoints(set);
      if (set.status !== 'pending') continue;
      set.status = 'active';
      this.markChanged(set);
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
    }
    // Also if no set went: a restore of one grid may have put another chunk in the place of a linked one.
    this.#network = undefined;
  }

  /**
   * Takes its changes out of `blocks`, checks them, and returns the function that loads them. That needs to know
   * whether the restore has dropped any chunk.
   */
  planRestore(blocks: SavedBlocks, exists: (cell: CellRef) => boolean): (hasDroppedChunks: boolean) => void {
    const block = blocks.take('links');
    const { version, hasQueued } = isRecord(block?.header) ? block.header : ({} as Record<string, unknown>);
    const ids = this.#ids.plan(blocks);
    const pages = this.#blocks.plan(blocks);
    const isCell = (cell: CellRef): boolean =>
      [cell?.x, cell?.y, cell?.z].every(Number.isInteger) && exists(cell);
    const isLink = (link: Link): boolean =>
      isCell(link?.first) &&
      isCell(link.second) &&
      compareCells(link.first, link.second) < 0 &&
      link.flags === (link.flags | 0) &&
      link.flags > 0;
    const isSet = (set: LinkSet, slot: number): boolean =>
      isRecord(set) &&
      ids.has(set.id) &&
      IdPool.slotOf(set.id) === slot &&
      (set.status === 'active' || (hasQueued === true && statuses.includes(set.status))) &&
      typeof set.openFraction === 'number' &&
      set.openFraction >= 0 &&
      set.openFraction <= 1 &&
      Array.isArray(set.links) &&
      set.links.every(isLink);
    const saved = new Map<number, LinkSet>();
    for (const [slot, page] of pages.changed) {
      if (!page) continue;
      const set = page.header as unknown as LinkSet;
      if (!blocks.isOwn && !isSet(set, slot)) throw badCheckpoint('its links are malformed');
      const identity = readIdentity(page.key, set);
      const velocities = readVelocities(page, set.links.length);
      saved.set(slot, { ...cloneData('restoreCheckpoint', 'links', set), identity, velocities });
    }
    if (!Number.isSafeInteger(version) || (!blocks.isOwn && saved.size !== ids.countLive()))
      throw badCheckpoint('its links are malformed');
    return (hasDroppedChunks) => {
      if (hasDroppedChunks) this.#network = undefined;
      // All leave before any comes, since an edge may have moved between sets.
      const coming = [...pages.changed.keys()].flatMap((slot) => this.#giveWay(slot, saved.get(slot)) ?? []);
      for (const set of coming) {
        this.#sets.set(set.id, set);
        if (!isLeaving(set)) for (const link of set.links) this.#edges.add(keyOf(link));
      }
      ids.load();
      pages.adopt();
      this.version = version as number;
      this.#hasQueued = hasQueued === true;
      this.#slot.adopt(block);
    };
  }

  /** Makes room for a saved set, and returns the set that must be entered. A moved valve needs none. */
  #giveWay(slot: number, saved: LinkSet | undefined): LinkSet | undefined {
    const live = this.#setAt(slot);
    const goesOn = live && saved && live.id === saved.id && isSameSet(live, saved);
    if (goesOn && live.status === saved.status) return void Object.assign(live, saved, { links: live.links });
    if (live || saved) this.#network = undefined;
    if (!live) return saved;
    this.#sets.delete(live.id);
    if (!isLeaving(live)) for (const link of live.links) this.#edges.delete(keyOf(link));
    // Reusing the object keeps its handles valid.
    return goesOn ? Object.assign(live, saved) : saved;
  }

  #setAt(slot: number): LinkSet | undefined {
    return this.#sets.get(this.#ids.idAt(slot)!);
  }

  #remove(set: LinkSet): void {
    this.#sets.delete(set.id);
    this.#ids.free(set.id);
    this.markChanged(set);
  }

  #queueChange(set: LinkSet): void {
    this.#hasQueued = true;
    this.#slot.markChanged();
    this.markChanged(set);
  }

  #wakeEndpoints({ links }: LinkSet): void {
    for (const { first, second } of links) {
      for (const cell of [first, second]) this.#gridWithId(cell.simulation)?.chunkOf(cell)?.keepAwake();
    }
  }
}
