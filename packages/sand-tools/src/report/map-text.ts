import { SandCell, type SandMaterial, type SandRect, type SandWorld } from '@orrery/sand';
import type { SandPicture } from '@orrery/sand/render';
import type { Color } from '@orrery/sim-drawer/core';
import { mapRowsOf, paint, RESET, type Terminal } from '@orrery/toolkit';
import { drawSand, homeOf } from '../picture.js';

/** From the least to the most important: a shrunken map shows the most important that a character covers. */
const SYMBOLS = { empty: ' ', gas: '"', solid: '#', powder: ':', liquid: '~', glowing: '*' } as const;
const RANKED = Object.values(SYMBOLS);

/** The indexes of the cells in a block, as far as the rectangle has them. */
function indexesIn(
  { width, height }: SandRect,
  left: number,
  top: number,
  wide: number,
  high: number,
): number[] {
  const indexes: number[] = [];
  for (let y = top; y < Math.min(height, top + high); y++)
    for (let x = left; x < Math.min(width, left + wide); x++) indexes.push(y * width + x);
  return indexes;
}

/** A character is about twice as high as it is wide, so it covers `step` by 2·`step` cells. */
function drawLines(
  { width, height }: SandRect,
  step: number,
  write: (x: number, y: number) => string,
): string[] {
  return Array.from({ length: Math.ceil(height / (2 * step)) }, (_, row) =>
    Array.from({ length: Math.ceil(width / step) }, (_, column) => write(column * step, 2 * row * step)).join(
      '',
    ),
  );
}

function drawInColor(picture: SandPicture, step: number, terminal: Terminal): string[] {
  function averageAt(left: number, top: number): Color {
    const indexes = indexesIn(picture, left, Math.min(top, picture.height - 1), step, step);
    const mean = (channel: number): number =>
      Math.round(indexes.reduce((sum, at) => sum + picture.pixels[4 * at + channel]!, 0) / indexes.length);
    return [mean(0), mean(1), mean(2)];
  }
  const write = (x: number, y: number): string =>
    `${paint(38, averageAt(x, y), terminal)}${paint(48, averageAt(x, y + step), terminal)}▀`;
  return drawLines(picture, step, write).map((line) => line + RESET);
}

function drawPlainly(sand: SandWorld, rect: SandRect, step: number): string[] {
  const cells = sand.readRegion(rect);
  const rankOf = ({ kind, glow }: SandMaterial): number =>
    RANKED.indexOf(SYMBOLS[glow > 0 ? 'glowing' : kind]);
  const ranks = sand.materials.map(rankOf);
  const write = (x: number, y: number): string =>
    RANKED[
      Math.max(...indexesIn(rect, x, y, step, 2 * step).map((at) => ranks[SandCell.material(cells[at]!)]!))
    ]!;
  const legend = Object.entries(SYMBOLS).map(([kind, symbol]) => `${symbol} ${kind}`);
  return [...drawLines(rect, step, write).map((line) => line.trimEnd()), legend.slice(1).join('  ')];
}

/** The world's home, shrunk to fit. */
export function drawSandText(sand: SandWorld, terminal: Terminal): string {
  const rect = homeOf(sand);
  const rows = mapRowsOf(terminal);
  const step = Math.ceil(Math.max(rect.width / Math.max(8, terminal.columns - 1), rect.height / (2 * rows)));
  const hasColor = terminal.colorDepth >= 8;
  return (hasColor ? drawInColor(drawSand(sand, rect), step, terminal) : drawPlainly(sand, rect, step)).join(
    '\n',
  );
}
