import type { Quat, Vec3 } from '@orrery/maths';
import { LIST } from '../kernel-records.js';
import { CHANGED, CHUNK_BITS } from './codes.js';
import type { Kernel } from './kernel.js';
import type { Field } from './layout.js';

/** The host's view of one of the kernel's lists. It holds no pointer to the records, so growth never invalidates it. */
export class List {
  readonly kernel: Kernel;
  readonly stride: number;
  readonly #address: number;

  constructor(kernel: Kernel, address: number) {
    this.kernel = kernel;
    this.#address = address;
    this.stride = kernel.heap.i32[(address + LIST.stride.offset) >> 2]!;
  }

  get count(): number {
    return this.kernel.heap.i32[(this.#address + LIST.count.offset) >> 2]!;
  }

  get capacity(): number {
    return this.kernel.heap.i32[(this.#address + LIST.capacity.offset) >> 2]!;
  }

  addressOf(slot: number): number {
    return this.kernel.heap.i32[(this.#address + LIST.pointer.offset) >> 2]! + slot * this.stride;
  }

  empty(): void {
    this.kernel.heap.i32[(this.#address + LIST.count.offset) >> 2] = 0;
  }
}

/** A list of records that are state. */
export class Table extends List {
  readonly #kind: number;
  readonly #changes: List;

  constructor(kernel: Kernel, kind: number) {
    super(kernel, kernel.calls.tableAddress(kind));
    this.#kind = kind;
    this.#changes = new List(kernel, kernel.calls.changesAddress(kind));
  }

  /** Clears a mark from each chunk that has it, and visits those. */
  takeChanges(mark: number, visit: (chunk: number) => void): void {
    const { u8 } = this.kernel.heap;
    const start = this.#changes.addressOf(0);
    for (let chunk = 0, count = this.#changes.capacity; chunk < count; chunk++) {
      if ((u8[start + chunk]! & mark) === 0) continue;
      u8[start + chunk]! &= ~mark;
      visit(chunk);
    }
  }

  markChanged(slot: number, marks: number = CHANGED): void {
    this.kernel.heap.u8[this.#changes.addressOf(slot >> CHUNK_BITS)]! |= marks;
  }

  reserve(count: number): void {
    this.kernel.calls.reserveRecords(this.#kind, count);
  }

  /** There must be room. Records beyond the new count are zeroed. */
  resize(count: number): void {
    this.kernel.calls.resizeTable(this.#kind, count);
  }

  /** After these records have been loaded. */
  findFreeSlots(start: number, end: number): void {
    this.kernel.calls.findFreeSlots(this.#kind, start, end);
  }

  clear(slot: number): void {
    this.kernel.heap.u8.fill(0, this.addressOf(slot), this.addressOf(slot + 1));
  }

  getInt(slot: number, field: Field): number {
    return this.kernel.heap.i32[(this.addressOf(slot) + field.offset) >> 2]!;
  }

  setInt(slot: number, field: Field, value: number): void {
    this.kernel.heap.i32[(this.addressOf(slot) + field.offset) >> 2] = value;
  }

  setBits(slot: number, field: Field, bits: number, isSet: boolean): void {
    this.setInt(slot, field, isSet ? this.getInt(slot, field) | bits : this.getInt(slot, field) & ~bits);
  }

  /** Where a field of doubles starts in `heap.f64`. */
  indexOf(slot: number, field: Field): number {
    return (this.addressOf(slot) + field.offset) >> 3;
  }

  getNumber(slot: number, field: Field): number {
    return this.kernel.heap.f64[this.indexOf(slot, field)]!;
  }

  setNumber(slot: number, field: Field, value: number): void {
    this.kernel.heap.f64[this.indexOf(slot, field)] = value;
  }

  /** Those of each field in turn. */
  getNumbers(slot: number, ...fields: readonly Field[]): number[] {
    const numbers: number[] = [];
    for (const { number, offset, length } of fields) {
      const view = this.kernel.heap[number];
      const start = (this.addressOf(slot) + offset) / view.BYTES_PER_ELEMENT;
      for (let i = 0; i < length; i++) numbers.push(view[start + i]!);
    }
    return numbers;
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
