import { TextDecoder } from '@exodus/bytes/encoding-browser.js';
import { show } from '@orrery/runtime/engine';
import { refuse, requireAtMost } from '../refuse.js';

const MAX_CHUNKS = 2 ** 20;
const MAX_ATTRIBUTES = 1024;
const MAX_TEXT_BYTES = 65_536;

export type Attributes = ReadonlyMap<string, string>;

export function hasVoxMark(bytes: Uint8Array): boolean {
  return String.fromCharCode(...bytes.subarray(0, 4)) === 'VOX ';
}

/** Reads a stretch of the file from front to back, and never past its end. */
export class Cursor {
  /** Names the stretch in messages. */
  readonly place: string;
  readonly #bytes: Uint8Array;
  readonly #end: number;
  #at: number;

  constructor(place: string, bytes: Uint8Array, start: number = 0, end: number = bytes.length) {
    this.place = place;
    this.#bytes = bytes;
    this.#at = start;
    this.#end = end;
  }

  bytes(length: number): Uint8Array {
    return this.#bytes.subarray(this.#advance(length), this.#at);
  }

  integer(): number {
    const at = this.#advance(4);
    const bytes = this.#bytes;
    return bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16) | (bytes[at + 3]! << 24);
  }

  /** A count, and then that many items. */
  list<T>(limit: number, things: string, readItem: () => T): T[] {
    const count = this.integer();
    // No item is shorter than four bytes.
    this.#require(4 * count);
    requireAtMost(count, limit, things);
    return Array.from({ length: count }, readItem);
  }

  attributes(): Attributes {
    return new Map(this.list(MAX_ATTRIBUTES, 'attributes in one list', () => [this.#text(), this.#text()]));
  }

  chunk(): { id: string; contents: Cursor; children: Cursor } {
    const start = this.#at;
    const id = String.fromCharCode(...this.bytes(4));
    const place = `the ${show(id)} chunk at byte ${start}`;
    if (!/^[ -~]{4}$/.test(id)) refuse(`the file is damaged: no chunk starts at byte ${start}`);
    const [contentLength, childLength] = [this.integer(), this.integer()];
    const contents = new Cursor(place, this.#bytes, this.#advance(contentLength, place), this.#at);
    return {
      id,
      contents,
      children: new Cursor(place, this.#bytes, this.#advance(childLength, place), this.#at),
    };
  }

  *chunks(): Generator<{ id: string; contents: Cursor }> {
    for (let count = 1; this.#at < this.#end; count++) {
      requireAtMost(count, MAX_CHUNKS, 'chunks');
      yield this.chunk();
    }
  }

  #text(): string {
    const bytes = this.bytes(this.integer());
    requireAtMost(bytes.length, MAX_TEXT_BYTES, 'bytes in one name');
    // The editor writes names in its machine's code page, and a name is not worth the model.
    return new TextDecoder().decode(bytes);
  }

  #require(length: number, place: string = this.place): void {
    const left = this.#end - this.#at;
    if (length < 0 || length > left)
      refuse(`${place} is cut short or damaged: it needs ${length} more bytes, and has ${left}`);
  }

  /** Returns where it was. */
  #advance(length: number, place?: string): number {
    this.#require(length, place);
    this.#at += length;
    return this.#at - length;
  }
}
