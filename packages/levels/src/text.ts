import { OrreryError, show } from '@orrery/runtime/internal';

declare const TextDecoder: new (encoding: string) => { decode(bytes: Uint8Array): string };

/** A text file's contents without its byte-order mark. Bytes are UTF-8, or UTF-16 if they start with its mark. */
export function decodeText(operation: string, source: string | Uint8Array, maxLength: number): string {
  if (typeof source !== 'string' && !ArrayBuffer.isView(source)) {
    throw new OrreryError('invalid-argument', operation, `pass a file's text or bytes, not ${show(source)}.`);
  }
  if (source.length > maxLength) {
    const problem = `the file is ${source.length} bytes long, and the limit is ${maxLength}.`;
    throw new OrreryError('limit-exceeded', operation, problem);
  }
  if (typeof source === 'string') return source.replace(/^\uFEFF/, '');
  const mark = (source[0]! << 8) | source[1]!;
  return new TextDecoder(mark === 0xfffe ? 'utf-16le' : mark === 0xfeff ? 'utf-16be' : 'utf-8').decode(
    source,
  );
}
