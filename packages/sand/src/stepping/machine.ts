import { defineKernel, type Heap, type KernelInstance, WorkerPool } from '@orrery/runtime/engine';
import { CHUNK_CELLS } from '../cells/bits.js';
import type { SandRect } from '../cells/rect.js';
import { kernelBase64 } from '../generated/kernel.js';
import type { RulesTable } from './rules-table.js';

interface SandKernel {
  runJob(phase: number, batch: number, job: number, thread: number): void;
  createCell(rules: number, material: number, x: number, y: number, seed: number): number;
  findGround(
    rules: number,
    chunk: number,
    below: number,
    left: number,
    top: number,
    width: number,
    height: number,
    out: number,
  ): number;
}

const sandKernel = /* @__PURE__ */ defineKernel<SandKernel>(kernelBase64);

/** One world's memory, kernel and threads. */
export class Machine {
  readonly heap: Heap;
  readonly pool: WorkerPool;
  /** The address of the installed rules. */
  rules: number = 0;
  #ground = 0;
  readonly #instance: KernelInstance<SandKernel>;

  constructor(threads: number) {
    const instance = sandKernel.instantiate({ shared: threads > 1 && WorkerPool.isSupported() });
    this.heap = instance.heap;
    this.#instance = instance;
    this.pool = new WorkerPool(instance, threads);
  }

  install(table: RulesTable): void {
    if (this.rules) this.heap.free(this.rules);
    this.rules = table.install(this.heap);
  }

  /** A resting cell, shaded by its place and a seed. */
  createCell(material: number, x: number, y: number, seed: number): number {
    return this.#instance.exports.createCell(this.rules, material, x, y, seed);
  }

  /** For a part of the chunk at one address, over the chunk at another. Returns the address of a byte for each cell of it, or 0 if none is ground. */
  findGround(chunk: number, below: number, { x, y, width, height }: SandRect): number {
    this.#ground ||= this.heap.allocate(CHUNK_CELLS, 'readGround');
    const hasAny = this.#instance.exports.findGround(
      this.rules,
      chunk,
      below,
      x & 63,
      y & 63,
      width,
      height,
      this.#ground,
    );
    return hasAny ? this.#ground : 0;
  }

  dispose(): void {
    this.pool.dispose();
    this.#instance.dispose();
  }
}
