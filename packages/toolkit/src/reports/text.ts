import type { Color } from '@orrery/sim-drawer/core';
import type { Terminal } from './report.js';

export const RESET = '\x1b[0m';

/** The code that sets the text's colour (38) or the background's (48). */
export function paint(layer: 38 | 48, color: Color, { colorDepth }: Terminal): string {
  if (colorDepth >= 24) return `\x1b[${layer};2;${color.join(';')}m`;
  const [r, g, b] = color.map((level) => Math.max(0, Math.round((level - 55) / 40))) as [
    number,
    number,
    number,
  ];
  return `\x1b[${layer};5;${16 + 36 * r + 6 * g + b}m`;
}

export function formatNumber(value: number, digits: number = 0): string {
  return value.toLocaleString('en-US', { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** Text from a file, with nothing in it that a terminal would obey. */
export function plain(text: string): string {
  return text.replace(/\p{Cc}/gu, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The lines that a map may take, which leaves room for the heading, the legend and the progress bar. */
export const mapRowsOf = ({ rows }: Terminal): number => Math.max(4, rows - 6);
