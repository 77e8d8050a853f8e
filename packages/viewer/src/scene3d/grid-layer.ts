import { Int3 } from '@orrery/maths';
import { type VoxelBox, type VoxelChunk, type VoxelMesh, VoxelMesher } from '@orrery/sim-drawer/core';
import { cornersOf, type Grid, type GridOverlay } from '@orrery/toolkit/view';
import {
  Box3,
  BufferAttribute,
  BufferGeometry,
  Group,
  type IUniform,
  Matrix4,
  Mesh,
  Plane,
  type Raycaster,
  type ShaderMaterial,
  Sphere,
  Vector3,
} from 'three';
import type { Display } from '../world/display.js';

interface Drawn {
  readonly object: Mesh<BufferGeometry, ShaderMaterial>;
  readonly mesh: VoxelMesh;
  readonly position: Int3;
}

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

function createGeometry({ positions, normals, colors, indices }: VoxelMesh, size: Int3): BufferGeometry {
  const geometry = new BufferGeometry()
    .setAttribute('position', new BufferAttribute(positions, 3))
    .setAttribute('side', new BufferAttribute(normals, 4))
    .setAttribute('tint', new BufferAttribute(colors, 4, true))
    .setIndex(new BufferAttribute(indices, 1));
  geometry.boundingBox = new Box3(new Vector3(), new Vector3().copy(size));
  geometry.boundingSphere = geometry.boundingBox.getBoundingSphere(new Sphere());
  return geometry;
}

/** One grid on the stage: a mesh for each chunk, and its overlay. */
export class GridLayer {
  readonly object: Group = new Group();
  grid: Grid;
  readonly #mesher: VoxelMesher<VoxelChunk>;
  readonly #drawn = new Map<string, Drawn>();
  readonly #overlay: GridOverlay | undefined;
  #cut: VoxelBox | undefined;
  #materialOf: (position: Int3) => ShaderMaterial;

  constructor(grid: Grid, materialOf: (position: Int3) => ShaderMaterial, pixelsPerUnit: IUniform<number>) {
    this.grid = grid;
    this.#materialOf = materialOf;
    this.#mesher = new VoxelMesher({ painter: grid.view.painter(), isRelief: grid.isFlat });
    this.#overlay = grid.view.createOverlay?.(pixelsPerUnit);
    this.object.matrixAutoUpdate = false;
    if (this.#overlay) this.object.add(this.#overlay.object);
  }

  get pendingCount(): number {
    return this.object.visible ? this.#mesher.pendingCount : 0;
  }

  update(grid: Grid, display: Display, materialOf: (position: Int3) => ShaderMaterial): void {
    this.#cut = display.cutOf(grid);
    this.grid = grid;
    this.#materialOf = materialOf;
    this.object.visible = display.isShown(grid.kind);
    this.object.matrix.copy(gridToStage(grid));
    this.object.updateMatrixWorld(true);
    this.#mesher.setChunks(grid.chunks);
    this.#mesher.setPainter(grid.view.painter());
    this.#mesher.setCut(this.#cut);
    for (const { object, position } of this.#drawn.values()) object.material = materialOf(position);
  }

  /** Does one chunk's work, and returns the bytes that it hands to the GPU. */
  uploadNext(): number {
    const update = this.#mesher.takeUpdate();
    if (!update) return 0;
    const old = this.#drawn.get(update.key);
    if (update.type === 'colors') {
      old!.object.geometry.getAttribute('tint').needsUpdate = true;
      return update.mesh.colors.byteLength;
    }
    old?.object.removeFromParent().geometry.dispose();
    this.#drawn.delete(update.key);
    if (update.type === 'removed' || update.mesh.faceCount === 0) return 0;
    const { mesh, chunk } = update;
    const object = new Mesh(createGeometry(mesh, chunk.size), this.#materialOf(chunk.position));
    object.position.copy(chunk.origin);
    this.object.add(object);
    object.updateMatrixWorld();
    object.matrixAutoUpdate = false;
    this.#drawn.set(update.key, { object, mesh, position: chunk.position });
    return (
      mesh.positions.byteLength + mesh.normals.byteLength + mesh.colors.byteLength + mesh.indices.byteLength
    );
  }

  /** Call it after the uploads of a frame, since an overlay may lie on the meshes. */
  updateOverlay(): void {
    const shown = this.#cut ?? this.grid.bounds;
    if (!this.#overlay) return;
    this.#overlay.object.visible = shown !== undefined;
    if (shown)
      this.#overlay.update(
        this.grid,
        shown,
        ({ position: { x, y, z } }) => this.#drawn.get(`${x},${y},${z}`)?.mesh,
      );
  }

  /** Points on the stage that surround the faces which are drawn. */
  measure(): Vector3[] {
    return [...this.#drawn.values()].flatMap(({ object, mesh }) =>
      cornersOf(new Box3().setFromArray(mesh.positions).applyMatrix4(object.matrixWorld)),
    );
  }

  pickFace(raycaster: Raycaster): VoxelHit | undefined {
    const drawn = [...this.#drawn.values()];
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
    for (const { object } of this.#drawn.values()) object.geometry.dispose();
    this.#overlay?.dispose();
  }
}
