import type { Quat, Vec3 } from '@orrery/maths';
import { CHANGED, CHUNK_BITS } from './codes.js';
import type { Kernel } from './kernel.js';
import { type Field, LIST } from './layouts.js';

/** The host's view of one of the kernel's tables. It holds no pointer, so growth never invalidates it. */
export class Table {
  readonly kernel: Kernel;
  readonly stride: number;
  readonly #kind: number;
  readonly #header: number;

  constructor(kernel: Kernel, kind: number) {
    this.kernel = kernel;
    this.#kind = kind;
    this.#header = kernel.calls.tableAddress(kind) >> 2;
    this.stride = kernel.heap.i32[this.#header + LIST.stride]!;
  }

  get count(): number {
    return this.kernel.heap.i32[this.#header + LIST.count]!;
  }

  /** The marks of each chunk. */
  get changes(): Uint8Array {
    const { i32, u8 } = this.kernel.heap;
    const start = i32[this.#header + LIST.changes + LIST.pointer]!;
    return u8.subarray(start, start + i32[this.#header + LIST.changes + LIST.capacity]!);
  }

  markChanged(slot: number, marks: number = CHANGED): void {
    const { i32, u8 } = this.kernel.heap;
    u8[i32[this.#header + LIST.changes + LIST.pointer]! + (slot >> CHUNK_BITS)]! |= marks;
  }

  reserve(count: number): void {
    this.kernel.calls.reserveRecords(this.#kind, count);
  }

  /** There must be room. Records beyond the new count are zeroed. */
  resize(count: number): void {
    const { i32, u8 } = this.kernel.heap;
    u8.fill(0, this.addressOf(count), this.addressOf(this.count));
    i32[this.#header + LIST.count] = count;
    i32[this.#header + LIST.firstFree] = 0;
  }

  addressOf(slot: number): number {
    return this.kernel.heap.i32[this.#header + LIST.pointer]! + slot * this.stride;
  }

  clear(slot: number): void {
    this.kernel.heap.u8.fill(0, this.addressOf(slot), this.addressOf(slot + 1));
  }

  getInt(slot: number, field: Field): number {
    return this.kernel.heap.i32[(this.addressOf(slot) + field[1]) >> 2]!;
  }

  setInt(slot: number, field: Field, value: number): void {
    this.kernel.heap.i32[(this.addressOf(slot) + field[1]) >> 2] = value;
  }

  setBits(slot: number, field: Field, bits: number, isSet: boolean): void {
    this.setInt(slot, field, isSet ? this.getInt(slot, field) | bits : this.getInt(slot, field) & ~bits);
  }

  /** Where a field of doubles starts in `heap.f64`. */
  indexOf(slot: number, field: Field): number {
    return (this.addressOf(slot) + field[1]) >> 3;
  }

  getNumber(slot: number, field: Field): number {
    return this.kernel.heap.f64[this.indexOf(slot, field)]!;
  }

  setNumber(slot: number, field: Field, value: number): void {
    this.kernel.heap.f64[this.indexOf(slot, field)] = value;
  }

  getNumbers(slot: number, field: Field): number[] {
    const { f32, f64 } = this.kernel.heap;
    const values = field[0] === 'f32' ? f32 : f64;
    const at = (this.addressOf(slot) + field[1]) / values.BYTES_PER_ELEMENT;
    return Array.from(values.subarray(at, at + field[2]));
  }

  /** The numbers of some fields of doubles or integers, one after another. */
  gather(slot: number, fields: readonly Field[]): Float64Array {
    const { i32, f64 } = this.kernel.heap;
    const address = this.addressOf(slot);
    const values: number[] = [];
    for (const [type, offset, length] of fields) {
      for (let i = 0; i < length; i++)
        values.push(
          type === 'i32' ? i32[((address + offset) >> 2) + i]! : f64[((address + offset) >> 3) + i]!,
        );
    }
    return new Float64Array(values);
  }

  /** For a field of doubles. */
  setNumbers(slot: number, field: Field, values: readonly number[]): void {
    this.kernel.heap.f64.set(values, this.indexOf(slot, field));
  }

  getVec(slot: number, field: Field): Vec3 {
    const { f64 } = this.kernel.heap;
    const at = this.indexOf(slot, field);
    return { x: f64[at]!, y: f64[at + 1]!, z: f64[at + 2]! };
  }

  setVec(slot: number, field: Field, value: Vec3): void {
    writeVec(this.kernel.heap.f64, this.indexOf(slot, field), value);
  }

  getQuat(slot: number, field: Field): Quat {
    const { x, y, z } = this.getVec(slot, field);
    return { x, y, z, w: this.kernel.heap.f64[this.indexOf(slot, field) + 3]! };
  }

  setQuat(slot: number, field: Field, value: Quat): void {
    this.setVec(slot, field, value);
    this.kernel.heap.f64[this.indexOf(slot, field) + 3] = value.w;
  }
}

export function writeVec(target: Float64Array, at: number, { x, y, z }: Vec3): void {
  target[at] = x;
  target[at + 1] = y;
  target[at + 2] = z;
}
