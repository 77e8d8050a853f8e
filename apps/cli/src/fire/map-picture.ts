import { INK, PAPER } from '../pictures/colors.js';
import { Picture } from '../pictures/picture.js';
import type { FireMap } from './fire-map.js';

// In pixels.
const MAP_TARGET = 1000;
const PADDING = 24;
const SWATCH = 20;
const LINE = 32;
const LEGEND_WIDTH = 190;

/** The map, with its caption above and its legend to the right. */
export function drawFirePicture({ width, height, cells, legend }: FireMap, caption: string): Picture {
  const zoom = Math.max(1, Math.min(32, Math.floor(MAP_TARGET / Math.max(width, height))));
  const top = PADDING + LINE;
  const legendLeft = 2 * PADDING + Math.max(width * zoom, Picture.widthOf(caption));
  const picture = new Picture(
    legendLeft + LEGEND_WIDTH - PADDING,
    top + Math.max(height * zoom, legend.length * LINE) + PADDING,
    PAPER,
  );
  picture.write(PADDING, PADDING, caption, INK);
  cells.forEach(({ color }, index) => {
    picture.fill(PADDING + (index % width) * zoom, top + Math.floor(index / width) * zoom, zoom, zoom, color);
  });
  legend.forEach(({ label, color }, line) => {
    picture.fill(legendLeft - 1, top + line * LINE - 1, SWATCH + 2, SWATCH + 2, INK);
    picture.fill(legendLeft, top + line * LINE, SWATCH, SWATCH, color);
    picture.write(legendLeft + SWATCH + 10, top + line * LINE + 3, label, INK);
  });
  return picture;
}
