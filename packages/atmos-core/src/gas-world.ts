import type { Int3 } from '@orrery/maths';
import type { Data } from '@orrery/runtime';
import { type BlockSlot, Heap, IdPool, invalidArgument, OrreryError, show } from '@orrery/runtime/engine';
import { Chemistry } from './chemistry/chemistry.js';
import { type Container, Containers } from './gas/containers.js';
import type { Identity } from './gas/identity.js';
import { type GasRules, gasIdOf } from './gas/rules.js';
import { LinkSets } from './links/link-sets.js';
import { holdOutside } from './outside/outside-fields.js';
import { bookChunks } from './state/totals.js';
import { AwakeChunks, Chunk } from './storage/chunk.js';
import { ChunkBarriers } from './storage/chunk-barriers.js';
import { Grid } from './storage/grid.js';
import { GRID_PREFIX } from './storage/grid-memory.js';
import {
  isChunkPosition,
  isChunkSize,
  Layout,
  MAX_CHUNK_SIDE,
  MAX_CHUNK_VOXELS,
  MAX_COORDINATE,
  type Side,
  showPosition,
} from './storage/layout.js';
import { Store } from './storage/store.js';

/** All the gas of one world. Each method either throws before it changes anything, or succeeds. */
export class GasWorld {
  readonly store: Store;
  readonly awake: AwakeChunks = new AwakeChunks();
  readonly containers: Containers;
  readonly links: LinkSets;
  /** Seconds a tick. */
  readonly deltaSeconds: number;
  /** The grids' ids, shapes and identities. */
  readonly gridListSlot: BlockSlot;
  chemistry: Chemistry;
  gridIds: IdPool = new IdPool();
  /** In order of slot. Replaced, never changed, so that loops over it are safe. */
  grids: readonly Grid[] = [];
  readonly #gridsBySlot: (Grid | undefined)[] = [];

  constructor(rules: GasRules, tickRate: number, threads: number) {
    this.store = new Store(rules, 1 / tickRate, threads);
    this.containers = new Containers(this.store);
    this.links = new LinkSets(this.store.cache, (id) => this.gridWithId(id));
    this.gridListSlot = this.store.cache.add('simulations', () => {
      const shapes = this.grids.map((grid) => ({ ...grid.layout.shape, identity: grid.identity }));
      return { header: { shapes }, fields: this.gridIds.save() };
    });
    this.deltaSeconds = 1 / tickRate;
    this.chemistry = new Chemistry(rules, this.deltaSeconds);
  }

  gridWithId(id: unknown): Grid | undefined {
    const grid = typeof id === 'number' ? this.#gridsBySlot[IdPool.slotOf(id)] : undefined;
    return grid?.id === id ? grid : undefined;
  }

  /** The grid whose blocks' keys begin so. */
  gridWithPrefix(prefix: string): Grid | undefined {
    return this.#gridsBySlot[Number.parseInt(prefix.slice(GRID_PREFIX.length), 10)];
  }

  createGrid(size: Int3, isFlat: boolean, identity: Identity): Grid {
    if (!isChunkSize(size, isFlat)) {
      const problem = `chunks cannot be ${size.x}x${size.y}x${size.z}. Use sides from 1 to ${MAX_CHUNK_SIDE}, at most ${MAX_CHUNK_VOXELS} voxels${isFlat ? ', and depth 1 in a flat simulation' : ''}.`;
      throw invalidArgument('createSimulation', problem);
    }
    return Object.assign(this.addGrid(new Layout(size, isFlat)), { identity });
  }

  addGrid(layout: Layout, id?: number): Grid {
    const grid = new Grid(this.store, this.awake, layout, () => id ?? this.gridIds.allocate());
    this.grids = [...this.grids, grid].sort((a, b) => IdPool.slotOf(a.id) - IdPool.slotOf(b.id));
    this.#gridsBySlot[IdPool.slotOf(grid.id)] = grid;
    this.gridListSlot.markChanged();
    return grid;
  }

  removeGrid(grid: Grid): void {
    bookChunks(this.store, 'removed', grid.chunks);
    this.gridIds.free(grid.id);
    this.dropGrid(grid);
    this.links.dropOrphans();
  }

  dropGrid(grid: Grid): void {
    this.grids = this.grids.filter((other) => other !== grid);
    this.#gridsBySlot[IdPool.slotOf(grid.id)] = undefined;
    this.gridListSlot.markChanged();
    grid.release();
  }

  createChunk(grid: Grid, position: Int3, identity: Identity): Chunk {
    const operation = 'createChunk';
    const place = showPosition(position);
    if (!isChunkPosition(grid.layout, position)) {
      const remedy =
        grid.layout.isFlat && position.z !== 0
          ? 'A flat simulation has only z = 0'
          : `Keep voxels within ±${MAX_COORDINATE}`;
      throw new OrreryError('out-of-range', operation, `there can be no chunk at ${place}. ${remedy}.`);
    }
    if (grid.chunkAt(position.x, position.y, position.z))
      throw new OrreryError('duplicate', operation, `there is a chunk at ${place} already. Use getChunk.`);
    const { heap, batch, chunks, gasesInPlay, rules } = this.store;
    // Freed memory may serve, so only a chunk that cannot fit at all is refused before trying.
    const bytes = Chunk.bytesFor(grid.layout, gasesInPlay.size);
    if (heap.usedBytes + bytes > Heap.MAX_BYTES) heap.reserve(bytes, operation);
    batch.fitList(operation, chunks.size + 1);
    batch.fitWorkspaces(operation, grid.layout, gasesInPlay.size, rules.gases.length);
    const hasBarriers = ({ step }: Side): boolean =>
      Boolean(grid.chunkAt(position.x + step.x, position.y + step.y, position.z + step.z)?.barriers.count);
    if (grid.layout.sides.some(hasBarriers))
      heap.reserve(bytes + ChunkBarriers.bytesFor(grid.layout), operation);
    const chunk = grid.addChunk(position, identity);
    chunk.keepAwake();
    return chunk;
  }

  removeChunk(chunk: Chunk): void {
    bookChunks(this.store, 'removed', [chunk]);
    this.gridWithId(chunk.grid.id)!.dropChunk(chunk);
    this.links.dropOrphans();
  }

  removeContainer(container: Container): void {
    this.store.ledger.book('removed', container.contents);
    this.containers.destroy(container);
  }

  /** Throws if the new rules lack a gas that the world holds, or need too much memory. Returns the gases in play. */
  checkRules(rules: GasRules): ReadonlySet<string> {
    this.store.rules.gases.forEach(({ name }, id) => {
      if (gasIdOf(rules, name) >= 0) return;
      const inChunks = this.grids.some((grid) => grid.chunks.some((chunk) => chunk.holds(id)));
      if (!inChunks && ![...this.containers.values()].some(({ contents }) => contents.amounts[id])) return;
      const problem = `the world still holds ${show(name)}, which the new registry lacks. Keep it, or remove that gas first.`;
      throw new OrreryError('gas-in-use', 'setConfig', problem);
    });
    return this.store.reserveGases('setConfig', rules);
  }

  /** For rules that will come when this tick ends. Until then, no edit or reaction makes a gas that they lack. */
  expectRules(next: GasRules): void {
    const { rules } = this.store;
    const leaving = rules.gases.map(({ name }) => name).filter((name) => gasIdOf(next, name) < 0);
    const reactions = rules.reactions.filter(
      ({ outputs }) => !leaving.some((name) => Object.hasOwn(outputs, name)),
    );
    this.store.leavingGases = leaving;
    this.chemistry = new Chemistry({ ...rules, reactions }, this.deltaSeconds);
  }

  setRules(rules: GasRules): void {
    this.adoptRules(rules, this.checkRules(rules));
    this.wakeAll();
  }

  /** Stored gas follows its name to its new id. The memory must have been reserved. */
  adoptRules(rules: GasRules, gasesInPlay: ReadonlySet<string>): void {
    const { store } = this;
    const areNew = rules !== store.rules;
    store.setRules(rules, gasesInPlay);
    if (!areNew) return;
    this.chemistry = new Chemistry(rules, this.deltaSeconds);
    this.containers.setGases(rules.gases);
    for (const grid of this.grids) {
      grid.writeRules();
      for (const chunk of grid.chunks) chunk.revision = store.nextRevision();
    }
  }

  /** For when the rules have changed, so that nothing is known to be at rest any more. */
  wakeAll(): void {
    for (const grid of this.grids) for (const chunk of grid.chunks) chunk.keepAwake();
  }

  /** Grows memory so that no gas reaching any chunk could make it grow. */
  reserveForEveryGas(operation: string): void {
    const { heap, batch, rules, chunks, gasesInPlay } = this.store;
    const gasCount = rules.gases.length;
    const newCount = gasCount - gasesInPlay.size;
    if (newCount === 0) return;
    for (const { layout } of this.grids) batch.fitWorkspaces(operation, layout, gasCount, gasCount);
    let bytes = 0;
    // As if each gas came by itself, and moved the chunk's list of gases.
    for (const chunk of chunks) bytes += newCount * chunk.bytesToFit(1, gasCount);
    heap.reserve(Math.min(bytes, heap.headroomBytes), operation);
  }

  beginTick(): void {
    this.links.applyQueued();
    this.awake.compact();
    for (const chunk of this.awake.list) chunk.hasChangedThisTick = false;
  }

  /** After a tick has thrown: the kernel may have written to any awake chunk without anyone having heard. */
  abandonTick(): void {
    const { heap } = this.store;
    for (const chunk of this.awake.list) {
      heap.u8.fill(0, chunk.emptiedMap, chunk.emptiedMap + chunk.layout.slotCount);
      chunk.markGasChanged();
    }
    this.store.batch.discardTallies();
  }

  /** A chunk that a whole tick has left unchanged is at a fixed point, so it sleeps. */
  endTick(): void {
    holdOutside(this.store, this.awake.list);
    for (const chunk of this.awake.list) {
      if (this.store.rules.sleep && !chunk.hasChangedThisTick) {
        chunk.setSleepState('asleep');
        chunk.fields.onSleep();
      }
    }
    this.awake.compact();
  }

  /** Lets go of everything large, since a kept handle keeps this object. */
  dispose(): void {
    for (const grid of this.grids) this.dropGrid(grid);
    this.awake.compact();
    this.store.dispose();
  }

  /** Everything that is not in the store's blocks. */
  captureHeader(): Record<string, Data> {
    return { ledger: this.store.ledger.save() };
  }
}
