import { OrreryError, show, showChoices } from '@orrery/runtime/engine';

export interface GasOptions {
  /** Exact and case-sensitive. */
  readonly name: string;
  /** J/(mol·K) at constant volume, from 1 to 10,000. Default: the configuration's `defaultMolarHeatCapacity`. */
  readonly molarHeatCapacity?: number | undefined;
  /** kg/mol. Only gravity uses it. Default: that of the configuration's `neutralAir`. */
  readonly molarMass?: number | undefined;
  /**
   * How fast it mixes, from 0 to 1, in units of 80 m²/s. The default of 0.02 stands for a stirred room. Gases diffuse
   * by trading places, so a gas with 0 mixes with a single other gas only by flow.
   */
  readonly diffusion?: number | undefined;
  /** Set for a vapour: its boiling point at one atmosphere in K, and its latent heat in J/mol. */
  readonly condensation?: { readonly boilingPoint: number; readonly latentHeat: number } | undefined;
}

/** A registered gas, with its defaults filled in. */
export interface Gas extends GasOptions {
  /** Its place in the registry. It changes when the registry is reordered, and stored gas follows its name. */
  readonly id: number;
  readonly molarHeatCapacity: number;
  readonly molarMass: number;
  readonly diffusion: number;
}

/** A gas's name, or its id in the present registry. Prefer names: ids depend on the registry's order. */
export type GasKey = string | number;

/** A configuration's gases, in order of id. It never changes. */
export class GasRegistry implements Iterable<Gas> {
  readonly #gases: readonly Gas[];
  readonly #byKey: ReadonlyMap<GasKey, Gas>;

  /** @internal */
  constructor(gases: readonly Gas[]) {
    this.#gases = gases.map((gas) => Object.freeze(gas));
    this.#byKey = new Map(
      this.#gases.flatMap((gas): [GasKey, Gas][] => [
        [gas.name, gas],
        [gas.id, gas],
      ]),
    );
    Object.freeze(this);
  }

  get count(): number {
    return this.#gases.length;
  }

  get(gas: GasKey): Gas | undefined {
    return this.#byKey.get(gas);
  }

  [Symbol.iterator](): Iterator<Gas> {
    return this.#gases[Symbol.iterator]();
  }
}

export function requireGas(operation: string, gases: GasRegistry, key: GasKey): Gas {
  const gas = gases.get(key);
  if (gas) return gas;
  const known = showChoices(Array.from(gases, ({ name }) => name));
  const problem = `there is no gas ${show(key)}. The registry has ${known}; add others to the configuration first.`;
  throw new OrreryError('unknown-gas', operation, problem);
}
