import { CHANGED, CHUNK_BITS } from '../../src/state/codes';
import { List } from './list';

/** Records that are state. The host saves them in chunks, and only those marked as changed. */
@unmanaged
export class Table extends List {
  /** No slot below this is free. */
  firstFree: i32;

  /** One byte a chunk. */
  // @inline
  get changes(): List {
    return changetype<List>(changetype<usize>(this) + 32);
  }

  // @inline
  markChanged(slot: i32, mark: i32 = CHANGED): void {
    const marks = this.changes.pointer + (slot >> CHUNK_BITS);
    // Threads would fight over the cache line if each wrote every time.
    if ((load<u8>(marks) & mark) !== mark) store<u8>(marks, load<u8>(marks) | mark);
  }

  open(stride: i32): void {
    this.stride = stride;
    this.changes.stride = 1;
  }

  makeRoom(count: i32): void {
    this.reserve(count);
    this.changes.reserve((this.capacity >> CHUNK_BITS) + 1);
  }

  /**
   * The lowest free slot, a free record being all zeros and a used one never starting with 0. That choice
   * follows from the records alone, so no free list has to be saved.
   */
  claim(): i32 {
    let slot = this.firstFree;
    while (slot < this.count && load<i32>(this.at(slot)) !== 0) slot++;
    if (slot === this.count) {
      this.makeRoom(slot + 1);
      this.count++;
    }
    this.firstFree = slot + 1;
    this.markChanged(slot);
    return slot;
  }

  /** For records whose size is a multiple of 16. */
  release(slot: i32): void {
    const record = this.at(slot);
    for (let at = 0; at < this.stride; at += 16) v128.store(record + at, i32x4.splat(0));
    this.markChanged(slot);
    this.firstFree = min(this.firstFree, slot);
    while (this.count > 0 && load<i32>(this.at(this.count - 1)) === 0) this.markChanged(--this.count);
  }
}

/** Its address is a constant, so jobs may read it on any thread. `open` must follow. */
// @inline
export function staticTable(): Table {
  return changetype<Table>(memory.data(48, 16));
}
