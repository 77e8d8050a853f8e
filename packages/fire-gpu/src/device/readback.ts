import { BufferUsage, MAP_READ } from './flags.js';

type ByteRange = readonly [source: GPUBuffer, offset: number, length: number];

/** Copies GPU memory to the CPU without blocking, through a staging buffer that it reuses. */
export class Readback {
  readonly #device: GPUDevice;
  #spare: GPUBuffer | undefined;
  #isDestroyed = false;
  bytesHeld: number = 0;

  constructor(device: GPUDevice) {
    this.#device = device;
  }

  /** Resolves to the ranges' words, joined, as the work submitted so far leaves them. */
  read(ranges: readonly ByteRange[]): Promise<Uint32Array> {
    const total = ranges.reduce((sum, [, , length]) => sum + length, 0);
    const staging = this.#take(total);
    const encoder = this.#device.createCommandEncoder();
    let filled = 0;
    for (const [source, offset, length] of ranges) {
      encoder.copyBufferToBuffer(source, offset, staging, filled, length);
      filled += length;
    }
    this.#device.queue.submit([encoder.finish()]);
    return this.#map(staging, total);
  }

  destroy(): void {
    this.#isDestroyed = true;
    this.#release(this.#spare);
    this.#spare = undefined;
  }

  // A discarded read may still hold its buffer, so each read takes one for itself.
  #take(bytes: number): GPUBuffer {
    const spare = this.#spare;
    this.#spare = undefined;
    if (spare && spare.size >= bytes) return spare;
    this.#release(spare);
    const size = 4 * Math.ceil((bytes * 1.25) / 4);
    this.bytesHeld += size;
    return this.#device.createBuffer({
      label: 'fire readback',
      size,
      usage: BufferUsage.mapRead | BufferUsage.copyTarget,
    });
  }

  async #map(staging: GPUBuffer, bytes: number): Promise<Uint32Array> {
    await staging.mapAsync(MAP_READ, 0, bytes);
    const words = new Uint32Array(staging.getMappedRange(0, bytes).slice(0));
    staging.unmap();
    if (this.#spare || this.#isDestroyed) this.#release(staging);
    else this.#spare = staging;
    return words;
  }

  #release(staging: GPUBuffer | undefined): void {
    this.bytesHeld -= staging?.size ?? 0;
    staging?.destroy();
  }
}
