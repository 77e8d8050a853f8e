import { type Footprint, type MaterialProfile, MaterialSchema } from '@orrery/fire-core';
import { wholeNumber } from '@orrery/fire-core/internal';
import { compareText } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import { addTo } from '../service.js';
import { amountsShape, footprintShape, keyShape } from '../shapes.js';
import type { ResourceAmounts, ResourceCatalog } from './catalog.js';

/** Something that the game has seen in its world. Levels are rounded and clamped to their fields. */
export interface CellSource {
  /** In a shared cell, a building beats a resource, and a resource beats terrain. Water wets whatever is there. */
  readonly kind: 'terrain' | 'resource' | 'building' | 'water';
  readonly footprint: Footprint;
  /** A name by which the mapper service can replace or remove it. */
  readonly key?: string | undefined;
  /** Default: its kind; for a resource, `storage` if it has `resources` and else `vegetation`. An unknown name fails closed. */
  readonly material?: string | undefined;
  /** What it is made of or holds. This sets fuel and flammability, if its material uses the catalogue. */
  readonly resources?: ResourceAmounts | undefined;
  /** False makes it a solid without fuel. */
  readonly burnable?: boolean | undefined;
  readonly fuel?: number | undefined;
  readonly flammability?: number | undefined;
  /** The depth of water, or the wetness of anything else. */
  readonly water?: number | undefined;
  /** Default: 7 for bad water, and else 0. */
  readonly contamination?: number | undefined;
  /** The game's number for it, from 1. Deltas of its cells carry it. */
  readonly targetId?: number | undefined;
}

export interface MappingCounters {
  sources: number;
  /** Cells that were given a change. */
  cells: number;
  /** Sources that reach outside the grid. */
  clippedSources: number;
  /** Levels that were beyond their fields. */
  clampedValues: number;
  /** How many sources named each material that the schema lacks. */
  unknownMaterials: Record<string, number>;
  /** How many sources named each resource that the catalogue lacks. */
  unknownResources: Record<string, number>;
}

/** A source's claim to each of its cells. */
export interface Claim {
  readonly source: CellSource;
  readonly priority: number;
  readonly profile: MaterialProfile;
  readonly fuel: number;
  readonly flammability: number;
  readonly water: number;
  readonly contamination: number;
  readonly targetId: number;
}

export interface Vocabulary {
  readonly materials: MaterialSchema;
  readonly catalog?: ResourceCatalog | undefined;
}

const KINDS_BY_PRIORITY = ['water', 'terrain', 'resource', 'building'] as const;

export function sourceShape(): z.ZodMiniType<CellSource> {
  const level = z.optional(z.number());
  return z.strictObject({
    kind: z.enum(KINDS_BY_PRIORITY),
    footprint: footprintShape(),
    key: z.optional(keyShape()),
    material: z.optional(keyShape()),
    resources: z.optional(amountsShape()),
    burnable: z.optional(z.boolean()),
    fuel: level,
    flammability: level,
    water: level,
    contamination: level,
    targetId: z.optional(wholeNumber(0, 0xffffffff)),
  });
}

export function createMappingCounters(): MappingCounters {
  return {
    sources: 0,
    cells: 0,
    clippedSources: 0,
    clampedValues: 0,
    unknownMaterials: {},
    unknownResources: {},
  };
}

function materialOf({ material, kind, resources }: CellSource): string {
  return material ?? (kind !== 'resource' ? kind : resources ? 'storage' : 'vegetation');
}

export function claimOf(
  source: CellSource,
  { materials, catalog }: Vocabulary,
  counters: MappingCounters,
): Claim {
  const name = materialOf(source);
  const profile = MaterialSchema.resolve(materials, name);
  const isUnknown = profile.materialClass === 'unknown';
  if (isUnknown) addTo(counters.unknownMaterials, name, 1);
  const clamp = (value: number, max: number): number => {
    if (value < 0 || value > max) counters.clampedValues++;
    return Math.max(0, Math.min(max, Math.round(value)));
  };

  let { fuel, flammability } = profile;
  if (source.resources && profile.resourcePolicy === 'use-resource-catalog') {
    const appraisal = catalog?.appraise(source.resources);
    for (const id of appraisal?.unknown ?? Object.keys(source.resources))
      addTo(counters.unknownResources, id, 1);
    fuel = appraisal?.fuelValue ?? 0;
    flammability = appraisal?.flammability ?? 0;
  }
  const burns = source.burnable !== false && source.kind !== 'water' && !isUnknown;
  // The winner of a cell keeps its own material, so bad water must bring its contamination as a level.
  const isBadWater = source.kind === 'water' && profile.contaminationBehavior === 'tainted-source';
  return {
    source,
    priority: KINDS_BY_PRIORITY.indexOf(source.kind),
    profile,
    fuel: burns ? clamp(source.fuel ?? fuel, 15) : 0,
    flammability: burns ? clamp(source.flammability ?? flammability, 3) : 0,
    water: clamp(source.water ?? profile.water, 3),
    contamination: clamp(source.contamination ?? (isBadWater ? 7 : 0), 7),
    targetId: isUnknown ? 0 : (source.targetId ?? 0),
  };
}

/** Whether `a` takes a cell from `b`. The order in which sources are listed never matters. */
export function beats(a: Claim, b: Claim): boolean {
  const lead =
    a.priority - b.priority ||
    a.fuel - b.fuel ||
    a.flammability - b.flammability ||
    b.targetId - a.targetId ||
    compareText(b.profile.name, a.profile.name) ||
    compareText(b.source.key ?? '', a.source.key ?? '');
  return lead > 0;
}
