import { type FireChange, type FireField, FireGrid, type Footprint } from '@orrery/fire-core';
import { wholeNumber } from '@orrery/fire-core/internal';
import { Int3 } from '@orrery/maths';
import { type StackAccess, Table } from '@orrery/runtime';
import { invalidArgument, OrreryError, show } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import {
  addToIndex,
  type CellIndex,
  checkIndex,
  createIndex,
  keysNear,
  removeFromIndex,
} from '../cell-index.js';
import {
  digestOf,
  type FireService,
  type FireServiceOptions,
  type FireServiceState,
  requireServiceOptions,
  ServiceBuilder,
  type Session,
} from '../service.js';
import { keyShape } from '../shapes.js';
import { admit, type MappingOptions, mappingShapes, overlapOf } from './map-cells.js';
import { type CellPlan, identityOf, PlanGrid, withClaim } from './plans.js';
import {
  createRemains,
  disown,
  forgetRemains,
  fuelFor,
  handOver,
  type PlainRemains,
  type RemainsState,
  settle,
} from './remains.js';
import {
  type CellSource,
  type Claim,
  claimOf,
  createMappingCounters,
  type MappingCounters,
  sourceShape,
  type Vocabulary,
} from './sources.js';

/** Sources with a key are saved and can change. Those without are scenery, which costs nothing in a checkpoint. */
export interface CellMapperOptions extends FireServiceOptions, MappingOptions {}

export interface CellMapperState extends FireServiceState, RemainsState {
  sources: Table<CellSource, string>;
  index: CellIndex<string>;
  counters: MappingCounters;
}

export interface CellMapper extends FireService<CellMapperState> {
  /** The starting cells, for the simulation's `field`. */
  createField(): FireField;
  /** Adds sources, or replaces those of the same keys. The cells that they win get fresh fuel, and keep their heat. */
  place(stack: StackAccess, sources: readonly (CellSource & { readonly key: string })[]): void;
  /** Takes sources away, which uncovers what is left of those that they hid. */
  remove(stack: StackAccess, keys: readonly string[]): void;
}

interface Landscape {
  readonly grid: FireGrid;
  readonly scenery: PlanGrid;
  readonly vocabulary: Vocabulary;
}

/** A cell's plan, and the claims that could come to win it. */
interface Layers {
  plan: CellPlan | undefined;
  readonly claims: Claim[];
}

/** The plans of these cells, which lie in `bounds`: the scenery's, with the keyed sources on top. */
function planCells(
  cells: readonly number[],
  bounds: Footprint,
  keyed: readonly CellSource[],
  { grid, scenery, vocabulary }: Landscape,
): Map<number, Layers> {
  const layersAt = (plan: CellPlan | undefined): Layers => ({ plan, claims: plan ? [plan.owner] : [] });
  const layers = new Map(cells.map((cell) => [cell, layersAt(scenery.planAt(cell))]));
  for (const source of keyed) {
    const overlap = overlapOf(bounds, source.footprint);
    if (!overlap) continue;
    const claim = claimOf(source, vocabulary, createMappingCounters());
    for (const found of grid.cellsIn(overlap).flatMap((cell) => layers.get(cell) ?? [])) {
      found.plan = withClaim(found.plan, claim);
      found.claims.push(claim);
    }
  }
  return layers;
}

function boundsOf(cells: readonly number[], grid: FireGrid): Footprint {
  const positions = cells.map((cell) => grid.positionOf(cell));
  const origin = positions.reduce(Int3.min);
  return { origin, size: Int3.add(Int3.sub(positions.reduce(Int3.max), origin), Int3.create(1, 1, 1)) };
}

/** Rewrites a cell only if its owner has changed, and then with no more fuel than the new owner has left. */
function changeBetween(
  { fire, state }: Session<CellMapperState>,
  cell: number,
  old: Layers,
  next: Layers,
): FireChange[] {
  const [before, after] = [old.plan, next.plan];
  if (before?.owner.source !== after?.owner.source) {
    const staying = old.claims.filter((claim) => next.claims.some(({ source }) => source === claim.source));
    handOver(state, fire, cell, [before?.owner, after?.owner], staying);
  }
  if (!after) return [{ cell, material: 'empty', targetId: 0 }];
  const { owner, water, contamination } = after;
  if (before?.owner.source !== owner.source)
    return [{ ...identityOf(cell, after), ...fuelFor(state, owner, cell), water }];
  if (water === before.water && contamination <= before.contamination) return [];
  return [{ cell, water: water === before.water ? undefined : water, contaminate: contamination }];
}

function byKey(operation: string, sources: readonly CellSource[]): Map<string, CellSource> {
  const keyed = new Map<string, CellSource>();
  for (const source of sources) {
    if (source.key === undefined) continue;
    if (keyed.has(source.key)) {
      throw new OrreryError(
        'duplicate',
        operation,
        `two sources have the key ${show(source.key)}. Rename one.`,
      );
    }
    keyed.set(source.key, source);
  }
  return keyed;
}

/**
 * Keeps the fire's cells in step with a world in which things are built, flooded and taken away.
 *
 * It maps sources as {@link mapCells} does. `place` and `remove` rewrite only the cells whose winning source
 * changes, so a flood does not refuel a half-burnt tree. A source that is covered and uncovered comes back with
 * the fuel that it had left, and what lies hidden burns as far as its cover does.
 */
export function defineCellMapper(options: CellMapperOptions): CellMapper {
  const settings = requireServiceOptions('defineCellMapper', options, mappingShapes('defineCellMapper'));
  const { size, sources, materials, catalog } = settings;
  const vocabulary = { materials, catalog };
  const grid = new FireGrid(size);
  const counters = createMappingCounters();
  const claims = sources.map((source) => admit(source, grid, vocabulary, counters));
  const start = new PlanGrid(grid, claims);
  counters.cells = start.coveredCount;
  const unkeyed = claims.filter(({ source }) => source.key === undefined);
  const scenery = unkeyed.length === claims.length ? start : new PlanGrid(grid, unkeyed);
  const coverings = (keyed: Iterable<readonly [string, CellSource]>): [string, number[]][] =>
    Array.from(keyed, ([key, { footprint }]) => [key, grid.cellsIn(footprint)]);
  const tablesFor = (
    keyed: Iterable<readonly [string, CellSource]>,
  ): Pick<CellMapperState, 'sources' | 'index'> => ({
    sources: new Table(keyed),
    index: createIndex(coverings(keyed)),
  });
  const service = new ServiceBuilder<CellMapperState>(settings, {
    defaultKey: 'fire-mapper',
    state: { ...tablesFor(byKey('defineCellMapper', sources)), ...createRemains(), counters },
    options: {
      size,
      scenery: digestOf(unkeyed.map(({ source }) => digestOf(source)).sort()),
      materials: digestOf(materials),
      catalog: digestOf(catalog?.resources),
    },
    stateShapes() {
      const [level, key] = [wholeNumber(0, 15), z.nullable(z.string())];
      const byName = (value: z.ZodMiniType): z.ZodMiniType => z.record(z.string(), value);
      return {
        sources: byName(sourceShape()),
        remains: byName(byName(z.object({ fuel: level, burnHistory: level }))),
        handovers: byName(z.object({ from: key, to: key })),
      };
    },
    check: (state, key) => checkIndex(key, state.index, coverings(state.sources)),
    tablesOf: (saved: PlainRemains & { sources: Record<string, CellSource> }) => ({
      ...tablesFor(Object.entries(saved.sources)),
      ...createRemains(saved),
    }),
    onStep: ({ state, fire }) => settle(state, fire),
  });

  /** Takes the sources of these keys away, if there are any, and puts `placed` in. */
  function replace(
    session: Session<CellMapperState>,
    keys: ReadonlySet<string>,
    placed: ReadonlyMap<string, CellSource>,
  ): void {
    const { fire, state } = session;
    if (!Int3.equals(fire.grid.size, grid.size)) {
      const [own, its] = [grid, fire.grid].map(({ size: { x, y, z } }) => `${x}×${y}×${z}`);
      const problem = `its size is ${own}, but the fire's is ${its}. Start the fire from createField().`;
      throw invalidArgument(service.system.key, problem);
    }
    // This command may come between the fire's tick and the service's.
    settle(state, fire);
    const { sources: present, index } = state;
    const leaving = coverings(
      [...keys].flatMap((key) => (present.has(key) ? [[key, present.get(key)!]] : [])),
    );
    const coming = coverings(placed);
    const cells = [...new Set([...leaving, ...coming].flatMap(([, covered]) => covered))].sort(
      (a, b) => a - b,
    );
    forgetRemains(state, keys, cells);
    if (cells.length > 0) {
      const bounds = boundsOf(cells, grid);
      const near = [...keysNear(index, cells)];
      const staying = near.filter((key) => !keys.has(key)).map((key) => present.get(key)!);
      const [before, after] = [near.map((key) => present.get(key)!), [...staying, ...placed.values()]].map(
        (keyed) => planCells(cells, bounds, keyed, { grid, scenery, vocabulary }),
      );
      const changes = cells.flatMap((cell) =>
        changeBetween(session, cell, before!.get(cell)!, after!.get(cell)!),
      );
      fire.registerChanges(changes);
      state.counters.cells += changes.length;
    }
    disown(state, keys, cells);
    for (const [key] of leaving) present.delete(key);
    for (const [key, source] of placed) present.set(key, source);
    removeFromIndex(index, leaving);
    addToIndex(index, coming);
  }

  const keyedShape = sourceShape().check(
    z.refine(({ key }) => key !== undefined, 'a placed source needs a key'),
  );
  return service.build({
    createField: () => start.createField(materials),
    place: service.command('place', z.array(keyedShape), (session, placed) => {
      const keyed = byKey('place', placed);
      replace(session, new Set(keyed.keys()), keyed);
      for (const source of placed) admit(source, grid, vocabulary, session.state.counters);
    }),
    remove: service.command('remove', z.array(keyShape()), (session, keys) => {
      const missing = keys.find((key) => !session.state.sources.has(key));
      if (missing)
        throw new OrreryError('unknown-source', 'remove', `no source has the key ${show(missing)}.`);
      replace(session, new Set(keys), new Map());
    }),
  });
}
