import { crc32 } from '@orrery/runtime/engine';
import { Gunzip, Unzlib } from 'fflate';
import { decompress as decompressZstd } from 'fzstd';
import { adler32, zstdChecksum } from './checksums.js';
import { measureZstd } from './zstd/measure.js';

/** Deflate grows at most 1,032 times, so feeding it in steps stops a bomb within 4 MiB of a small file's end. */
const LEAST_STEP = 4096;
/** fflate copies its unread input at each step. */
const MAX_STEPS = 512;

function requireLength(found: number, length: number): void {
  if (found > length) throw new Error(`it inflates past the ${length} bytes that its tiles need`);
  if (found < length) throw new Error(`it holds ${found} bytes, and its tiles need ${length}`);
}

function inflate(isGzip: boolean, bytes: Uint8Array, length: number): Uint8Array {
  const output = new Uint8Array(length);
  let filled = 0;
  const stream = new (isGzip ? Gunzip : Unzlib)((part: Uint8Array) => {
    if (filled + part.length > length) requireLength(filled + part.length, length);
    output.set(part, filled);
    filled += part.length;
  });
  const step = Math.max(LEAST_STEP, Math.ceil(bytes.length / MAX_STEPS));
  for (let at = 0; at < bytes.length; at += step)
    stream.push(bytes.subarray(at, at + step), at + step >= bytes.length);
  requireLength(filled, length);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const isIntact = isGzip
    ? view.getUint32(bytes.length - 8, true) === crc32(output)
    : view.getUint32(bytes.length - 4) === adler32(output);
  if (!isIntact) throw new Error('its checksum is wrong');
  return output;
}

function unzstd(bytes: Uint8Array, length: number): Uint8Array {
  requireLength(measureZstd(bytes, length), length);
  const output = decompressZstd(bytes, new Uint8Array(length));
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const hasChecksum = (bytes[4]! & 4) !== 0;
  if (hasChecksum && view.getUint32(bytes.length - 4, true) !== zstdChecksum(output))
    throw new Error('its checksum is wrong');
  return output;
}

/** Returns exactly `length` bytes. Otherwise it throws the reason, as soon as the data outgrows them. */
export function decompress(compression: string, bytes: Uint8Array, length: number): Uint8Array {
  return compression === 'zstd' ? unzstd(bytes, length) : inflate(compression === 'gzip', bytes, length);
}
