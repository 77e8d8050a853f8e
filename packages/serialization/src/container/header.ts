import { crc32 } from '@exodus/bytes/crc.js';
import { damaged, FileProblem } from '../problems.js';

const FORMAT_VERSION = 2;
export const HEADER_BYTES = 64;

// As in PNG, the high bit and the line ends catch a transfer in text mode.
const MAGIC = [0x89, 0x4f, 0x52, 0x52, 0x0d, 0x0a, 0x1a, 0x0a];
const VERSION_AT = 8;
const TABLE_AT = 12;
const ENTRY_BYTES = 12;
const CHECKSUM_AT = 60;
const SECTION_NAMES = ['summary', "summary's arrays", 'contents', "contents' arrays"];

export interface Section {
  readonly name: string;
  readonly offset: number;
  readonly storedBytes: number;
  readonly rawBytes: number;
  readonly checksum: number;
}

/** Whether these bytes begin as a save does. Eight are enough. */
export function isSave(bytes: Uint8Array): boolean {
  return MAGIC.every((byte, at) => bytes[at] === byte);
}

export function writeHeader(
  file: Uint8Array,
  formatVersion: number,
  sections: readonly Omit<Section, 'name' | 'offset'>[],
): void {
  const view = new DataView(file.buffer, file.byteOffset);
  file.set(MAGIC);
  view.setUint32(VERSION_AT, formatVersion, true);
  sections.forEach(({ storedBytes, rawBytes, checksum }, index) => {
    for (const [word, value] of [storedBytes, rawBytes, checksum].entries())
      view.setUint32(TABLE_AT + index * ENTRY_BYTES + word * 4, value, true);
  });
  view.setUint32(CHECKSUM_AT, crc32(file.subarray(0, CHECKSUM_AT)), true);
}

export function readHeader(file: Uint8Array): { formatVersion: number; sections: Section[] } {
  if (!isSave(file)) {
    const found = file.length === 0 ? 'the file is empty' : 'this is not an Orrery save or replay';
    throw new FileProblem('not-a-save', `${found}.`);
  }
  if (file.length < HEADER_BYTES) throw damaged('it is cut short.');
  const view = new DataView(file.buffer, file.byteOffset, HEADER_BYTES);
  const word = (at: number): number => view.getUint32(at, true);
  if (word(CHECKSUM_AT) !== crc32(file.subarray(0, CHECKSUM_AT)))
    throw damaged('its header fails its checksum.');
  const formatVersion = word(VERSION_AT);
  if (formatVersion === 0) throw damaged('it has no format version.');
  if (formatVersion > FORMAT_VERSION) {
    const problem = `the file has format version ${formatVersion}, and this release reads up to ${FORMAT_VERSION}. Update Orrery.`;
    throw new FileProblem('newer-format', problem);
  }
  let offset = HEADER_BYTES;
  const sections = SECTION_NAMES.map((name, index) => {
    const at = TABLE_AT + index * ENTRY_BYTES;
    const section = { name, offset, storedBytes: word(at), rawBytes: word(at + 4), checksum: word(at + 8) };
    offset += section.storedBytes;
    return section;
  });
  return { formatVersion, sections };
}

export function endOf({ offset, storedBytes }: Section): number {
  return offset + storedBytes;
}
