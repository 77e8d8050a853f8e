// A flux limiter that keeps amounts positive. If a voxel's outflows sum to more than 75% of its amount N, each
// becomes trunc(q · 0.75·N / Σq). The rest is left for diffusion.
import { MAX_OUTFLOW } from '../src/gas/model';
import {
  GRID_ARRAY_BYTES,
  GRID_HEIGHT,
  GRID_PLANE_BYTES,
  GRID_ROW_BYTES,
  GRID_WIDTH,
} from '../src/storage/records';
import { isFlat, pointerAt } from './records';
import { anyLane, zero } from './rules';

// @inline
function outflowAlong(flow: usize, stride: usize): v128 {
  return f64x2.sub(f64x2.pmax(v128.load(flow), zero()), f64x2.pmin(v128.load(flow - stride), zero()));
}

// @inline
function shrinkAlong(flow: usize, stride: usize, factor: f64): void {
  if (load<f64>(flow) > 0) store<f64>(flow, trunc<f64>(load<f64>(flow) * factor));
  if (load<f64>(flow - stride) < 0) store<f64>(flow - stride, trunc<f64>(load<f64>(flow - stride) * factor));
}

function shrinkOutflows(grid: usize, flow: usize, allowed: f64, wanted: f64): bool {
  if (wanted <= allowed) return false;
  const array = pointerAt(grid, GRID_ARRAY_BYTES);
  const factor = allowed / wanted;
  shrinkAlong(flow, 8, factor);
  shrinkAlong(flow + array, pointerAt(grid, GRID_ROW_BYTES), factor);
  if (!isFlat(grid)) shrinkAlong(flow + 2 * array, pointerAt(grid, GRID_PLANE_BYTES), factor);
  return true;
}

/**
 * Shrinks the outflows of each voxel of a plane that would lose too much, and returns whether there was one.
 * A face flows out of one voxel only, so doing this in place does not depend on order.
 */
export function limitPlane(grid: usize, flow: usize, amounts: usize): bool {
  const array = pointerAt(grid, GRID_ARRAY_BYTES);
  const rowBytes = pointerAt(grid, GRID_ROW_BYTES);
  const planeBytes = pointerAt(grid, GRID_PLANE_BYTES);
  const lastRow = rowBytes * pointerAt(grid, GRID_HEIGHT);
  const lastColumn = pointerAt(grid, GRID_WIDTH) * 8;
  const hasDepth = !isFlat(grid);
  const maxOutflow = f64x2.splat(MAX_OUTFLOW);
  let limited = false;
  for (let row = rowBytes; row <= lastRow; row += rowBytes) {
    const last = row + lastColumn;
    for (let at = row + 8; at <= last; at += 16) {
      const here = flow + at;
      let wanted = f64x2.add(outflowAlong(here, 8), outflowAlong(here + array, rowBytes));
      if (hasDepth) wanted = f64x2.add(wanted, outflowAlong(here + 2 * array, planeBytes));
      const allowed = f64x2.mul(v128.load(amounts + at), maxOutflow);
      if (!anyLane(f64x2.lt(allowed, wanted))) continue;
      if (shrinkOutflows(grid, here, f64x2.extract_lane(allowed, 0), f64x2.extract_lane(wanted, 0)))
        limited = true;
      if (at === last) break;
      if (shrinkOutflows(grid, here + 8, f64x2.extract_lane(allowed, 1), f64x2.extract_lane(wanted, 1)))
        limited = true;
    }
  }
  return limited;
}
