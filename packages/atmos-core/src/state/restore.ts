import { Int3 } from '@orrery/maths';
import type { Block, Checkpoint } from '@orrery/runtime';
import {
  badCheckpoint,
  IdPool,
  incompatibleCheckpoint,
  isRecord,
  requireCheckpointFor,
  type SavedIds,
} from '@orrery/runtime/engine';
import { type Identity, isSameObject, readIdentity } from '../gas/identity.js';
import { Ledger } from '../gas/ledger.js';
import { type GasRules, withProducts } from '../gas/rules.js';
import type { GasWorld } from '../gas-world.js';
import { Grid } from '../storage/grid.js';
import { blockPrefixOf } from '../storage/grid-memory.js';
import { type GridShape, isChunkSize, Layout } from '../storage/layout.js';
import type { Store } from '../storage/store.js';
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

/** Checks what `GasWorld.captureHeader` and the world's blocks saved, and returns the function that loads it. */
export function planWorldRestore(
  world: GasWorld,
  header: Record<string, unknown>,
  blocks: readonly Block[],
  rules: GasRules,
  isFlowEnabled: boolean,
): () => void {
  let rest = blocks;
  const take = (prefix: string): Block[] => {
    const taken = rest.filter(({ key }) => key.startsWith(prefix));
    rest = rest.filter(({ key }) => !key.startsWith(prefix));
    return taken;
  };
  const balances = Ledger.load(header.ledger);
  const gridIds = IdPool.load(header.simulationIds as SavedIds);
  const shapes = Array.isArray(header.simulations) ? header.simulations : [];
  const grids = new Map<number, GridPair & { readonly identity: Identity }>();
  for (let slot = 0; slot < gridIds.slotCount; slot++) {
    const id = gridIds.idAt(slot);
    if (id === undefined) continue;
    const shape = shapes[grids.size];
    const identity = readIdentity(`simulation ${id}`, shape);
    let kept = world.gridWithId(id);
    // In the world's own history, other chunks mean another simulation, which got this id on another branch.
    if (kept && world.capturedShapes.has(shapes) && !hasShape(kept.layout, shape)) kept = undefined;
    if (kept && !isSameObject(kept.identity, identity)) kept = undefined;
    const prefix = blockPrefixOf(id);
    const saved = new SavedGrid(layoutFor(shape, kept), prefix, take(prefix), rules.gases, !isFlowEnabled);
    grids.set(id, { saved, kept, identity });
  }
  if (grids.size !== shapes.length) throw badCheckpoint('a simulation has no id');
  const containerIds = IdPool.load(header.containerIds as SavedIds);
  const loadContainers = world.containers.planRestore(containerIds, take('container/'), rules.gases);
  const loadLinks = world.links.planRestore(take('links')[0], (cell) => {
    const saved = grids.get(cell.simulation)?.saved;
    return saved?.chunkAt(Int3.floorDiv(cell, saved.layout.size)) !== undefined;
  });
  if (rest[0]) throw badCheckpoint(`the block ${rest[0].key} belongs to nothing`);
  const gasesInPlay = reserveMemory(world.store, rules, [...grids.values()], []);

  return () => {
    for (const grid of world.grids) {
      const pair = grids.get(grid.id);
      if (pair?.kept) pair.saved.dropOthers(grid);
      else world.dropGrid(grid);
    }
    world.gridIds = gridIds;
    world.adoptRules(rules, gasesInPlay);
    world.store.ledger.balances = balances;
    for (const [id, { saved, kept, identity }] of grids)
      saved.load(Object.assign(kept ?? world.addGrid(saved.layout, id), { identity }));
    loadContainers();
    loadLinks();
    world.awake.compact();
  };
}

const GRID_INFO = { kind: 'atmos-grid', stateVersion: 1, rulesVersion: 2 } as const;

/** One simulation's chunks alone. */
export function captureGrid(grid: Grid, tickRate: number): Checkpoint {
  return {
    info: { ...GRID_INFO, tickRate },
    tickCount: 0,
    header: { ...grid.layout.shape, prefix: grid.blockPrefix },
    blocks: grid.store.cache.capture().filter(({ key }) => key.startsWith(grid.blockPrefix)),
    members: [],
  };
}

/** Checks a `captureGrid` result, and returns the function that loads it. The rest of the world stays as it is. */
export function planGridRestore(world: GasWorld, grid: Grid, checkpoint: Checkpoint): () => void {
  requireCheckpointFor({ ...GRID_INFO, tickRate: 0 }, checkpoint, false);
  const { header } = checkpoint;
  const prefix = isRecord(header) ? String(header.prefix) : '';
  const { rules } = world.store;
  const blocks = checkpoint.blocks.map((block) =>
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
  };
}
