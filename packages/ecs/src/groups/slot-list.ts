import { listBits, PAGE_SIZE, type SlotSet } from '../storage/slot-set.js';

/** The start and the end of each stretch of consecutive slots, in turn. */
function findRuns(slots: Uint32Array): number[] {
  const runs: number[] = [];
  for (let first = 0; first < slots.length; ) {
    // The slots ascend, so a stretch has no gap exactly if its ends are as far apart as their places.
    const offset = slots[first]! - first;
    let last = first;
    for (let step = 1; step > 0; ) {
      if (last + step < slots.length && slots[last + step]! - last - step === offset) {
        last += step;
        step *= 2;
      } else step >>= 1;
    }
    runs.push(first + offset, last + offset + 1);
    first = last + 1;
  }
  return runs;
}

/** A set's slots as an array, brought up to date on demand. Pages that have not changed are only copied. */
export class SlotList {
  /** Callbacks in progress that may hold an earlier array, whose memory must then not be reused. */
  borrowers: number = 0;
  readonly #set: SlotSet;
  readonly #pages: { revision: number; size: number }[] = [];
  #revision = 0;
  #slots: Uint32Array = new Uint32Array(0);
  #buffer: Uint32Array = this.#slots;
  #spare: Uint32Array = this.#slots;
  #runs: readonly number[] | undefined;

  constructor(set: SlotSet) {
    this.#set = set;
  }

  get slots(): Uint32Array {
    return this.#revision === this.#set.revision ? this.#slots : this.#rebuild();
  }

  /** Cached if these are the slots that were handed out last. */
  runsOf(slots: Uint32Array): readonly number[] {
    if (slots !== this.#slots) return findRuns(slots);
    this.#runs ??= findRuns(slots);
    return this.#runs;
  }

  #rebuild(): Uint32Array {
    const set = this.#set;
    const canReuse = this.borrowers === 0 && this.#spare.length >= set.size;
    const buffer = canReuse ? this.#spare : new Uint32Array(set.size + (set.size >> 2));
    for (let page = 0, from = 0, to = 0; page < set.pageCount; page++) {
      this.#pages[page] ??= { revision: 0, size: 0 };
      const known = this.#pages[page]!;
      const size = set.sizeOfPage(page);
      if (size > 0) {
        if (known.revision === set.revisionOfPage(page))
          buffer.set(this.#slots.subarray(from, from + size), to);
        else listBits(set.wordsOfPage(page), page * PAGE_SIZE, buffer, to);
      }
      from += known.size;
      to += size;
      known.size = size;
      known.revision = set.revisionOfPage(page);
    }
    this.#revision = set.revision;
    this.#spare = this.#buffer;
    this.#buffer = buffer;
    this.#slots = buffer.subarray(0, set.size);
    this.#runs = undefined;
    return this.#slots;
  }
}
