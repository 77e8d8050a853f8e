// fzstd leaves the checksum unchecked, and a damaged frame often inflates to the right length.

const PRIME_1 = 0x9e3779b185ebca87n;
const PRIME_2 = 0xc2b2ae3d27d4eb4fn;
const PRIME_3 = 0x165667b19e3779f9n;
const PRIME_4 = 0x85ebca77c2b2ae63n;
const PRIME_5 = 0x27d4eb2f165667c5n;

const wrap = (value: bigint): bigint => BigInt.asUintN(64, value);
const turn = (value: bigint, bits: bigint): bigint => wrap(value << bits) | (value >> (64n - bits));
const absorb = (lane: bigint, word: bigint): bigint =>
  wrap(turn(wrap(lane + wrap(word * PRIME_2)), 31n) * PRIME_1);

/** The upper half of the product of two unsigned 32-bit numbers. The double's error is far below its unit. */
const upperProduct = (a: number, b: number): number =>
  Math.round((a * b - (Math.imul(a, b) >>> 0)) / 2 ** 32);

const halvesOf = (value: bigint): [number, number] => [Number(value & 0xffffffffn), Number(value >> 32n)];

/** `absorb` for every fourth word from `start`, in 32-bit halves, because bigints are many times slower. */
function runLane(seed: bigint, view: DataView, start: number, end: number): bigint {
  const [[low1, high1], [low2, high2]] = [halvesOf(PRIME_1), halvesOf(PRIME_2)];
  let [low, high] = halvesOf(wrap(seed));
  for (let at = start; at < end; at += 32) {
    const word = view.getUint32(at, true);
    const sum = low + (Math.imul(word, low2) >>> 0);
    const carry = upperProduct(word, low2) + (sum >= 2 ** 32 ? 1 : 0);
    high = (high + carry + Math.imul(word, high2) + Math.imul(view.getInt32(at + 4, true), low2)) | 0;
    const turnedLow = ((sum << 31) | (high >>> 1)) >>> 0;
    const turnedHigh = (high << 31) | (sum >>> 1);
    low = Math.imul(turnedLow, low1) >>> 0;
    high = (upperProduct(turnedLow, low1) + Math.imul(turnedLow, high1) + Math.imul(turnedHigh, low1)) >>> 0;
  }
  return (BigInt(high) << 32n) | BigInt(low);
}

/** Hashes whole stripes of 32 bytes in four lanes, and merges those. */
function hashStripes(view: DataView, length: number): bigint {
  const lanes = [PRIME_1 + PRIME_2, PRIME_2, 0n, -PRIME_1].map((seed, lane) =>
    runLane(seed, view, 8 * lane, length),
  );
  const sum = [1n, 7n, 12n, 18n].reduce((total, bits, lane) => total + turn(lanes[lane]!, bits), 0n);
  return lanes.reduce((hash, lane) => wrap((hash ^ absorb(0n, lane)) * PRIME_1 + PRIME_4), sum);
}

/** The low half of XXH64 with the seed 0, for whole tiles of four bytes. */
export function zstdChecksum(bytes: Uint8Array): number {
  const { length } = bytes;
  const view = new DataView(bytes.buffer, bytes.byteOffset, length);
  let at = length - (length % 32);
  let hash = wrap((at > 0 ? hashStripes(view, at) : PRIME_5) + BigInt(length));
  for (; at + 8 <= length; at += 8)
    hash = wrap(turn(hash ^ absorb(0n, view.getBigUint64(at, true)), 27n) * PRIME_1 + PRIME_4);
  if (at < length)
    hash = wrap(turn(hash ^ wrap(BigInt(view.getUint32(at, true)) * PRIME_1), 23n) * PRIME_2 + PRIME_3);
  hash = wrap((hash ^ (hash >> 33n)) * PRIME_2);
  hash = wrap((hash ^ (hash >> 29n)) * PRIME_3);
  return Number(BigInt.asUintN(32, hash ^ (hash >> 32n)));
}
