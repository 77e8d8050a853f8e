import {
  defaultMaterials,
  type FireChange,
  FireField,
  FireGrid,
  type Footprint,
  type MaterialSchema,
  PackedCell,
} from '@orrery/fire-core';
import { profilesOf, validate } from '@orrery/fire-core/internal';
import { Int3 } from '@orrery/maths';
import { type ZodType, z } from 'zod';
import { sizeShape } from '../shapes.js';
import { catalogShape, type ResourceCatalog } from './catalog.js';
import {
  beats,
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
  /** The same as changes: one for each covered cell, in order, with `packedCell` set. */
  readonly changes: readonly FireChange[];
  readonly counters: MappingCounters;
}

/** What the sources make of one cell. */
export interface CellPlan {
  owner: Claim;
  water: number;
  contamination: number;
}

const ONE_CELL = { x: 1, y: 1, z: 1 };

export function overlapOf(a: Footprint, b: Footprint): Footprint | undefined {
  const origin = Int3.max(a.origin, b.origin);
  const end = Int3.min(Int3.add(a.origin, a.size ?? ONE_CELL), Int3.add(b.origin, b.size ?? ONE_CELL));
  const size = Int3.sub(end, origin);
  return size.x > 0 && size.y > 0 && size.z > 0 ? { origin, size } : undefined;
}

export function addClaim(plans: Map<number, CellPlan>, claim: Claim, cells: readonly number[]): void {
  for (const cell of cells) {
    const plan = plans.get(cell) ?? { owner: claim, water: 0, contamination: 0 };
    if (beats(claim, plan.owner)) plan.owner = claim;
    plan.water = Math.max(plan.water, claim.water);
    plan.contamination = Math.max(plan.contamination, claim.contamination);
    plans.set(cell, plan);
  }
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

/** The parts of a change that are not in the packed cell. */
export function identityOf(cell: number, { owner, contamination }: CellPlan): FireChange {
  return {
    cell,
    material: owner.profile.name,
    burnCapacity: owner.fuel,
    contaminate: contamination,
    targetId: owner.targetId,
  };
}

export function materialsShape(operation: string): ZodType<MaterialSchema> {
  const isSchema = (value: unknown): boolean =>
    typeof value === 'object' && value !== null && profilesOf(operation, value as MaterialSchema).size > 0;
  return z.custom<MaterialSchema>(isSchema, 'expected a MaterialSchema').default(() => defaultMaterials);
}

/** Turns what a game has seen into cells. It holds no rule of fire, and the order of the sources does not matter. */
export function mapCells(options: MappingOptions): Mapping {
  const shape = z.strictObject({
    size: sizeShape(),
    sources: z.array(sourceShape()),
    materials: materialsShape('mapCells'),
    catalog: catalogShape().optional(),
  });
  const { size, sources, ...vocabulary } = validate('mapCells', 'options', shape, options);
  const grid = new FireGrid(size);
  const counters = createMappingCounters();
  const plans = new Map<number, CellPlan>();
  for (const source of sources)
    addClaim(plans, admit(source, grid, vocabulary, counters), grid.cellsIn(source.footprint));

  const changes = Array.from(Uint32Array.from(plans.keys()).sort(), (cell) => {
    const plan = plans.get(cell)!;
    const { fuel, flammability, profile } = plan.owner;
    const packedCell = PackedCell.pack({
      fuel,
      flammability,
      water: plan.water,
      terrain: profile.terrain,
      heatLoss: profile.heatLoss,
    });
    return { ...identityOf(cell, plan), packedCell };
  });
  counters.cells = changes.length;
  const field = FireField.create(size);
  FireField.edit(field, changes, vocabulary.materials);
  return { field, changes, counters };
}
