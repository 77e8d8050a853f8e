// The wake test: the rules of rules.ts, tried on one seam with nothing written. A sleeping chunk is at a fixed
// point, so it may sleep on exactly while its seams would carry nothing.
import {
  CHUNK_BARRIERS,
  CHUNK_CELLS,
  CHUNK_GASES,
  CHUNK_GRID,
  CHUNK_NEIGHBORS,
  GAS_AMOUNTS,
  GAS_BYTES,
  GAS_DIFFUSION,
  GAS_ID,
  GRID_ARRAY_BYTES,
  GRID_CAPACITY_SCALE,
  GRID_FLOW_GAIN,
  GRID_PRESSURE_SCALE,
  GRID_SIDES,
  SIDE_BYTES,
  SIDE_COUNT,
  SIDE_LIST,
  SIDE_TO_HALO,
  SIDE_TO_NEIGHBOR,
  SOLID,
} from '../src/storage/records';
import { capacityAcrossBarrier } from './barriers';
import { findAmounts, gasesEnd, pointerAt } from './records';
import {
  anyNonZero,
  conducted,
  diffused,
  pressureOf,
  quantaPerPascal,
  requestedFlow,
  share,
  temperatureOf,
  zero,
} from './rules';
import { amountAt, capacityAt, heatAt } from './voxel';

function wouldFlow(chunk: usize, at: usize, neighbor: usize, facing: usize, barrier: usize): bool {
  const grid = pointerAt(chunk, CHUNK_GRID);
  const pressureScale = v128.load64_splat(grid, GRID_PRESSURE_SCALE);
  const capacityScale = v128.load64_splat(grid, GRID_CAPACITY_SCALE);
  const amountA = amountAt(chunk, at);
  const amountB = amountAt(neighbor, facing);
  const heatA = heatAt(chunk, at);
  const heatB = heatAt(neighbor, facing);
  const open = f64x2.splat(barrier ? load<f64>(barrier) : 1);
  const perPascal = f64x2.mul(
    open,
    f64x2.pmin(quantaPerPascal(heatA, capacityScale), quantaPerPascal(heatB, capacityScale)),
  );
  const drop = f64x2.sub(
    pressureOf(amountA, heatA, pressureScale),
    pressureOf(amountB, heatB, pressureScale),
  );
  // A sleeping chunk's faces remember no flow.
  if (anyNonZero(requestedFlow(zero(), perPascal, drop, v128.load64_splat(grid, GRID_FLOW_GAIN))))
    return true;
  let most = zero();
  let least = zero();
  // The awake chunk has been given an array for every gas at its open seams, so its list is complete.
  for (let gas = pointerAt(chunk, CHUNK_GASES); gas < gasesEnd(chunk); gas += GAS_BYTES) {
    const theirs = findAmounts(neighbor, load<i32>(gas, GAS_ID));
    const fractionA = share(v128.load64_splat(pointerAt(gas, GAS_AMOUNTS) + at), amountA);
    const fractionB = theirs ? share(v128.load64_splat(theirs + facing), amountB) : zero();
    const coefficient = v128.load64_splat(gas, GAS_DIFFUSION);
    const moved = diffused(
      coefficient,
      f64x2.sub(fractionA, fractionB),
      f64x2.mul(open, f64x2.pmin(amountA, amountB)),
    );
    most = f64x2.pmax(most, moved);
    least = f64x2.pmin(least, moved);
  }
  return anyNonZero(most) && anyNonZero(least);
}

function wouldConduct(chunk: usize, at: usize, neighbor: usize, facing: usize, barrier: usize): bool {
  const drop = f64x2.sub(temperatureOf(heatAt(chunk, at)), temperatureOf(heatAt(neighbor, facing)));
  let capacity = f64x2.pmin(capacityAt(chunk, at), capacityAt(neighbor, facing));
  if (barrier) capacity = capacityAcrossBarrier(pointerAt(chunk, CHUNK_GRID), barrier, capacity);
  return f64x2.extract_lane(conducted(capacity, drop), 0) !== 0;
}

/** Whether the next flow substep, or the next conduction, would do anything on the seam to a sleeping neighbour. */
export function disturbsNeighbor(chunk: usize, sideIndex: i32, byConduction: bool): bool {
  const side = pointerAt(chunk, CHUNK_GRID) + GRID_SIDES + sideIndex * SIDE_BYTES;
  const neighbor = pointerAt(chunk, CHUNK_NEIGHBORS + 4 * sideIndex);
  const start = pointerAt(side, SIDE_LIST);
  const end = start + pointerAt(side, SIDE_COUNT) * 4;
  const ownCells = pointerAt(chunk, CHUNK_CELLS);
  const theirCells = pointerAt(neighbor, CHUNK_CELLS);
  const toNeighbor = pointerAt(side, SIDE_TO_NEIGHBOR);
  const barriers = pointerAt(chunk, CHUNK_BARRIERS);
  const toFace =
    (sideIndex >> 1) * pointerAt(pointerAt(chunk, CHUNK_GRID), GRID_ARRAY_BYTES) +
    (sideIndex & 1 ? 0 : pointerAt(side, SIDE_TO_HALO));
  for (let entry = start; entry < end; entry += 4) {
    const at = load<usize>(entry);
    const facing = at + toNeighbor;
    if (load<i32>(ownCells + (at >> 1)) === SOLID || load<i32>(theirCells + (facing >> 1)) === SOLID)
      continue;
    const barrier = barriers ? barriers + toFace + at : 0;
    if (
      byConduction
        ? wouldConduct(chunk, at, neighbor, facing, barrier)
        : wouldFlow(chunk, at, neighbor, facing, barrier)
    )
      return true;
  }
  return false;
}
