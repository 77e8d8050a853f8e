import type { FireGrid } from '@orrery/fire-core';
import { parameterNames } from '@orrery/fire-core/internal';
import { COUNTER_WORDS, stepUniformNames, WORKGROUP_SIZE } from '../shader/prelude.js';
import { BufferUsage, TextureUsage } from './flags.js';

/**
 * Two `rgba8unorm` 3D textures with a texel for each cell, which any device can filter. After `tick()` they show that
 * tick to all GPU work that is submitted later.
 */
export interface FireVisuals {
  /** r: fire, g: smoke, b: steam, a: ash. */
  readonly intensities: GPUTexture;
  /** r: visibility, g: heat, b: smoke contamination, a: ash contamination. */
  readonly details: GPUTexture;
}

/** Bytes of GPU memory. */
export interface FireMemory {
  /** Cells, materials, environments, target ids and the frontier. */
  readonly simulation: number;
  readonly visuals: number;
  readonly deltas: number;
  /** Uploads and readbacks. It grows with the busiest tick. */
  readonly staging: number;
}

export const PLANE_COUNT = 4;
export const EDIT_WORDS = 5;
export const DELTA_BYTES = 8;
/** A step's counts: of its frontier, then of its deltas. */
export const COUNT_BYTES = 8;
export const MAX_BATCH_STEPS = 32;
// So that small grids have room for a batch's deltas too.
const MIN_DELTA_CAPACITY = 2 ** 18;
// Beyond this many edited cells, whole blocks are uploaded instead.
const MAX_EDITS = 65_536;

/** Rounds a number of threads up. */
export const wholeWorkgroups = (count: number): number => WORKGROUP_SIZE * Math.ceil(count / WORKGROUP_SIZE);

/** One simulation's buffers and textures. */
/** @internal */
export class Resources {
  readonly uniforms: GPUBuffer;
  readonly planes: GPUBuffer;
  readonly marks: GPUBuffer;
  readonly frontier: GPUBuffer;
  readonly deltas: GPUBuffer;
  readonly edits: GPUBuffer;
  /** The counts of each step of a batch. */
  readonly counts: GPUBuffer;
  /** Apart from `marks`, because a dispatch may not take its size from a buffer that it can write. */
  readonly dispatchSize: GPUBuffer;
  readonly visuals: FireVisuals;
  readonly bindGroup: GPUBindGroup;
  readonly editCapacity: number;
  readonly #cellCount: number;

  constructor(device: GPUDevice, layout: GPUBindGroupLayout, { size, cellCount }: FireGrid) {
    const { storage, copySource, copyTarget } = BufferUsage;
    const buffer = (name: string, bytes: number, usage: number): GPUBuffer =>
      device.createBuffer({ label: `fire ${name}`, size: bytes, usage });
    const texture = (name: string): GPUTexture =>
      device.createTexture({
        label: `fire ${name}`,
        dimension: '3d',
        size: [size.x, size.y, size.z],
        format: 'rgba8unorm',
        usage: TextureUsage.storage | TextureUsage.sampled | TextureUsage.copySource,
      });
    this.#cellCount = cellCount;
    this.editCapacity = Math.min(cellCount, MAX_EDITS);
    const uniformBytes = 16 * Math.ceil((stepUniformNames.length + parameterNames.length) / 4);
    this.uniforms = buffer('uniforms', uniformBytes, BufferUsage.uniform | copyTarget);
    this.planes = buffer('planes', 4 * PLANE_COUNT * cellCount, storage | copyTarget);
    this.marks = buffer(
      'marks',
      4 * (COUNTER_WORDS + 2 * Math.ceil(cellCount / 32)),
      storage | copySource | copyTarget,
    );
    this.frontier = buffer('frontier', 4 * 2 * cellCount, storage);
    const roomForBatch = Math.min(MIN_DELTA_CAPACITY, MAX_BATCH_STEPS * wholeWorkgroups(cellCount));
    this.deltas = buffer('deltas', DELTA_BYTES * Math.max(cellCount, roomForBatch), storage | copySource);
    this.counts = buffer('counts', COUNT_BYTES * MAX_BATCH_STEPS, copySource | copyTarget);
    this.edits = buffer('edits', 4 * EDIT_WORDS * this.editCapacity, storage | copyTarget);
    this.dispatchSize = buffer('dispatch size', 12, BufferUsage.indirect | copyTarget);
    this.visuals = Object.freeze({ intensities: texture('intensities'), details: texture('details') });
    const bound = [
      ...this.#boundBuffers().map((buffer) => ({ buffer })),
      this.visuals.intensities.createView(),
      this.visuals.details.createView(),
    ];
    this.bindGroup = device.createBindGroup({
      layout,
      entries: bound.map((resource, binding) => ({ binding, resource })),
    });
  }

  measure(readbackBytes: number): FireMemory {
    return {
      simulation:
        this.uniforms.size + this.planes.size + this.marks.size + this.frontier.size + this.dispatchSize.size,
      visuals: 2 * 4 * this.#cellCount,
      deltas: this.deltas.size + this.counts.size,
      staging: this.edits.size + readbackBytes,
    };
  }

  destroy(): void {
    for (const resource of [
      ...this.#boundBuffers(),
      this.dispatchSize,
      this.counts,
      ...Object.values(this.visuals),
    ])
      resource.destroy();
  }

  #boundBuffers(): GPUBuffer[] {
    return [this.uniforms, this.planes, this.marks, this.frontier, this.deltas, this.edits];
  }
}
