import type { Color } from '@orrery/sim-drawer';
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
