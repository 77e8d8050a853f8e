import { WORKGROUP_SIZE } from './prelude.js';

export const passNames = ['commit', 'swap', 'edit', 'survey', 'advance'] as const;
export type PassName = (typeof passNames)[number];

/**
 * The entry points, in the order in which a step runs them. `advance` only lists its results, and the next step commits
 * them. So the list is the second buffer, the planes always equal the published tick, and a step is dropped by not
 * committing it.
 */
export const passes = (): string => /* wgsl */ `
@compute @workgroup_size(${WORKGROUP_SIZE})
fn commit(@builtin(global_invocation_id) id: vec3u) {
  if (i32(id.x) >= u.commitCount) { return; }
  let delta = deltas[u.commitOffset + i32(id.x)];
  let index = i32(delta.x & 0xffffffu);
  planes[index] = delta.y;
  planes[u.cellCount + index] = burnHistorySet(materialAt(index), i32((delta.x >> 24u) & 15u));
  paint(positionOf(index), delta.y);
}

// Like commit, for a step that is not published yet: it paints nothing, and running it again undoes it.
@compute @workgroup_size(${WORKGROUP_SIZE})
fn swap(@builtin(global_invocation_id) id: vec3u) {
  if (i32(id.x) >= u.commitCount) { return; }
  let delta = deltas[u.commitOffset + i32(id.x)];
  let index = i32(delta.x & 0xffffffu);
  let material = materialAt(index);
  deltas[u.commitOffset + i32(id.x)] = vec2u((delta.x & 0xf0ffffffu) | (u32(burnHistoryOf(material)) << 24u), planes[index]);
  planes[index] = delta.y;
  planes[u.cellCount + index] = burnHistorySet(material, i32((delta.x >> 24u) & 15u));
}

@compute @workgroup_size(${WORKGROUP_SIZE})
fn edit(@builtin(global_invocation_id) id: vec3u) {
  if (i32(id.x) >= u.editCount) { return; }
  let cell = edits[id.x];
  planes[cell.index] = cell.state;
  planes[u.cellCount + cell.index] = cell.material;
  planes[2 * u.cellCount + cell.index] = cell.environment;
  planes[3 * u.cellCount + cell.index] = cell.targetId;
  paint(positionOf(cell.index), cell.state);
}

// Visits the last frontier and the edited cells, which between them hold all that is restless or has changed.
@compute @workgroup_size(${WORKGROUP_SIZE})
fn survey(@builtin(global_invocation_id) id: vec3u) {
  var index = i32(id.x);
  if (index >= select(u.previousCount + u.editCount, u.cellCount, u.surveysAll == 1)) { return; }
  if (u.surveysAll == 0) {
    if (index < u.previousCount) {
      index = frontier[u.previousOffset + index];
    } else {
      index = edits[index - u.previousCount].index;
    }
  }
  let at = positionOf(index);
  if (u.surveysAll == 1) { paint(at, planes[index]); }
  wakeAround(at, index, planes[index]);
}

@compute @workgroup_size(${WORKGROUP_SIZE})
fn advance(@builtin(global_invocation_id) id: vec3u) {
  var index = i32(id.x);
  if (u.stepsAll == 0) {
    if (id.x >= atomicLoad(&marks[FRONTIER_COUNT])) { return; }
    index = frontier[u.frontierOffset + index];
  }
  if (index >= u.cellCount) { return; }

  let at = positionOf(index);
  let old = planes[index];
  let material = materialAt(index);
  let around = lookAround(at);
  let rolls = rollBytes(index, u.flameKey);
  let combustion = combust(old, material, warm(at, index, old, around, takeMarks(index), rolls.x), rolls);
  var gas = Gas();
  if (around.hasGas) { gas = moveGas(at, index); }
  var state = withGas(combustion.state, gas, material, combustion);
  state = withAsh(state, at, index, old, combustion.fuelBurnt * ashFrom(material, fuelOf(old)));
  if (state == old) { return; }

  let history = min(15, burnHistoryOf(material) + combustion.fuelBurnt);
  let place = i32(atomicAdd(&marks[DELTA_COUNT], 1u));
  if (place >= u.slotLength) { return; }
  deltas[u.slotOffset + place] = vec2u(u32(index | (history << 24u) | (combustion.fuelBurnt << 28u)), state);
}
`;
