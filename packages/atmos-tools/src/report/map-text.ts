import { type Color, rampColor } from '@orrery/sim-drawer/core';
import { mapRowsOf, paint, RESET, type Terminal } from '@orrery/toolkit';
import { colorOf, formatKilopascals, type PressureMap, SPACE, WALL } from './pressure-map.js';

const SHADES = '.:-=+*%@';
const LEGEND_WIDTH = 24;

function shadeOf(value: number, scale: number): string {
  if (value === WALL || value === SPACE) return value === WALL ? '#' : ' ';
  return SHADES[Math.min(SHADES.length - 1, Math.floor((value / scale) * SHADES.length))]!;
}

/** The map and its legend, shrunk to fit. In colour, each character shows two voxels, which makes them square. */
export function drawMapText({ width, height, cells, scale }: PressureMap, terminal: Terminal): string {
  const hasColor = terminal.colorDepth >= 8;
  const voxelsPerLine = hasColor ? 2 : 1;
  const lineLimit = mapRowsOf(terminal);
  const stepX = Math.ceil(Math.max(width / (terminal.columns - 1), hasColor ? height / 2 / lineLimit : 1));
  const stepY = hasColor ? stepX : Math.max(stepX, Math.ceil(height / lineLimit));
  const at = (x: number, y: number): number => cells[x + y * width] ?? SPACE;
  const swatch = (upper: Color, lower = upper): string =>
    `${paint(38, upper, terminal)}${paint(48, lower, terminal)}▀`;

  const lines: string[] = [];
  for (let y = 0; y < height; y += stepY * voxelsPerLine) {
    let line = '';
    for (let x = 0; x < width; x += stepX) {
      line += hasColor
        ? swatch(colorOf(at(x, y), scale), colorOf(at(x, y + stepY), scale))
        : shadeOf(at(x, y), scale);
    }
    lines.push(hasColor ? line + RESET : line.trimEnd());
  }
  const colors = Array.from({ length: LEGEND_WIDTH }, (_, i) => swatch(rampColor(i / (LEGEND_WIDTH - 1))));
  const [ramp, wall] = hasColor
    ? [colors.join('') + RESET, swatch(colorOf(WALL, scale)) + RESET]
    : [SHADES, '#'];
  return [...lines, `0 ${ramp} ${formatKilopascals(scale)} kPa   ${wall} wall`].join('\n');
}
