import { mapRowsOf, paint, RESET, type Terminal } from '@orrery/toolkit';
import { allLooks, type FireMap, type Look } from './fire-map.js';

const [FIRE] = allLooks;

/** One line for each row of cells, or for each `stepY` of them. Shrinking never hides a flame. */
export function drawRows(
  { width, height, cells }: FireMap,
  write: (look: Look) => string,
  stepX: number = 1,
  stepY: number = 1,
): string[] {
  const rows: string[] = [];
  for (let y = 0; y < height; y += stepY) {
    let row = '';
    for (let x = 0; x < width; x += stepX) {
      let look = cells[x + y * width]!;
      for (let inY = y; inY < Math.min(height, y + stepY); inY++) {
        if (cells.slice(x + inY * width, Math.min(width, x + stepX) + inY * width).includes(FIRE!))
          look = FIRE!;
      }
      row += write(look);
    }
    rows.push(row);
  }
  return rows;
}

/** The map and its legend, shrunk to fit. */
export function drawFireText(map: FireMap, terminal: Terminal): string {
  const hasColor = terminal.colorDepth >= 8;
  const write = ({ symbol, color }: Look): string =>
    hasColor
      ? `${paint(48, color, terminal)}${paint(38, Math.max(...color) > 140 ? [0, 0, 0] : [190, 190, 190], terminal)}${symbol}`
      : symbol;
  const end = hasColor ? RESET : '';
  const stepX = Math.max(1, Math.ceil(map.width / (terminal.columns - 1)));
  const stepY = Math.max(1, Math.ceil(map.height / mapRowsOf(terminal)));
  const legend = map.legend.map((look) => `${write(look)}${end} ${look.label}`).join('  ');
  return [...drawRows(map, write, stepX, stepY).map((row) => row + end), legend].join('\n');
}
