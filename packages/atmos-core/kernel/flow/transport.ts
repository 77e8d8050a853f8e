// A substep's second phase: first-order upwind advection. A face with the velocity u takes round(u · v) of each value v
// of the voxel upwind, for each gas and for the energy. With expansion work it takes the enthalpy γ·E for the energy.
// Both voxels see the same whole number, so totals are exact. What lands in the halo is lost at the next pull.

import { GAS_CONSTANT, MAX_GAMMA } from '../../src/gas/model';
import {
  CHUNK_ENERGY,
  CHUNK_GAS_COUNT,
  CHUNK_GASES,
  CHUNK_GRID,
  GAS_AMOUNTS,
  GAS_BYTES,
  GRID_PLANE_BYTES,
  GRID_ROW_BYTES,
  GRID_SHEET_BYTES,
} from '../../src/storage/records';
import {
  axisCountOf,
  endPlaneOf,
  firstFaceOf,
  firstPlaneOf,
  firstVoxelOf,
  gasesEnd,
  hasExpansionWork,
  isFlat,
  lastVoxelOf,
  pointerAt,
  strideOf,
  velocitiesOf,
} from '../records';
import { loadWidened, one, share, zero } from '../vectors';
import { amountAt, capacityAt } from '../voxel';
import { recordFlow } from './wind';

// Scratch planes: each axis's velocities where they are positive and where they are negative, what has crossed along
// y, and for each field what has crossed from below. The enthalpy of the whole chunk follows them.
const ALONG_X: usize = 0;
const ALONG_Y: usize = 2;
const ALONG_Z: usize = 4;
const CROSSED_Y: usize = 6;
const CROSSED_Z: usize = 7;

/** With one of the two velocities zero, this picks the upwind side without a select. */
// @inline
function crossing(forward: usize, backward: usize, here: v128, next: v128): v128 {
  return f64x2.nearest(f64x2.add(f64x2.mul(v128.load(forward), here), f64x2.mul(v128.load(backward), next)));
}

function splitVelocities(chunk: usize, axis: i32, plane: usize, scratch: usize): void {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const sheet = pointerAt(grid, GRID_SHEET_BYTES);
  const velocities = velocitiesOf(chunk, axis) + (plane >> 1);
  const forward = scratch + 2 * axis * sheet;
  const backward = forward + sheet;
  for (let at = firstFaceOf(grid, axis), last = lastVoxelOf(grid); at <= last; at += 16) {
    const velocity = loadWidened(velocities + (at >> 1));
    const positive = f64x2.pmax(velocity, zero());
    v128.store(forward + at, positive);
    v128.store(backward + at, f64x2.sub(velocity, positive));
  }
}

/** What crosses some faces, from the halo into the chunk, before a sweep needs it. */
function crossSeam(
  held: usize,
  stride: usize,
  forward: usize,
  sheet: usize,
  out: usize,
  first: usize,
  last: usize,
): void {
  for (let at = first; at <= last; at += 16) {
    const moved = crossing(
      forward + at,
      forward + sheet + at,
      v128.load(held + at),
      v128.load(held + at + stride),
    );
    v128.store(out + at, moved);
  }
}

/**
 * Moves one plane of one field in place. Each voxel's positive faces read values that are still unchanged, and what
 * crosses its negative faces has been kept. Shares are taken of `held`, which is `values` unless `isApart`.
 */
// @inline
function carryPlane(
  hasDepth: bool,
  isApart: bool,
  grid: usize,
  held: usize,
  values: usize,
  scratch: usize,
  crossedZ: usize,
): void {
  const sheet = pointerAt(grid, GRID_SHEET_BYTES);
  const rowBytes = pointerAt(grid, GRID_ROW_BYTES);
  const planeBytes = pointerAt(grid, GRID_PLANE_BYTES);
  const first = firstVoxelOf(grid);
  const crossedY = scratch + CROSSED_Y * sheet;
  crossSeam(held, rowBytes, scratch + ALONG_Y * sheet, sheet, crossedY, 8, first - 16);
  const before = first - 16;
  let lastX = crossing(
    scratch + before,
    scratch + sheet + before,
    v128.load(held + before),
    v128.load(held + before, 8),
  );
  for (let at = first, last = lastVoxelOf(grid); at <= last; at += 16) {
    const source = held + at;
    const x = scratch + ALONG_X * sheet + at;
    const y = x + (ALONG_Y - ALONG_X) * sheet;
    const here = v128.load(source);
    const outX = crossing(x, x + sheet, here, v128.load(source, 8));
    const outY = crossing(y, y + sheet, here, v128.load(source + rowBytes));
    let change = f64x2.add(
      f64x2.sub(v128.shuffle<i64>(lastX, outX, 1, 2), outX),
      f64x2.sub(v128.load(crossedY + at - rowBytes), outY),
    );
    lastX = outX;
    v128.store(crossedY + at, outY);
    if (hasDepth) {
      const z = x + (ALONG_Z - ALONG_X) * sheet;
      const outZ = crossing(z, z + sheet, here, v128.load(source + planeBytes));
      change = f64x2.add(change, f64x2.sub(v128.load(crossedZ + at), outZ));
      v128.store(crossedZ + at, outZ);
    }
    if (isApart) v128.store(values + at, f64x2.add(v128.load(values + at), change));
    else v128.store(source, f64x2.add(here, change));
  }
}

function carryField(
  grid: usize,
  plane: usize,
  held: usize,
  values: usize,
  scratch: usize,
  crossedZ: usize,
): void {
  if (plane < firstPlaneOf(grid)) {
    const sheet = pointerAt(grid, GRID_SHEET_BYTES);
    crossSeam(
      held,
      strideOf(grid, 2),
      scratch + ALONG_Z * sheet,
      sheet,
      crossedZ,
      firstVoxelOf(grid),
      lastVoxelOf(grid),
    );
  } else if (held !== values)
    carryPlane(!isFlat(grid), true, grid, held + plane, values + plane, scratch, crossedZ);
  else if (isFlat(grid)) carryPlane(false, false, grid, held, 0, scratch, crossedZ);
  else carryPlane(true, false, grid, held + plane, 0, scratch, crossedZ);
}

function deriveEnthalpy(chunk: usize, out: usize): usize {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const energies = pointerAt(chunk, CHUNK_ENERGY);
  for (let at: usize = 8, end = endPlaneOf(grid) + firstPlaneOf(grid); at < end; at += 16) {
    const perCapacity = share(amountAt(chunk, at), capacityAt(chunk, at));
    const gamma = f64x2.add(one(), f64x2.mul(f64x2.splat(GAS_CONSTANT), perCapacity));
    v128.store(out + at, f64x2.mul(v128.load(energies + at), f64x2.pmin(gamma, f64x2.splat(MAX_GAMMA))));
  }
  return out;
}

export function transportGas(chunk: usize, scratch: usize): void {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const sheet = pointerAt(grid, GRID_SHEET_BYTES);
  const energy = pointerAt(chunk, CHUNK_ENERGY);
  const spare = scratch + (CROSSED_Z + 1 + pointerAt(chunk, CHUNK_GAS_COUNT)) * sheet;
  const heldEnergy = hasExpansionWork(grid) ? deriveEnthalpy(chunk, spare) : energy;
  for (let plane: usize = 0; plane < endPlaneOf(grid); plane += pointerAt(grid, GRID_PLANE_BYTES)) {
    const isReal = plane >= firstPlaneOf(grid);
    for (let axis = isReal ? 0 : 2; axis < axisCountOf(grid); axis++)
      splitVelocities(chunk, axis, plane, scratch);
    if (isReal) recordFlow(chunk, plane);
    let crossedZ = scratch + CROSSED_Z * sheet;
    carryField(grid, plane, heldEnergy, energy, scratch, crossedZ);
    for (let gas = pointerAt(chunk, CHUNK_GASES); gas < gasesEnd(chunk); gas += GAS_BYTES) {
      crossedZ += sheet;
      carryField(grid, plane, pointerAt(gas, GAS_AMOUNTS), pointerAt(gas, GAS_AMOUNTS), scratch, crossedZ);
    }
  }
}
