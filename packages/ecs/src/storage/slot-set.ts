// Storage, change tracking and checkpoints all divide the slots into pages of the same size.
export const PAGE_SHIFT = 12;
export const PAGE_SIZE = 4096;
export const PAGE_MASK = 4095;
/** The 32-bit words that hold one page's bits. */
export const PAGE_WORDS = 128;

export function pageCountFor(slotCount: number): number {
  return Math.ceil(slotCount / PAGE_SIZE);
}

/** The position of the lowest set bit. */
export function lowestBit(word: number): number {
  return 31 - Math.clz32(word & -word);
}

export function countBits(words: Int32Array): number {
  let count = 0;
  for (let i = 0; i < words.length; i++) {
    let word = words[i]!;
    word -= (word >>> 1) & 0x55555555;
    word = (word & 0x33333333) + ((word >>> 2) & 0x33333333);
    count += Math.imul((word + (word >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}

/** Writes `base` plus the position of each set bit into `list` from `at`, in order, and returns the end. */
export function listBits(words: Int32Array, base: number, list: Uint32Array, at: number): number {
  let end = at;
  for (let i = 0; i < words.length; i++) {
    const first = base + i * 32;
    for (let word = words[i]!; word !== 0; word &= word - 1) list[end++] = first + lowestBit(word);
  }
  return end;
}

/** A copy with at least `length` elements. It at least doubles, so that growth costs little on average. */
export function grown(values: Int32Array, length: number): Int32Array {
  const larger = new Int32Array(Math.max(length, values.length * 2));
  larger.set(values);
  return larger;
}

export const EMPTY_PAGE: Int32Array = /* @__PURE__ */ new Int32Array(PAGE_WORDS);

/** A set of slots, one bit each. Its order is the order of the slots, whatever its history. */
export class SlotSet {
  size: number = 0;
  #words: Int32Array = new Int32Array(PAGE_WORDS);
  /** Two for each page: its size, and a count of its changes, by which derived data can tell what to redo. */
  #counters: Int32Array = new Int32Array(2);

  get pageCount(): number {
    return this.#counters.length >> 1;
  }

  /** Differs after any change. */
  get revision(): number {
    let sum = 0;
    for (let page = 0; page < this.pageCount; page++) sum += this.revisionOfPage(page);
    return sum;
  }

  has(slot: number): boolean {
    const words = this.#words;
    return slot >> 5 < words.length && (words[slot >> 5]! & (1 << slot)) !== 0;
  }

  /** The slot must be absent. */
  add(slot: number): void {
    const page = slot >> PAGE_SHIFT;
    if (slot >> 5 >= this.#words.length) this.#grow(page + 1);
    this.#words[slot >> 5]! |= 1 << slot;
    this.#count(page, 1);
  }

  /** The slot must be present. */
  delete(slot: number): void {
    this.#words[slot >> 5]! &= ~(1 << slot);
    this.#count(slot >> PAGE_SHIFT, -1);
  }

  /** The lowest slot that is at least `from`, or -1. */
  next(from: number): number {
    const words = this.#words;
    let at = from >> 5;
    if (at >= words.length) return -1;
    const rest = words[at]! >> from;
    if (rest !== 0) return from + lowestBit(rest);
    for (at++; at < words.length; at++) {
      if (at % PAGE_WORDS === 0 && this.sizeOfPage(at / PAGE_WORDS) === 0) at += PAGE_WORDS - 1;
      else if (words[at] !== 0) return at * 32 + lowestBit(words[at]!);
    }
    return -1;
  }

  /** Visits the slots of one page, or of all. `visit` may delete the one that it is given. */
  forEachSlot(visit: (slot: number) => void, page?: number): void {
    const [start, end] = page === undefined ? [0, Infinity] : [page * PAGE_SIZE, (page + 1) * PAGE_SIZE];
    for (let slot = this.next(start); slot >= 0 && slot < end; slot = this.next(slot + 1)) visit(slot);
  }

  sizeOfPage(page: number): number {
    return page < this.pageCount ? this.#counters[page * 2]! : 0;
  }

  revisionOfPage(page: number): number {
    return this.#counters[page * 2 + 1]!;
  }

  /** By page. */
  copyRevisions(): number[] {
    const revisions: number[] = [];
    for (let page = 0; page < this.pageCount; page++) revisions.push(this.revisionOfPage(page));
    return revisions;
  }

  /** A view of one page's bits, to read before the set next changes. */
  wordsOfPage(page: number): Int32Array {
    if (this.sizeOfPage(page) === 0) return EMPTY_PAGE;
    return this.#words.subarray(page * PAGE_WORDS, (page + 1) * PAGE_WORDS);
  }

  /** Replaces one page's bits. */
  loadPage(page: number, words: Int32Array): void {
    const current = this.wordsOfPage(page);
    let at = 0;
    while (at < PAGE_WORDS && words[at] === current[at]) at++;
    if (at === PAGE_WORDS) return;
    if (page >= this.pageCount) this.#grow(page + 1);
    this.#words.set(words, page * PAGE_WORDS);
    this.#count(page, countBits(words) - this.sizeOfPage(page));
  }

  #count(page: number, change: number): void {
    this.size += change;
    const counters = this.#counters;
    counters[page * 2]! += change;
    counters[page * 2 + 1]!++;
  }

  #grow(pageCount: number): void {
    this.#counters = grown(this.#counters, pageCount * 2);
    this.#words = grown(this.#words, this.pageCount * PAGE_WORDS);
  }
}
