import type { Plane } from '@orrery/sim-drawer/core';
import { type Drawing, type Grid, rectangleOf, type Sheet } from '@orrery/toolkit/view';
import { Box3, type BufferGeometry, type InstancedMesh, Matrix4, type Mesh, Vector3 } from 'three';
import { gridToStage } from '../scene3d/grid-layer.js';
import type { Session } from '../session/session.js';

/** Voxels. An object that only touches the slice, as a floor does, is not in it. */
const GRAZE = 0.01;

/** Where a mesh's triangles meet a plane, as the ends of segments in turn. */
function cutMesh(geometry: BufferGeometry, matrix: Matrix4, axis: Plane['axis'], level: number): Vector3[] {
  const { index } = geometry;
  const vertices = geometry.getAttribute('position');
  const corners = [new Vector3(), new Vector3(), new Vector3()];
  const ends: Vector3[] = [];
  for (let first = 0; first < (index ?? vertices).count; first += 3) {
    for (const [at, corner] of corners.entries())
      corner.fromBufferAttribute(vertices, index?.getX(first + at) ?? first + at).applyMatrix4(matrix);
    for (const [at, from] of corners.entries()) {
      const to = corners[(at + 1) % 3]!;
      if (from[axis] < level !== to[axis] < level)
        ends.push(from.clone().lerp(to, (level - from[axis]) / (to[axis] - from[axis])));
    }
  }
  return ends;
}

/** Outlines the objects that reach into a slice, each cut as near to its middle as the slice allows. */
export class CrossSections {
  readonly #session: Session;
  #engines: unknown;
  #drawings: Drawing[] = [];

  constructor(session: Session) {
    this.#session = session;
  }

  draw({ context, slice, left, top, zoom }: Sheet, grid: Grid): void {
    const { axis, position } = this.#session.display.plane.value;
    const toGrid = gridToStage(grid).invert();
    // The sheet's place for a point is that of the voxel which begins there, or ends there on a flipped axis.
    const onSheet = (point: Vector3): [number, number] => {
      const corner = point.clone().subScalar(0.5);
      const [x, y] = rectangleOf(slice, { min: corner, max: corner });
      return [left + (x + 0.5) * zoom, top + (y + 0.5) * zoom];
    };
    context.beginPath();
    for (const [geometry, placement] of this.#listMeshes()) {
      const matrix = placement.premultiply(toGrid);
      if (!geometry.boundingBox) geometry.computeBoundingBox();
      const { min, max } = new Box3().copy(geometry.boundingBox!).applyMatrix4(matrix);
      if (max[axis] < position + GRAZE || min[axis] > position + 1 - GRAZE) continue;
      const level = (Math.max(min[axis], position) + Math.min(max[axis], position + 1)) / 2;
      for (const [at, end] of cutMesh(geometry, matrix, axis, level).entries())
        context[at % 2 === 0 ? 'moveTo' : 'lineTo'](...onSheet(end));
    }
    // Light on dark, so that it shows on any colour.
    for (const [lineWidth, strokeStyle] of [
      [3, '#0f1118'],
      [1.25, '#ffffff'],
    ] as const)
      Object.assign(context, { lineWidth, strokeStyle }).stroke();
  }

  dispose(): void {
    for (const drawing of this.#drawings) drawing.dispose();
  }

  #listMeshes(): [BufferGeometry, Matrix4][] {
    const engines = this.#session.engines.value;
    if (engines !== this.#engines) {
      this.dispose();
      this.#engines = engines;
      this.#drawings = engines.flatMap(({ member, layer }) => layer?.createDrawing(member) ?? []);
    }
    const found: [BufferGeometry, Matrix4][] = [];
    for (const drawing of this.#drawings) {
      drawing.update();
      drawing.object.updateMatrixWorld(true);
      drawing.object.traverseVisible((object) => {
        const { isMesh, geometry, matrixWorld } = object as Mesh;
        const { instanceMatrix, count } = object as Partial<InstancedMesh>;
        if (isMesh && !instanceMatrix) found.push([geometry, matrixWorld.clone()]);
        for (let at = 0; instanceMatrix && at < count!; at++)
          found.push([
            geometry,
            new Matrix4().fromArray(instanceMatrix.array, 16 * at).premultiply(matrixWorld),
          ]);
      });
    }
    return found;
  }
}
