import type { Block } from './checkpoint.js';

/** Never empty, and in order of key. */
export type Segment = readonly Block[];

export interface BlockUpdate {
  readonly key: string;
  readonly block: Block | undefined;
  /** The block that it replaces, if that is known. Looking for it reads no keys, which are seldom in the cache. */
  readonly listed?: Block | undefined;
}

/** A longer segment is halved. */
const MAX_SEGMENT_LENGTH = 256;

/** The index of the first block whose key is not below `key`. */
function placeOf(segment: Segment, key: string): number {
  let low = 0;
  for (let high = segment.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (segment[middle]!.key < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The index of the segment in which `key` is or belongs. */
function segmentOf(segments: readonly Segment[], key: string): number {
  let low = 0;
  for (let high = segments.length - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (segments[middle]![0]!.key <= key) low = middle;
    else high = middle - 1;
  }
  return low;
}

/**
 * An immutable list of blocks in order of key: a persistent B-tree of two levels. A changed list shares every other
 * segment with the one that it was made from, so making it and comparing the two pass over what has not changed.
 */
export class BlockList implements Iterable<Block> {
  readonly segments: readonly Segment[];
  /** Stands for the `BlockCache` that made it, if one did, without keeping that alive. */
  readonly source: object | undefined;
  #array: readonly Block[] | undefined;

  constructor(segments: readonly Segment[] = [], source?: object) {
    this.segments = segments;
    this.source = source;
  }

  static from(blocks: BlockList | readonly Block[]): BlockList {
    return 'segments' in blocks ? blocks : new BlockList(blocks.length > 0 ? [blocks] : []);
  }

  get(key: string): Block | undefined {
    const segment = this.segments[segmentOf(this.segments, key)];
    const block = segment?.[placeOf(segment, key)];
    return block?.key === key ? block : undefined;
  }

  /** Those whose keys begin with `prefix`. */
  under(prefix: string): Block[] {
    const found: Block[] = [];
    for (let index = segmentOf(this.segments, prefix); index < this.segments.length; index++) {
      const segment = this.segments[index]!;
      for (let at = placeOf(segment, prefix); at < segment.length; at++) {
        if (!segment[at]!.key.startsWith(prefix)) return found;
        found.push(segment[at]!);
      }
    }
    return found;
  }

  /** The same array on every call. */
  toArray(): readonly Block[] {
    this.#array ??= this.segments.length === 1 ? this.segments[0]! : this.segments.flat();
    return this.#array;
  }

  [Symbol.iterator](): Iterator<Block> {
    return this.toArray()[Symbol.iterator]();
  }

  /** A list in which each of these keys has that block, or none. */
  with(updates: readonly BlockUpdate[]): BlockList {
    const segments = this.segments.slice() as Block[][];
    const copies = new Set<Segment>();
    for (const { key, block, listed } of updates) {
      const index = segmentOf(segments, key);
      let segment = segments[index] ?? [];
      const known = listed ? segment.indexOf(listed) : -1;
      const at = known >= 0 ? known : placeOf(segment, key);
      const old = segment[at]?.key === key ? segment[at] : undefined;
      if (old === block) continue;
      if (!copies.has(segment)) {
        segment = segment.slice();
        segments[index] = segment;
        copies.add(segment);
      }
      if (!block) segment.splice(at, 1);
      else if (old) segment[at] = block;
      else segment.splice(at, 0, block);
      if (segment.length === 0) segments.splice(index, 1);
      if (segment.length > MAX_SEGMENT_LENGTH)
        segments.splice(index + 1, 0, segment.splice(MAX_SEGMENT_LENGTH / 2));
    }
    return copies.size > 0 ? new BlockList(segments, this.source) : this;
  }

  /** Visits each key under which the two lists do not have the very same block. */
  compare(other: BlockList, visit: (own: Block | undefined, others: Block | undefined) => void): void {
    if (other === this) return;
    let [leftIndex, rightIndex, leftAt, rightAt] = [0, 0, 0, 0];
    for (;;) {
      const left = this.segments[leftIndex];
      const right = other.segments[rightIndex];
      if (left === right && leftAt === rightAt) {
        if (!left) return;
        leftAt = rightAt = left.length;
      } else {
        const shared = left && right ? countShared(left, leftAt, right, rightAt) : 0;
        if (shared > 0) {
          leftAt += shared;
          rightAt += shared;
        } else {
          const own = left?.[leftAt];
          const others = right?.[rightAt];
          const order = orderOf(own, others);
          visit(order <= 0 ? own : undefined, order >= 0 ? others : undefined);
          if (order <= 0) leftAt++;
          if (order >= 0) rightAt++;
        }
      }
      if (leftAt === left?.length) {
        leftIndex++;
        leftAt = 0;
      }
      if (rightAt === right?.length) {
        rightIndex++;
        rightAt = 0;
      }
    }
  }
}

/** How many blocks are the very same from these places on. */
function countShared(left: Segment, leftAt: number, right: Segment, rightAt: number): number {
  const most = Math.min(left.length - leftAt, right.length - rightAt);
  let count = 0;
  while (count < most && left[leftAt + count] === right[rightAt + count]) count++;
  return count;
}

/** A list that has ended comes last. */
function orderOf(a: Block | undefined, b: Block | undefined): number {
  if (!a || !b) return a ? -1 : 1;
  return a.key === b.key ? 0 : a.key < b.key ? -1 : 1;
}
