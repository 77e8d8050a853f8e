// Heat conduction with Newton cooling, as one explicit (Jacobi) step in integers:
//
//   T' = trunc(T + Σ min(k, kₙ)·(Tₙ − T) − loss·T)      over the four neighbours n
//
// T is the difference from the ambient temperature. Each k is at most 1/8, which makes the update positive
// semi-definite, so it ends in a fixed point and the chunk can sleep. A heat source keeps its own temperature.
import { CHUNK_SIZE, MATERIAL_MASK } from '../src/cells/bits';
import {
  HEAT_CHANGED,
  HEAT_REMAINS,
  HEAT_ROW_BYTES,
  MATERIAL_REACTS_ABOVE,
  MATERIAL_REACTS_BELOW,
  PADDED_BYTES,
  PADDED_ROW_BYTES,
  RULES_THERMAL,
  SELF,
  TASK_EVENTS,
  TASK_HEAT,
  TASK_HEAT_RESULT,
  TASK_WAKE,
  THERMAL_SHIFT,
} from '../src/stepping/records';
import { addressOf, cellAt, recordOf, rules, task, y } from './row';

// @inline
function heatAddressOf(x: i32, row: i32): usize {
  const layer = load<usize>(task + ((SELF + (row >> 6) * 3 + (x >> 6)) << 2), TASK_HEAT);
  return layer + (row & 63) * HEAT_ROW_BYTES + ((x & 63) << 1);
}

// @inline
export function heatAt(x: i32, row: i32): i32 {
  return load<i16>(heatAddressOf(x, row));
}

/** Whether a reaction of this cell may need this temperature. */
// @inline
function isReactive(cell: u32, heat: i32): bool {
  const record = recordOf(cell);
  return heat >= load<i32>(record, MATERIAL_REACTS_ABOVE) || heat <= load<i32>(record, MATERIAL_REACTS_BELOW);
}

/** The columns of this row that heat or cold lets react. */
export function findReactive(): u64 {
  const cells = addressOf(0, y);
  const heats = heatAddressOf(0, y);
  let columns: u64 = 0;
  for (let x = 0; x < CHUNK_SIZE; x++) {
    const heat = <i32>load<i16>(heats + (x << 1));
    if (heat && isReactive(load<u32>(cells + (x << 2)), heat)) columns |= (<u64>1) << x;
  }
  return columns;
}

// @inline
function thermalOf(cell: u32): u32 {
  return load<u32>(rules + ((cell & MATERIAL_MASK) << 2), RULES_THERMAL);
}

/** Copies the thermal words, and `PADDED_BYTES` further on the temperatures, with a border of one cell. */
function gather(first: usize): void {
  for (let row = -1; row <= CHUNK_SIZE; row++) {
    const to = first + row * PADDED_ROW_BYTES;
    const cells = addressOf(0, row);
    const heats = heatAddressOf(0, row);
    for (let x = 0; x < CHUNK_SIZE; x++) store<u32>(to + (x << 2), thermalOf(load<u32>(cells + (x << 2))));
    for (let x = 0; x < CHUNK_SIZE; x += 4)
      v128.store(to + (x << 2), v128.load16x4_s(heats + (x << 1)), PADDED_BYTES);
    for (let x = -1; x <= CHUNK_SIZE; x += CHUNK_SIZE + 1) {
      store<u32>(to + (x << 2), thermalOf(cellAt(x, row)));
      store<i32>(to + (x << 2), heatAt(x, row), PADDED_BYTES);
    }
  }
}

// @inline
function inflow(neighbor: usize, conductance: v128, heat: v128): v128 {
  const theirs = v128.and(v128.load(neighbor), i32x4.splat(0xff));
  return i32x4.mul(i32x4.min_s(conductance, theirs), i32x4.sub(v128.load(neighbor, PADDED_BYTES), heat));
}

// @inline
function nextHeat(at: usize): v128 {
  const thermal = v128.load(at);
  const heat = v128.load(at, PADDED_BYTES);
  const conductance = v128.and(thermal, i32x4.splat(0xff));
  const loss = v128.and(i32x4.shr_u(thermal, 8), i32x4.splat(0xff));
  let sum = i32x4.mul(heat, i32x4.sub(i32x4.splat(1 << THERMAL_SHIFT), loss));
  sum = i32x4.add(sum, i32x4.add(inflow(at - 4, conductance, heat), inflow(at + 4, conductance, heat)));
  sum = i32x4.add(sum, inflow(at - PADDED_ROW_BYTES, conductance, heat));
  sum = i32x4.add(sum, inflow(at + PADDED_ROW_BYTES, conductance, heat));
  // Toward zero, so that cold fades as heat does.
  const bias = i32x4.shr_u(i32x4.shr_s(sum, 31), 32 - THERMAL_SHIFT);
  const source = i32x4.shr_s(thermal, 16);
  const isFree = i32x4.eq(source, i32x4.splat(0));
  return v128.or(source, v128.and(isFree, i32x4.shr_s(i32x4.add(sum, bias), THERMAL_SHIFT)));
}

// @inline
function wake(neighbor: i32, row: i32): void {
  const rows = task + TASK_WAKE + 8 * neighbor;
  store<u64>(rows, load<u64>(rows) | ((<u64>1) << row));
}

/** Writes the chunk's next temperatures over its events. A change keeps chunks awake by dirtying their top row. */
export function conduct(scratch: usize): void {
  const first = scratch + PADDED_ROW_BYTES + 16;
  const out = load<usize>(task, TASK_EVENTS);
  gather(first);
  let remaining = i32x4.splat(0);
  let everChanged: u64 = 0;
  for (let row = 0; row < CHUNK_SIZE; row++) {
    const to = out + row * HEAT_ROW_BYTES;
    let changed: u64 = 0;
    for (let x = 0; x < CHUNK_SIZE; x += 4) {
      const at = first + row * PADDED_ROW_BYTES + (x << 2);
      const next = nextHeat(at);
      v128.store64_lane(to + (x << 1), i16x8.narrow_i32x4_s(next, next), 0);
      remaining = v128.or(remaining, next);
      changed |= (<u64>i32x4.bitmask(i32x4.ne(next, v128.load(at, PADDED_BYTES)))) << x;
    }
    everChanged |= changed;
    if (changed && row === 0) wake(SELF - 3, 0);
    if (changed && row === CHUNK_SIZE - 1) wake(SELF + 3, 0);
    const cells = addressOf(0, row);
    for (; changed; changed &= changed - 1) {
      const x = <i32>ctz(changed);
      if (!isReactive(load<u32>(cells + (x << 2)), load<i16>(to + (x << 1)))) continue;
      wake(SELF, row);
      break;
    }
  }
  if (everChanged) wake(SELF, 0);
  if (everChanged & 1) wake(SELF - 1, 0);
  if (everChanged >> 63) wake(SELF + 1, 0);
  const result =
    (everChanged ? HEAT_CHANGED : 0) |
    (i32x4.bitmask(i32x4.ne(remaining, i32x4.splat(0))) ? HEAT_REMAINS : 0);
  store<i32>(task, result, TASK_HEAT_RESULT);
}
