import { OrreryError, show } from '@orrery/runtime/engine';

declare const TextDecoder: new (
  encoding: string,
  options?: { fatal: boolean },
) => { decode(bytes: Uint8Array): string };

const MAX_TEXT_BYTES = 64 * 2 ** 20;

/** A file as a caller may have it: text, bytes, or the buffer that `fetch` gives. */
export type FileContents = string | Uint8Array | ArrayBuffer;

export function requireContents(operation: string, source: FileContents): string | Uint8Array {
  if (typeof source === 'string') return source;
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (Object.prototype.toString.call(source) === '[object ArrayBuffer]') return new Uint8Array(source);
  throw new OrreryError('invalid-argument', operation, `pass a file's text or bytes, not ${show(source)}.`);
}

/** UTF-8, or else the code page in which older Windows programs save. */
export function decodeBytes(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return new TextDecoder('windows-1252').decode(bytes);
  }
}

/** A text file's contents without its byte-order mark. Bytes are UTF-16 if they start with its mark. */
export function decodeText(operation: string, contents: FileContents): string {
  const source = requireContents(operation, contents);
  if (source.length > MAX_TEXT_BYTES) {
    const problem = `the file is ${source.length} bytes long, and the limit is ${MAX_TEXT_BYTES}.`;
    throw new OrreryError('limit-exceeded', operation, problem);
  }
  if (typeof source === 'string') return source.replace(/^\uFEFF/, '');
  const mark = (source[0]! << 8) | source[1]!;
  if (mark !== 0xfffe && mark !== 0xfeff) return decodeBytes(source);
  return new TextDecoder(mark === 0xfffe ? 'utf-16le' : 'utf-16be').decode(source);
}
