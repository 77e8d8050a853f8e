import { List as ListRecord } from '../generated/records';
import { reallocate } from '../host';

/** Growth moves its records, so pointers to them do not outlive a `push`. */
@unmanaged
export class List extends ListRecord {
  // @inline
  at(index: i32): usize {
    return this.pointer + index * this.stride;
  }

  reserve(count: i32): void {
    if (count <= this.capacity) return;
    const capacity = max(max(count, 16), this.capacity + (this.capacity >> 1));
    const bytes = min(u64(capacity) * u64(this.stride), 0x7fffffff);
    this.pointer = reallocate(this.pointer, usize(bytes));
    this.capacity = capacity;
  }

  // @inline
  push(): usize {
    if (this.count === this.capacity) this.reserve(this.count + 1);
    return this.at(this.count++);
  }

  // @inline
  pushInt(value: i32): void {
    store<i32>(this.push(), value);
  }

  // @inline
  intAt(index: i32): i32 {
    return load<i32>(this.pointer + index * 4);
  }
}

// @inline
export function staticList(stride: i32): List {
  const list = changetype<List>(memory.data(offsetof<List>(), 16));
  list.stride = stride;
  return list;
}

/** One that jobs may read on any thread. Set its `stride` in a statement of its own, so that its address stays a constant. */
// @inline
export function sharedList(): List {
  return changetype<List>(memory.data(offsetof<List>(), 16));
}
