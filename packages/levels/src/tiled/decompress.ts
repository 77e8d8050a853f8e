import { decompress as decompressZstd } from 'fzstd';
import { Inflate } from 'pako';
import { zstdChecksum } from './zstd/checksum.js';
import { measureZstd } from './zstd/measure.js';

function requireLength(found: number, length: number): void {
  if (found > length) throw new Error(`it inflates past the ${length} bytes that its tiles need`);
  if (found < length) throw new Error(`it holds ${found} bytes, and its tiles need ${length}`);
}

/** pako tells zlib from gzip, verifies their checksums, and gives its output in small pieces. */
function inflate(bytes: Uint8Array, length: number): Uint8Array {
  const output = new Uint8Array(length);
  let filled = 0;
  const stream = new Inflate();
  stream.onData = (part) => {
    if (filled + part.length > length) requireLength(filled + part.length, length);
    output.set(part, filled);
    filled += part.length;
  };
  stream.push(bytes, true);
  if (stream.err || !stream.ended) throw new Error(stream.msg || 'it is cut short');
  requireLength(filled, length);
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
  return compression === 'zstd' ? unzstd(bytes, length) : inflate(bytes, length);
}
