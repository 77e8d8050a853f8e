// Checkpoints hold columns, and tables hold records. This converts a chunk either way.

import { Column } from '../generated/records';

/** `bytes` is a multiple of 4. */
// @inline
function copyRuns(
  target: usize,
  targetStride: i32,
  source: usize,
  sourceStride: i32,
  bytes: i32,
  count: i32,
): void {
  const end = target + count * targetStride;
  // A run's last move overlaps the one before it, which is quicker than finishing word by word.
  for (let to = target, from = source; to !== end; to += targetStride, from += sourceStride) {
    if (bytes >= 16) {
      for (let at = 0; at + 16 < bytes; at += 16) v128.store(to + at, v128.load(from + at));
      v128.store(to + bytes - 16, v128.load(from + bytes - 16));
    } else {
      if (bytes >= 8) store<u64>(to, load<u64>(from));
      store<u32>(to + bytes - 4, load<u32>(from + bytes - 4));
    }
  }
}

/** The packed columns follow one another, each padded to a multiple of 8 bytes. Returns where they end. */
export function copyColumns(
  columns: usize,
  records: usize,
  stride: i32,
  count: i32,
  packed: usize,
  isPacking: bool,
): usize {
  let start = packed;
  for (let at = columns; changetype<Column>(at).bytes !== 0; at += offsetof<Column>()) {
    const bytes = changetype<Column>(at).bytes;
    const first = records + changetype<Column>(at).offset;
    if (isPacking) {
      store<u32>(start + count * bytes, 0);
      copyRuns(start, bytes, first, stride, bytes, count);
    } else copyRuns(first, stride, start, bytes, bytes, count);
    start += (count * bytes + 7) & ~7;
  }
  return start;
}
