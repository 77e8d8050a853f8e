import { Int3 } from '@orrery/maths';
import { drawWindArrows, type GasChunk, windArrowLength } from '@orrery/sim-drawer';
import { joinArrays, sliceAxesOf, type VoxelMesh, voxelOfPixel } from '@orrery/sim-drawer/core';
import { Lines } from '@orrery/three';
import {
  type Grid,
  type GridOverlay,
  isInBox,
  rectangleOf,
  type Sheet,
  visibleCells,
} from '@orrery/toolkit/view';
import type { GasFrame } from '../readings/frames.js';
import type { GasDisplay } from './display.js';

/** About how many arrows span a grid in 3D. */
const ARROWS_ACROSS = 48;
/** Pixels between arrows in a slice. */
const ARROW_SPACING = 18;

/** Arrows that lie on the faces of a grid's meshes. */
export function createWindOverlay({ fullWind }: GasDisplay): GridOverlay<GasFrame> {
  const lines = new Lines({ color: 0xffffff, opacity: 0.9 });
  const arrows = new WeakMap<VoxelMesh, { chunk: GasChunk; fullSpeed: number; ends: Float32Array }>();
  return {
    object: lines,
    update({ chunks, bounds }, _, meshOf) {
      const fullSpeed = fullWind.value;
      if (fullSpeed === undefined || !bounds) return lines.setSegments([]);
      const spacing = Math.ceil(
        (Math.max(...Object.values(Int3.sub(bounds.max, bounds.min))) + 1) / ARROWS_ACROSS,
      );
      const parts = chunks.flatMap((chunk) => {
        const mesh = meshOf(chunk);
        if (!mesh) return [];
        const old = arrows.get(mesh);
        if (old?.chunk !== chunk || old.fullSpeed !== fullSpeed)
          arrows.set(mesh, { chunk, fullSpeed, ends: drawWindArrows(chunk, mesh, { fullSpeed, spacing }) });
        return arrows.get(mesh)!.ends;
      });
      lines.setSegments(joinArrays(parts));
    },
    dispose: () => lines.dispose(),
  };
}

export function drawSliceWind(sheet: Sheet, { chunks }: Grid<GasFrame>, fullSpeed: number | undefined): void {
  if (fullSpeed === undefined) return;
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
