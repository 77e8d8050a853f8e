// The shader's deltas are pairs of words: the cell, its burn history and the fuel burnt; then its state.

export const cellIndexIn = (head: number): number => head & 0xffffff;
export const burnHistoryIn = (head: number): number => (head >>> 24) & 15;
export const fuelBurntIn = (head: number): number => head >>> 28;

const DIGIT_BITS = 8;
const INDEX_BITS = 24;

/** Sorts by cell, since the GPU lists deltas in whatever order its threads finish. It may overwrite `records`. */
export function sortRecords(records: Uint32Array): Uint32Array {
  let source = records;
  let target: Uint32Array = new Uint32Array(records.length);
  const starts = new Uint32Array(1 << DIGIT_BITS);
  const mask = starts.length - 1;
  for (let shift = 0; shift < INDEX_BITS; shift += DIGIT_BITS) {
    starts.fill(0);
    for (let at = 0; at < source.length; at += 2) starts[(source[at]! >>> shift) & mask]! += 2;
    for (let digit = 0, total = 0; digit <= mask; digit++) {
      const length = starts[digit]!;
      starts[digit] = total;
      total += length;
    }
    for (let at = 0; at < source.length; at += 2) {
      const digit = (source[at]! >>> shift) & mask;
      const place = starts[digit]!;
      starts[digit] = place + 2;
      target[place] = source[at]!;
      target[place + 1] = source[at + 1]!;
    }
    [source, target] = [target, source];
  }
  return source;
}
