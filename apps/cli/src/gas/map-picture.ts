import { INK, PAPER, rampColor } from '../pictures/colors.js';
import { Picture } from '../pictures/picture.js';
import { colorOf, formatKilopascals, type PressureMap, SPACE, WALL } from './pressure-map.js';

// In pixels.
const MAP_TARGET = 1000;
const PADDING = 24;
const LEGEND_HEIGHT = 110;
const RAMP_WIDTH = 360;
const SWATCH = 20;
const LEGEND_WIDTH = 600;

function drawLegend(picture: Picture, top: number, scale: number, tick: number): void {
  picture.write(PADDING, top, `Pressure in kPa at tick ${tick}`, INK);
  const rampTop = top + 28;
  for (let x = 0; x < RAMP_WIDTH; x++)
    picture.fill(PADDING + x, rampTop, 1, SWATCH, rampColor(x / (RAMP_WIDTH - 1)));
  for (const fraction of [0, 0.25, 0.5, 0.75, 1]) {
    const x = PADDING + Math.round(fraction * (RAMP_WIDTH - 2));
    const label = formatKilopascals(fraction * scale);
    picture.fill(x, rampTop + SWATCH, 2, 6, INK);
    picture.write(x + 1 - Picture.widthOf(label) / 2, rampTop + SWATCH + 10, label, INK);
  }
  let left = PADDING + RAMP_WIDTH + 40;
  for (const [label, mark] of Object.entries({ wall: WALL, space: SPACE })) {
    picture.fill(left, rampTop, SWATCH, SWATCH, colorOf(mark, scale));
    picture.write(left + SWATCH + 8, rampTop + 3, label, INK);
    left += SWATCH + 32 + Picture.widthOf(label);
  }
}

export function drawMapPicture({ width, height, cells, scale }: PressureMap, tick: number): Picture {
  const zoom = Math.max(1, Math.min(32, Math.floor(MAP_TARGET / Math.max(width, height))));
  const contentWidth = Math.max(width * zoom, LEGEND_WIDTH);
  const picture = new Picture(contentWidth + 2 * PADDING, height * zoom + PADDING + LEGEND_HEIGHT, PAPER);
  const left = PADDING + Math.floor((contentWidth - width * zoom) / 2);
  cells.forEach((value, index) => {
    picture.fill(
      left + (index % width) * zoom,
      PADDING + Math.floor(index / width) * zoom,
      zoom,
      zoom,
      colorOf(value, scale),
    );
  });
  drawLegend(picture, height * zoom + PADDING + 20, scale, tick);
  return picture;
}
