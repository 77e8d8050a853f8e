import type { Int3 } from '@orrery/maths';

/** A spreadsheet runs a cell that starts like a formula, even in quotes, unless an apostrophe leads. */
function quote(text: string): string {
  const inert = /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(text) ? `'${text}` : text;
  return /[",;\r\n\t]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

/** A missing reading is an empty cell. */
export function formatCsvRow(cells: readonly (string | number | undefined)[]): string {
  return `${cells.map((cell) => (typeof cell === 'string' ? quote(cell) : (cell ?? ''))).join(',')}\r\n`;
}

/** Excel takes a file for UTF-8 only if it has a byte-order mark, which other readers would rather not have. */
export function encodeCsv(rows: readonly string[]): Uint8Array {
  const mark = /\P{ASCII}/u.test(rows[0] ?? '') ? '\uFEFF' : '';
  return new TextEncoder().encode(mark + rows.join(''));
}

/** NumPy's format, version 1.0: doubles with the shape (z, y, x). */
export function encodeNpy(values: Float64Array, { x, y, z }: Int3): Uint8Array {
  const PREFIX = 10;
  const dictionary = `{'descr': '<f8', 'fortran_order': False, 'shape': (${z}, ${y}, ${x}), }`;
  const start = 64 * Math.ceil((PREFIX + dictionary.length + 1) / 64);
  const bytes = new Uint8Array(start + values.byteLength);
  const view = new DataView(bytes.buffer);
  bytes.set(new TextEncoder().encode(` NUMPY\x01\0  ${dictionary.padEnd(start - PREFIX - 1)}\n`));
  view.setUint8(0, 0x93);
  view.setUint16(8, start - PREFIX, true);
  for (const [index, value] of values.entries()) view.setFloat64(start + 8 * index, value, true);
  return bytes;
}
