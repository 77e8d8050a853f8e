import type { GasRules } from '@orrery/atmos-core/internal';
import { Hasher } from '@orrery/maths';
import { frozenCopy, hashData, OrreryError, show, showChoices } from '@orrery/runtime/engine';
import { DecodedSettings } from './decoded-settings.js';
import { GasRegistry } from './gas-registry.js';
import type { AtmosConfigOptions, ReactionOptions } from './options.js';
import { type ConfigData, parseConfig } from './schema.js';
import type { SolverSettings, SolverSettingsEntry } from './solver-settings.js';

/** The gases and rules of a world. It is checked when made, and never changes. */
export class AtmosConfig {
  readonly gases: GasRegistry;
  readonly reactions: readonly ReactionOptions[];
  /** m³. */
  readonly voxelVolume: number;
  /** As it was given. */
  readonly speedOfSound: number | undefined;
  /** As it was given. `world.substeps` has the number in use. */
  readonly substeps: number | undefined;
  readonly expansionWork: boolean;
  /** m/s². */
  readonly gravity: { readonly x: number; readonly y: number; readonly z: number };
  readonly neutralAir: { readonly molarMass: number; readonly temperature: number };
  readonly sleep: boolean;
  readonly #data: ConfigData;
  readonly #decoded = new DecodedSettings();

  constructor(options: AtmosConfigOptions = {}) {
    const data = parseConfig(options);
    this.#data = data;
    this.gases = new GasRegistry(
      data.gases.map((gas, id) => ({
        ...gas,
        id,
        molarHeatCapacity: gas.molarHeatCapacity ?? data.defaultMolarHeatCapacity,
        molarMass: gas.molarMass ?? data.neutralAir.molarMass,
      })),
    );
    this.reactions = data.reactions;
    this.voxelVolume = data.voxelVolume;
    this.speedOfSound = data.speedOfSound;
    this.substeps = data.substeps;
    this.expansionWork = data.expansionWork;
    this.gravity = data.gravity;
    this.neutralAir = data.neutralAir;
    this.sleep = data.sleep;
    Object.freeze(this);
  }

  /** In order of key. */
  get solverSettings(): readonly SolverSettingsEntry[] {
    // A copy, because settings may hold typed arrays, which cannot be frozen.
    return frozenCopy('solverSettings', 'solverSettings', this.#data.solverSettings);
  }

  /** A copy with some options replaced. To add a gas: `config.with({ gases: [...config.gases, gas] })`. */
  with(changes: AtmosConfigOptions): AtmosConfig {
    const given = Object.entries(optionsOf(changes) ?? {}).filter(([, value]) => value !== undefined);
    return new AtmosConfig({ ...this.#data, ...Object.fromEntries(given) });
  }

  /** A solver's settings, or undefined. Without `key`, it throws if the definition has several entries. */
  getSettings<Applied>(settings: SolverSettings<never, Applied>, key?: string): Applied | undefined {
    const entries = this.#data.solverSettings.filter(
      (entry) => entry.type === settings.key && entry.key === (key ?? entry.key),
    );
    if (entries.length > 1) {
      const keys = showChoices(entries.map((entry) => entry.key));
      throw new OrreryError(
        'ambiguous',
        'getSettings',
        `${show(settings.key)} has the entries ${keys}. Pass one key.`,
      );
    }
    return entries[0] && this.#decoded.get(settings, entries[0], this.gases);
  }

  /** @internal */
  requireSettingsUnchanged(operation: string): void {
    this.#decoded.requireUnchanged(operation);
  }

  equals(other: AtmosConfig): boolean {
    const hashOf = (config: AtmosConfig): bigint => hashData(new Hasher(), config.toJSON()).digest();
    return hashOf(this) === hashOf(other);
  }

  /** Plain options that make an equal configuration. */
  toJSON(): AtmosConfigOptions {
    return Object.freeze({ ...this.#data, solverSettings: this.solverSettings });
  }
}

/** Accepts a configuration, also one from another installed copy of this package, or its options. */
export function optionsOf(config: AtmosConfig | AtmosConfigOptions): AtmosConfigOptions {
  return (config as Partial<AtmosConfig> | undefined)?.toJSON?.() ?? (config as AtmosConfigOptions);
}

export function rulesOf(config: AtmosConfig): GasRules {
  return { ...(config.toJSON() as ConfigData), gases: [...config.gases] };
}
