// A checked configuration, as the engine needs it. `api` does the checking.

export type GasSpec = {
  readonly name: string;
  /** J/(mol·K), at constant volume. At least 1. */
  readonly molarHeatCapacity: number;
  /** kg/mol. */
  readonly molarMass: number;
  readonly diffusion: number;
  readonly condensation?: { readonly boilingPoint: number; readonly latentHeat: number } | undefined;
};

/** A straight line through two points, and what happens beyond each. */
export type Line = {
  readonly from: readonly [x: number, y: number];
  readonly to: readonly [x: number, y: number];
  readonly below: 'zero' | 'hold' | 'extrapolate';
  readonly above: 'zero' | 'hold' | 'extrapolate';
};

/** Gives mol/(m³·s). */
export type RateLaw =
  | {
      readonly type: 'arrhenius';
      readonly factor: number;
      readonly activationEnergy: number;
      readonly orders: Readonly<Record<string, number>>;
    }
  | { readonly type: 'linear'; readonly temperature: Line; readonly gases: Readonly<Record<string, Line>> };

/** The limits are mole fractions of the fuel, and the speed is in m/s. */
export type FlameSpec = {
  readonly fuel: string;
  readonly leanLimit: number;
  readonly richLimit: number;
  readonly speed: number;
};

export type ReactionSpec = {
  readonly name: string;
  readonly inputs: Readonly<Record<string, number>>;
  readonly outputs: Readonly<Record<string, number>>;
  readonly heat: number;
  readonly minTemperature: number;
  readonly rate: RateLaw;
  readonly flame?: FlameSpec | undefined;
};

export type GasRules = {
  readonly gases: readonly GasSpec[];
  readonly reactions: readonly ReactionSpec[];
  readonly voxelVolume: number;
  readonly speedOfSound?: number | undefined;
  readonly substeps?: number | undefined;
  readonly expansionWork: boolean;
  readonly gravity: { readonly x: number; readonly y: number; readonly z: number };
  readonly neutralAir: { readonly molarMass: number; readonly temperature: number };
  readonly sleep: boolean;
};

export function gasIdOf(rules: GasRules, name: string): number {
  return rules.gases.findIndex((gas) => gas.name === name);
}

/** Those of some gases that are registered, and all that any chain of reactions could make from them. */
export function withProducts({ gases, reactions }: GasRules, names: Iterable<string>): Set<string> {
  const given = new Set(names);
  const found = new Set(gases.map(({ name }) => name).filter((name) => given.has(name)));
  for (let before = 0; before < found.size; ) {
    before = found.size;
    for (const { inputs, outputs } of reactions) {
      if (!Object.keys(inputs).every((name) => found.has(name))) continue;
      for (const name of Object.keys(outputs)) found.add(name);
    }
  }
  return found;
}
