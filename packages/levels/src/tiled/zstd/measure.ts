import { Bits } from './bits.js';
import { highestBit, readTables, type Table } from './tables.js';

// fzstd trusts the lengths in a frame: 18 bytes can keep it copying for minutes. So we add them up first, without
// making any output. The layout is that of RFC 8878.

const MAGIC = 0xfd2fb528;
const MAX_BLOCK_BYTES = 128 * 1024;
/** Real blocks hold far more than this on average. Each costs time, however little it holds. */
const LEAST_MEAN_BLOCK_BYTES = 256;

type LengthCode = readonly [base: number, extraBits: number];

function createCodes(least: number, exactCount: number, extraBits: readonly number[]): LengthCode[] {
  let next = least;
  return [...new Array<number>(exactCount).fill(0), ...extraBits].map((bits) => {
    next += 1 << bits;
    return [next - (1 << bits), bits];
  });
}

const literalCodes = /* @__PURE__ */ createCodes(
  0,
  16,
  [1, 1, 1, 1, 2, 2, 3, 3, 4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16],
);
const matchCodes = /* @__PURE__ */ createCodes(
  3,
  32,
  [1, 1, 1, 1, 2, 2, 3, 3, 4, 4, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16],
);

function readLength(stream: Bits, code: LengthCode | undefined): number {
  if (!code) throw new Error('a length has no such code');
  return code[0] + stream.readBackwards(code[1]);
}

/** Returns how many there are. */
function skipLiterals(block: Bits): number {
  const kind = block.read(2);
  if (kind < 2) {
    const count = block.read(1) ? block.read(block.read(1) ? 20 : 12) : block.read(5);
    block.bytes(kind === 0 ? count : 1);
    return count;
  }
  const width = [10, 10, 14, 18][block.read(2)]!;
  const count = block.read(width);
  block.bytes(block.read(width));
  return count;
}

/** The bytes that a compressed block makes. It leaves its tables in `tables`, for the next block. */
function measureBlock(block: Bits, tables: Table[]): number {
  let literalsLeft = skipLiterals(block);
  let length = literalsLeft;
  const first = block.read(8);
  const count =
    first < 128 ? first : first < 255 ? 256 * (first - 128) + block.read(8) : 0x7f00 + block.read(16);
  if (count === 0) return length;
  tables.splice(0, 3, ...readTables(block, tables));
  const [literals, offsets, matches] = tables as [Table, Table, Table];
  const bytes = block.bytes(block.bytesLeft);
  if (!bytes.at(-1)) throw new Error('a block has no end mark');
  const stream = new Bits(bytes);
  stream.position = 8 * (bytes.length - 1) + highestBit(bytes.at(-1)!);
  const start = (table: Table) => table[stream.readBackwards(highestBit(table.length))]!;
  let [literal, offset, match] = [start(literals), start(offsets), start(matches)];
  for (let left = count; left > 0; left--) {
    stream.position -= offset.symbol;
    length += readLength(stream, matchCodes[match.symbol]);
    literalsLeft -= readLength(stream, literalCodes[literal.symbol]);
    if (length > MAX_BLOCK_BYTES) return length;
    if (left === 1) break;
    literal = literals[literal.base + stream.readBackwards(literal.bits)]!;
    match = matches[match.base + stream.readBackwards(match.bits)]!;
    offset = offsets[offset.base + stream.readBackwards(offset.bits)]!;
  }
  if (literalsLeft < 0 || stream.position !== 0) throw new Error('the lengths in a block do not add up');
  return length;
}

/** The length of the one frame in `bytes` when decompressed, or any greater number once it passes `limit`. */
export function measureZstd(bytes: Uint8Array, limit: number): number {
  const frame = new Bits(bytes);
  if (frame.read(32) !== MAGIC) throw new Error('it has no zstd header');
  const flags = frame.read(8);
  if (flags & 3) throw new Error('it needs a dictionary');
  const [hasChecksum, hasWindow, sizeKind] = [(flags & 4) !== 0, (flags & 32) === 0, flags >> 6];
  frame.bytes(sizeKind === 0 ? 1 : Number(hasWindow) + (1 << sizeKind));
  const tables: Table[] = [];
  let length = 0;
  for (let count = 0, isLast = false; !isLast; count++) {
    if (count > 64 + length / LEAST_MEAN_BLOCK_BYTES) throw new Error('it has too many blocks');
    isLast = frame.read(1) === 1;
    const [kind, size] = [frame.read(2), frame.read(21)];
    const stored = frame.bytes(kind === 1 ? 1 : size);
    const made = kind === 2 ? measureBlock(new Bits(stored), tables) : size;
    length += made;
    if (length > limit) return length;
    if (made > MAX_BLOCK_BYTES) throw new Error('a block is too long');
  }
  if (frame.bytesLeft !== (hasChecksum ? 4 : 0)) throw new Error('it is not one whole frame');
  return length;
}
