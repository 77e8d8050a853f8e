import type { FireColumns, FireGrid } from '@orrery/fire-core';
import { parameterNames, rollKey } from '@orrery/fire-core/internal';
import { OrreryError } from '@orrery/runtime/engine';
import type { PassName } from '../shader/passes.js';
import { stepUniformNames, WORKGROUP_SIZE } from '../shader/prelude.js';
import type { Settings } from '../state/settings.js';
import { Readback } from './readback.js';
import { sortRecords } from './records.js';
import { DELTA_BYTES, type FireMemory, type FireVisuals, Resources } from './resources.js';
import { deviceLost, type SharedDevice, shareDevice, watchErrors } from './shared.js';
import { type CellRange, uploadEdits, uploadRanges } from './upload.js';

export type Dispatch = 'frontier' | 'full';

export interface StepRequest {
  /** The tick that will publish it. */
  readonly tick: number;
  readonly seed: number;
  readonly settings: Settings;
  /** The state that it starts from. */
  readonly field: FireColumns;
  /** Whether any cell resists spread. If none does, the shader need not look for one. */
  readonly hasFirebreaks: boolean;
  /** How that differs from the last step's start: by its result and these cells, or else only in these ranges. */
  readonly since: { readonly edited: Uint32Array } | { readonly ranges: readonly CellRange[] };
}

export interface StepResult {
  /** Pairs of words, in order of cell. */
  readonly records: Uint32Array;
  readonly frontierCount: number;
}

const NO_CELLS = /* @__PURE__ */ new Uint32Array(0);
const AT_REST: StepResult = { records: NO_CELLS, frontierCount: 0 };
const FRESH_COUNTERS = /* @__PURE__ */ new Uint32Array([0, 0, 0, 1, 1]);
const COUNT_BYTES = 8;

/** Runs steps on the GPU, one at a time, and fetches their results. */
export class Stepper {
  /** The latest step's result, once it has arrived. */
  result: StepResult | undefined;
  /** Resolves when the latest step has finished or failed. */
  settled: Promise<void> = Promise.resolve();
  readonly #device: GPUDevice;
  readonly #shared: SharedDevice;
  readonly #grid: FireGrid;
  readonly #stepsAll: boolean;
  readonly #readback: Readback;
  readonly #allocated: Promise<string | undefined>;
  #resources!: Resources;
  #request: StepRequest | undefined;
  #frontierOffset = 0;
  #error: string | undefined;

  constructor(device: GPUDevice, grid: FireGrid, dispatch: Dispatch) {
    this.#device = device;
    this.#shared = shareDevice(device);
    this.#grid = grid;
    this.#stepsAll = dispatch === 'full';
    this.#readback = new Readback(device);
    this.#allocated = watchErrors(device, () => {
      this.#resources = new Resources(device, this.#shared.layout, grid);
    });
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
    const previous = 'edited' in since ? this.result! : AT_REST;
    const edited = 'edited' in since ? since.edited : NO_CELLS;
    // New parameters repaint every cell.
    const surveysAll = 'ranges' in since || settings.parameters !== this.#request?.settings.parameters;
    this.#request = request;
    this.result = undefined;
    if (this.hasFailed) return;
    if (previous.frontierCount + edited.length === 0 && !surveysAll && !this.#stepsAll) {
      this.result = AT_REST;
      return;
    }
    // Enough for a growing fire in one trip. A tick that changes more takes a second.
    const expected = Math.min(this.#grid.cellCount, previous.records.length + 8 * edited.length + 1024);
    let words: Promise<Uint32Array> | undefined;
    const submitted = watchErrors(this.#device, () => {
      const { queue } = this.#device;
      if ('ranges' in since) uploadRanges(queue, this.#resources, request.field, since.ranges);
      uploadEdits(queue, this.#resources, request.field, edited);
      const { marks, deltas } = this.#resources;
      words = this.#readback.read(this.#encode(request, previous, edited.length, surveysAll), [
        [marks, 0, COUNT_BYTES],
        [deltas, 0, DELTA_BYTES * expected],
      ]);
    });
    this.settled = this.#collect(request, submitted, words);
  }

  destroy(): void {
    this.#request = undefined;
    this.#resources.destroy();
    this.#readback.destroy();
  }

  #encode(
    request: StepRequest,
    previous: StepResult,
    editCount: number,
    surveysAll: boolean,
  ): GPUCommandEncoder {
    const { marks, dispatchSize, bindGroup } = this.#resources;
    const { cellCount } = this.#grid;
    const commitCount = previous.records.length / 2;
    const previousCount = previous.frontierCount;
    const previousOffset = this.#frontierOffset;
    this.#frontierOffset = cellCount - previousOffset;
    this.#writeUniforms(request, {
      commitCount,
      editCount,
      previousCount,
      previousOffset,
      surveysAll: +surveysAll,
    });
    this.#device.queue.writeBuffer(marks, 0, FRESH_COUNTERS);

    const encoder = this.#device.createCommandEncoder();
    const run = (name: PassName, threads: number | GPUBuffer): void => {
      if (threads === 0) return;
      const pass = encoder.beginComputePass();
      pass.setPipeline(this.#shared.pipelines[name]);
      pass.setBindGroup(0, bindGroup);
      if (typeof threads === 'number') pass.dispatchWorkgroups(Math.ceil(threads / WORKGROUP_SIZE));
      else pass.dispatchWorkgroupsIndirect(threads, 0);
      pass.end();
    };
    run('commit', commitCount);
    run('edit', editCount);
    run('survey', surveysAll ? cellCount : previousCount + editCount);
    encoder.copyBufferToBuffer(marks, COUNT_BYTES, dispatchSize, 0, dispatchSize.size);
    run('advance', this.#stepsAll ? cellCount : dispatchSize);
    return encoder;
  }

  #writeUniforms(
    { tick, seed, hasFirebreaks, settings: { wind, parameters } }: StepRequest,
    work: Record<'commitCount' | 'editCount' | 'previousCount' | 'previousOffset' | 'surveysAll', number>,
  ): void {
    const { size, cellCount } = this.#grid;
    const step: Record<(typeof stepUniformNames)[number], number> = {
      width: size.x,
      height: size.y,
      depth: size.z,
      cellCount,
      windX: wind.x,
      windY: wind.y,
      flameKey: rollKey(tick, seed, 0),
      emberKey: rollKey(tick, seed, 1),
      riseKey: rollKey(tick, seed, 2),
      driftKey: rollKey(tick, seed, 3),
      frontierOffset: this.#frontierOffset,
      stepsAll: +this.#stepsAll,
      hasFirebreaks: +hasFirebreaks,
      ...work,
    };
    const values = [
      ...stepUniformNames.map((name) => step[name]),
      ...parameterNames.map((name) => +parameters[name]),
    ];
    this.#device.queue.writeBuffer(this.#resources.uniforms, 0, new Int32Array(values));
  }

  async #collect(
    request: StepRequest,
    submitted: Promise<string | undefined>,
    reading: Promise<Uint32Array> | undefined,
  ): Promise<void> {
    const checks = Promise.all([this.#shared.compiled, this.#allocated, submitted]);
    let error: string | undefined;
    let result: StepResult | undefined;
    try {
      result = reading && (await this.#fetch(request, await reading));
    } catch (cause) {
      error = String(cause);
      // A lost device fails its reads first, and says why a moment later.
      await this.#device.queue.onSubmittedWorkDone().catch(() => {});
    }
    // Even a discarded step counts, since it carried uploads.
    this.#error ??= (await checks).find((found) => found !== undefined) ?? error;
    if (request === this.#request && !this.hasFailed) this.result = result;
  }

  async #fetch(request: StepRequest, words: Uint32Array): Promise<StepResult | undefined> {
    if (request !== this.#request) return undefined;
    const length = 2 * words[1]!;
    let records = words.subarray(2, 2 + length);
    if (records.length < length) {
      const range = [this.#resources.deltas, 0, 4 * length] as const;
      records = await this.#readback.read(this.#device.createCommandEncoder(), [range]);
    }
    return { records: sortRecords(records), frontierCount: words[0]! };
  }
}
