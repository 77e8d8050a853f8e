import { type FireChange, type FireField, FireGrid, type Footprint } from '@orrery/fire-core';
import { buildColumns, validate } from '@orrery/fire-core/internal';
import type { StackAccess } from '@orrery/runtime';
import { OrreryError, show } from '@orrery/runtime/internal';
import { z } from 'zod';
import {
  type FireService,
  optionsShape,
  ServiceBuilder,
  type ServiceOptions,
  type ServiceState,
  type Session,
} from '../service.js';
import { keyShape, sizeShape } from '../shapes.js';
import { catalogShape } from './catalog.js';
import {
  addClaim,
  admit,
  type CellPlan,
  identityOf,
  type MappingOptions,
  mapCells,
  materialsShape,
  overlapOf,
} from './map-cells.js';
import {
  type CellSource,
  claimOf,
  createMappingCounters,
  type MappingCounters,
  sourceShape,
  type Vocabulary,
} from './sources.js';

/** Sources with a key are saved and can change. Those without are scenery, which costs nothing in a checkpoint. */
export interface CellMapperOptions extends ServiceOptions, MappingOptions {}

export interface CellMapperState extends ServiceState {
  sources: Record<string, CellSource>;
  counters: MappingCounters;
}

export interface CellMapper extends FireService<CellMapperState> {
  /** The starting cells, for the simulation's `field`. */
  createField(): FireField;
  /** Adds sources, or replaces those of the same keys. The cells that they win get fresh fuel, and keep their heat. */
  place(stack: StackAccess, sources: readonly (CellSource & { readonly key: string })[]): void;
  /** Takes sources away, which uncovers what they hid. */
  remove(stack: StackAccess, keys: readonly string[]): void;
}

function planWithin(
  areas: readonly Footprint[],
  sources: readonly CellSource[],
  grid: FireGrid,
  vocabulary: Vocabulary,
): Map<number, CellPlan> {
  const plans = new Map<number, CellPlan>();
  for (const source of sources) {
    const cells = areas.flatMap((area) => {
      const overlap = overlapOf(area, source.footprint);
      return overlap ? grid.cellsIn(overlap) : [];
    });
    if (cells.length > 0) addClaim(plans, claimOf(source, vocabulary, createMappingCounters()), cells);
  }
  return plans;
}

/** Rewrites a cell only if its owner has changed, since that would refuel what has burnt. */
function changeBetween(
  cell: number,
  before: CellPlan | undefined,
  after: CellPlan | undefined,
): FireChange[] {
  if (!after) return [{ cell, material: 'empty', targetId: 0 }];
  const { owner, water, contamination } = after;
  if (before?.owner.source !== owner.source) {
    return [{ ...identityOf(cell, after), fuel: owner.fuel, flammability: owner.flammability, water }];
  }
  if (water === before.water && contamination <= before.contamination) return [];
  return [{ cell, water: water === before.water ? undefined : water, contaminate: contamination }];
}

function byKey(operation: string, sources: readonly CellSource[]): Record<string, CellSource> {
  const keyed: Record<string, CellSource> = {};
  for (const source of sources) {
    if (source.key === undefined) continue;
    if (Object.hasOwn(keyed, source.key)) {
      throw new OrreryError(
        'duplicate',
        operation,
        `two sources have the key ${show(source.key)}. Rename one.`,
      );
    }
    keyed[source.key] = source;
  }
  return keyed;
}

/** Keeps the fire's cells in step with a world in which things are built, flooded and taken away. */
export function defineCellMapper(options: CellMapperOptions): CellMapper {
  const shape = optionsShape({
    size: sizeShape(),
    sources: z.array(sourceShape()),
    materials: materialsShape('defineCellMapper'),
    catalog: catalogShape().optional(),
  });
  const { size, sources, materials, catalog, ...common } = validate(
    'defineCellMapper',
    'options',
    shape,
    options,
  );
  const vocabulary = { materials, catalog };
  const grid = new FireGrid(size);
  const scenery = sources.filter(({ key }) => key === undefined);
  const { field, counters } = mapCells({ size, sources, ...vocabulary });
  const service = new ServiceBuilder<CellMapperState>('fire-mapper', common, {
    sources: byKey('defineCellMapper', sources),
    counters,
  });

  function replace(
    { fire, state }: Session<CellMapperState>,
    next: Record<string, CellSource>,
    changed: readonly CellSource[],
  ): void {
    const areas = changed.map(({ footprint }) => footprint);
    const [before, after] = [state.sources, next].map((keyed) =>
      planWithin(areas, [...scenery, ...Object.values(keyed)], fire.grid, vocabulary),
    ) as [Map<number, CellPlan>, Map<number, CellPlan>];
    const cells = [...new Set([...before.keys(), ...after.keys()])].sort((a, b) => a - b);
    const changes = cells.flatMap((cell) => changeBetween(cell, before.get(cell), after.get(cell)));
    fire.registerChanges(changes);
    state.sources = next;
    state.counters.cells += changes.length;
  }

  const keyedShape = sourceShape().refine(({ key }) => key !== undefined, 'a placed source needs a key');
  return service.build({
    createField: () => ({ size: field.size, ...buildColumns((name) => field[name].slice()) }),
    place: service.command('place', z.array(keyedShape), (session, placed) => {
      const { sources: present } = session.state;
      const replaced = placed.flatMap(({ key }) => (Object.hasOwn(present, key!) ? [present[key!]!] : []));
      replace(session, { ...present, ...byKey('place', placed) }, [...replaced, ...placed]);
      for (const source of placed) admit(source, grid, vocabulary, session.state.counters);
    }),
    remove: service.command('remove', z.array(keyShape()), (session, keys) => {
      const { sources: present } = session.state;
      const missing = keys.find((key) => !Object.hasOwn(present, key));
      if (missing)
        throw new OrreryError('unknown-source', 'remove', `no source has the key ${show(missing)}.`);
      const rest = { ...present };
      for (const key of keys) delete rest[key];
      replace(
        session,
        rest,
        keys.map((key) => present[key]!),
      );
    }),
  });
}
