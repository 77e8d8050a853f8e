import {
  defaultMaterials,
  type FireChange,
  type FireField,
  FireGrid,
  type Footprint,
  type MaterialSchema,
} from '@orrery/fire-core';
import { profilesOf } from '@orrery/fire-core/internal';
import { Int3 } from '@orrery/maths';
import { requireSchema } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import { sizeShape } from '../shapes.js';
import { catalogShape, type ResourceCatalog } from './catalog.js';
import { PlanGrid } from './plans.js';
import {
  type CellSource,
  type Claim,
  claimOf,
  createMappingCounters,
  type MappingCounters,
  sourceShape,
  type Vocabulary,
} from './sources.js';

export interface MappingOptions {
  readonly size: Int3;
  readonly sources: readonly CellSource[];
  /** Default: `defaultMaterials`. Give the simulation the same. */
  readonly materials?: MaterialSchema | undefined;
  readonly catalog?: ResourceCatalog | undefined;
}

export interface Mapping {
  /** A grid of air with the sources in it, to start a simulation from. */
  readonly field: FireField;
  /** The same as changes: one for each covered cell, in order, with `packedCell` set. Made when first read. */
  readonly changes: readonly FireChange[];
  readonly counters: MappingCounters;
}

const ONE_CELL = { x: 1, y: 1, z: 1 };

export function overlapOf(a: Footprint, b: Footprint): Footprint | undefined {
  const origin = Int3.max(a.origin, b.origin);
  const end = Int3.min(Int3.add(a.origin, a.size ?? ONE_CELL), Int3.add(b.origin, b.size ?? ONE_CELL));
  const size = Int3.sub(end, origin);
  return size.x > 0 && size.y > 0 && size.z > 0 ? { origin, size } : undefined;
}

/** Makes a source's claim, and counts the source and whatever is wrong with it. */
export function admit(
  source: CellSource,
  grid: FireGrid,
  vocabulary: Vocabulary,
  counters: MappingCounters,
): Claim {
  const { origin, size = ONE_CELL } = source.footprint;
  counters.sources++;
  if (!grid.contains(origin) || !grid.contains(Int3.sub(Int3.add(origin, size), ONE_CELL)))
    counters.clippedSources++;
  return claimOf(source, vocabulary, counters);
}

export function materialsShape(operation: string): z.ZodMiniType<MaterialSchema> {
  const isSchema = (value: unknown): boolean =>
    typeof value === 'object' && value !== null && profilesOf(operation, value as MaterialSchema).size > 0;
  return z._default(z.custom<MaterialSchema>(isSchema, 'expected a MaterialSchema'), () => defaultMaterials);
}

/** The shapes of `MappingOptions`. */
export function mappingShapes(operation: string): {
  [Name in keyof MappingOptions]-?: z.ZodMiniType<(MappingOptions & Vocabulary)[Name]>;
} {
  return {
    size: sizeShape(),
    sources: z.array(sourceShape()),
    materials: materialsShape(operation),
    catalog: z.optional(catalogShape()),
  };
}

/**
 * Turns what a game has seen into cells. It holds no rule of fire, and the order of the sources does not matter.
 *
 * - In a shared cell a `building` beats a `resource`, which beats `terrain`. Between equals, more fuel wins,
 *   then more flammability, then the lower target id.
 * - `water`, and any source's own `water`, only wets the winner, and `badwater` contaminates it too. Water by
 *   itself is a lake, which never boils away.
 * - The default `material` is the kind. For a `resource` it is `storage` if that lists `resources`, and
 *   otherwise `vegetation`.
 * - Fuel and flammability come from the `material`; or from `resources`, if that material uses the catalogue; or
 *   from the source itself. `burnable: false` leaves a solid without fuel.
 * - Levels are clamped to their fields, and footprints to the grid. An unknown material maps to the class
 *   `unknown`, without fuel or target id. The result's counters count all of these.
 */
export function mapCells(options: MappingOptions): Mapping {
  const shape = z.strictObject(mappingShapes('mapCells'));
  const { size, sources, ...vocabulary } = requireSchema('mapCells', 'options', options, shape);
  const grid = new FireGrid(size);
  const counters = createMappingCounters();
  const plans = new PlanGrid(
    grid,
    sources.map((source) => admit(source, grid, vocabulary, counters)),
  );
  counters.cells = plans.coveredCount;
  let changes: FireChange[] | undefined;
  return {
    field: plans.createField(vocabulary.materials),
    get changes() {
      changes ??= plans.listChanges();
      return changes;
    },
    counters,
  };
}
