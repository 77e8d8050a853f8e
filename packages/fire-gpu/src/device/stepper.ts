import type { FireGrid } from '@orrery/fire-core';
import { OrreryError } from '@orrery/runtime/engine';
import { isSameSettings } from '../state/settings.js';
import { type Batch, StepEncoder, type StepInput } from './encoder.js';
import { Readback } from './readback.js';
import { sortRecords } from './records.js';
import {
  COUNT_BYTES,
  DELTA_BYTES,
  type FireMemory,
  type FireVisuals,
  MAX_BATCH_STEPS,
  Resources,
  wholeWorkgroups,
} from './resources.js';
import { deviceLost, type SharedDevice, shareDevice, watchErrors } from './shared.js';
import { type CellRange, uploadEdits, uploadRanges } from './upload.js';

export type Dispatch = 'frontier' | 'full';

export interface StepRequest extends StepInput {
  /** How its start differs from the last step's: by that step's result and these cells, or else only in these ranges. */
  readonly since: { readonly edited: Uint32Array } | { readonly ranges: readonly CellRange[] };
  /** Whether further ticks follow at once, as in a replay, so that it pays to run them in batches. */
  readonly looksAhead: boolean;
}

interface StepResult {
  /** Pairs of words, in order of cell. */
  readonly records: Uint32Array;
  readonly frontierCount: number;
  /** Where the GPU keeps the same deltas. */
  readonly slotOffset: number;
  /** Whether the GPU still holds its frontier, as it does for the last step of a batch. */
  readonly hasFrontier: boolean;
}

const NO_CELLS = /* @__PURE__ */ new Uint32Array(0);
const AT_REST: StepResult = { records: NO_CELLS, frontierCount: 0, slotOffset: 0, hasFrontier: true };

/**
 * Runs steps on the GPU and fetches their results. Each fetch waits for a `mapAsync`, which Firefox answers only every
 * 100 ms. So in a replay it runs a batch of steps for each fetch, and drops the rest of the batch if the fire is changed.
 */
export class Stepper {
  /** Resolves when the latest step has finished or failed. */
  settled: Promise<void> = Promise.resolve();
  readonly #shared: SharedDevice;
  readonly #device: GPUDevice;
  readonly #grid: FireGrid;
  readonly #stepsAll: boolean;
  readonly #readback: Readback;
  readonly #allocated: Promise<string | undefined>;
  #resources!: Resources;
  #encoder!: StepEncoder;
  #request: StepRequest | undefined;
  /** The latest step's result and those that follow it in its batch, once they have arrived. */
  #results: StepResult[] = [];
  /** Steps since the fire was last changed from outside, and between the two changes before that. */
  #quietSteps = 0;
  #lastQuietSteps = 0;
  #error: string | undefined;

  constructor(device: GPUDevice, grid: FireGrid, dispatch: Dispatch) {
    this.#device = device;
    this.#shared = shareDevice(device);
    this.#grid = grid;
    this.#stepsAll = dispatch === 'full';
    this.#readback = new Readback(device);
    this.#allocated = watchErrors(device, () => {
      this.#resources = new Resources(device, this.#shared.layout, grid);
      this.#encoder = new StepEncoder(device, this.#shared, this.#resources, grid, this.#stepsAll);
    });
  }

  /** The latest step's result, once it has arrived. */
  get result(): StepResult | undefined {
    return this.#results[0];
  }

  get visuals(): FireVisuals {
    return this.#resources.visuals;
  }

  get memory(): FireMemory {
    return this.#resources.measure(this.#readback.bytesHeld);
  }

  get editCapacity(): number {
    return this.#resources.editCapacity;
  }

  get hasFailed(): boolean {
    return this.#shared.lostReason !== undefined || this.#error !== undefined;
  }

  /** Defined once the device is lost, if it came from a provider. */
  get requestSuccessor(): SharedDevice['requestSuccessor'] {
    return this.#shared.lostReason === undefined ? undefined : this.#shared.requestSuccessor;
  }

  requireWorking(operation: string): void {
    if (this.#shared.lostReason !== undefined) throw deviceLost(operation, this.#shared.lostReason);
    if (this.#error === undefined) return;
    const problem = `the GPU could not run the step: ${this.#error.trim()}\nThe state is safe: pass a working device to replaceDevice.`;
    throw new OrreryError('gpu-error', operation, problem);
  }

  /** Starts a step, and discards one that is still running. It never throws: `requireWorking` reports failures. */
  submit(request: StepRequest): void {
    const { since, settings } = request;
    const lastSettings = this.#request?.settings;
    const [previous, ...ahead] = 'edited' in since ? this.#results : [AT_REST];
    const { records, frontierCount, slotOffset, hasFrontier } = previous!;
    const edited = 'edited' in since ? since.edited : NO_CELLS;
    const isQuiet = 'edited' in since && edited.length === 0 && isSameSettings(settings, lastSettings!);
    if (!isQuiet) this.#lastQuietSteps = 'edited' in since ? this.#quietSteps : 0;
    this.#quietSteps = isQuiet ? this.#quietSteps + 1 : 0;
    this.#request = request;
    this.#results = [];
    if (this.hasFailed) return;
    const commitCount = records.length / 2;
    if (isQuiet && ahead.length > 0) {
      this.#results = ahead;
      void watchErrors(this.#device, () => this.#encoder.commit(request, slotOffset, commitCount)).then(
        (error) => {
          this.#error ??= error;
        },
      );
      return;
    }
    // New parameters repaint every cell.
    const surveysAll = 'ranges' in since || !hasFrontier || settings.parameters !== lastSettings?.parameters;
    if (frontierCount + edited.length === 0 && !surveysAll && !this.#stepsAll) {
      this.#results = [AT_REST];
      return;
    }
    // Enough for a growing fire in one trip. A tick that changes more takes a second.
    const expected = Math.min(this.#grid.cellCount, 2 * commitCount + 8 * edited.length + 1024);
    const batch = this.#planBatch(request, expected);
    const readLength = batch.stepCount > 1 ? batch.stepCount * batch.slotLength : expected;
    let words: Promise<Uint32Array> | undefined;
    const submitted = watchErrors(this.#device, () => {
      const { queue } = this.#device;
      if ('ranges' in since) uploadRanges(queue, this.#resources, request.field, since.ranges);
      uploadEdits(queue, this.#resources, request.field, edited);
      const catchUp = {
        commitOffset: slotOffset,
        commitCount,
        editCount: edited.length,
        previousCount: frontierCount,
        surveysAll,
      };
      this.#encoder.advance(request, catchUp, batch);
      words = this.#readback.read([
        [this.#resources.counts, 0, COUNT_BYTES * batch.stepCount],
        [this.#resources.deltas, 0, DELTA_BYTES * readLength],
      ]);
    });
    this.settled = this.#collect(request, batch, submitted, words);
  }

  destroy(): void {
    this.#request = undefined;
    this.#resources.destroy();
    this.#readback.destroy();
  }

  /** A batch is as long as the fire seems likely to be left alone, so that few steps are run in vain. */
  #planBatch({ looksAhead }: StepRequest, expected: number): Batch {
    const { cellCount } = this.#grid;
    // A fire can grow a good deal within a batch.
    const slotLength = wholeWorkgroups(Math.min(cellCount, expected + 4096));
    const room = Math.floor(this.#resources.deltas.size / DELTA_BYTES / slotLength);
    const likely = Math.max(3 * this.#quietSteps, this.#lastQuietSteps + 1);
    const stepCount = looksAhead ? Math.min(MAX_BATCH_STEPS, room, likely) : 1;
    return stepCount > 1 ? { stepCount, slotLength } : { stepCount: 1, slotLength: cellCount };
  }

  async #collect(
    request: StepRequest,
    batch: Batch,
    submitted: Promise<string | undefined>,
    reading: Promise<Uint32Array> | undefined,
  ): Promise<void> {
    const checks = Promise.all([this.#shared.compiled, this.#allocated, submitted]);
    let error: string | undefined;
    let results: StepResult[] = [];
    try {
      if (reading) results = await this.#fetch(request, batch, await reading);
    } catch (cause) {
      error = String(cause);
      // A lost device fails its reads first, and says why a moment later.
      await this.#device.queue.onSubmittedWorkDone().catch(() => {});
    }
    // Even a discarded step counts, since it carried uploads.
    this.#error ??= (await checks).find((found) => found !== undefined) ?? error;
    if (request !== this.#request || this.hasFailed) return;
    this.#results = results;
    // The first step overflowed its slot. Alone, it has the whole buffer.
    if (results.length === 0) this.submit({ ...request, since: { ranges: [] }, looksAhead: false });
  }

  /** The batch's results, up to the first step that overflowed its slot. */
  async #fetch(
    request: StepRequest,
    { stepCount, slotLength }: Batch,
    words: Uint32Array,
  ): Promise<StepResult[]> {
    const results: StepResult[] = [];
    for (let step = 0; step < stepCount && request === this.#request; step++) {
      const [frontierCount, deltaCount] = [words[2 * step]!, words[2 * step + 1]!];
      if (deltaCount > slotLength) break;
      const slotOffset = step * slotLength;
      let records = words.subarray(2 * (stepCount + slotOffset)).subarray(0, 2 * deltaCount);
      if (records.length < 2 * deltaCount)
        records = await this.#readback.read([[this.#resources.deltas, 0, DELTA_BYTES * deltaCount]]);
      results.push({
        records: sortRecords(records),
        frontierCount,
        slotOffset,
        hasFrontier: step === stepCount - 1,
      });
    }
    return results;
  }
}
