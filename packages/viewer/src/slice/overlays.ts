import { Int3 } from '@orrery/maths';
import {
  pixelOfVoxel,
  type Slice,
  sliceAxesOf,
  type VoxelBox,
  voxelOfPixel,
  windArrowLength,
} from '@orrery/sim-drawer';
import { cssColor, type LinkMark, type Mark } from '../world/marks.js';
import { type GasGrid, isInBox } from '../world/world-model.js';

/** Where a slice lies on the canvas, in CSS pixels. */
export interface Sheet {
  readonly context: CanvasRenderingContext2D;
  readonly slice: Slice;
  readonly left: number;
  readonly top: number;
  /** Of one cell. */
  readonly zoom: number;
  readonly width: number;
  readonly height: number;
}

// Pixels.
const OUTLINED_CELL = 8;
const ARROW_SPACING = 18;

const HALO = 'rgb(0 0 0 / 0.65)';

/** The cells that a box covers, as left, top, width and height. */
export function rectangleOf(slice: Slice, { min, max }: VoxelBox): [number, number, number, number] {
  const [[x0, y0], [x1, y1]] = [pixelOfVoxel(slice, min), pixelOfVoxel(slice, max)];
  return [x0, Math.min(y0, y1), x1 - x0 + 1, Math.abs(y1 - y0) + 1];
}

/** The first and the end of the columns and of the rows that can be seen. */
function visibleCells({ slice, left, top, zoom, width, height }: Sheet): [number, number, number, number] {
  return [
    Math.max(0, Math.floor(-left / zoom)),
    Math.min(slice.width, Math.ceil((width - left) / zoom)),
    Math.max(0, Math.floor(-top / zoom)),
    Math.min(slice.height, Math.ceil((height - top) / zoom)),
  ];
}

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

export function drawWind(sheet: Sheet, { chunks }: GasGrid, fullSpeed: number): void {
  const { context, slice, left, top, zoom } = sheet;
  const [across, along, direction] = sliceAxesOf(slice.axis);
  const spacing = Math.ceil(ARROW_SPACING / zoom);
  const [x0, x1, y0, y1] = visibleCells(sheet);
  const snap = (cell: number): number => Math.ceil(cell / spacing) * spacing;
  context.beginPath();
  for (const { origin, size, wind } of chunks) {
    const box = { min: origin, max: Int3.add(origin, Int3.sub(size, Int3.create(1, 1, 1))) };
    if (!wind || !isInBox(box, { ...origin, [slice.axis]: slice.position })) continue;
    const [column, row, columns, rows] = rectangleOf(slice, box);
    for (let y = snap(Math.max(y0, row)); y < Math.min(y1, row + rows); y += spacing) {
      for (let x = snap(Math.max(x0, column)); x < Math.min(x1, column + columns); x += spacing) {
        const at = 3 * Int3.toIndex(Int3.sub(voxelOfPixel(slice, x, y), origin), size);
        const [u, v] = [wind[at + 'xyz'.indexOf(across)]!, direction * wind[at + 'xyz'.indexOf(along)]!];
        const speed = Math.hypot(u, v);
        const reach = 0.45 * spacing * zoom * windArrowLength(speed, fullSpeed);
        if (reach < 1.5) continue;
        const [du, dv, centerX, centerY] = [
          (reach * u) / speed,
          (reach * v) / speed,
          left + (x + 0.5) * zoom,
          top + (y + 0.5) * zoom,
        ];
        for (const [back, side] of [
          [-1, 0],
          [0.3, 0.45],
          [0.3, -0.45],
        ] as const) {
          context.moveTo(centerX + du, centerY + dv);
          context.lineTo(centerX + back * du - side * dv, centerY + back * dv + side * du);
        }
      }
    }
  }
  Object.assign(context, { strokeStyle: 'white', lineWidth: 1.25 });
  context.stroke();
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
