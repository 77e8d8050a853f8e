import { legacyHookDecode, TextEncoder } from '@exodus/bytes/encoding-browser.js';
import { hasVoxMark, levelReader } from '@orrery/levels/internal';
import { decodeText } from '@orrery/runtime/text';

/** Format 1 carried text in Windows-1252 too, and whoever opens the save cannot convert it. */
export function upgradeFile(file: Uint8Array): Uint8Array {
  if (!(file instanceof Uint8Array) || hasVoxMark(file)) return file;
  try {
    decodeText(file, levelReader('openFile'));
    return file;
  } catch (error) {
    if ((error as { code?: string }).code === 'limit-exceeded') return file;
    return new TextEncoder().encode(legacyHookDecode(file, 'windows-1252'));
  }
}
