import type { Int3 } from '@orrery/maths';
import type { VoxelBox } from '@orrery/sim-drawer/core';
import { Box3, type Material, type Mesh, type Object3D, Plane, type Raycaster, Vector3 } from 'three';

/** The stage's axis for each of a grid's. */
const STAGE_AXES = { x: 0, y: 2, z: 1 } as const;
/** Metres, so that a face which lies in the cut is kept. */
const SLACK = 1e-3;

/** The planes that hide objects beyond a cut, which counts voxels of this side. */
export function planesOfCut(cut: Partial<Int3>, voxelSide: number): Plane[] {
  return Object.entries(cut).map(([axis, limit]) => {
    const normal = new Vector3().setComponent(STAGE_AXES[axis as keyof Int3], -1);
    return new Plane(normal, (limit + 1) * voxelSide + SLACK);
  });
}

/** The voxels of this side that hold some points of the stage. */
export function voxelsAround(points: readonly Vector3[], voxelSide: number): VoxelBox | undefined {
  const { min, max } = new Box3().setFromPoints([...points]);
  const toVoxel = ({ x, y, z }: Vector3): Int3 => ({
    ...new Vector3(x, z, y).divideScalar(voxelSide).floor(),
  });
  return points.length > 0 ? { min: toVoxel(min), max: toVoxel(max) } : undefined;
}

export function clipObjects(root: Object3D, planes: Plane[]): void {
  root.traverse((object) => {
    for (const material of [(object as Mesh).material ?? []].flat() as Material[])
      material.clippingPlanes = planes;
  });
}

/** Shortens a ray to the stretch that is not cut away, so that it picks nothing hidden. */
export function clipRay(raycaster: Raycaster, planes: readonly Plane[]): void {
  const { origin, direction } = raycaster.ray;
  [raycaster.near, raycaster.far] = [0, Infinity];
  for (const plane of planes) {
    const approach = plane.normal.dot(direction);
    const crossing = -plane.distanceToPoint(origin) / approach;
    if (approach > 0) raycaster.near = Math.max(raycaster.near, crossing);
    else raycaster.far = Math.min(raycaster.far, crossing);
  }
}
