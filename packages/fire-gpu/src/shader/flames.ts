/** Heat, water, ignition and burn-down. */
export const flames = /* wgsl */ `
// The 27 cells around and including one, as a bit each: bit 13 + dx + 3 dy + 9 dz.
struct Surroundings { flames: u32, barriers: u32, hasGas: bool }

const CENTRE = 13;
const FACES = 0x415410u;

fn offsetOf(bit: i32) -> vec3i {
  let z = (bit * 57) >> 9u;
  let rows = (bit * 43) >> 7u;
  return vec3i(bit - 3 * rows, rows - 3 * z, z) - 1;
}

fn lookAround(at: vec3i) -> Surroundings {
  var flames = 0u;
  var barriers = 0u;
  var seen = 0u;
  for (var bit = 0; bit < 27; bit++) {
    let state = stateAt(at + offsetOf(bit));
    let isBarrier = ((state & (TERRAIN | FUEL)) == TERRAIN) | ((state & WATER) == WATER);
    flames |= u32(isBurning(state)) << u32(bit);
    barriers |= u32(isBarrier) << u32(bit);
    seen |= state;
  }
  let others = ~(1u << u32(CENTRE));
  return Surroundings(flames & others, barriers & others, (seen & (SMOKE | STEAM)) != 0u);
}

fn firebreaksAround(at: vec3i) -> u32 {
  var found = 0u;
  // Only faces and edges lie between a cell and a flame.
  for (var rest = 0x2ebdebau; rest != 0u; rest &= rest - 1u) {
    let bit = firstTrailingBit(rest);
    let other = at + offsetOf(i32(bit));
    let environment = environmentAt(select(0, indexOf(other), isInside(other)));
    found |= u32(spreadResistanceOf(environment) == 15) << bit;
  }
  return found;
}

// A flame reaches round an edge or corner only along open faces, so even a diagonal wall is tight.
fn hasPath(offset: vec3i, barriers: u32) -> bool {
  let steps = offset * vec3i(1, 3, 9);
  let flame = CENTRE + steps.x + steps.y + steps.z;
  let open = vec3u(~barriers | (1u << u32(flame)));
  let first = open >> vec3u(CENTRE + steps);
  let second = open >> vec3u(flame - steps);
  return any((first & (second.yzx | second.zxy) & vec3u(1u)) != vec3u(0u));
}

// In 256ths of a level.
fn heatFromFlames(at: vec3i, around: Surroundings, wind: vec2i) -> i32 {
  var barriers = around.barriers;
  if (u.hasFirebreaks == 1 && (around.flames & ~FACES) != 0u) { barriers |= firebreaksAround(at); }
  let bias = windBiasAt(at, wind);
  // From below, from the same layer and from above, in per cent of sixths. Dividing once keeps the loop cheap.
  var sums = vec3i(0);
  for (var rest = around.flames; rest != 0u; rest &= rest - 1u) {
    let offset = offsetOf(i32(firstTrailingBit(rest)));
    let axes = dot(offset, offset);
    let sixths = select(5 - axes, 6, axes == 1) * i32(hasPath(offset, barriers));
    let percent = windPercent(bias, -offset.xy);
    sums += heatOf(planes[indexOf(at + offset)]) * sixths * percent * vec3i(vec3i(-1, 0, 1) == offset.zzz);
  }
  let levels = sums * u.spread / 600;
  let slopePercent = 100 + u.slopeEffect;
  return levels.x * slopePercent / 100 + levels.y + levels.z * 100 / slopePercent;
}

// The cell's heat after spread, embers, cooling and rising hot air, but before water and its own flame.
fn warm(at: vec3i, index: i32, state: u32, around: Surroundings, hasEmber: bool, rounding: i32) -> i32 {
  let environment = environmentAt(index);
  let admitted = 15 - spreadResistanceOf(environment);
  var gain = select(0, u.emberHeat * 256, hasEmber);
  if (around.flames != 0u) { gain += heatFromFlames(at, around, windIn(environment)); }
  let loss = u.cooling + u.heatLossCooling * heatLossOf(state) + u.heatCooling * heatOf(state);
  let heat = (heatOf(state) * 256 + gain * admitted / 15 - loss + rounding) >> 8u;
  let below = stateAt(at - UP);
  let plume = select((heatOf(below) - u.plumeLoss) * admitted / 15, 0, isSolid(below));
  return clamp(max(heat, plume), 0, 15);
}

struct Combustion { state: u32, hasBurnt: bool, fuelBurnt: i32, hasBoiled: bool }

fn combust(old: u32, material: u32, warmed: i32, rolls: vec4i) -> Combustion {
  let kind = materialClassOf(material);
  let water = waterOf(old);
  let flammability = flammabilityOf(old);
  let isStandingWater = kind == CLASS_WATER || kind == CLASS_BADWATER;
  let boils = water > 0 && !isStandingWater && rolls.y < warmed * u.evaporation;

  var heat = max(0, warmed - water * u.waterCooling);
  let threshold = max(1, u.ignitionPoint - flammability + water * u.waterPenalty);
  let burns = fuelOf(old) > 0 && water < 3 && heat >= threshold;
  if (burns) { heat = min(15, heat + u.burnHeat + flammability); }
  let fuelBurnt = i32(burns && rolls.z < u.burnChance + u.burnPressure * (heat + 2 * flammability));
  let fuel = fuelOf(old) - fuelBurnt;

  var state = fuelSet(heatSet(waterSet(old, water - i32(boils)), heat), fuel);
  state = burningSet(state, i32(burns && fuel > 0));
  if (burns && fuel == 0) {
    // What has burnt away leaves a gap, but the ground stays.
    state &= ~select(FLAMMABILITY | TERRAIN, FLAMMABILITY, kind == CLASS_TERRAIN || kind == CLASS_INFRASTRUCTURE);
  }
  return Combustion(state, burns, fuelBurnt, boils);
}
`;
