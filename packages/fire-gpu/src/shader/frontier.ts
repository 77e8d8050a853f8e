import { COUNTER_WORDS, WORKGROUP_SIZE } from './prelude.js';

/**
 * The frontier holds every cell that the rules could change in this step. It is a function of the state alone: each
 * cell that is hot, in flames or holds gas or loose ash wakes the cells that it can reach.
 */
export const frontier = (): string => /* wgsl */ `
const FRONTIER_COUNT = 0;
const DELTA_COUNT = 1;
const WORKGROUP_COUNT = 2;

fn awakeWordOf(index: i32) -> i32 { return ${COUNTER_WORDS} + (index >> 5u); }
fn emberWordOf(index: i32) -> i32 { return awakeWordOf(index) + ((u.cellCount + 31) >> 5u); }
fn bitOf(index: i32) -> u32 { return 1u << u32(index & 31); }
fn workgroupsFor(count: u32) -> u32 { return (count + ${WORKGROUP_SIZE - 1}u) / ${WORKGROUP_SIZE}u; }

// Wakes the cells first to last, which share a word of marks. Whoever sets a cell's bit lists the cell.
fn wakeRun(first: i32, last: i32) {
  let run = (bitOf(last) << 1u) - bitOf(first);
  if ((atomicLoad(&marks[awakeWordOf(first)]) & run) == run) { return; }
  var fresh = run & ~atomicOr(&marks[awakeWordOf(first)], run);
  let count = countOneBits(fresh);
  var place = atomicAdd(&marks[FRONTIER_COUNT], count);
  if (workgroupsFor(place + count) > workgroupsFor(place)) { atomicMax(&marks[WORKGROUP_COUNT], workgroupsFor(place + count)); }
  for (; fresh != 0u; fresh &= fresh - 1u) {
    frontier[u.frontierOffset + i32(place)] = (first & ~31) + i32(firstTrailingBit(fresh));
    place++;
  }
}

fn wakeBox(lowest: vec3i, highest: vec3i) {
  let low = max(lowest, vec3i(0));
  let high = min(highest, vec3i(u.width, u.height, u.depth) - 1);
  for (var z = low.z; z <= high.z; z++) {
    for (var y = low.y; y <= high.y; y++) {
      let last = indexOf(vec3i(high.x, y, z));
      for (var first = indexOf(vec3i(low.x, y, z)); first <= last; first = (first | 31) + 1) {
        wakeRun(first, min(last, first | 31));
      }
    }
  }
}

fn wakeAround(at: vec3i, index: i32, state: u32) {
  // Flames reach all round, gas goes up and sideways, and heat only up. Ash above may have lost its support.
  let sideways = (state & (BURNING | SMOKE | SMOKE_CONTAMINATION | STEAM)) != 0u;
  let down = isBurning(state) || isAshUnsettled(at, index, state);
  let up = sideways || heatOf(state) > 0 || isAshUnsettled(at + UP, index + layerSize(), stateAt(at + UP));
  if (up || down) { wakeBox(at - vec3i(vec3(sideways, sideways, down)), at + vec3i(vec3(sideways, sideways, up))); }
  if (!isBurning(state)) { return; }
  let landing = throwEmber(at, index);
  if (landing == NOWHERE) { return; }
  atomicOr(&marks[emberWordOf(landing)], bitOf(landing));
  wakeRun(landing, landing);
}

// Clears the cell's marks for the next step, and returns whether an ember has landed on it.
fn takeMarks(index: i32) -> bool {
  atomicStore(&marks[awakeWordOf(index)], 0u);
  if ((atomicLoad(&marks[emberWordOf(index)]) & bitOf(index)) == 0u) { return false; }
  atomicAnd(&marks[emberWordOf(index)], ~bitOf(index));
  return true;
}
`;
