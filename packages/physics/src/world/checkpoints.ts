import { Vec3 } from '@orrery/maths';
import { type Block, type Checkpoint, type Data, isOrreryError } from '@orrery/runtime';
import {
  badCheckpoint,
  type EngineState,
  type IdPool,
  incompatibleCheckpoint,
  isRecord,
  type RestorePlan,
  requireBoolean,
  requireInteger,
  requireNumber,
  restate,
  show,
} from '@orrery/runtime/engine';
import { formOf } from '../bodies/store.js';
import type { GridRestore } from '../grids/store.js';
import { BODY, MANIFOLD, PAIR } from '../kernel-records.js';
import { parseScale } from '../shapes/definition.js';
import type { SavedDefinitions } from '../shapes/definition-table.js';
import type { Geometry } from '../shapes/geometry-cache.js';
import { parseLayerMask, present } from '../space.js';
import { MANIFOLD_TABLE, PAIR_TABLE, PLANAR } from '../state/codes.js';
import { CHUNK, type SavedChunks, SavedTable } from '../state/saved-table.js';
import { Table } from '../state/table.js';
import { checkRecords, type SavedRecords } from './check-records.js';
import { isExitKind, type Row } from './events.js';
import { type Configuration, parseEnvironment, parseSettings, parseTickRate } from './settings.js';
import type { Epoch, World } from './world.js';

interface Header extends Configuration {
  readonly epoch: Epoch;
  readonly isStepOpen: boolean;
  readonly heldExits: readonly Row[];
  readonly grids: Data;
}

/** What this process has captured, by its list of blocks. It needs no checking. */
const captured = /* @__PURE__ */ new WeakMap<
  readonly Block[],
  { header: unknown; configuration: Configuration }
>();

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
  const { header: saved, blocks } = grids.capture();
  const epoch = { frameCount: 0, seconds: 0 };
  const header: Header = { ...configuration, epoch, isStepOpen: false, heldExits: [], grids: saved };
  return { info, tickCount: 0, header: header as unknown as Data, blocks, members: [] };
}

/** Captures and restores a world. BVHs, geometry and lists of pairs are not saved, but worked out again. */
export class Checkpoints {
  readonly #world: World;
  readonly #pairs: SavedTable;
  readonly #manifolds: SavedTable;

  constructor(world: World) {
    const { cache } = world;
    this.#world = world;
    this.#pairs = new SavedTable(new Table(world.kernel, PAIR_TABLE), cache, 'contact-pairs', PAIR);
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
    const saved = grids.capture();
    const own = this.#world.cache.capture();
    // The keys of the grids sort together.
    const after = own.findIndex(({ key }) => key > 'grids/');
    const split = after < 0 ? own.length : after;
    const blocks = [...own.slice(0, split), ...saved.blocks, ...own.slice(split)];

    const header: Header = {
      ...configuration,
      separatedLayers: configuration.separatedLayers.slice(),
      epoch: { frameCount: epoch.frameCount, seconds: epoch.seconds },
      isStepOpen,
      heldExits: events.heldExits.map((row) => [...row]),
      grids: saved.header,
    };
    captured.set(blocks, { header, configuration });
    return { header: header as unknown as Data, blocks };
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
    const own = captured.get(checkpoint.blocks);
    const isOwn = own !== undefined && own.header === checkpoint.header;
    const header = isOwn ? (checkpoint.header as unknown as Header) : parseHeader(checkpoint.header);
    const { tickRate, settings, environment, separatedLayers, epoch, isStepOpen, heldExits } = header;
    const configuration = isOwn ? own.configuration : { tickRate, settings, environment, separatedLayers };
    const isSameRate = configuration.tickRate === world.configuration.tickRate;
    if (!isSameRate && world.core.path !== '') {
      throw incompatibleCheckpoint(
        `its physics ticks ${configuration.tickRate} times a second, unlike this stack's.`,
      );
    }
    this.#collectChanges();
    const blocks = new Map<string, Block>();
    for (const block of checkpoint.blocks) blocks.set(block.key, block);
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
    const loadJoints = world.joints.planRestore(blocks, own ? undefined : records.properties);
    const loadRagdolls = world.ragdolls.planRestore(blocks, own ? undefined : records.properties);
    const loadRest = world.extensions.map((extension) => extension.planRestore?.(blocks));
    const grids = world.grids.planRestore(header.grids, blocks);
    for (const key of blocks.keys()) throw badCheckpoint(`physics has no block ${show(key)}`);
    if ([records.motions, records.inputs, records.properties].some(({ count }) => count !== ids.slotCount)) {
      throw badCheckpoint('its colliders disagree with its table of ids');
    }
    if (!own) checkRecords(records, ids);
    const hasSameColliders =
      roster.isSame &&
      grids.isSameSet &&
      colliders.definitions.holds(definitions) &&
      colliders.properties.staleChunks(records.properties).length === 0;
    const geometries = hasSameColliders
      ? undefined
      : this.#planGeometries(records.properties, ids, definitions, grids);

    return {
      commit: () => {
        world.configuration = configuration;
        world.epoch = epoch;
        world.isStepOpen = isStepOpen;
        world.events.heldExits = [...heldExits];
        const formerCount = colliders.table.count;
        for (let slot = 0; geometries && slot < formerCount; slot++)
          if (geometries.get(slot) !== colliders.findGeometry(slot)) colliders.releaseGeometry(slot);
        const loadedCells = grids.commit();
        const chunks = colliders.motions.load(records.motions);
        colliders.inputs.load(records.inputs);
        if (geometries) {
          roster.load((slot) => formOf(records.properties.read(slot, 'flags')));
          this.#loadColliders(records.properties, definitions, geometries);
        }
        for (const [grid, start, end] of loadedCells) colliders.geometries.mirrorCells(grid, start, end);
        const { calls } = world.kernel;
        const count = Math.max(formerCount, ids.slotCount);
        if (geometries) calls.syncLeaves(0, count);
        else
          for (const chunk of chunks) calls.syncLeaves(chunk * CHUNK, Math.min(count, (chunk + 1) * CHUNK));
        this.#manifolds.load(records.manifolds);
        if (this.#pairs.load(records.pairs).length > 0 || geometries) calls.relinkPairs();
        loadJoints(geometries !== undefined);
        loadRagdolls();
        for (const load of loadRest) load?.();
        world.interpolation.forget();
      },
      done: () => world.announce('restored'),
    };
  }

  /** The geometry for each slot that is in use. */
  #planGeometries(
    properties: SavedChunks,
    ids: IdPool,
    definitions: SavedDefinitions,
    { grids }: GridRestore,
  ): Map<number, Geometry> {
    const { colliders } = this.#world;
    const geometries = new Map<number, Geometry>();
    const unused = new Set(definitions.keys());
    colliders.geometries.trim();
    for (let slot = 0; slot < ids.slotCount; slot++) {
      if (ids.idAt(slot) === undefined) continue;
      const index = properties.read(slot, 'shape');
      const definition = definitions.get(index)?.definition;
      if (definition?.space.isPlanar !== ((properties.read(slot, 'flags') & PLANAR) !== 0)) {
        throw badCheckpoint(`collider ${slot} has no shape`);
      }
      unused.delete(index);
      const { shape, space, key } = definition;
      const scale = Vec3.create(...properties.readAll(slot, BODY, 'scale'));
      const held = colliders.findGeometry(slot);
      if (held?.definition.key === key && held.gridId === undefined && Vec3.equals(held.scale, scale)) {
        geometries.set(slot, held);
        continue;
      }
      const grid = 'grid' in shape ? grids.get(shape.grid) : undefined;
      if ('grid' in shape && grid?.space !== space)
        throw badCheckpoint(`the grid of collider ${slot} is missing`);
      const operation = `collider ${slot}`;
      try {
        geometries.set(
          slot,
          colliders.geometries.find(
            operation,
            definition,
            parseScale(operation, space, present(space, scale)),
            grid,
          ),
        );
      } catch (error) {
        throw isOrreryError(error) && error.code !== 'limit-exceeded'
          ? restate(error, { code: 'invalid-argument', within: operation })
          : error;
      }
    }
    for (const index of unused) throw badCheckpoint(`no collider has shape ${index}`);
    return geometries;
  }

  #loadColliders(
    properties: SavedChunks,
    definitions: SavedDefinitions,
    geometries: Map<number, Geometry>,
  ): void {
    const { colliders } = this.#world;
    colliders.properties.load(properties);
    colliders.definitions.load(
      definitions,
      [...geometries.keys()].map((slot) => properties.read(slot, 'shape')),
    );
    colliders.children.clear();
    for (const [slot, geometry] of geometries) {
      colliders.holdGeometry(slot, geometry);
      colliders.noteParent(slot);
    }
  }
}
