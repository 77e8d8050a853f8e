// What a voxel remembers of the flow: its divergence in the last substep, for the viscosity, and for the wind the
// velocities of its two faces along each axis, added up over the tick.

import {
  CHUNK_DIVERGENCE,
  CHUNK_GRID,
  CHUNK_WIND,
  GRID_PLANE_BYTES,
  GRID_SINGLES_BYTES,
  GRID_WIND_BYTES,
} from '../../src/storage/records';
import {
  axisCountOf,
  endPlaneOf,
  firstPlaneOf,
  firstVoxelOf,
  isFlat,
  lastVoxelOf,
  maskOf,
  pointerAt,
  strideOf,
  velocitiesOf,
} from '../records';
import { anyBit, zero } from '../vectors';

/** Adds to four voxels' wind along one axis, and returns how much faster gas leaves them than it comes. */
// @inline
function recordAxis(face: usize, stride: usize, wind: usize, real: v128): v128 {
  const ahead = v128.load(face);
  const behind = v128.load(face - stride);
  v128.store(wind, f32x4.add(v128.load(wind), v128.and(f32x4.add(ahead, behind), real)));
  return f32x4.sub(ahead, behind);
}

/** Adds from the least up, so that turning a scene to another axis changes no bit. */
// @inline
function sortedSum(x: v128, y: v128, z: v128): v128 {
  const low = f32x4.pmin(x, y);
  const high = f32x4.pmax(x, y);
  return f32x4.add(f32x4.add(low, f32x4.pmin(high, z)), f32x4.pmax(high, z));
}

export function recordFlow(chunk: usize, plane: usize): void {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const field = pointerAt(grid, GRID_SINGLES_BYTES);
  const windBytes = pointerAt(grid, GRID_WIND_BYTES);
  const faces = velocitiesOf(chunk, 0) + (plane >> 1);
  const winds = pointerAt(chunk, CHUNK_WIND) + (plane >> 1);
  const divergences = pointerAt(chunk, CHUNK_DIVERGENCE) + (plane >> 1);
  const rowStride = strideOf(grid, 1) >> 1;
  const planeStride = strideOf(grid, 2) >> 1;
  const mask = maskOf(grid, 2);
  const hasDepth = !isFlat(grid);
  for (let at = firstVoxelOf(grid) >> 1, last = lastVoxelOf(grid) >> 1; at <= last; at += 16) {
    const real = v128.load(mask + at);
    const face = faces + at;
    const x = recordAxis(face, 4, winds + at, real);
    const y = recordAxis(face + field, rowStride, winds + windBytes + at, real);
    const z = hasDepth ? recordAxis(face + 2 * field, planeStride, winds + 2 * windBytes + at, real) : zero();
    v128.store(divergences + at, sortedSum(x, y, z));
  }
}

/** Zeroes a field of singles, and returns whether a real voxel had anything. */
function clearField(grid: usize, field: usize): bool {
  const mask = maskOf(grid, 2);
  let bits = zero();
  for (let plane = firstPlaneOf(grid); plane < endPlaneOf(grid); plane += pointerAt(grid, GRID_PLANE_BYTES)) {
    const values = field + (plane >> 1);
    for (let at = firstVoxelOf(grid) >> 1, last = lastVoxelOf(grid) >> 1; at <= last; at += 16) {
      bits = v128.or(bits, v128.and(v128.load(values + at), v128.load(mask + at)));
      v128.store(values + at, zero());
    }
  }
  return anyBit(bits);
}

/** Returns whether there was any. */
export function clearWind(chunk: usize): bool {
  const grid = pointerAt(chunk, CHUNK_GRID);
  let hadWind = false;
  for (let axis = 0; axis < axisCountOf(grid); axis++) {
    if (clearField(grid, pointerAt(chunk, CHUNK_WIND) + usize(axis) * pointerAt(grid, GRID_WIND_BYTES)))
      hadWind = true;
  }
  return hadWind;
}

/** For a substep in which nothing flows. Returns whether there was any. */
export function clearDivergence(chunk: usize): bool {
  return clearField(pointerAt(chunk, CHUNK_GRID), pointerAt(chunk, CHUNK_DIVERGENCE));
}
