/**
 * Wind drives a flame's heat into the one neighbour downwind and takes it from the others, so a burn grows long and
 * narrow. Weighting all eight by their angle would speed up the downwind diagonals too, and those widen the burn.
 */
export const wind = /* wgsl */ `
// The step to the neighbour downwind, and the wind's effect in per cent.
struct WindBias { downwind: vec2i, strength: i32 }

// A wind between an axis and a diagonal takes the two steps in turn, as Bresenham's line does.
fn windBiasAt(at: vec3i, wind: vec2i) -> WindBias {
  let isAlongX = abs(wind.x) >= abs(wind.y);
  let major = max(abs(wind.x), abs(wind.y));
  let minor = min(abs(wind.x), abs(wind.y));
  if (major == 0) { return WindBias(); }
  let isDiagonal = (select(at.y, at.x, isAlongX) * minor) % major < minor;
  // The vector's length, to within 1 m/s: 106 / 256 is the square root of 2, less 1.
  let speed = major + ((minor * minor * 106 / major + 128) >> 8u);
  return WindBias(sign(wind) * vec2i(vec2(isAlongX || isDiagonal, !isAlongX || isDiagonal)), speed * u.windEffect);
}

// The share of a flame's heat, in per cent, that travels one horizontal step.
fn windPercent(bias: WindBias, stride: vec2i) -> i32 {
  let along = dot(bias.downwind, stride);
  var quarters = select(select(-4, -2, along == 0), -1, along > 0);
  if (all(stride == bias.downwind)) { quarters = 8 + 4 * along; }
  return select(max(25, 100 + ((bias.strength * quarters) >> 2u)), 100, all(stride == vec2i(0)));
}
`;
