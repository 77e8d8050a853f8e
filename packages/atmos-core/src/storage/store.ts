import {
  BlockCache,
  defineKernel,
  type Heap,
  type KernelInstance,
  OrreryError,
  show,
  WorkerPool,
} from '@orrery/runtime/engine';
import { Ledger } from '../gas/ledger.js';
import { type Pace, paceOf } from '../gas/pace.js';
import type { Parcel } from '../gas/parcel.js';
import { type GasRules, withProducts } from '../gas/rules.js';
import { kernelBase64 } from '../generated/kernel.js';
import { Batch } from './batch.js';
import type { Field } from './field.js';
import type { Layout } from './layout.js';
import { Watchers } from './watchers.js';

interface GasKernel {
  runJob(phase: number, batch: number, job: number, thread: number): void;
  disturbsNeighbor(chunk: number, side: number, phase: number): number;
  measureTemperatures(chunk: number, out: number): number;
  pack(grid: number, field: number, packed: number, isSingle: boolean): number;
  unpack(grid: number, field: number, packed: number, isSingle: boolean): void;
}

const gasKernel = /* @__PURE__ */ defineKernel<GasKernel>(kernelBase64);

/** Memory that must follow the gases in play. */
interface GasHolder {
  readonly layout: Layout;
  bytesToFit(newCount: number, gasCount: number): number;
  fitGases(operation: string): void;
}

/** What all the chunks of a world share: its memory, its kernel and threads, and the ledger. */
export class Store {
  readonly heap: Heap;
  readonly kernel: GasKernel;
  readonly pool: WorkerPool;
  readonly batch: Batch;
  readonly cache: BlockCache = new BlockCache();
  /** Seconds a tick. */
  readonly deltaSeconds: number;
  rules: GasRules;
  pace: Pace;
  readonly chunks: Set<GasHolder> = new Set();
  /** The solvers' fields that are not saved, and that a restore clears. */
  readonly scratchFields: Set<Field> = new Set();
  /**
   * The names of the gases that have entered a chunk, and of those that reactions could make from them. Every chunk
   * has memory for each, so that a tick never allocates, wherever they spread.
   */
  gasesInPlay: ReadonlySet<string> = new Set();
  /** The gases that the rules of the next tick lack. */
  leavingGases: readonly string[] = [];
  readonly watchers: Watchers = new Watchers();
  /** Set once any chunk has had solids or an outside. Until then, their stages are skipped. */
  hasBuiltInFields: boolean = false;
  readonly #ledger = new Ledger();
  readonly #instance: KernelInstance<GasKernel>;
  #revision = 0;

  constructor(rules: GasRules, deltaSeconds: number, threads: number) {
    this.deltaSeconds = deltaSeconds;
    const instance = gasKernel.instantiate({
      shared: threads > 1 && WorkerPool.isSupported(),
    });
    this.#instance = instance;
    this.heap = instance.heap;
    this.kernel = instance.exports;
    this.pool = new WorkerPool(instance, threads);
    this.batch = new Batch(this.heap, this.pool, this.#ledger);
    this.rules = rules;
    this.pace = paceOf(rules, deltaSeconds);
    this.#ledger.setGases(rules.gases);
  }

  get ledger(): Ledger {
    this.batch.drainTallies();
    return this.#ledger;
  }

  /** Rises for ever, restores included. */
  nextRevision(): number {
    return ++this.#revision;
  }

  /** Makes sure that `setRules` cannot fail with these rules, and returns what would then be in play. */
  reserveGases(operation: string, rules: GasRules, arriving: readonly string[] = []): Set<string> {
    const gases = withProducts(rules, [...this.gasesInPlay, ...arriving]);
    const newCount = this.countNew(gases);
    let bytes = 0;
    for (const chunk of this.chunks) bytes += chunk.bytesToFit(newCount, gases.size);
    // The larger need comes first, so that a refusal leaves no workspace behind.
    this.heap.reserve(bytes, operation);
    for (const { layout } of this.chunks)
      this.batch.fitWorkspaces(operation, layout, gases.size, rules.gases.length);
    this.heap.reserve(bytes, operation);
    return gases;
  }

  requireStaying(operation: string, { gases, amounts }: Parcel): void {
    const leaving = this.leavingGases.find((name) => amounts[gases.findIndex((gas) => gas.name === name)]);
    if (leaving === undefined) return;
    const problem = `setConfig has dropped ${show(leaving)} in this tick. Keep it in the registry, or add none.`;
    throw new OrreryError('unknown-gas', operation, problem);
  }

  /** How many of some gases are not in play yet. */
  countNew(gases: ReadonlySet<string>): number {
    return [...gases].filter((name) => !this.gasesInPlay.has(name)).length;
  }

  /** Stored gas follows its name to its new id. The memory must have been reserved. */
  setRules(rules: GasRules, gasesInPlay: ReadonlySet<string>): void {
    const areSameGases = gasesInPlay.size === this.gasesInPlay.size && this.countNew(gasesInPlay) === 0;
    if (areSameGases && rules === this.rules) return;
    this.ledger.setGases(rules.gases);
    this.rules = rules;
    this.pace = paceOf(rules, this.deltaSeconds);
    this.gasesInPlay = gasesInPlay;
    for (const chunk of this.chunks) chunk.fitGases('tick');
  }

  dispose(): void {
    this.pool.dispose();
    this.#instance.dispose();
  }
}
