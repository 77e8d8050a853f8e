import { Random } from '@orrery/maths';
import { requireInteger, requireNumber } from '@orrery/runtime/engine';
import { requireRect, type SandRect, WHOLE_WORLD } from './cells/rect.js';
import { Catalog } from './materials/catalog.js';
import type { SandMaterialOptions } from './materials/material.js';
import type { SandReaction } from './materials/reaction.js';
import { standardMaterials } from './materials/standard.js';
import { RulesTable } from './stepping/rules-table.js';

/** What a world is made with and keeps for life. It is part of the state, so a restore brings its own. */
export interface SandConfig {
  /** Default `standardMaterials`. */
  readonly materials?: readonly SandMaterialOptions[] | undefined;
  /**
   * Earlier ones are tried first. Default: with any standard material, the standard reactions that fit the list. A
   * standard material is known by its name together with its palette or its tags.
   */
  readonly reactions?: readonly SandReaction[] | undefined;
  /** Default 0. */
  readonly seed?: number | undefined;
  /**
   * Outside them is solid `boundary`. By default the world is endless. Coordinates end at ±2^29, beyond which lies
   * `boundary` too.
   */
  readonly bounds?: SandRect | undefined;
  /** Cells/s², for particles and bodies. Default 500. */
  readonly gravity?: number | undefined;
  /** °C, from -200 to 200. Default 0, at which both ice and water last. */
  readonly ambientTemperature?: number | undefined;
}

export const CONFIG_KEYS = [
  'materials',
  'reactions',
  'seed',
  'bounds',
  'gravity',
  'ambientTemperature',
] as const;

/** A checked configuration. */
export class Config {
  readonly catalog: Catalog;
  readonly table: RulesTable;
  readonly seed: number;
  /** All of `seed`, folded into 32 bits. */
  readonly seedWord: number;
  readonly bounds: SandRect | undefined;
  /** The bounds, or the limits of an endless world. */
  readonly extent: SandRect;
  readonly gravity: number;
  readonly ambientTemperature: number;

  constructor(operation: string, config: SandConfig) {
    const { materials, reactions, seed = 0, bounds, gravity = 500, ambientTemperature = 0 } = config;
    this.ambientTemperature = requireNumber(operation, 'ambientTemperature', ambientTemperature, -200, 200);
    this.catalog = new Catalog(operation, materials ?? standardMaterials, reactions);
    this.table = new RulesTable(this.catalog, this.ambientTemperature);
    this.seed = requireInteger(operation, 'seed', seed);
    this.seedWord = Random.uint32At(seed, Math.floor(seed / 2 ** 32));
    this.bounds = bounds === undefined ? undefined : Object.freeze(requireRect(operation, bounds, Infinity));
    this.extent = this.bounds ?? WHOLE_WORLD;
    this.gravity = requireNumber(operation, 'gravity', gravity, 0, 100_000);
  }

  /** The seed of everything random in one step of the cells, or in one tick's edits. */
  seedAt(count: number): number {
    return Random.uint32At(this.seedWord, count);
  }

  toData(): SandConfig {
    const { catalog, seed, bounds, gravity, ambientTemperature } = this;
    return {
      materials: catalog.definitions,
      reactions: catalog.reactions,
      seed,
      gravity,
      ambientTemperature,
      ...(bounds && { bounds }),
    };
  }
}
