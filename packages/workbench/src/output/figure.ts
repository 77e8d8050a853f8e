import type { Color, LegendScale } from '@orrery/sim-drawer/core';
import type { Figure } from '@orrery/toolkit';
import { Picture } from './picture.js';

const PAPER: Color = [32, 35, 46];
const INK: Color = [232, 234, 240];

// In pixels.
const MAP_TARGET = 1000;
const PADDING = 24;
const SWATCH = 20;
const LINE = 32;
const SCALE_HEIGHT = 200;

function drawScale(picture: Picture, left: number, top: number, { colors, ticks }: LegendScale): void {
  for (let row = 0; row < SCALE_HEIGHT; row++) {
    const place = (1 - row / (SCALE_HEIGHT - 1)) * (colors.length - 1);
    const [low, high] = [colors[Math.floor(place)]!, colors[Math.ceil(place)]!];
    const blend = (channel: 0 | 1 | 2): number => low[channel] + (high[channel] - low[channel]) * (place % 1);
    picture.fill(left, top + row, SWATCH, 1, [blend(0), blend(1), blend(2)]);
  }
  for (const { fraction, label } of ticks) {
    const y = top + Math.round((1 - fraction) * (SCALE_HEIGHT - 2));
    picture.fill(left + SWATCH, y, 5, 2, INK);
    picture.write(left + SWATCH + 10, y - 6, label, INK);
  }
}

/** A PNG of the map, with its caption above and its legend to the right. */
export function drawFigure({ width, height, colorAt, caption, legend }: Figure): Uint8Array {
  const { scale, swatches } = legend;
  const zoom = Math.max(1, Math.min(32, Math.floor(MAP_TARGET / Math.max(width, height))));
  const top = PADDING + LINE;
  const left = 2 * PADDING + Math.max(width * zoom, Picture.widthOf(caption));
  const labels = [...swatches, ...(scale?.ticks ?? [])].map(({ label }) => Picture.widthOf(label));
  const swatchTop = top + (scale ? SCALE_HEIGHT + LINE : 0);
  const picture = new Picture(
    left + SWATCH + 10 + Math.max(0, ...labels) + PADDING,
    Math.max(top + height * zoom, swatchTop + swatches.length * LINE) + PADDING,
    PAPER,
  );
  picture.write(PADDING, PADDING, caption, INK);
  for (let index = 0; index < width * height; index++) {
    const color = colorAt(index);
    if (color)
      picture.fill(
        PADDING + (index % width) * zoom,
        top + Math.floor(index / width) * zoom,
        zoom,
        zoom,
        color,
      );
  }
  if (scale) {
    picture.write(left, PADDING, scale.unit, INK);
    drawScale(picture, left, top, scale);
  }
  swatches.forEach(({ label, color }, line) => {
    const y = swatchTop + line * LINE;
    picture.fill(left - 1, y - 1, SWATCH + 2, SWATCH + 2, INK);
    picture.fill(left, y, SWATCH, SWATCH, color);
    picture.write(left + SWATCH + 10, y + 3, label, INK);
  });
  return picture.toPng();
}
