import { pixelOfVoxel } from '@orrery/sim-drawer/core';
import { isInBox, type LinkMark, rectangleOf, type Sheet, visibleCells } from '@orrery/toolkit/view';
import { cssColor, type Mark } from '../world/marks.js';

// Pixels.
const OUTLINED_CELL = 8;

const HALO = 'rgb(0 0 0 / 0.65)';

/** Over a dark line, so that it shows on any colour. */
function strokeWithHalo(context: CanvasRenderingContext2D, color: string, width: number): void {
  for (const [style, lineWidth] of [
    [HALO, width + 2],
    [color, width],
  ] as const) {
    Object.assign(context, { strokeStyle: style, lineWidth });
    context.stroke();
  }
}

export function drawCellOutlines(sheet: Sheet): void {
  const { context, left, top, zoom } = sheet;
  if (zoom < OUTLINED_CELL) return;
  const [x0, x1, y0, y1] = visibleCells(sheet);
  // Only over what is painted, so that a cell without a chunk stays empty.
  context.globalCompositeOperation = 'source-atop';
  context.fillStyle = 'rgb(0 0 0 / 0.22)';
  for (let x = x0; x < x1; x++)
    context.fillRect(Math.round(left + x * zoom), top + y0 * zoom, 1, (y1 - y0) * zoom);
  for (let y = y0; y < y1; y++)
    context.fillRect(left + x0 * zoom, Math.round(top + y * zoom), (x1 - x0) * zoom, 1);
  context.globalCompositeOperation = 'source-over';
}

export function drawLinks(
  { context, slice, left, top, zoom }: Sheet,
  gridKey: string,
  links: readonly LinkMark[],
): void {
  for (const { ends, color } of links) {
    if (!ends.every(({ grid, voxel }) => grid.key === gridKey && voxel[slice.axis] === slice.position))
      continue;
    context.beginPath();
    for (const [x, y] of ends.map(({ voxel }) => pixelOfVoxel(slice, voxel)))
      context.lineTo(left + (x + 0.5) * zoom, top + (y + 0.5) * zoom);
    strokeWithHalo(context, cssColor(color), 1.5);
  }
}

export function drawMarks(
  { context, slice, left, top, zoom }: Sheet,
  gridKey: string,
  marks: readonly Mark[],
): void {
  for (const { grid, box, color, label } of marks) {
    if (grid.key !== gridKey || !isInBox(box, { ...box.min, [slice.axis]: slice.position })) continue;
    const [x, y, width, height] = rectangleOf(slice, box);
    context.beginPath();
    context.rect(left + x * zoom, top + y * zoom, width * zoom, height * zoom);
    strokeWithHalo(context, cssColor(color), 2);
    if (!label) continue;
    Object.assign(context, {
      font: '600 11px system-ui, sans-serif',
      strokeStyle: HALO,
      lineWidth: 4,
      lineJoin: 'round',
      fillStyle: 'white',
    });
    context.strokeText(label, left + (x + width) * zoom + 5, top + y * zoom - 2);
    context.fillText(label, left + (x + width) * zoom + 5, top + y * zoom - 2);
  }
}
