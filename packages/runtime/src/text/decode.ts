import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-browser.js';
import { invalidArgument } from '../checks/arguments.js';
import { OrreryError, show } from '../errors.js';

/** A file as a caller may have it: text, bytes, or the buffer that `fetch` gives. */
export type FileContents = string | Uint8Array | ArrayBuffer;

/** How one reader refuses text. */
export interface TextReader {
  readonly operation: string;
  /** What its messages call the text, such as "the file". */
  readonly subject: string;
  /** The code of its errors, other than `limit-exceeded`. */
  readonly code: string;
  /** In bytes, or for a string in characters. */
  readonly maxLength: number;
}

export function requireContents(operation: string, source: FileContents): string | Uint8Array {
  if (typeof source === 'string') return source;
  if (ArrayBuffer.isView(source)) return new Uint8Array(source.buffer, source.byteOffset, source.byteLength);
  if (Object.prototype.toString.call(source) === '[object ArrayBuffer]') return new Uint8Array(source);
  throw invalidArgument(operation, `pass a file's text or bytes, not ${show(source)}.`);
}

/** A file's text, without its byte-order mark. Bytes are UTF-8, or UTF-16 if they start with its mark. */
export function decodeText(contents: FileContents, reader: TextReader): string {
  const { operation, subject, code, maxLength } = reader;
  const source = requireContents(operation, contents);
  if (source.length > maxLength) {
    const problem = `${subject} is longer than ${maxLength / 2 ** 20} MiB, the limit.`;
    throw new OrreryError('limit-exceeded', operation, problem);
  }
  const refuse = (): never => {
    const problem = `${subject} is not UTF-8 text, nor UTF-16 with a byte-order mark. Save it as UTF-8.`;
    throw new OrreryError(code, operation, problem);
  };
  let text: string;
  try {
    text =
      typeof source === 'string'
        ? source.replace(/^\uFEFF/, '')
        : new TextDecoder(getBOMEncoding(source) ?? 'utf-8', { fatal: true }).decode(source);
  } catch {
    return refuse();
  }
  // No format of ours allows a NUL, and UTF-32 or unmarked UTF-16 decodes to text that is full of them.
  return text.includes('\0') ? refuse() : text;
}
