// A flux limiter that keeps amounts positive. If a voxel's outward velocities add up to more than half a voxel,
// they all shrink by one factor.

import { MAX_OUTFLOW } from '../../src/gas/model';
import { CHUNK_GRID, GRID_SINGLES_BYTES } from '../../src/storage/records';
import {
  axisCountOf,
  firstVoxelOf,
  isFlat,
  lastVoxelOf,
  maskOf,
  pointerAt,
  strideOf,
  velocitiesOf,
} from '../records';
import { zero } from '../vectors';

// @inline
function outflowAlong(face: usize, stride: usize): v128 {
  return f32x4.sub(f32x4.pmax(v128.load(face), zero()), f32x4.pmin(v128.load(face - stride), zero()));
}

function limitVoxel(grid: usize, firstFace: usize): bool {
  const field = pointerAt(grid, GRID_SINGLES_BYTES);
  let wanted: f64 = 0;
  for (let axis = 0, face = firstFace; axis < axisCountOf(grid); axis++, face += field) {
    wanted += max<f64>(load<f32>(face), 0) - min<f64>(load<f32>(face - (strideOf(grid, axis) >> 1)), 0);
  }
  if (wanted <= MAX_OUTFLOW) return false;
  const factor = MAX_OUTFLOW / wanted;
  for (let axis = 0, face = firstFace; axis < axisCountOf(grid); axis++, face += field) {
    const behind = face - (strideOf(grid, axis) >> 1);
    if (load<f32>(face) > 0) store<f32>(face, f32(f64(load<f32>(face)) * factor));
    if (load<f32>(behind) < 0) store<f32>(behind, f32(f64(load<f32>(behind)) * factor));
  }
  return true;
}

/**
 * Limits each voxel of a plane that would lose too much, and returns whether there was one. A face flows out of one
 * voxel only, so doing this in place does not depend on order.
 */
export function limitPlane(chunk: usize, plane: usize): bool {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const field = pointerAt(grid, GRID_SINGLES_BYTES);
  const faces = velocitiesOf(chunk, 0) + (plane >> 1);
  const rowStride = strideOf(grid, 1) >> 1;
  const planeStride = strideOf(grid, 2) >> 1;
  const real = maskOf(grid, 2);
  const hasDepth = !isFlat(grid);
  // The margin covers the rounding of this quick sum.
  const suspect = f32x4.splat(f32(0.999 * MAX_OUTFLOW));
  let limited = false;
  for (let at = firstVoxelOf(grid) >> 1, last = lastVoxelOf(grid) >> 1; at <= last; at += 16) {
    const face = faces + at;
    let wanted = f32x4.add(outflowAlong(face, 4), outflowAlong(face + field, rowStride));
    if (hasDepth) wanted = f32x4.add(wanted, outflowAlong(face + 2 * field, planeStride));
    let lanes = i32x4.bitmask(v128.and(f32x4.gt(wanted, suspect), v128.load(real + at)));
    for (; lanes !== 0; lanes &= lanes - 1) if (limitVoxel(grid, face + 4 * ctz(lanes))) limited = true;
  }
  return limited;
}
