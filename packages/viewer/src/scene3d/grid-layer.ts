import { Int3 } from '@orrery/maths';
import type { VoxelBox } from '@orrery/sim-drawer/core';
import { type MaterialOfChunk, VoxelMeshes } from '@orrery/three';
import { cornersOf, type Grid, type GridOverlay } from '@orrery/toolkit/view';
import { Box3, Matrix4, Plane, type Raycaster, Vector3 } from 'three';
import type { Display } from '../world/display.js';

/** A face of a voxel, and the plane that it lies in. */
export interface VoxelHit {
  readonly voxel: Int3;
  readonly axis: keyof Int3;
  /** The plane's coordinate on `axis`. */
  readonly level: number;
  readonly point: Vector3;
  readonly distance: number;
}

const AXES = ['x', 'y', 'z'] as const;

/** A grid has z up and rows that run towards the viewer, as a plan is read; the stage has y up. */
export function gridToStage({ voxelSide: side, shift }: Grid): Matrix4 {
  return new Matrix4().set(side, 0, 0, side * shift, 0, 0, side, 0, 0, side, 0, 0, 0, 0, 0, 1);
}

export function boxOnStage(grid: Grid, { min, max }: VoxelBox): Box3 {
  return new Box3(new Vector3().copy(min), new Vector3().copy(max).addScalar(1)).applyMatrix4(
    gridToStage(grid),
  );
}

/** One grid on the stage: a mesh for each chunk, and its overlay. */
export class GridLayer {
  readonly object: VoxelMeshes;
  grid: Grid;
  readonly #overlay: GridOverlay | undefined;
  #cut: VoxelBox | undefined;

  constructor(grid: Grid, materialOf: MaterialOfChunk) {
    this.grid = grid;
    this.object = new VoxelMeshes({ painter: grid.view.painter(), isRelief: grid.isFlat }, materialOf);
    this.#overlay = grid.view.createOverlay?.();
    this.object.matrixAutoUpdate = false;
    if (this.#overlay) this.object.add(this.#overlay.object);
  }

  get pendingCount(): number {
    return this.object.visible ? this.object.mesher.pendingCount : 0;
  }

  update(grid: Grid, display: Display, materialOf: MaterialOfChunk): void {
    this.#cut = display.cutOf(grid);
    this.grid = grid;
    this.object.visible = display.isShown(grid.kind);
    this.object.matrix.copy(gridToStage(grid));
    this.object.updateMatrixWorld(true);
    this.object.mesher.setChunks(grid.chunks);
    this.object.mesher.setPainter(grid.view.painter());
    this.object.mesher.setCut(this.#cut);
    this.object.setMaterials(materialOf);
  }

  /** Call it after the uploads of a frame, since an overlay may lie on the meshes. */
  updateOverlay(): void {
    const shown = this.#cut ?? this.grid.bounds;
    if (!this.#overlay) return;
    this.#overlay.object.visible = shown !== undefined;
    if (shown) this.#overlay.update(this.grid, shown, ({ position }) => this.object.meshAt(position));
  }

  /** Points on the stage that surround the faces which are drawn. */
  measure(): Vector3[] {
    return this.object.drawn.flatMap(({ object, mesh }) =>
      cornersOf(new Box3().setFromArray(mesh.positions).applyMatrix4(object.matrixWorld)),
    );
  }

  pickFace(raycaster: Raycaster): VoxelHit | undefined {
    const { drawn } = this.object;
    const [hit] = raycaster.intersectObjects(
      drawn.map(({ object }) => object),
      false,
    );
    if (!hit) return undefined;
    const { mesh, object } = drawn.find(({ object }) => object === hit.object)!;
    const face = hit.faceIndex! >> 1;
    const size = object.geometry.boundingBox!.max;
    const axis = AXES.find((_, at) => mesh.normals[16 * face + at] !== 0)!;
    const voxel = Int3.add(object.position, Int3.fromIndex(mesh.voxels[face]!, size));
    const level = this.object.worldToLocal(hit.point.clone())[axis];
    return { voxel, axis, level, point: hit.point, distance: hit.distance };
  }

  /** The voxel of the layer `position` at which the ray meets a plane, whether or not it is drawn. */
  pickPlane({ ray }: Raycaster, axis: keyof Int3, level: number, position: number): VoxelHit | undefined {
    const normal = new Vector3().setComponent(AXES.indexOf(axis), 1);
    const point = ray.intersectPlane(
      new Plane(normal, -level).applyMatrix4(this.object.matrix),
      new Vector3(),
    );
    if (!point) return undefined;
    const { x, y, z } = this.object.worldToLocal(point.clone()).floor();
    return {
      voxel: { x: x + 0, y: y + 0, z: z + 0, [axis]: position },
      axis,
      level,
      point,
      distance: point.distanceTo(ray.origin),
    };
  }

  dispose(): void {
    this.object.dispose();
    this.#overlay?.dispose();
  }
}
