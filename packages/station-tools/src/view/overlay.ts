import { sliceAxesOf } from '@orrery/sim-drawer/core';
import {
  type Fact,
  type Grid,
  type GridAddition,
  type GridOverlay,
  isInBox,
  type Sheet,
} from '@orrery/toolkit/view';
import {
  BoxGeometry,
  Color,
  Group,
  InstancedMesh,
  Matrix4,
  MeshLambertMaterial,
  SRGBColorSpace,
} from 'three';
import type { DeviceSummary } from '../readings.js';
import { isAt, type StationCopy, type StationDisplay } from './display.js';
import { type Mark, markStation } from './marks.js';

/** Pixels a voxel. Below it, letters cannot be read. */
const LABEL_ZOOM = 18;

function createBoxes(marksOf: (grid: Grid) => readonly Mark[]): GridOverlay {
  const object = new Group();
  const geometry = new BoxGeometry().translate(0.5, 0.5, 0.5);
  const material = new MeshLambertMaterial();
  let drawn: { marks: readonly Mark[]; cut: string; mesh: InstancedMesh } | undefined;
  return {
    object,
    update(grid, shown) {
      const [marks, cut] = [marksOf(grid), JSON.stringify(shown)];
      if (drawn?.marks === marks && drawn.cut === cut) return;
      const visible = marks.filter(({ voxel }) => isInBox(shown, voxel));
      const mesh = new InstancedMesh(geometry, material, visible.length);
      const [matrix, tint] = [new Matrix4(), new Color()];
      for (const [index, { min, max, color }] of visible.entries()) {
        matrix.makeScale(max.x - min.x, max.y - min.y, max.z - min.z).setPosition(min.x, min.y, min.z);
        mesh.setMatrixAt(index, matrix);
        mesh.setColorAt(index, tint.setRGB(color[0] / 255, color[1] / 255, color[2] / 255, SRGBColorSpace));
      }
      // In a volume the gas is opaque, so the station is drawn through it.
      material.depthTest = grid.isFlat;
      drawn?.mesh.dispose();
      object.clear().add(Object.assign(mesh, { renderOrder: 2, visible: visible.length > 0 }));
      drawn = { marks, cut, mesh };
    },
    dispose() {
      for (const each of [drawn?.mesh, geometry, material]) each?.dispose();
    },
  };
}

function drawMarks({ context, slice, left, top, zoom }: Sheet, marks: readonly Mark[]): void {
  const [across, along, direction] = sliceAxesOf(slice.axis);
  Object.assign(context, {
    font: `600 ${Math.round(0.36 * zoom)}px sans-serif`,
    textAlign: 'center',
    textBaseline: 'middle',
  });
  for (const { voxel, min, max, color, label } of marks) {
    if (voxel[slice.axis] !== slice.position) continue;
    const row = direction > 0 ? min[along] - slice.corner[along] : slice.corner[along] + 1 - max[along];
    const [x, y] = [left + (min[across] - slice.corner[across]) * zoom, top + row * zoom];
    const [width, height] = [(max[across] - min[across]) * zoom, (max[along] - min[along]) * zoom];
    context.fillStyle = `rgb(${color.join()})`;
    context.fillRect(x, y, width, height);
    context.fillStyle = 'black';
    if (label && zoom >= LABEL_ZOOM) context.fillText(label, x + width / 2, y + height / 2);
  }
}

/** Pipes, barriers and devices, over the gas that they are in. */
export function createStationOverlay(display: StationDisplay): GridAddition {
  const none: readonly Mark[] = [];
  const cache = new WeakMap<StationCopy, { selected: DeviceSummary | undefined; marks: readonly Mark[] }>();
  function marksOf(grid: Grid): readonly Mark[] {
    const station = display.inGrid(grid);
    if (!station) return none;
    const selected = display.selectedIn(station);
    if (!cache.has(station) || cache.get(station)!.selected !== selected)
      cache.set(station, { selected, marks: markStation(station, selected) });
    return cache.get(station)!.marks;
  }
  return {
    kind: 'gas',
    createOverlay: () => createBoxes(marksOf),
    drawOnSlice: (sheet, grid) => drawMarks(sheet, marksOf(grid)),
    describeCell(cell) {
      const { devices = [], pipes = [] } = display.inGrid(cell.grid) ?? {};
      const facts: Fact[] = [
        ['Devices', devices.flatMap((device) => (isAt(device, cell) ? device.name : [])).join(', ')],
        ['Pipes', pipes.flatMap((pipe) => (isAt(pipe, cell) ? pipe.layer : [])).join(', ')],
      ];
      return facts.filter(([, text]) => text !== '');
    },
  };
}
