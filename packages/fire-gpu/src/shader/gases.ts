/**
 * Smoke and steam. They move in three stages: up, along x, along y. In each, both cells of a face work out the same
 * transfer from the same numbers, so nothing is made or lost, and nothing enters a solid.
 */
export const gases = /* wgsl */ `
// Amounts are (smoke, steam).
struct Gas { amounts: vec2i, contamination: i32, isOpen: bool }

fn amountsIn(state: u32) -> vec2i { return vec2i(smokeOf(state), steamOf(state)); }

fn rising(lower: u32, upper: u32, lowerIndex: i32) -> vec2i {
  let offered = (amountsIn(lower) * vec2i(u.smokeRise, u.steamRise) + rollBytes(lowerIndex, u.riseKey).xy) >> vec2u(8u);
  return select(min(offered, 7 - amountsIn(upper)), vec2i(0), isSolid(upper));
}

// Smoke keeps the worst contamination of all that has entered it.
fn receive(gas: Gas, gain: vec2i, loss: vec2i, contamination: i32) -> Gas {
  let worst = max(select(0, gas.contamination, gas.amounts.x > loss.x), select(0, contamination, gain.x > 0));
  return Gas(gas.amounts + gain - loss, worst, gas.isOpen);
}

fn afterRising(at: vec3i) -> Gas {
  let state = stateAt(at);
  let below = stateAt(at - UP);
  let gas = Gas(amountsIn(state), smokeContaminationOf(state), !isSolid(state));
  if (((state | below) & (SMOKE | STEAM)) == 0u) { return gas; }
  let above = select(stateAt(at + UP), 0u, u.openSky == 1 && at.z == u.depth - 1);
  let index = indexOf(at);
  return receive(gas, rising(below, state, index - layerSize()), rising(state, above, index), smokeContaminationOf(below));
}

// The gas of the cell at "at", after trading with its partner, which lies "towards" along one axis.
fn afterDrifting(at: vec3i, towards: vec3i, own: Gas, partner: Gas) -> Gas {
  if (all(own.amounts + partner.amounts == vec2i(0)) || !isInside(at + towards)) { return own; }
  let isFirst = towards.x + towards.y > 0;
  let first = indexOf(select(at + towards, at, isFirst));
  let drift = u.gasDrift * dot(windIn(environmentAt(first)), towards.xy);
  let leaving = own.amounts * select(0, min(256, u.gasDiffusion + max(0, drift)), partner.isOpen);
  let coming = partner.amounts * select(0, min(256, u.gasDiffusion + max(0, -drift)), own.isOpen);
  // The pair's first cell rounds, and the second takes the negative.
  let rolls = rollBytes(first, u.driftKey);
  let side = select(-1, 1, isFirst);
  let wanted = side * ((side * (leaving - coming) + select(rolls.zw, rolls.xy, towards.x != 0)) >> vec2u(8u));
  let net = clamp(wanted, -min(partner.amounts, 7 - own.amounts), min(own.amounts, 7 - partner.amounts));
  return receive(own, max(-net, vec2i(0)), max(net, vec2i(0)), partner.contamination);
}

// Each line of cells along an axis pairs off one way or the other. A fixed rhythm would comb smoke into stripes.
fn towardsPartner(at: vec3i, axis: vec3i) -> vec3i {
  let phase = i32(roll(indexOf(at * (1 - axis)), u.driftKey + 1 + axis.y) >> 31u);
  return axis * (1 - 2 * ((dot(at, axis) + phase) & 1));
}

fn afterDriftingAlongX(at: vec3i) -> Gas {
  let towards = towardsPartner(at, vec3i(1, 0, 0));
  return afterDrifting(at, towards, afterRising(at), afterRising(at + towards));
}

fn moveGas(at: vec3i, index: i32) -> Gas {
  let towards = towardsPartner(at, vec3i(0, 1, 0));
  let moved = afterDrifting(at, towards, afterDriftingAlongX(at), afterDriftingAlongX(at + towards));
  let fades = vec2i(rollBytes(index, u.riseKey).zw < vec2i(u.smokeFade, u.steamFade));
  return receive(moved, vec2i(0), min(fades, moved.amounts), 0);
}

fn smokeContaminationFrom(material: u32) -> i32 {
  let behaviour = contaminationBehaviorOf(material);
  if (behaviour == BEHAVIOUR_TAINTED_SOURCE || behaviour >= BEHAVIOUR_FAIL_CLOSED) { return 7; }
  return select(soilContaminationOf(material), 0, behaviour == BEHAVIOUR_NONE);
}

fn withGas(state: u32, moved: Gas, material: u32, combustion: Combustion) -> u32 {
  let made = vec2i(select(0, u.smokeYield, combustion.hasBurnt), select(0, u.steamYield, combustion.hasBoiled));
  let gas = receive(moved, made, vec2i(0), smokeContaminationFrom(material));
  let amounts = min(gas.amounts, vec2i(7));
  return smokeContaminationSet(steamSet(smokeSet(state, amounts.x), amounts.y), gas.contamination);
}
`;
