/** Heapsort over whatever the two functions index. No two items may tie unless they are equal. */
export function sort(count: i32, isBefore: (i: i32, j: i32) => bool, swap: (i: i32, j: i32) => void): void {
  for (let start = count >> 1, end = count; end > 1; ) {
    if (start > 0) start--;
    else swap(0, --end);
    for (let at = start, child = 2 * at + 1; child < end; child = 2 * at + 1) {
      if (child + 1 < end && isBefore(child, child + 1)) child++;
      if (!isBefore(at, child)) break;
      swap(at, child);
      at = child;
    }
  }
}
