import type { FireColumns, FireGrid } from '@orrery/fire-core';
import { parameterNames, rollKey } from '@orrery/fire-core/internal';
import type { PassName } from '../shader/passes.js';
import { stepUniformNames, WORKGROUP_SIZE } from '../shader/prelude.js';
import type { Settings } from '../state/settings.js';
import { COUNT_BYTES, type Resources } from './resources.js';
import type { SharedDevice } from './shared.js';

type StepUniform = (typeof stepUniformNames)[number];

/** What a step's result follows from. */
export interface StepInput {
  /** The tick that will publish it. */
  readonly tick: number;
  readonly seed: number;
  readonly settings: Settings;
  /** The state that it starts from. */
  readonly field: FireColumns;
  /** Whether any cell resists spread. If none does, the shader need not look for one. */
  readonly hasFirebreaks: boolean;
}

/** What brings the planes and the frontier up to that state. Offsets and counts are in deltas or cells. */
interface CatchUp {
  readonly commitOffset: number;
  readonly commitCount: number;
  readonly editCount: number;
  readonly previousCount: number;
  readonly surveysAll: boolean;
}

/** Steps that are read back together. Step `k` lists its deltas from `k * slotLength`, and drops those beyond its slot. */
export interface Batch {
  readonly stepCount: number;
  readonly slotLength: number;
}

const FRESH_COUNTERS = /* @__PURE__ */ new Uint32Array([0, 0, 0, 1, 1]);

/** Puts the shader's passes on the device's queue. It waits for nothing. */
export class StepEncoder {
  readonly #device: GPUDevice;
  readonly #pipelines: SharedDevice['pipelines'];
  readonly #resources: Resources;
  readonly #grid: FireGrid;
  readonly #stepsAll: boolean;
  #frontierOffset = 0;

  constructor(
    device: GPUDevice,
    { pipelines }: SharedDevice,
    resources: Resources,
    grid: FireGrid,
    stepsAll: boolean,
  ) {
    this.#device = device;
    this.#pipelines = pipelines;
    this.#resources = resources;
    this.#grid = grid;
    this.#stepsAll = stepsAll;
  }

  /** Shows a step of the last batch in the planes and textures, and computes nothing. */
  commit(input: StepInput, commitOffset: number, commitCount: number): void {
    this.#submit(input, { commitOffset, commitCount }, (encoder) =>
      this.#run(encoder, 'commit', commitCount),
    );
  }

  /**
   * Runs a batch. Each step after the first swaps its predecessor's deltas into the planes, and at the end they are
   * swapped out again, so the planes still hold the published tick.
   */
  advance(input: StepInput, catchUp: CatchUp, { stepCount, slotLength }: Batch): void {
    const { counts, uniforms, dispatchSize } = this.#resources;
    // The CPU does not know these counts yet.
    const copyCount = (encoder: GPUCommandEncoder, step: number, word: number, name: StepUniform): void =>
      encoder.copyBufferToBuffer(
        counts,
        COUNT_BYTES * step + 4 * word,
        uniforms,
        4 * stepUniformNames.indexOf(name),
        4,
      );
    const swap = (encoder: GPUCommandEncoder, step: number): void => {
      copyCount(encoder, step, 1, 'commitCount');
      this.#run(encoder, 'swap', slotLength);
    };
    const { commitCount, editCount, previousCount, surveysAll } = catchUp;
    this.#step(input, 0, slotLength, catchUp, (encoder) => {
      this.#run(encoder, 'commit', commitCount);
      this.#run(encoder, 'edit', editCount);
      this.#run(encoder, 'survey', surveysAll ? this.#grid.cellCount : previousCount + editCount);
    });
    for (let step = 1; step < stepCount; step++) {
      this.#step(input, step, slotLength, { commitOffset: (step - 1) * slotLength }, (encoder) => {
        swap(encoder, step - 1);
        copyCount(encoder, step - 1, 0, 'previousCount');
        this.#run(encoder, 'survey', dispatchSize);
      });
    }
    for (let step = stepCount - 2; step >= 0; step--)
      this.#submit(input, { commitOffset: step * slotLength }, (encoder) => swap(encoder, step));
  }

  #step(
    input: StepInput,
    step: number,
    slotLength: number,
    catchUp: Partial<CatchUp>,
    listFrontier: (encoder: GPUCommandEncoder) => void,
  ): void {
    const { marks, counts, dispatchSize } = this.#resources;
    const { cellCount } = this.#grid;
    const previousOffset = this.#frontierOffset;
    this.#frontierOffset = cellCount - previousOffset;
    this.#device.queue.writeBuffer(marks, 0, FRESH_COUNTERS);
    const work = { ...catchUp, previousOffset, slotOffset: step * slotLength, slotLength };
    this.#submit({ ...input, tick: input.tick + step }, work, (encoder) => {
      listFrontier(encoder);
      encoder.copyBufferToBuffer(marks, COUNT_BYTES, dispatchSize, 0, dispatchSize.size);
      this.#run(encoder, 'advance', this.#stepsAll ? cellCount : dispatchSize);
      encoder.copyBufferToBuffer(marks, 0, counts, COUNT_BYTES * step, COUNT_BYTES);
    });
  }

  /** Uniforms that `work` leaves out are 0. */
  #submit(
    { tick, seed, hasFirebreaks, settings: { wind, parameters } }: StepInput,
    work: Partial<Record<StepUniform, number | boolean>>,
    encode: (encoder: GPUCommandEncoder) => void,
  ): void {
    const { size, cellCount } = this.#grid;
    const step: typeof work = {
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
      stepsAll: this.#stepsAll,
      hasFirebreaks,
      ...work,
    };
    const values = [
      ...stepUniformNames.map((name) => step[name] ?? 0),
      ...parameterNames.map((name) => parameters[name]),
    ];
    const { queue } = this.#device;
    queue.writeBuffer(this.#resources.uniforms, 0, Int32Array.from(values, Number));
    const encoder = this.#device.createCommandEncoder();
    encode(encoder);
    queue.submit([encoder.finish()]);
  }

  #run(encoder: GPUCommandEncoder, name: PassName, threads: number | GPUBuffer): void {
    if (threads === 0) return;
    const pass = encoder.beginComputePass();
    pass.setPipeline(this.#pipelines[name]);
    pass.setBindGroup(0, this.#resources.bindGroup);
    if (typeof threads === 'number') pass.dispatchWorkgroups(Math.ceil(threads / WORKGROUP_SIZE));
    else pass.dispatchWorkgroupsIndirect(threads, 0);
    pass.end();
  }
}
