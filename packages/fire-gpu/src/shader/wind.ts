/**
 * Wind drives a flame's heat into the one neighbour downwind and takes it from the others, so a burn grows long and
 * narrow. Weighting all eight by their angle would speed up the downwind diagonals too, and those widen the burn.
 */
export const wind = /* wgsl */ `
// The step to the neighbour downwind, and the wind's effect in per cent.
struct Draught { downwind: vec2i, strength: i32 }

// A wind between an axis and a diagonal takes the two steps in turn, as Bresenham's line does.
fn draughtAt(at: vec3i, wind: vec2i) -> Draught {
  let isAlongX = abs(wind.x) >= abs(wind.y);
  let major = max(abs(wind.x), abs(wind.y));
  let minor = min(abs(wind.x), abs(wind.y));
  if (major == 0) { return Draught(); }
  let isDiagonal = (select(at.y, at.x, isAlongX) * minor) % major < minor;
  // The vector's length, to within 1 m/s: 106 / 256 is the square root of 2, less 1.
  let speed = major + ((minor * minor * 106 / major + 128) >> 8u);
  return Draught(sign(wind) * vec2i(vec2(isAlongX || isDiagonal, !isAlongX || isDiagonal)), speed * u.windEffect);
}

// The share of a flame's heat, in per cent, that travels one horizontal step.
fn windPercent(draught: Draught, stride: vec2i) -> i32 {
  let along = dot(draught.downwind, stride);
  var quarters = select(select(-4, -2, along == 0), -1, along > 0);
  if (all(stride == draught.downwind)) { quarters = 8 + 4 * along; }
  return select(max(25, 100 + ((draught.strength * quarters) >> 2u)), 100, all(stride == vec2i(0)));
}
`;
