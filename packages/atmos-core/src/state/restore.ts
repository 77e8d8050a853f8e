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
import { Ledger } from '../gas/ledger.js';
import type { GasRules } from '../gas/rules.js';
import type { GasWorld } from '../gas-world.js';
import { blockPrefixOf, Grid } from '../storage/grid.js';
import { isChunkSize, Layout } from '../storage/layout.js';
import { SavedGrid } from './saved-grid.js';
import { bookChunks } from './totals.js';

type GridShape = { readonly chunkSize: Int3; readonly flat: boolean };

export function shapeOf({ layout }: Grid): GridShape {
  return { chunkSize: { ...layout.size }, flat: layout.isFlat };
}

function hasShape({ size, isFlat }: Layout, { chunkSize, flat }: GridShape): boolean {
  return Int3.equals(size, chunkSize) && isFlat === flat;
}

function layoutFor(saved: unknown, existing: Grid | undefined): Layout {
  const { chunkSize, flat } = (isRecord(saved) ? saved : {}) as Partial<GridShape>;
  if (!chunkSize || typeof flat !== 'boolean' || !isChunkSize(chunkSize, flat)) {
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

/** Hands out a checkpoint's blocks by the start of their key, and notices any that nobody took. */
function sortOut(blocks: readonly Block[]): { take(prefix: string): Block[]; requireAllTaken(): void } {
  let rest = blocks;
  return {
    take(prefix) {
      const taken = rest.filter(({ key }) => key.startsWith(prefix));
      rest = rest.filter(({ key }) => !key.startsWith(prefix));
      return taken;
    },
    requireAllTaken() {
      if (rest[0]) throw badCheckpoint(`the block ${rest[0].key} belongs to nothing`);
    },
  };
}

/** Checks what `GasWorld.captureHeader` and the world's blocks saved, and returns the function that loads it. */
export function planWorldRestore(
  world: GasWorld,
  header: Record<string, unknown>,
  allBlocks: readonly Block[],
  rules: GasRules,
): () => void {
  const blocks = sortOut(allBlocks);
  const balances = Ledger.load(header.ledger);
  const gridIds = IdPool.load(header.simulationIds as SavedIds);
  const shapes = Array.isArray(header.simulations) ? header.simulations : [];
  const saved = new Map<number, SavedGrid>();
  let bytes = 0;
  for (let slot = 0; slot < gridIds.slotCount; slot++) {
    const id = gridIds.idAt(slot);
    if (id === undefined) continue;
    let existing = world.gridWithId(id);
    // In the world's own history, other chunks mean another simulation, which got this id on another branch.
    if (existing && world.capturedShapes.has(shapes) && !hasShape(existing.layout, shapes[saved.size]))
      existing = undefined;
    const layout = layoutFor(shapes[saved.size], existing);
    const grid = new SavedGrid(layout, blockPrefixOf(id), blocks.take(blockPrefixOf(id)), rules.gases);
    saved.set(id, grid);
    bytes += grid.bytesToLoadInto(existing, rules.gases) + (existing ? 0 : Grid.bytesFor(layout));
  }
  const containerIds = IdPool.load(header.containerIds as SavedIds);
  const loadContainers = world.containers.planRestore(containerIds, blocks.take('container/'), rules.gases);
  const loadLinks = world.links.planRestore(blocks.take('links')[0], (cell) => {
    const grid = saved.get(cell.simulation);
    return grid?.has(Int3.floorDiv(cell, grid.layout.size)) ?? false;
  });
  blocks.requireAllTaken();
  world.store.heap.reserve(bytes, 'restoreCheckpoint');

  return () => {
    for (const grid of world.grids) if (saved.get(grid.id)?.layout !== grid.layout) world.dropGrid(grid);
    world.gridIds = gridIds;
    if (rules !== world.store.rules) world.adoptRules(rules);
    world.store.ledger.balances = balances;
    for (const [id, grid] of saved) grid.load(world.gridWithId(id) ?? world.addGrid(grid.layout, id));
    loadContainers();
    loadLinks();
    world.store.compactAwake();
  };
}

const GRID_INFO = { kind: 'atmos-grid', stateVersion: 1, rulesVersion: 1 } as const;

/** One simulation's chunks alone. */
export function captureGrid(grid: Grid, tickRate: number): Checkpoint {
  return {
    info: { ...GRID_INFO, tickRate },
    tickCount: 0,
    header: { ...shapeOf(grid), prefix: grid.blockPrefix },
    blocks: grid.store.cache.capture().filter(({ key }) => key.startsWith(grid.blockPrefix)),
    members: [],
  };
}

/** Checks a `captureGrid` result, and returns the function that loads it. The rest of the world stays as it is. */
export function planGridRestore(world: GasWorld, grid: Grid, checkpoint: Checkpoint): () => void {
  requireCheckpointFor({ ...GRID_INFO, tickRate: 0 }, checkpoint, false);
  const { header } = checkpoint;
  const prefix = isRecord(header) ? String(header.prefix) : '';
  const { gases } = world.store.rules;
  const blocks = checkpoint.blocks.map((block) =>
    prefix === grid.blockPrefix
      ? block
      : { ...block, key: grid.blockPrefix + block.key.slice(prefix.length) },
  );
  const saved = new SavedGrid(layoutFor(header, grid), grid.blockPrefix, blocks, gases);
  world.store.heap.reserve(saved.bytesToLoadInto(grid, gases), 'restoreCheckpoint');
  return () => {
    bookChunks(world.store, 'removed', grid.chunks);
    saved.load(grid);
    bookChunks(world.store, 'added', grid.chunks);
    world.links.dropOrphans();
    // The rules or the linked simulations may have changed since, so what slept then need not be at rest now.
    for (const chunk of grid.chunks) chunk.keepAwake();
  };
}
