import type { SandWorld } from '@orrery/sand';
import { drawSand, encodeSand, homeOf, observeSand, watchSand, zoomFor } from '@orrery/workbench/internal';
import { formatNumber, plain } from '../output.js';
import type { EngineReport } from '../report.js';
import { drawSandText } from './map-text.js';

const LISTED_MATERIALS = 8;

export function reportSand(sand: SandWorld, isDrawn: boolean): EngineReport {
  if (isDrawn) watchSand(sand);
  return {
    toJson() {
      const { kind, ...figures } = observeSand(sand);
      return { [kind]: figures };
    },
    toRows() {
      const { rect, counts, awakeChunks, changedChunks, particles, bodies } = observeSand(sand);
      const listed = Object.entries(counts)
        .sort((a, b) => b[1] - a[1])
        .map(([name, count]) => `${formatNumber(count)} ${plain(name)}`);
      const others = listed.splice(LISTED_MATERIALS).length;
      return [
        ['area', `${rect.width} x ${rect.height} cells from ${rect.x},${rect.y}`],
        [
          'cells',
          `${listed.join(', ') || 'none'}${others > 0 ? `, and ${others} more ${others === 1 ? 'material' : 'materials'}` : ''}`,
        ],
        ['sand chunks', `${formatNumber(awakeChunks)} awake, ${formatNumber(changedChunks)} changed`],
        ['particles', formatNumber(particles)],
        ...(bodies > 0 ? [['grid bodies', formatNumber(bodies)] as const] : []),
      ];
    },
    drawText: (terminal) => drawSandText(sand, terminal),
    toPng() {
      const rect = homeOf(sand);
      return encodeSand(drawSand(sand, rect), zoomFor(rect));
    },
  };
}
