import { requireFunction, requireInteger, requireOptions } from '@orrery/runtime/engine';
import { CONFIG_KEYS, Config, type SandConfig } from './config.js';
import { collectEdits, type SandEdit } from './edits/edits.js';
import type { SandBiome } from './generation/biome.js';
import { checkPasses } from './generation/generator.js';
import type { SandPass } from './generation/passes.js';
import { Parts } from './state/parts.js';
import { requireBudget } from './stepping/schedule.js';
import { requireWind } from './stepping/stepper.js';
import { ChunkStore } from './storage/chunk-store.js';
import type { SandUnloading } from './storage/unloader.js';

export interface SandWorldOptions extends SandConfig {
  /** Ticks a second. Default 60. Cells take 60 steps a second at any rate. */
  readonly tickRate?: number | undefined;
  /** From -1, a gale to the left, to 1. Default 0. */
  readonly wind?: number | undefined;
  /** The most chunks that one step of the cells takes. Default null, which is as many as memory holds. */
  readonly maxChunksPerTick?: number | null | undefined;
  /** They make each chunk, in this order. Without any, the world starts empty. */
  readonly passes?: readonly SandPass[] | undefined;
  /** For renderers. Default: daylight everywhere. */
  readonly biomeAt?: ((x: number, y: number, seed: number) => SandBiome) | undefined;
  /** Your own edits, from `defineEdit`. */
  readonly edits?: readonly SandEdit<unknown>[] | undefined;
  /** False keeps every chunk loaded while memory lasts. Results never depend on it. */
  readonly unloading?: SandUnloading | false | undefined;
  /**
   * Threads, counting the caller's. Default 1. Results never depend on it. If a worker dies, one tick throws
   * `worker-died`, and the world goes on with one thread. If it died in the middle of a tick, restore a checkpoint
   * first.
   */
  readonly workers?: number | undefined;
}

const OWN_KEYS = [
  'tickRate',
  'wind',
  'maxChunksPerTick',
  'passes',
  'biomeAt',
  'edits',
  'unloading',
  'workers',
] as const;

/** Checks every option before any thread starts. */
export function createParts(options: SandWorldOptions): Parts {
  const operation = 'new SandWorld';
  const { unloading = {} } = requireOptions(operation, options, [...CONFIG_KEYS, ...OWN_KEYS]);
  const { store = new Map(), afterTicks = 300 } =
    unloading === false ? {} : requireOptions(operation, unloading, ['store', 'afterTicks']);
  for (const name of ['set', 'get', 'delete'] as const)
    requireFunction(operation, `store.${name}`, store?.[name]);
  if (options.biomeAt !== undefined) requireFunction(operation, 'biomeAt', options.biomeAt);
  const wind = requireWind(operation, options.wind ?? 0);
  const budget = requireBudget(operation, options.maxChunksPerTick ?? null);
  const parts = new Parts({
    config: new Config(operation, options),
    passes: checkPasses(operation, options.passes ?? []),
    methods: collectEdits(operation, options.edits ?? []),
    store: new ChunkStore(operation, store),
    unloadAfterTicks: unloading === false ? Infinity : requireInteger(operation, 'afterTicks', afterTicks, 1),
    tickRate: requireInteger(operation, 'tickRate', options.tickRate ?? 60, 1, 1000),
    workers: requireInteger(operation, 'workers', options.workers ?? 1, 1, 64),
  });
  parts.wind = wind;
  parts.schedule.maxChunksPerTick = budget;
  return parts;
}
