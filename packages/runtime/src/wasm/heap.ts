import { OrreryError } from '../errors.js';
import { PAGE_BYTES, type WasmMemory } from './platform.js';

const ALIGNMENT = 64;
const alignUp = (bytes: number): number => Math.ceil(Math.max(1, bytes) / ALIGNMENT) * ALIGNMENT;
const mebibytes = (bytes: number): string => `${Math.ceil(bytes / 2 ** 20)} MiB`;

/**
 * Allocates inside one world's memory. Pointers are byte offsets, aligned to a cache line and below 2^31. They
 * depend on history, so they never belong in state.
 */
export class Heap {
  static readonly MAX_BYTES: number = 0x7fff_0000;

  // Growth replaces these views, so read them again after any allocation.
  u8!: Uint8Array;
  i32!: Int32Array;
  u32!: Uint32Array;
  f32!: Float32Array;
  f64!: Float64Array;
  /** Bytes handed out and not yet freed. */
  usedBytes: number = 0;
  #memory: WasmMemory | undefined;
  /** The first page holds the kernel's constants. */
  #top = PAGE_BYTES;
  /** Memory from here up has never been used, so it is still zero. */
  #untouched = PAGE_BYTES;
  readonly #sizes = new Map<number, number>();
  /** Free ranges below the top, in address order, never adjacent. */
  readonly #gaps: { start: number; end: number }[] = [];
  #pins = 0;

  constructor(memory: WasmMemory) {
    this.#memory = memory;
    this.#setViews(memory.buffer);
  }

  get memory(): WasmMemory {
    if (this.#memory) return this.#memory;
    throw new OrreryError('disposed', 'allocate', 'this world has been disposed. Create a new one.');
  }

  get isPinned(): boolean {
    return this.#pins > 0;
  }

  /** The most that `reserve` could promise. */
  get headroomBytes(): number {
    return Heap.MAX_BYTES - this.#top;
  }

  /** What an allocation of this size takes. */
  static footprint(bytes: number): number {
    return alignUp(bytes);
  }

  /** Zero-filled. */
  allocate(bytes: number, operation: string = 'allocate'): number {
    const size = alignUp(bytes);
    let pointer = this.#takeGap(size);
    if (pointer === undefined) {
      this.reserve(size, operation);
      pointer = this.#top;
      this.#top += size;
    }
    this.u8.fill(0, pointer, Math.min(pointer + size, this.#untouched));
    this.#untouched = Math.max(this.#untouched, this.#top);
    this.#sizes.set(pointer, size);
    this.usedBytes += size;
    return pointer;
  }

  /** Moves an allocation into one of another size, keeping what fits. Pointer 0 just allocates. */
  reallocate(pointer: number, bytes: number, operation?: string): number {
    const moved = this.allocate(bytes, operation);
    if (pointer === 0) return moved;
    this.u8.copyWithin(moved, pointer, pointer + Math.min(bytes, this.#sizes.get(pointer)!));
    this.free(pointer);
    return moved;
  }

  free(pointer: number): void {
    const size = this.#sizes.get(pointer);
    if (size === undefined) throw new Error(`Heap.free: ${pointer} is not an allocation.`);
    this.#sizes.delete(pointer);
    this.usedBytes -= size;
    const gaps = this.#gaps;
    const gap = { start: pointer, end: pointer + size };
    let index = gaps.findLastIndex(({ start }) => start < pointer) + 1;
    if (gaps[index]?.start === gap.end) gap.end = gaps.splice(index, 1)[0]!.end;
    if (gaps[index - 1]?.end === gap.start) gap.start = gaps.splice(--index, 1)[0]!.start;
    if (gap.end === this.#top) this.#top = gap.start;
    else gaps.splice(index, 0, gap);
  }

  /** Grows now, so that allocations whose footprints total `bytes` can neither fail nor move the views. */
  reserve(bytes: number, operation: string): void {
    const needed = this.#top + bytes;
    const size = this.u8.length;
    if (needed <= size) return;
    const problem = `the world would need ${mebibytes(needed)}`;
    if (needed > Heap.MAX_BYTES) {
      const remedy = `, and the limit is ${mebibytes(Heap.MAX_BYTES)}. Make it smaller, or split it into several.`;
      throw new OrreryError('limit-exceeded', operation, problem + remedy);
    }
    if (this.#pins > 0) {
      throw new OrreryError(
        'busy',
        operation,
        'memory cannot grow while live views are open. Do this afterwards.',
      );
    }
    const target = Math.min(Heap.MAX_BYTES, Math.max(needed, size * 1.5));
    try {
      this.memory.grow(Math.ceil((target - size) / PAGE_BYTES));
    } catch (cause) {
      throw new OrreryError('limit-exceeded', operation, `${problem}, which this machine refused.`, {
        cause,
      });
    }
    this.#setViews(this.memory.buffer);
  }

  /** Forbids growth until `unpin`, so that views held by a callback stay valid. */
  pin(): void {
    this.#pins++;
  }

  /** The last one empties the views that were handed out, so that none is written later. Shared memory cannot. */
  unpin(): void {
    if (--this.#pins > 0 || !this.#memory) return;
    this.#memory.grow(0);
    this.#setViews(this.#memory.buffer);
  }

  /** Lets go of the memory. For `KernelInstance.dispose`. */
  release(): void {
    // Growth detaches every view of an unshared memory, so not even one that a user has kept can hold it.
    this.#memory?.grow(0);
    this.#memory = undefined;
    this.#setViews(new ArrayBuffer(0));
  }

  #takeGap(size: number): number | undefined {
    const index = this.#gaps.findIndex(({ start, end }) => end - start >= size);
    const gap = this.#gaps[index];
    if (!gap) return undefined;
    gap.start += size;
    if (gap.start === gap.end) this.#gaps.splice(index, 1);
    return gap.start - size;
  }

  #setViews(buffer: ArrayBufferLike): void {
    this.u8 = new Uint8Array(buffer);
    this.i32 = new Int32Array(buffer);
    this.u32 = new Uint32Array(buffer);
    this.f32 = new Float32Array(buffer);
    this.f64 = new Float64Array(buffer);
  }
}
