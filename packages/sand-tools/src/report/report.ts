import type { SandRect, SandWorld } from '@orrery/sand';
import { type EngineReport, formatNumber, plain, type ReportOptions } from '@orrery/toolkit';
import { drawSand, encodeSand, homeOf, watchSand, zoomFor } from '../picture.js';
import { countPresent } from '../readings.js';
import { drawSandText } from './map-text.js';

const LISTED_MATERIALS = 8;

interface SandObservation {
  /** The world's home, which is all of a small one. */
  readonly rect: SandRect;
  /** Cells and particles in `rect`, by material. */
  readonly counts: Readonly<Record<string, number>>;
  readonly awakeChunks: number;
  readonly changedChunks: number;
  readonly particles: number;
  readonly bodies: number;
  readonly isSettled: boolean;
}

export function observeSand(sand: SandWorld): SandObservation {
  const rect = homeOf(sand);
  const { awakeChunks, changedChunks, particles, bodies } = sand.stats;
  const counts = countPresent(sand, rect);
  return { rect, counts, awakeChunks, changedChunks, particles, bodies, isSettled: sand.isSettled };
}

export function reportSand(sand: SandWorld, { isDrawn }: ReportOptions): EngineReport {
  if (isDrawn) watchSand(sand);
  return {
    toJson: () => ({ sand: observeSand(sand) }),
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
