import type { Block, Checkpoint } from '@orrery/runtime';
import {
  badCheckpoint,
  callIsolated,
  Heap,
  IdPool,
  incompatibleCheckpoint,
  type RestorePlan,
  type SavedBlocks,
  show,
} from '@orrery/runtime/engine';
import type { SandPoint } from '../cells/rect.js';
import type { Config } from '../config.js';
import { ProtectedRegion, type SandRegionId } from '../edits/protection.js';
import type { SandPass } from '../generation/passes.js';
import { planPieces } from '../pieces/restore.js';
import type { Chunk } from '../storage/chunk.js';
import { chunkOfKey } from '../storage/chunk-keys.js';
import type { Grid } from '../storage/grid.js';
import {
  type AwakeChunk,
  asDamage,
  checkChunk,
  loadAwake,
  loadBodies,
  loadConfig,
  loadHeader,
  loadParticles,
  loadRegion,
  requireLiveIds,
} from './load.js';
import type { Parts } from './parts.js';

const namePasses = (passes: readonly SandPass[]): string =>
  passes.map(({ key, version }) => `${show(key)} version ${show(version)}`).join(', ') || 'none';

/** The checkpoint's configuration: the world's own object if they are equal, so that its chunks can stay. */
function configOf({ grid, slots }: Parts, block: Block | undefined): Config {
  if (block && slots.config.holds(block)) return grid.config;
  const { config, passes } = loadConfig(block);
  const own = grid.generator.passes;
  if (
    passes.length !== own.length ||
    passes.some(({ key, version }, i) => key !== own[i]!.key || version !== own[i]!.version)
  ) {
    throw incompatibleCheckpoint(
      `the checkpoint's generation passes are ${namePasses(passes)}, but this world's are ${namePasses(own)}. Create the world with the same passes.`,
    );
  }
  return JSON.stringify(config.toData()) === JSON.stringify(grid.config.toData()) ? grid.config : config;
}

/** Takes the chunks' changes out of `blocks`, and lists what has to change. */
function planChunks(
  grid: Grid,
  config: Config,
  blocks: SavedBlocks,
): { incoming: [SandPoint, Block][]; outgoing: Chunk[] } {
  const isSameConfig = config === grid.config;
  const changes = blocks.takeChanges('chunk ');
  const outgoing: Chunk[] = isSameConfig ? [] : [...grid.chunks.values()];
  const incoming: [SandPoint, Block][] = [];
  const wanted = isSameConfig ? changes : blocks.under('chunk ').map((block) => [block.key, block] as const);
  for (const [key, block] of wanted) {
    const place = chunkOfKey(key);
    if (!place) throw badCheckpoint(`it has a block ${show(key)}, which no sand world has`);
    const held = isSameConfig ? grid.find(place.x, place.y) : undefined;
    if (held?.slot?.holds(block)) continue;
    if (held?.slot) outgoing.push(held);
    if (!block) continue;
    if (!blocks.isOwn && !(isSameConfig && grid.checkedBlocks.has(block))) checkChunk(block, place, config);
    incoming.push([place, block]);
  }
  blocks.requireAllTaken();
  // Other checkpoints may still need what is about to leave the store.
  for (const chunk of outgoing) chunk.stored?.pin();
  return { incoming, outgoing };
}

function restoreAwake(grid: Grid, awake: readonly AwakeChunk[]): void {
  for (const { x, y, upperRows, lowerRows, waitingSince } of awake) {
    const chunk = grid.record(x, y)!;
    grid.wake(chunk, upperRows, lowerRows);
    chunk.waitingSince = waitingSince;
  }
}

/** Chunks are only pointed at their blocks, and load when they are next needed, so committing allocates no cells. */
export function planRestore(parts: Parts, checkpoint: Checkpoint, isLoad: boolean): RestorePlan {
  const { grid, slots, schedule, edits } = parts;
  const header = loadHeader(checkpoint.header);
  const blocks = grid.cache.compare(checkpoint);
  const take = (key: string): Block | undefined => blocks.take(key);
  const saved = {
    config: take('config'),
    awake: take('awake'),
    bodies: take('bodies'),
    particles: take('particles'),
  };
  const config = configOf(parts, saved.config);
  const unknown = header.scheduled.find(({ key }) => !edits.methods.has(key));
  if (unknown) {
    throw incompatibleCheckpoint(
      `the checkpoint has scheduled the edit ${show(unknown.key)}. List it in this world's edits.`,
    );
  }
  const scheduled = header.scheduled.map((edit, index) =>
    asDamage(`scheduled[${index}]`, () => edits.check(edit, config)),
  );
  const awake = loadAwake(saved.awake, config);
  const particles = loadParticles(saved.particles, config);
  const { bodies, ids: bodyIds } =
    config === grid.config && slots.bodies.holds(saved.bodies)
      ? { bodies: [...parts.bodies.values()], ids: parts.bodyIds }
      : loadBodies(saved.bodies, config);
  const regionIds = IdPool.load<SandRegionId>(header.regionIds);
  const regions = header.regions.map((state) => {
    const block = take(`region ${state?.id}`);
    const isChecked = config === grid.config && parts.regions.get(state?.id)?.slot.holds(block) === true;
    return { state, block, layers: loadRegion(state, block, config, isChecked) };
  });
  requireLiveIds(regionIds, header.regions, 'protected regions');
  const commits = [
    parts.pools.queue.planRestore(take('pools'), config),
    parts.blasts.planRestore(take('blasts')),
    planPieces(parts.pieces, blocks, config, config === grid.config),
  ];
  const { incoming, outgoing } = planChunks(grid, config, blocks);
  const leaving = outgoing.flatMap(({ stored }) => stored ?? []);
  if (config !== grid.config)
    grid.machine.heap.reserve(Heap.footprint(config.table.bytes), 'restoreCheckpoint');

  return {
    commit() {
      const ties = [parts.bodyHandles, parts.regionHandles].map((handles) => handles.beforeRestore(isLoad));
      const sleepers = grid.awake.splice(0);
      for (const chunk of sleepers) Object.assign(chunk, { upperRows: 0, lowerRows: 0, isListed: false });
      const isReplaced = config === grid.config ? new Set(incoming.map(([, { key }]) => key)) : new Set();
      for (const chunk of outgoing) if (!isReplaced.has(chunk.slot?.key)) grid.restore(chunk, undefined);
      if (config !== grid.config) {
        for (const chunk of outgoing) grid.forgetIfIdle(chunk);
        grid.configure(config);
      }
      for (const [{ x, y }, block] of incoming) {
        grid.restore(grid.record(x, y)!, block);
        grid.checkedBlocks.add(block);
      }
      restoreAwake(grid, awake);
      for (const chunk of [...sleepers, ...outgoing])
        if (grid.find(chunk.x, chunk.y) === chunk) grid.forgetIfIdle(chunk);

      grid.tickCount = checkpoint.tickCount;
      parts.wind = header.wind;
      schedule.maxChunksPerTick = header.maxChunksPerTick;
      schedule.requests = header.requests;
      edits.random = { ...header.random };
      edits.scheduled = scheduled;
      parts.particles.load(particles);
      parts.particles.slot.adopt(saved.particles);
      parts.bodies.clear();
      for (const body of bodies) parts.bodies.set(body.id, body);
      parts.bodyIds = bodyIds;
      for (const region of parts.regions.values()) region.slot.remove();
      parts.regions.clear();
      for (const { state, block, layers } of regions) {
        const region = new ProtectedRegion(grid, { ...state }, layers);
        region.slot.adopt(block);
        parts.regions.set(state.id, region);
      }
      parts.regionIds = regionIds;
      for (const name of ['config', 'awake', 'bodies'] as const) slots[name].adopt(saved[name]);
      for (const commit of commits) commit();
      for (const tie of ties) tie();
    },
    done() {
      for (const stored of leaving) callIsolated(() => stored.removeFromStore());
    },
  };
}
