import type { TextReader } from '@orrery/runtime/text';

export function levelReader(operation: string, subject: string = 'the file'): TextReader {
  return { operation, subject, code: 'invalid-level', maxLength: 64 * 2 ** 20 };
}
