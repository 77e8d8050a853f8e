import { Gunzip, Unzlib } from 'fflate';
import { Decompress } from 'fzstd';
import { adler32, crc32 } from './checksums.js';
import { boundZstdFrame } from './zstd-frame.js';

/** Deflate grows at most 1,032 times, so feeding it in steps stops a bomb within 4 MiB of a small file's end. */
const LEAST_STEP = 4096;
/** fflate copies its unread input at each step. */
const MAX_STEPS = 512;

/** Returns exactly `length` bytes. Otherwise it throws the reason, as soon as the data outgrows them. */
export function decompress(compression: string, bytes: Uint8Array, length: number): Uint8Array {
  const output = new Uint8Array(length);
  let filled = 0;
  const append = (part: Uint8Array): void => {
    if (filled + part.length > length)
      throw new Error(`it inflates past the ${length} bytes that its tiles need`);
    output.set(part, filled);
    filled += part.length;
  };
  if (compression === 'zstd') {
    new Decompress(append).push(boundZstdFrame(bytes, length), true);
  } else {
    const stream = compression === 'gzip' ? new Gunzip(append) : new Unzlib(append);
    const step = Math.max(LEAST_STEP, Math.ceil(bytes.length / MAX_STEPS));
    for (let at = 0; at < bytes.length; at += step)
      stream.push(bytes.subarray(at, at + step), at + step >= bytes.length);
  }
  if (filled < length) throw new Error(`it holds ${filled} bytes, and its tiles need ${length}`);
  if (compression === 'zstd') return output;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const isIntact =
    compression === 'gzip'
      ? view.getUint32(bytes.length - 8, true) === crc32(output)
      : view.getUint32(bytes.length - 4) === adler32(output);
  if (!isIntact) throw new Error('its checksum is wrong');
  return output;
}
