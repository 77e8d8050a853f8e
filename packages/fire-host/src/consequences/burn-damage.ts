import { type Footprint, MaterialSchema, type TargetKind } from '@orrery/fire-core';
import { targetKinds, wholeNumber } from '@orrery/fire-core/internal';
import { type StackAccess, Table } from '@orrery/runtime';
import { OrreryError, show, showChoices } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import {
  addToIndex,
  type CellIndex,
  checkIndex,
  createIndex,
  keysNear,
  removeFromIndex,
} from '../cell-index.js';
import { catalogShape, type ResourceAmounts, type ResourceCatalog } from '../mapping/catalog.js';
import { materialsShape } from '../mapping/map-cells.js';
import {
  addTo,
  digestOf,
  type FireService,
  type FireServiceOptions,
  type FireServiceState,
  numberedTable,
  requireServiceOptions,
  ServiceBuilder,
  type Session,
} from '../service.js';
import { amountsShape, callbackShape, footprintShape, keyShape } from '../shapes.js';
import { hitsIn, sumFuel, type TargetFuel } from './hits.js';

/** What all things of one type have in common. */
export interface BurnDescriptor {
  /** A material's name. One that the schema lacks gives no capacity. */
  readonly material: string;
  /** Default: the material's. */
  readonly targetKind?: TargetKind | undefined;
  /** What harvesting it gives. */
  readonly yields?: ResourceAmounts | undefined;
  /** What building it took. */
  readonly construction?: ResourceAmounts | undefined;
  /** The share of its fuel that must burn to destroy it, above 0 and up to 1. Default 1. */
  readonly destroyedAt?: number | undefined;
}

export interface BurnRegistration {
  /** The game's own stable number for the thing, from 1. */
  readonly targetId: number;
  /** The name of its descriptor. */
  readonly specId: string;
  readonly footprint: Footprint;
}

export interface BurnTarget {
  targetId: number;
  specId: string;
  targetKind: TargetKind;
  /** The damage that destroys it. With 0 it takes none. */
  capacity: number;
  fuelValue: number;
  flammability: number;
  accountedResources: readonly string[];
  unknownResources: readonly string[];
  damage: number;
  /** A tick of the fire, or null. */
  lastDamagedTick: number | null;
  cellIndices: number[];
}

export interface BurnEvent {
  readonly targetId: number;
  readonly specId: string;
  readonly targetKind: TargetKind;
  /** The damage of this tick. */
  readonly amount: number;
  /** True once, when the damage reaches the capacity. */
  readonly isDestroyed: boolean;
}

export interface BurnDamageOptions extends FireServiceOptions {
  readonly catalog: ResourceCatalog;
  readonly descriptors: Readonly<Record<string, BurnDescriptor>>;
  readonly materials?: MaterialSchema | undefined;
  /** At most once a tick for each target. Killing the tree or razing the house is up to the game. */
  readonly onDamage?: ((event: BurnEvent, stack: StackAccess) => void) | undefined;
}

export interface BurnDamageState extends FireServiceState {
  /** By target id. */
  targets: Table<BurnTarget>;
  index: CellIndex<number>;
  counters: {
    registered: number;
    /** Cells of a footprint that another target owned already. */
    contestedCells: number;
    hits: number;
    /** Further cells of a target that burnt in the same tick. */
    duplicateHits: number;
    /** Cells that burnt and belong to no registered target. */
    unownedHits: number;
    /** Hits on targets without capacity. */
    skippedHits: number;
    damageByKind: Partial<Record<TargetKind, number>>;
    destroyedByKind: Partial<Record<TargetKind, number>>;
    /** How many targets named each resource that the catalogue lacks. */
    unknownResources: Record<string, number>;
  };
}

export interface BurnDamage extends FireService<BurnDamageState> {
  /** Gives each target the cells of its footprint that have no other owner, by queueing their target ids. */
  register(stack: StackAccess, targets: readonly BurnRegistration[]): void;
  /** Forgets targets, and frees their cells. */
  unregister(stack: StackAccess, targetIds: readonly number[]): void;
}

type Spec = Omit<BurnTarget, 'targetId' | 'damage' | 'lastDamagedTick' | 'cellIndices'>;

function specOf(
  specId: string,
  descriptor: BurnDescriptor,
  catalog: ResourceCatalog,
  materials: MaterialSchema,
): Spec {
  const profile = MaterialSchema.resolve(materials, descriptor.material);
  const { accounted, unknown, ...worth } = catalog.appraise(
    descriptor.yields ?? {},
    descriptor.construction ?? {},
  );
  const known = { ...worth, targetKind: descriptor.targetKind ?? profile.targetKind };
  const closed = { capacity: 0, fuelValue: 0, flammability: 0, targetKind: 'none' } as const;
  return {
    specId,
    ...(profile.materialClass === 'unknown' ? closed : known),
    accountedResources: accounted,
    unknownResources: unknown,
  };
}

/** This tick's share of the capacity, in whole numbers that add up to all of it as the target's fuel runs out. */
function damageFrom({ burntBefore, burntNow, left }: TargetFuel, capacity: number, destroyedAt = 1): number {
  if (left === 0) return capacity;
  const fatal = Math.ceil(destroyedAt * (burntBefore + burntNow + left));
  const damageAt = (burnt: number): number => Math.floor((capacity * burnt) / fatal);
  return damageAt(burntBefore + burntNow) - damageAt(burntBefore);
}

function applyHits(
  { fire, state: { targets, counters } }: Session<BurnDamageState>,
  descriptors: BurnDamageOptions['descriptors'],
): BurnEvent[] {
  const events: BurnEvent[] = [];
  for (const [targetId, cells] of hitsIn(fire.lastStep.deltas)) {
    const target = targets.get(targetId);
    if (!target) {
      counters.unownedHits += cells.length;
      continue;
    }
    counters.duplicateHits += cells.length - 1;
    const { specId, targetKind, capacity } = target;
    if (capacity === 0) counters.skippedHits++;
    const fuel = sumFuel(fire, cells, target.cellIndices);
    const amount = Math.min(
      damageFrom(fuel, capacity, descriptors[specId]?.destroyedAt),
      capacity - target.damage,
    );
    if (amount === 0) continue;
    const damage = target.damage + amount;
    targets.update(targetId, { damage, lastDamagedTick: fire.lastStep.tick });
    const isDestroyed = damage === capacity;
    counters.hits++;
    addTo(counters.damageByKind, targetKind, amount);
    if (isDestroyed) addTo(counters.destroyedByKind, targetKind, 1);
    events.push({ targetId, specId, targetKind, amount, isDestroyed });
  }
  return events;
}

function coverings(targets: Table<BurnTarget>, ids: Iterable<number>): [number, readonly number[]][] {
  return Array.from(ids, (id) => [id, targets.get(id)!.cellIndices]);
}

function register(
  { fire, state: { targets, index, counters } }: Session<BurnDamageState>,
  specs: ReadonlyMap<string, Spec>,
  added: readonly BurnRegistration[],
): void {
  const ids = new Set<number>();
  const isRegistered = (targetId: number): boolean => ids.has(targetId) || targets.has(targetId);
  for (const { targetId, specId } of added) {
    if (isRegistered(targetId))
      throw new OrreryError(
        'duplicate',
        'register',
        `target ${targetId} is registered already. Unregister it first.`,
      );
    if (!specs.has(specId)) {
      throw new OrreryError(
        'unknown-spec',
        'register',
        `there is no descriptor ${show(specId)}. There are ${showChoices(specs.keys())}.`,
      );
    }
    ids.add(targetId);
  }
  // The registry comes first, since the cells' own ids lag a tick behind it.
  const footprints = added.map(({ footprint }) => fire.grid.cellsIn(footprint));
  const owned = new Set(coverings(targets, keysNear(index, footprints.flat())).flatMap(([, cells]) => cells));
  for (const [at, { targetId, specId }] of added.entries()) {
    const spec = specs.get(specId)!;
    const covered = footprints[at]!;
    const cellIndices = covered.filter((cell) => {
      const mappedOwner = fire.getCell(cell).targetId;
      return !owned.has(cell) && (mappedOwner === targetId || !isRegistered(mappedOwner));
    });
    for (const cell of cellIndices) owned.add(cell);
    fire.registerChanges(cellIndices.map((cell) => ({ cell, targetId })));
    targets.set(targetId, { targetId, ...spec, damage: 0, lastDamagedTick: null, cellIndices });
    counters.registered++;
    counters.contestedCells += covered.length - cellIndices.length;
    for (const id of spec.unknownResources) addTo(counters.unknownResources, id, 1);
  }
  addToIndex(index, coverings(targets, ids));
}

function unregister(
  { fire, state: { targets, index } }: Session<BurnDamageState>,
  targetIds: readonly number[],
): void {
  const missing = targetIds.find((targetId) => !targets.has(targetId));
  if (missing) throw new OrreryError('unknown-target', 'unregister', `target ${missing} is not registered.`);
  const leaving = coverings(targets, new Set(targetIds));
  for (const [targetId, cells] of leaving) {
    fire.registerChanges(cells.map((cell) => ({ cell, releaseTargetId: targetId })));
    targets.delete(targetId);
  }
  removeFromIndex(index, leaving);
}

/**
 * Rolls burning cells up into bounded damage for each building, tree or crop.
 *
 * - The capacity of a descriptor's `yields` and `construction` is the damage that destroys its targets.
 * - `register` takes the cells of a footprint that no other target owns, and `unregister` frees those that are
 *   still its own. The mapper writes a source's `targetId`, or 0, to every cell that it rewrites.
 * - A target takes one hit a tick, however many of its cells burn. Fuel that the game removes does no damage.
 */
export function defineBurnDamage(options: BurnDamageOptions): BurnDamage {
  const descriptor = z.strictObject({
    material: keyShape(),
    targetKind: z.optional(z.enum(targetKinds)),
    yields: z.optional(amountsShape()),
    construction: z.optional(amountsShape()),
    destroyedAt: z.optional(z.number().check(z.gt(0), z.lte(1))),
  });
  const { catalog, descriptors, materials, onDamage, ...common } = requireServiceOptions(
    'defineBurnDamage',
    options,
    {
      catalog: catalogShape(),
      descriptors: z.record(keyShape(), descriptor),
      materials: materialsShape('defineBurnDamage'),
      onDamage: z.optional(callbackShape<BurnDamageOptions['onDamage']>()),
    },
  );
  const specs = new Map(
    Object.entries(descriptors).map(([id, given]) => [id, specOf(id, given, catalog, materials)]),
  );
  const counters = {
    registered: 0,
    contestedCells: 0,
    hits: 0,
    duplicateHits: 0,
    unownedHits: 0,
    skippedHits: 0,
    damageByKind: {},
    destroyedByKind: {},
    unknownResources: {},
  };
  const targetId = wholeNumber(1, 0xffffffff);
  const service = new ServiceBuilder<BurnDamageState>(common, {
    defaultKey: 'fire-damage',
    state: { targets: new Table(), index: new Table(), counters },
    options: {
      catalog: digestOf(catalog.resources),
      descriptors: digestOf(descriptors),
      materials: digestOf(materials),
    },
    stateShapes(cellIndex) {
      const amount = z.number().check(z.gte(0), z.lte(1e30));
      const fields = {
        specId: keyShape(),
        targetKind: z.enum(targetKinds),
        capacity: amount,
        damage: amount,
      };
      return { targets: z.record(z.string(), z.object({ ...fields, cellIndices: z.array(cellIndex) })) };
    },
    check: ({ targets, index }, key) => checkIndex(key, index, coverings(targets, targets.keys())),
    tablesOf(saved: { targets: Record<number, BurnTarget> }) {
      const targets = numberedTable(saved.targets);
      return { targets, index: createIndex(coverings(targets, targets.keys())) };
    },
    onStep(session) {
      for (const event of applyHits(session, descriptors))
        session.attempt(() => onDamage?.(event, session.stack));
    },
  });
  const registration = z.strictObject({ targetId, specId: keyShape(), footprint: footprintShape() });
  return service.build({
    register: service.command('register', z.array(registration), (session, added) =>
      register(session, specs, added),
    ),
    unregister: service.command('unregister', z.array(targetId), unregister),
  });
}
