import { wholeNumber } from '@orrery/fire-core/internal';
import { frozenCopy, requireSchema } from '@orrery/runtime/engine';
import * as z from 'zod/mini';
import { amountsShape, keyShape, objectWith } from '../shapes.js';

/** Amounts by resource id. */
export type ResourceAmounts = Readonly<Record<string, number>>;

export interface ResourceFuel {
  /** 0 to 15: the damage capacity of one unit, and the fuel of a cell that is made of it. 0 does not burn. */
  readonly fuelValue: number;
  /** 0 to 3. */
  readonly flammability: number;
  /** What it does when it burns in storage. */
  readonly hazard?: 'volatile' | 'explosive' | undefined;
}

/** What a mixture of resources amounts to. */
export interface Appraisal {
  /** The sum of amount times fuel value, rounded up. */
  readonly capacity: number;
  /** The mean over the known resources, by amount, rounded up. */
  readonly fuelValue: number;
  /** The mean by capacity, rounded. */
  readonly flammability: number;
  /** The ids that the catalogue has, in order. */
  readonly accounted: readonly string[];
  /** The ids that it lacks, in order. They add nothing. */
  readonly unknown: readonly string[];
}

/**
 * How a game's resources burn. The mapper, burn damage and stored goods share one, and each counts its gaps.
 *
 * A mixture's capacity is the sum of amount × fuel value. Its fuel is the mean fuel value, and its flammability
 * the mean by capacity. An unknown resource adds nothing, and each service that meets one counts it by name in
 * `unknownResources`.
 */
export class ResourceCatalog {
  /** A frozen copy of what it was given. */
  readonly resources: Readonly<Record<string, ResourceFuel>>;
  readonly #listsShape = z.array(amountsShape());

  constructor(resources: Readonly<Record<string, ResourceFuel>>) {
    const fuel = z.strictObject({
      fuelValue: wholeNumber(0, 15),
      flammability: wholeNumber(0, 3),
      hazard: z.optional(z.enum(['volatile', 'explosive'])),
    });
    const checked = requireSchema('ResourceCatalog', 'resources', resources, z.record(keyShape(), fuel));
    this.resources = frozenCopy('ResourceCatalog', 'resources', checked);
  }

  get(id: string): ResourceFuel | undefined {
    return Object.hasOwn(this.resources, id) ? this.resources[id] : undefined;
  }

  /** Appraises all the lists together. */
  appraise(...lists: readonly ResourceAmounts[]): Appraisal {
    const checked = requireSchema('appraise', 'lists', lists, this.#listsShape);
    const ids = [...new Set(checked.flatMap((list) => Object.keys(list)))].sort();
    const accounted = ids.filter((id) => this.get(id));
    let [units, capacity, kindling] = [0, 0, 0];
    for (const id of accounted) {
      const { fuelValue, flammability } = this.get(id)!;
      const amount = checked.reduce((sum, list) => sum + (Object.hasOwn(list, id) ? list[id]! : 0), 0);
      units += amount;
      capacity += amount * fuelValue;
      kindling += amount * fuelValue * flammability;
    }
    return {
      capacity: Math.ceil(capacity),
      fuelValue: capacity > 0 ? Math.min(15, Math.ceil(capacity / units - 1e-9)) : 0,
      flammability: capacity > 0 ? Math.round(kindling / capacity) : 0,
      accounted,
      unknown: ids.filter((id) => !this.get(id)),
    };
  }
}

export function catalogShape(): z.ZodMiniType<ResourceCatalog> {
  return objectWith(['appraise', 'get'], 'a ResourceCatalog');
}
