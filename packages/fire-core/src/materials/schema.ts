import {
  frozenCopy,
  invalidArgument,
  isRecord,
  OrreryError,
  requireSchema,
  show,
  showChoices,
} from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import { readJson, wholeNumber } from '../validate.js';
import {
  type AshQuality,
  ashQualities,
  type ContaminationBehavior,
  contaminationBehaviors,
  type MaterialClass,
  materialClasses,
  type ResourcePolicy,
  resourcePolicies,
  type TargetKind,
  targetKinds,
} from './names.js';
import builtIn from './schema.v1.json' with { type: 'json' };

/** What a cell holds when it is given this material. Ranges are those of the packed words. */
export interface MaterialProfile {
  readonly name: string;
  readonly materialClass: MaterialClass;
  readonly fuel: number;
  readonly flammability: number;
  readonly heatLoss: number;
  readonly terrain: boolean;
  readonly water: number;
  readonly burnCapacity: number;
  readonly ashStrength: number;
  readonly ashQuality: AshQuality;
  readonly contaminationBehavior: ContaminationBehavior;
  /** What the fire's damage to it counts as. */
  readonly targetKind: TargetKind;
  /** Whether the resources that it is made of may replace its fuel and flammability. */
  readonly resourcePolicy: ResourcePolicy;
}

/** Plain JSON: a profile named after each class, and any more that a game adds. */
export interface MaterialSchema {
  readonly version: 1;
  readonly materials: readonly MaterialProfile[];
}

const MAX_MATERIALS = 4096;
const MAX_TEXT_LENGTH = 4 * 2 ** 20;
const FAILING_CLOSED: Partial<MaterialProfile> = {
  fuel: 0,
  flammability: 0,
  burnCapacity: 0,
  ashQuality: 'none',
  contaminationBehavior: 'fail-closed',
  targetKind: 'none',
  resourcePolicy: 'fail-closed',
};

function checkProfiles(profiles: readonly MaterialProfile[], context: z.core.$RefinementCtx): void {
  const refuse = (message: string, ...path: (string | number)[]): void =>
    context.addIssue({ code: 'custom', message, path });
  const names = new Set<string>();
  profiles.forEach((profile, index) => {
    if (names.has(profile.name)) refuse(`two materials are named ${show(profile.name)}`, index, 'name');
    names.add(profile.name);
    if (profile.materialClass !== 'unknown') return;
    for (const [key, value] of Object.entries(FAILING_CLOSED)) {
      if (profile[key as keyof MaterialProfile] === value) continue;
      refuse(`unknown materials fail closed, so this must be ${show(value)}`, index, key);
    }
  });
  for (const wanted of materialClasses) {
    if (profiles.some(({ name, materialClass }) => name === wanted && materialClass === wanted)) continue;
    refuse(`the class ${show(wanted)} needs a material of that name and class`);
  }
}

function schemaShape(): z.ZodMiniType<MaterialSchema> {
  const profile = z.strictObject({
    name: z.string().check(z.minLength(1)),
    materialClass: z.enum(materialClasses),
    fuel: wholeNumber(0, 15),
    flammability: wholeNumber(0, 3),
    heatLoss: wholeNumber(0, 7),
    terrain: z.boolean(),
    water: wholeNumber(0, 3),
    burnCapacity: wholeNumber(0, 15),
    ashStrength: wholeNumber(0, 15),
    ashQuality: z.enum(ashQualities),
    contaminationBehavior: z.enum(contaminationBehaviors),
    targetKind: z.enum(targetKinds),
    resourcePolicy: z.enum(resourcePolicies),
  });
  return z.strictObject({
    version: z.literal(1, 'this release reads version 1'),
    materials: z.array(profile).check(z.maxLength(MAX_MATERIALS), z.superRefine(checkProfiles)),
  });
}

const checked = /* @__PURE__ */ new WeakMap<MaterialSchema, Map<string, MaterialProfile>>();

/** The profiles by name. A schema that `MaterialSchema` did not return is checked on first use. */
export function profilesOf(operation: string, schema: MaterialSchema): ReadonlyMap<string, MaterialProfile> {
  if (!checked.has(schema)) checked.set(schema, checked.get(check(operation, schema))!);
  return checked.get(schema)!;
}

function check(operation: string, value: unknown): MaterialSchema {
  const schema = frozenCopy(operation, 'schema', requireSchema(operation, 'schema', value, schemaShape()));
  checked.set(schema, new Map(schema.materials.map((profile) => [profile.name, profile])));
  return schema;
}

export function unknownMaterial(operation: string, name: unknown, known: Iterable<string>): OrreryError {
  const problem = `there is no material ${show(name)}. The materials are ${showChoices(known)}.`;
  return new OrreryError('unknown-material', operation, problem);
}

/**
 * One profile for each of the eleven classes. `burnCapacity` equals the fuel.
 *
 * - `vegetation`, `crop`, `tree`, `building`, `storage` and `infrastructure` leave fertile ash, which is tainted
 *   if its source is contaminated. All but `vegetation` may take their fuel and flammability from the resource
 *   catalog.
 * - Damage to `vegetation` counts as to a tree, and to a `building` as to a structure.
 * - `water` suppresses fire without cleaning, and `badwater` is a source of contamination.
 * - `unknown` fails closed: no schema may give it fuel, a target or a clean aftermath.
 */
export const defaultMaterials: MaterialSchema = /* @__PURE__ */ frozenCopy(
  'fire-core',
  'schema',
  builtIn as MaterialSchema,
);

export const MaterialSchema = {
  /**
   * Checks a whole schema, given as JSON text, a file's bytes or parsed data.
   *
   * Bytes are UTF-8 or UTF-16. An error names the path of what is wrong.
   */
  parse(source: unknown): MaterialSchema {
    return check('MaterialSchema.parse', readJson('MaterialSchema.parse', source, MAX_TEXT_LENGTH));
  },

  /** Adds or changes materials by name. A new one starts from its class's profile; `burnCapacity` follows `fuel`. */
  extend(
    base: MaterialSchema,
    materials: Readonly<Record<string, Partial<Omit<MaterialProfile, 'name'>>>>,
  ): MaterialSchema {
    const operation = 'MaterialSchema.extend';
    const profiles = new Map(profilesOf(operation, base));
    for (const [name, given] of Object.entries(materials)) {
      const start = isRecord(given) ? (profiles.get(name) ?? profiles.get(given.materialClass!)) : undefined;
      if (!start) {
        const problem = `the new material ${show(name)} needs a materialClass: one of ${showChoices(materialClasses)}.`;
        throw invalidArgument(operation, problem);
      }
      profiles.set(name, { ...start, burnCapacity: given.fuel ?? start.burnCapacity, ...given, name });
    }
    return check(operation, { version: 1, materials: [...profiles.values()] });
  },

  /** The profile of that name, or the `unknown` one, which has no fuel, no target and no clean aftermath. */
  resolve(schema: MaterialSchema, name: string): MaterialProfile {
    const profiles = profilesOf('MaterialSchema.resolve', schema);
    return profiles.get(name) ?? profiles.get('unknown')!;
  },
};
