import type { Int3 } from '@orrery/maths';
import type { Data } from '@orrery/runtime';
import { IdPool, OrreryError, show } from '@orrery/runtime/engine';
import { Chemistry } from './chemistry/chemistry.js';
import { type Container, Containers } from './gas/containers.js';
import { type GasRules, gasIdOf } from './gas/rules.js';
import { LinkSets } from './links/link-sets.js';
import { shapeOf } from './state/restore.js';
import { isChunkPosition } from './state/saved-grid.js';
import { bookChunks } from './state/totals.js';
import { Chunk } from './storage/chunk.js';
import { Grid } from './storage/grid.js';
import { isChunkSize, Layout, MAX_CHUNK_SIDE, MAX_CHUNK_VOXELS, MAX_COORDINATE } from './storage/layout.js';
import { CHUNK_FLAGS } from './storage/records.js';
import { Store } from './storage/store.js';

/** All the gas of one world. Each method either throws before it changes anything, or succeeds. */
export class GasWorld {
  readonly store: Store;
  readonly containers: Containers;
  readonly links: LinkSets;
  /** Seconds a tick. */
  readonly deltaSeconds: number;
  /** Tells this world's own checkpoints from others. */
  readonly capturedShapes: WeakSet<object> = new WeakSet();
  chemistry: Chemistry;
  gridIds: IdPool = new IdPool();
  /** In order of slot. Replaced, never changed, so that loops over it are safe. */
  grids: readonly Grid[] = [];

  constructor(rules: GasRules, tickRate: number, threads: number) {
    this.store = new Store(rules, threads);
    this.containers = new Containers(this.store.cache);
    this.links = new LinkSets(this.store.cache, (id) => this.gridWithId(id));
    this.deltaSeconds = 1 / tickRate;
    this.chemistry = new Chemistry(rules, this.deltaSeconds);
  }

  gridWithId(id: unknown): Grid | undefined {
    for (const grid of this.grids) if (grid.id === id) return grid;
    return undefined;
  }

  createGrid(size: Int3, isFlat: boolean): Grid {
    if (!isChunkSize(size, isFlat)) {
      const problem = `chunks cannot be ${size.x}x${size.y}x${size.z}. Use sides from 1 to ${MAX_CHUNK_SIDE}, at most ${MAX_CHUNK_VOXELS} voxels${isFlat ? ', and depth 1 in a flat simulation' : ''}.`;
      throw new OrreryError('invalid-argument', 'createSimulation', problem);
    }
    return this.addGrid(new Layout(size, isFlat));
  }

  addGrid(layout: Layout, id?: number): Grid {
    const grid = new Grid(this.store, layout, () => id ?? this.gridIds.allocate());
    this.grids = [...this.grids, grid].sort((a, b) => IdPool.slotOf(a.id) - IdPool.slotOf(b.id));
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
    grid.release();
  }

  createChunk(grid: Grid, position: Int3): Chunk {
    const { x, y, z } = position;
    if (!isChunkPosition(grid.layout, position)) {
      const remedy =
        grid.layout.isFlat && z !== 0
          ? 'A flat simulation has only z = 0'
          : `Keep voxels within ±${MAX_COORDINATE}`;
      throw new OrreryError(
        'out-of-range',
        'createChunk',
        `there can be no chunk at ${x},${y},${z}. ${remedy}.`,
      );
    }
    if (grid.chunkAt(x, y, z)) {
      throw new OrreryError(
        'duplicate',
        'createChunk',
        `there is a chunk at ${x},${y},${z} already. Use getChunk.`,
      );
    }
    const chunk = grid.addChunk(position);
    chunk.keepAwake();
    return chunk;
  }

  removeChunk(chunk: Chunk): void {
    bookChunks(this.store, 'removed', [chunk]);
    chunk.grid.dropChunk(chunk);
    this.links.dropOrphans();
  }

  removeContainer(container: Container): void {
    this.store.ledger.book('removed', container.contents);
    this.containers.destroy(container);
  }

  /** Throws if the new rules lack a gas that the world holds. */
  checkRules(rules: GasRules): void {
    this.store.rules.gases.forEach(({ name }, id) => {
      if (gasIdOf(rules, name) >= 0) return;
      const inChunks = this.grids.some((grid) => grid.chunks.some((chunk) => chunk.holds(id)));
      if (!inChunks && ![...this.containers.values()].some(({ contents }) => contents.amounts[id])) return;
      const problem = `the world still holds ${show(name)}, which the new registry lacks. Keep it, or remove that gas first.`;
      throw new OrreryError('gas-in-use', 'setConfig', problem);
    });
  }

  setRules(rules: GasRules): void {
    this.checkRules(rules);
    this.adoptRules(rules);
    this.wakeAll();
  }

  /** Stored gas follows its name to its new id. */
  adoptRules(rules: GasRules): void {
    const oldIds = rules.gases.map(({ name }) => gasIdOf(this.store.rules, name));
    this.store.setRules(rules);
    this.chemistry = new Chemistry(rules, this.deltaSeconds);
    this.containers.setGases(rules.gases);
    for (const grid of this.grids) {
      grid.writeRules();
      for (const chunk of grid.chunks) chunk.renumberGases(oldIds);
    }
  }

  /** For when the rules have changed, so that nothing is known to be at rest any more. */
  wakeAll(): void {
    for (const grid of this.grids) for (const chunk of grid.chunks) chunk.keepAwake();
  }

  /** Grows memory so that no gas reaching any chunk could make it grow. */
  reserveForEveryGas(operation: string): void {
    const { heap, rules } = this.store;
    let bytes = 0;
    for (const { chunks, layout } of this.grids) {
      const perGas = Chunk.bytesPerGas(layout, rules.gases.length);
      for (const { gasIds } of chunks) bytes += (rules.gases.length - gasIds.length) * perGas;
    }
    heap.reserve(Math.min(bytes, heap.headroomBytes), operation);
  }

  beginTick(): void {
    this.links.applyQueued();
    this.store.compactAwake();
    for (const chunk of this.store.awake) {
      chunk.hasChangedThisTick = false;
      chunk.wasLimited = false;
    }
  }

  /** After a tick has thrown: the kernel may have written to any awake chunk without anyone having heard. */
  abandonTick(): void {
    const { awake, heap } = this.store;
    for (const chunk of awake) {
      heap.i32[(chunk.record + CHUNK_FLAGS) >> 2] = 0;
      heap.u8.fill(0, chunk.emptiedMap, chunk.emptiedMap + chunk.layout.slotCount);
      chunk.markGasChanged();
    }
    this.store.discardTallies();
  }

  /** A chunk that a whole tick has left unchanged is at a fixed point, so it sleeps. */
  endTick(): void {
    const { awake, rules } = this.store;
    for (const chunk of awake) {
      if (rules.sleep && !chunk.hasChangedThisTick) {
        chunk.setSleepState(chunk.wasLimited ? 'lightlyAsleep' : 'asleep');
        chunk.fields.onSleep();
      }
    }
    this.store.compactAwake();
  }

  /** Everything that is not in the store's blocks. */
  captureHeader(): Record<string, Data> {
    const simulations = this.grids.map((grid) => shapeOf(grid));
    this.capturedShapes.add(simulations);
    return {
      ledger: this.store.ledger.save(),
      simulationIds: this.gridIds.save(),
      simulations,
      containerIds: this.containers.ids.save(),
    };
  }
}
