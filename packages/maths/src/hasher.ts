import { rotateLeft, scramble } from './scramble.js';

export type NumericArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | Float32Array
  | Float64Array
  | BigInt64Array
  | BigUint64Array;

const SPREAD = 0x85ebca77 | 0;
const FOLD = 0x9e3779b1 | 0;
const SIGN_ONLY = 0x80000000 | 0;
const tags = { number: 1, bigint: 2, string: 3, array: 4 } as const;

const double = /* @__PURE__ */ new Float64Array(1);
const doubleWords = /* @__PURE__ */ new Int32Array(/* @__PURE__ */ (() => double.buffer)());
const lastRound = /* @__PURE__ */ new Int32Array(4);
const lastRoundBytes = /* @__PURE__ */ new Uint8Array(/* @__PURE__ */ (() => lastRound.buffer)());

function absorb(lane: number, word: number): number {
  return Math.imul(rotateLeft((lane + Math.imul(word, SPREAD)) | 0, 13), FOLD);
}

/** Two code units as one word, with zeros past the end. Reading there would give the same, many times slower. */
function pairAt(text: string, at: number): number {
  if (at + 1 < text.length) return text.charCodeAt(at) | (text.charCodeAt(at + 1) << 16);
  return at < text.length ? text.charCodeAt(at) : 0;
}

/**
 * The 64-bit state hash. Values are hashed with their kind and length, so `'ab', 'c'` differs from `'a', 'bc'`,
 * and -0 hashes as 0. It detects accidents; it is not cryptographic.
 */
export class Hasher {
  readonly #lanes = new Int32Array(4);

  constructor() {
    this.reset();
  }

  /** Forgets everything added so far. */
  reset(): this {
    for (let i = 0; i < 4; i++) this.#lanes[i] = scramble(i + 1);
    return this;
  }

  number(value: number): this {
    double[0] = value + 0;
    return this.#round(doubleWords[0]!, doubleWords[1]!, tags.number);
  }

  bigint(value: bigint): this {
    let rest = value;
    for (; rest !== 0n && rest !== -1n; rest >>= 32n) {
      this.#round(Number(BigInt.asIntN(32, rest)), 0, tags.bigint);
    }
    return this.#round(Number(rest), 1, tags.bigint);
  }

  string(value: string): this {
    this.#round(value.length, 0, tags.string);
    for (let at = 0; at < value.length; at += 6)
      this.#round(pairAt(value, at), pairAt(value, at + 2), pairAt(value, at + 4));
    return this;
  }

  /** Adds an array's contents, in little-endian byte order. Where it sits in its buffer does not matter. */
  array(values: NumericArray): this {
    this.#round(values.length, values.BYTES_PER_ELEMENT, tags.array);
    const isFloat = values[Symbol.toStringTag].startsWith('Float');
    const floatBytes = isFloat ? values.BYTES_PER_ELEMENT : 0;
    const view = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
    const bytes = view.byteOffset % 4 === 0 ? view : view.slice();
    const wholeBytes = bytes.length - (bytes.length % 16);
    this.#rounds(new Int32Array(bytes.buffer, bytes.byteOffset, wholeBytes / 4), floatBytes);
    lastRound.fill(0);
    lastRoundBytes.set(bytes.subarray(wholeBytes));
    this.#rounds(lastRound, floatBytes);
    return this;
  }

  /** The unsigned hash of everything added so far. More may be added afterwards. */
  digest(): bigint {
    let low = 0;
    let high = 0;
    for (let i = 0; i < 6; i++) {
      low = scramble((low + high + this.#lanes[i & 3]!) | 0);
      high = scramble(rotateLeft(high, 11) ^ low ^ this.#lanes[(i + 1) & 3]!);
    }
    return (BigInt(high >>> 0) << 32n) | BigInt(low >>> 0);
  }

  #round(first: number, second: number, third: number): this {
    lastRound[0] = first;
    lastRound[1] = second;
    lastRound[2] = third;
    lastRound[3] = 0;
    this.#rounds(lastRound, 0);
    return this;
  }

  // Each round is one-to-one in the lanes and in each word, so one changed word always changes the lanes.
  #rounds(words: Int32Array, floatBytes: number): void {
    const lanes = this.#lanes;
    let a = lanes[0]!;
    let b = lanes[1]!;
    let c = lanes[2]!;
    let d = lanes[3]!;
    for (let i = 0; i < words.length; i += 4) {
      let w0 = words[i]!;
      let w1 = words[i + 1]!;
      let w2 = words[i + 2]!;
      let w3 = words[i + 3]!;
      if (floatBytes === 8) {
        if (w1 === SIGN_ONLY && w0 === 0) w1 = 0;
        if (w3 === SIGN_ONLY && w2 === 0) w3 = 0;
      } else if (floatBytes === 4) {
        if (w0 === SIGN_ONLY) w0 = 0;
        if (w1 === SIGN_ONLY) w1 = 0;
        if (w2 === SIGN_ONLY) w2 = 0;
        if (w3 === SIGN_ONLY) w3 = 0;
      }
      const p = absorb(a, w0);
      const q = absorb(b, w1);
      const r = absorb(c, w2);
      a = absorb(d, w3);
      // Lanes feed one another, so that a difference does not stay within 32 bits of the state.
      b = (p + q) | 0;
      c = (q + r) | 0;
      d = (r + a) | 0;
    }
    lanes[0] = a;
    lanes[1] = b;
    lanes[2] = c;
    lanes[3] = d;
  }
}

/** A hash as 16 hexadecimal digits. */
export function formatHash(hash: bigint): string {
  return BigInt.asUintN(64, hash).toString(16).padStart(16, '0');
}
