/** Ash forms where fuel burns, and falls a cell a tick until it rests on a solid or on a full cell. */
export const ash = /* wgsl */ `
fn falling(upper: u32, lower: u32) -> i32 {
  return select(min(ashOf(upper), 7 - ashOf(lower)), 0, isSolid(lower));
}

// The least contamination of ash that lies here: that of the cell itself, or of the ground under it.
fn groundContamination(at: vec3i, index: i32) -> i32 {
  let material = materialAt(index);
  if (ashQualityOf(material) == QUALITY_TAINTED) { return 7; }
  let isGrounded = at.z > 0 && isSolid(stateAt(at - UP));
  let soil = select(0, soilContaminationOf(materialAt(max(0, index - layerSize()))), isGrounded);
  return max(max(smokeContaminationFrom(material), soilContaminationOf(material)), soil);
}

// All of a cell's fuel gives its strength in sixteenths, rounded up, with the last unit always giving some.
fn ashFrom(material: u32, fuel: i32) -> i32 {
  let strength = select(ashStrengthOf(material), 0, ashQualityOf(material) == QUALITY_NONE);
  return ((fuel * strength + 15) >> 4u) - (((fuel - 1) * strength + 15) >> 4u);
}

fn withAsh(state: u32, at: vec3i, index: i32, old: u32, made: i32) -> u32 {
  let above = stateAt(at + UP);
  let arrived = falling(above, old);
  let kept = ashOf(old) - falling(old, stateAt(at - UP));
  let ash = min(7, kept + arrived + made);
  var contamination = max(select(0, ashContaminationOf(old), kept > 0), select(0, ashContaminationOf(above), arrived > 0));
  if (ash > 0) { contamination = max(contamination, groundContamination(at, index)); }
  return ashContaminationSet(ashSet(state, ash), contamination);
}

// Whether withAsh would change this cell or the one below, even without a fire.
fn isAshUnsettled(at: vec3i, index: i32, state: u32) -> bool {
  if ((state & (ASH | ASH_CONTAMINATION)) == 0u) { return false; }
  return ashOf(state) == 0 || falling(state, stateAt(at - UP)) > 0 || groundContamination(at, index) > ashContaminationOf(state);
}
`;
