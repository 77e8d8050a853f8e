/** A place in a run of little-endian bits. Reading past either end throws. */
export class Bits {
  readonly #bytes: Uint8Array;
  /** In bits. */
  position = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get bytesLeft(): number {
    return this.#bytes.length - Math.ceil(this.position / 8);
  }

  read(count: number): number {
    this.position += count;
    return this.#valueAt(this.position - count, count);
  }

  readBackwards(count: number): number {
    this.position -= count;
    return this.#valueAt(this.position, count);
  }

  /** Starts at the next whole byte. */
  bytes(count: number): Uint8Array {
    if (count > this.bytesLeft) throw new Error('it ends early');
    const start = Math.ceil(this.position / 8);
    this.position = 8 * (start + count);
    return this.#bytes.subarray(start, start + count);
  }

  #valueAt(start: number, count: number): number {
    if (start < 0 || start + count > 8 * this.#bytes.length) throw new Error('it ends early');
    let value = 0;
    for (let bit = start + count - 1; bit >= start; bit--)
      value = 2 * value + ((this.#bytes[bit >>> 3]! >> (bit & 7)) & 1);
    return value;
  }
}
