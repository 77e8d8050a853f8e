import type { Checkpoint, Data } from '@orrery/runtime';
import {
  badCheckpoint,
  type EngineState,
  incompatibleCheckpoint,
  isRecord,
  type RestorePlan,
  requireBoolean,
  requireInteger,
  requireNumber,
} from '@orrery/runtime/engine';
import { formOf } from '../bodies/store.js';
import { MANIFOLD, PAIR } from '../kernel-records.js';
import { parseLayerMask } from '../space.js';
import { MANIFOLD_TABLE, PAIR_TABLE } from '../state/codes.js';
import { type SavedChunks, SavedTable } from '../state/saved-table.js';
import { Table } from '../state/table.js';
import { checkRecords, type SavedRecords } from './check-records.js';
import { isExitKind, type Row } from './events.js';
import { planShapes } from './restore-shapes.js';
import { type Configuration, parseEnvironment, parseSettings, parseTickRate } from './settings.js';
import type { Epoch, World } from './world.js';

interface Header extends Configuration {
  readonly epoch: Epoch;
  readonly isStepOpen: boolean;
  readonly heldExits: readonly Row[];
  readonly grids: Data;
}

/** The present object where it has the same parts, so that a rollback need not tell the kernel. */
function configurationIn(
  { tickRate, settings, environment, separatedLayers }: Header,
  present: Configuration,
): Configuration {
  const isSame =
    tickRate === present.tickRate &&
    settings === present.settings &&
    environment === present.environment &&
    separatedLayers === present.separatedLayers;
  return isSame ? present : { tickRate, settings, environment, separatedLayers };
}

function parseHeader(value: unknown): Header {
  if (!isRecord(value)) throw badCheckpoint('its header is missing');
  const { tickRate, settings, environment, separatedLayers, epoch, isStepOpen, heldExits, grids } =
    value as unknown as Header;
  const operation = 'header';
  const isExit = (row: Row): boolean =>
    row.length === 3 && row.every(Number.isSafeInteger) && isExitKind(row[0]!);
  if (!Array.isArray(separatedLayers) || separatedLayers.length !== 32)
    throw badCheckpoint('its layers are missing');
  if (!Array.isArray(heldExits) || !heldExits.every((row) => Array.isArray(row) && isExit(row))) {
    throw badCheckpoint('its ended contacts are malformed');
  }
  return {
    tickRate: parseTickRate(operation, tickRate),
    settings: parseSettings(operation, settings),
    environment: parseEnvironment(operation, environment),
    separatedLayers: separatedLayers.map((mask) => parseLayerMask(operation, 'a layer mask', mask)),
    epoch: {
      frameCount: requireInteger(operation, 'epoch.frameCount', epoch?.frameCount, 0),
      seconds: requireNumber(operation, 'epoch.seconds', epoch?.seconds, 0, 2 ** 53),
    },
    isStepOpen: requireBoolean(operation, 'isStepOpen', isStepOpen),
    heldExits: heldExits.map((row) => [...row]),
    grids,
  };
}

/** Tick 0 with nothing but the present configuration and grids. */
export function captureEmpty({ configuration, info, grids }: World): Checkpoint {
  const blocks = grids.cache.capture().under('grid');
  const epoch = { frameCount: 0, seconds: 0 };
  const header: Header = {
    ...configuration,
    epoch,
    isStepOpen: false,
    heldExits: [],
    grids: grids.captureHeader(),
  };
  return { info, tickCount: 0, header: header as unknown as Data, blocks, members: [] };
}

/** Captures and restores a world. BVHs, geometry and lists of pairs are not saved, but worked out again. */
export class Checkpoints {
  readonly #world: World;
  readonly #pairTable: Table;
  readonly #pairs: SavedTable;
  readonly #manifolds: SavedTable;

  constructor(world: World) {
    const { cache } = world;
    this.#world = world;
    this.#pairTable = new Table(world.kernel, PAIR_TABLE);
    this.#pairs = new SavedTable(this.#pairTable, cache, 'contact-pairs', PAIR);
    this.#manifolds = new SavedTable(
      new Table(world.kernel, MANIFOLD_TABLE),
      cache,
      'contact-points',
      MANIFOLD,
    );
  }

  capture(): EngineState {
    const { configuration, epoch, isStepOpen, events, grids } = this.#world;
    this.#collectChanges();
    const header: Header = {
      tickRate: configuration.tickRate,
      settings: configuration.settings,
      environment: configuration.environment,
      separatedLayers: Object.freeze(configuration.separatedLayers),
      epoch: { frameCount: epoch.frameCount, seconds: epoch.seconds },
      isStepOpen,
      heldExits: events.heldExits.map((row) => [...row]),
      grids: grids.captureHeader(),
    };
    return { header: header as unknown as Data, blocks: this.#world.cache.capture() };
  }

  #collectChanges(): void {
    const { motions, inputs, properties } = this.#world.colliders;
    for (const table of [motions, inputs, properties, this.#pairs, this.#manifolds]) table.collectChanges();
    this.#world.joints.collectChanges();
  }

  planRestore(checkpoint: Checkpoint): RestorePlan {
    const world = this.#world;
    world.guard('restoreCheckpoint');
    const { colliders } = world;
    this.#collectChanges();
    const blocks = world.cache.compare(checkpoint);
    const { isOwn } = blocks;
    const header = isOwn ? (checkpoint.header as unknown as Header) : parseHeader(checkpoint.header);
    const { epoch, isStepOpen, heldExits } = header;
    const configuration = configurationIn(header, world.configuration);
    const isSameRate = configuration.tickRate === world.configuration.tickRate;
    if (!isSameRate && world.core.path !== '') {
      throw incompatibleCheckpoint(
        `its physics ticks ${configuration.tickRate} times a second, unlike this stack's.`,
      );
    }
    const roster = colliders.roster.plan(blocks);
    const { ids } = roster;
    const records: SavedRecords = {
      motions: colliders.motions.plan(blocks),
      inputs: colliders.inputs.plan(blocks),
      properties: colliders.properties.plan(blocks),
      pairs: this.#pairs.plan(blocks),
      manifolds: this.#manifolds.plan(blocks),
    };
    const definitions = colliders.definitions.plan(blocks);
    const loadJoints = world.joints.planRestore(blocks, isOwn ? undefined : records.properties);
    const loadRagdolls = world.ragdolls.planRestore(blocks, isOwn ? undefined : records.properties);
    const loadRest = world.extensions.map((extension) => extension.planRestore?.(blocks));
    const grids = world.grids.planRestore(header.grids, blocks);
    blocks.requireAllTaken();
    if ([records.motions, records.inputs, records.properties].some(({ count }) => count !== ids.slotCount)) {
      throw badCheckpoint('its colliders disagree with its table of ids');
    }
    if (!isOwn) checkRecords(records, ids);
    const shapes = planShapes(colliders, { properties: records.properties, ids, definitions, grids }, !isOwn);
    // A tick that threw may have left the kernel's lists half made.
    const relinksAll = !isOwn || world.core.scope.fault !== undefined;

    return {
      commit: () => {
        world.configuration = configuration;
        world.epoch = epoch;
        world.isStepOpen = isStepOpen;
        world.events.heldExits = [...heldExits];
        const count = Math.max(colliders.table.count, ids.slotCount);
        // These come first, while the bodies whose lists they leave are still there.
        this.#loadPairs(records.pairs, relinksAll);
        this.#manifolds.load(records.manifolds);
        loadJoints(relinksAll);
        shapes.release();
        const loadedCells = grids.commit();
        colliders.motions.load(records.motions);
        colliders.inputs.load(records.inputs);
        colliders.properties.load(records.properties);
        roster.load((slot) => formOf(records.properties.read(slot, 'flags')));
        shapes.hold();
        for (const [grid, start, end] of loadedCells) colliders.geometries.mirrorCells(grid, start, end);
        for (const saved of [records.motions, records.properties])
          saved.forEachChange(count, world.kernel.calls.syncLeaves);
        loadRagdolls();
        for (const load of loadRest) load?.();
        world.interpolation.forget();
      },
      done: () => world.announce('restored'),
    };
  }

  #loadPairs(saved: SavedChunks, relinksAll: boolean): void {
    const { calls } = this.#world.kernel;
    if (!relinksAll) saved.forEachChange(this.#pairTable.count, calls.unlinkPairs);
    this.#pairs.load(saved);
    if (relinksAll) calls.relinkPairs();
    else saved.forEachChange(saved.count, calls.linkPairs);
  }
}
