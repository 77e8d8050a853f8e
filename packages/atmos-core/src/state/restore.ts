import { Int3 } from '@orrery/maths';
import type { Checkpoint } from '@orrery/runtime';
import {
  badCheckpoint,
  IdPool,
  incompatibleCheckpoint,
  isRecord,
  requireCheckpointFor,
  type SavedBlocks,
} from '@orrery/runtime/engine';
import { type Identity, isSameObject, readIdentity } from '../gas/identity.js';
import { type GasRules, withProducts } from '../gas/rules.js';
import type { GasWorld } from '../gas-world.js';
import { Grid } from '../storage/grid.js';
import { blockPrefixOf } from '../storage/grid-memory.js';
import { type GridShape, isChunkSize, Layout } from '../storage/layout.js';
import type { Store } from '../storage/store.js';
import { changedChunksOf, groupByGrid } from './changed-chunks.js';
import { migrateFlow } from './migrate-flow.js';
import { SavedGrid } from './saved-grid.js';
import { bookChunks } from './totals.js';

function hasShape({ size, isFlat }: Layout, { chunkSize, flat }: GridShape): boolean {
  return Int3.equals(size, chunkSize) && isFlat === flat;
}

function layoutFor(saved: unknown, existing: Grid | undefined): Layout {
  const { chunkSize, flat } = (isRecord(saved) ? saved : {}) as Partial<GridShape>;
  if (!isRecord(chunkSize) || typeof flat !== 'boolean' || !isChunkSize(chunkSize, flat)) {
    throw badCheckpoint('a simulation has no valid chunk size');
  }
  if (!existing) return new Layout(chunkSize, flat);
  const { layout } = existing;
  if (hasShape(layout, { chunkSize, flat })) return layout;
  const describe = ({ x, y, z }: Int3, isFlat: boolean): string => `${isFlat ? 'flat ' : ''}${x}x${y}x${z}`;
  throw incompatibleCheckpoint(
    `the checkpoint has ${describe(chunkSize, flat)} chunks where this simulation has ${describe(layout.size, layout.isFlat)}. Restore it into an empty world.`,
  );
}

/** A saved grid, and the live one that it will be loaded into, if that is kept. */
type GridPair = { readonly saved: SavedGrid; readonly kept: Grid | undefined };

/**
 * Reserves the memory to load some grids and then to tick them, and returns the gases that will be in play.
 * `bystanders` are the grids that the restore leaves alone.
 */
function reserveMemory(
  store: Store,
  rules: GasRules,
  pairs: readonly GridPair[],
  bystanders: readonly Grid[],
): ReadonlySet<string> {
  const operation = 'restoreCheckpoint';
  const others = bystanders.flatMap(({ chunks }) => chunks);
  const bytesFor = (gases: ReadonlySet<string>): number => {
    const newCount = store.countNew(gases);
    let bytes = 0;
    for (const chunk of others) bytes += chunk.bytesToFit(newCount, gases.size);
    for (const { saved, kept } of pairs)
      bytes += saved.bytesToLoadInto(kept, newCount, gases.size) + (kept ? 0 : Grid.bytesFor(saved.layout));
    return bytes;
  };
  const held = pairs.flatMap(({ saved }) => [...saved.gases]);
  // Gases stay in play while there is room, so that a rollback does not take memory from every chunk.
  let gases = withProducts(rules, [...held, ...store.gasesInPlay]);
  let bytes = bytesFor(gases);
  if (bytes > store.heap.headroomBytes && others.length === 0) {
    gases = withProducts(rules, held);
    bytes = bytesFor(gases);
  }
  store.heap.reserve(bytes, operation);
  const filled = pairs.map(({ saved }) => saved).filter(({ chunkCount }) => chunkCount > 0);
  const chunkCount = filled.reduce((count, saved) => count + saved.chunkCount, others.length);
  store.batch.fitList(operation, chunkCount);
  for (const { layout } of [...filled, ...others])
    store.batch.fitWorkspaces(operation, layout, gases.size, rules.gases.length);
  store.heap.reserve(bytes, operation);
  return gases;
}

/** A grid of the checkpoint, and the live one that it will be loaded into, if that is kept. */
interface ListedGrid {
  readonly id: number;
  readonly identity: Identity;
  readonly layout: Layout;
  readonly kept: Grid | undefined;
}

/** The checkpoint's grids, unless the world has the very same. */
function readGridList(
  world: GasWorld,
  blocks: SavedBlocks,
): { ids: IdPool; grids: ListedGrid[] } | undefined {
  const block = blocks.take('simulations');
  if (blocks.isOwn && world.gridListSlot.holds(block)) return undefined;
  const ids = IdPool.load(block?.fields);
  const shapes = isRecord(block?.header) && Array.isArray(block.header.shapes) ? block.header.shapes : [];
  const grids: ListedGrid[] = [];
  for (let slot = 0; slot < ids.slotCount; slot++) {
    const id = ids.idAt(slot);
    if (id === undefined) continue;
    const shape = shapes[grids.length];
    const identity = readIdentity(`simulation ${id}`, shape);
    let kept = world.gridWithId(id);
    // In the world's own history, other chunks mean another simulation, which got this id on another branch.
    if (kept && blocks.isOwn && !hasShape(kept.layout, shape)) kept = undefined;
    if (kept && !isSameObject(kept.identity, identity)) kept = undefined;
    grids.push({ id, identity, layout: layoutFor(shape, kept), kept });
  }
  if (grids.length !== shapes.length) throw badCheckpoint('a simulation has no id');
  return { ids, grids };
}

function listed(grid: Grid): ListedGrid {
  return { id: grid.id, identity: grid.identity, layout: grid.layout, kept: grid };
}

/** The memory that loading these takes, or Infinity if they bring a gas for which every other chunk needs room. */
function bytesAmongOthers({ gasesInPlay }: Store, pairs: readonly GridPair[]): number {
  let bytes = 0;
  for (const { saved, kept } of pairs) {
    for (const gas of saved.gases) if (!gasesInPlay.has(gas)) return Infinity;
    bytes += saved.bytesToLoadInto(kept, 0, gasesInPlay.size) + (kept ? 0 : Grid.bytesFor(saved.layout));
  }
  return bytes;
}

/**
 * Checks what `GasWorld.captureHeader` and the world's blocks saved, and returns the function that loads it. It takes
 * its changes out of `blocks`. Of the world's own checkpoint, it reads only the chunks that differ.
 */
export function planWorldRestore(
  world: GasWorld,
  header: Record<string, unknown>,
  blocks: SavedBlocks,
  rules: GasRules,
  isFlowEnabled: boolean,
): () => void {
  const loadLedger = world.store.ledger.planRestore(header.ledger);
  const list = readGridList(world, blocks);
  const changes = groupByGrid(blocks);
  const read = (grid: ListedGrid, isPartial: boolean): ListedGrid & GridPair => {
    const prefix = blockPrefixOf(grid.id);
    const part =
      isPartial && grid.kept ? changedChunksOf(grid.kept, changes.get(prefix) ?? [], blocks) : undefined;
    const own = part?.blocks ?? blocks.under(prefix);
    return {
      ...grid,
      saved: new SavedGrid(grid.layout, prefix, own, rules.gases, !isFlowEnabled, part?.chunks),
    };
  };
  const readChanged = (): (ListedGrid & GridPair)[] | undefined => {
    if (!blocks.isOwn || rules !== world.store.rules) return undefined;
    const grids =
      list?.grids ?? [...changes.keys()].flatMap((prefix) => world.gridWithPrefix(prefix) ?? []).map(listed);
    return grids.map((grid) => read(grid, true));
  };
  const changed = readChanged();
  const bytes = changed ? bytesAmongOthers(world.store, changed) : Infinity;
  const fits = bytes === 0 || bytes <= world.store.heap.headroomBytes;
  const pairs = fits ? changed! : (list?.grids ?? world.grids.map(listed)).map((grid) => read(grid, false));
  const byId = new Map(pairs.map((pair) => [pair.id, pair]));
  if (!blocks.isOwn) {
    for (const { id } of pairs) changes.delete(blockPrefixOf(id));
    const stray = [...changes.values()].flat().find(([, block]) => block);
    if (stray) throw badCheckpoint(`the block ${stray[0]} belongs to nothing`);
  }
  const loadContainers = world.containers.planRestore(blocks, rules.gases);
  const loadLinks = world.links.planRestore(blocks, (cell) => {
    const saved = byId.get(cell.simulation)?.saved;
    return saved?.chunkAt(Int3.floorDiv(cell, saved.layout.size)) !== undefined;
  });
  blocks.requireAllTaken();
  const gasesInPlay = bytes === 0 ? world.store.gasesInPlay : reserveMemory(world.store, rules, pairs, []);

  return () => {
    const gone = list ? world.grids.filter(({ id }) => !byId.get(id)?.kept) : [];
    for (const grid of gone) world.dropGrid(grid);
    const thinned = pairs.filter(({ saved, kept }) => kept && saved.dropOthers(kept));
    world.gridIds = list?.ids ?? world.gridIds;
    world.adoptRules(rules, gasesInPlay);
    loadLedger();
    for (const { id, saved, kept, identity } of pairs)
      saved.load(Object.assign(kept ?? world.addGrid(saved.layout, id), { identity }));
    world.gridListSlot.adopt(blocks.get('simulations'));
    loadContainers();
    loadLinks(gone.length + thinned.length > 0);
    world.awake.compact();
    world.store.watchers.restored();
  };
}

const GRID_INFO = { kind: 'atmos-grid', stateVersion: 2, rulesVersion: 2 } as const;

/** One simulation's chunks alone. */
export function captureGrid(grid: Grid, tickRate: number): Checkpoint {
  return {
    info: { ...GRID_INFO, tickRate },
    tickCount: 0,
    header: { ...grid.layout.shape, prefix: grid.blockPrefix },
    blocks: grid.store.cache.capture().under(grid.blockPrefix),
    members: [],
  };
}

/** Checks a `captureGrid` result, and returns the function that loads it. The rest of the world stays as it is. */
export function planGridRestore(world: GasWorld, grid: Grid, checkpoint: Checkpoint): () => void {
  const isOld = checkpoint?.info?.stateVersion === 1;
  requireCheckpointFor({ ...GRID_INFO, ...(isOld && { stateVersion: 1 }), tickRate: 0 }, checkpoint, false);
  const { header } = checkpoint;
  const prefix = isRecord(header) ? String(header.prefix) : '';
  const { rules, pace } = world.store;
  const current = isOld ? migrateFlow(checkpoint.blocks, pace.substeps, () => header) : checkpoint.blocks;
  const blocks = current.map((block) =>
    prefix === grid.blockPrefix
      ? block
      : { ...block, key: grid.blockPrefix + block.key.slice(prefix.length) },
  );
  const saved = new SavedGrid(layoutFor(header, grid), grid.blockPrefix, blocks, rules.gases, true);
  const bystanders = world.grids.filter((other) => other !== grid);
  const gasesInPlay = reserveMemory(world.store, rules, [{ saved, kept: grid }], bystanders);
  return () => {
    bookChunks(world.store, 'removed', grid.chunks);
    saved.dropOthers(grid);
    world.adoptRules(rules, gasesInPlay);
    saved.load(grid);
    bookChunks(world.store, 'added', grid.chunks);
    world.links.dropOrphans();
    // The rules or the linked simulations may have changed since, so what slept then need not be at rest now.
    for (const chunk of grid.chunks) chunk.keepAwake();
    world.store.watchers.restored();
  };
}
