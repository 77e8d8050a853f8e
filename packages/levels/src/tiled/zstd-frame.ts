const MAGIC = [0x28, 0xb5, 0x2f, 0xfd];
const SINGLE_SEGMENT = 0x20;
const HAS_CHECKSUM = 0x04;
const FOUR_BYTE_SIZE = 0x80;
const RUN_BLOCK = 1;
/** fzstd moves its whole window once a block. This many bytes allow any level of compression on 4096² tiles. */
const MAX_MOVED = 2 ** 35;

/**
 * fzstd allocates whatever window a header asks for, and then starts on the next frame. This returns the one frame
 * in `bytes`, with a window of at most `length`, which is all that an output of that length can refer to.
 */
export function boundZstdFrame(bytes: Uint8Array, length: number): Uint8Array {
  const readNumber = (at: number, width: number): number => {
    if (at + width > bytes.length) throw new Error('it ends early');
    return bytes.subarray(at, at + width).reduceRight((sum, byte) => sum * 256 + byte, 0);
  };
  if (MAGIC.some((byte, at) => bytes[at] !== byte)) throw new Error('it has no zstd header');
  const flags = readNumber(4, 1);
  if (flags & 3) throw new Error('it needs a dictionary');
  const isSingle = (flags & SINGLE_SEGMENT) !== 0;
  const sizeAt = isSingle ? 5 : 6;
  const sizeWidth = flags >> 6 ? 1 << (flags >> 6) : Number(isSingle);
  const stated = sizeWidth === 0 ? length : readNumber(sizeAt, sizeWidth) + (sizeWidth === 2 ? 256 : 0);
  if (stated !== length) throw new Error(`it holds ${stated} bytes, and its tiles need ${length}`);
  const descriptor = readNumber(5, 1);
  const window = isSingle ? length : 128 * ((1 << (descriptor >> 3)) >>> 0) * (8 + (descriptor & 7));

  const start = sizeAt + sizeWidth;
  let end = start;
  for (let moved = 0, isLast = false; !isLast; moved += Math.min(window, length)) {
    if (moved > MAX_MOVED) throw new Error('it has too many blocks');
    const header = readNumber(end, 3);
    isLast = (header & 1) === 1;
    end += 3 + (((header >> 1) & 3) === RUN_BLOCK ? 1 : header >> 3);
  }
  if (end + (flags & HAS_CHECKSUM ? 4 : 0) !== bytes.length) throw new Error('it is not one whole frame');
  if (window <= length) return bytes;
  const header = [
    ...MAGIC,
    SINGLE_SEGMENT | FOUR_BYTE_SIZE,
    ...[0, 8, 16, 24].map((shift) => length >>> shift),
  ];
  const frame = new Uint8Array(header.length + end - start);
  frame.set(header);
  frame.set(bytes.subarray(start, end), header.length);
  return frame;
}
