/** An ember rises, flies downwind until it hits something, and drops. It passes through open faces only. */
export const embers = /* wgsl */ `
const NOWHERE = -1;
const EMBER_LIFT = 2;
const EMBER_DROP = 8;

fn stopsEmber(state: u32) -> bool { return (state & (TERRAIN | FUEL | WATER)) != 0u; }

// The index of the fuel that this flame's ember lands on in this tick, if it throws one.
fn throwEmber(start: vec3i, index: i32) -> i32 {
  let wind = windIn(environmentAt(index));
  let speed = max(abs(wind.x), abs(wind.y));
  let dice = roll(index, u.emberKey);
  if (speed < u.emberMinWind || i32(dice & 4095u) >= speed * u.emberChance) { return NOWHERE; }
  let reach = 2 + ((i32((dice >> 12u) & 255u) * (1 + u.emberRange * speed / 15)) >> 8u);
  let scatter = 2 * vec2i((vec2u(dice) >> vec2u(20u, 24u)) & vec2u(15u)) - 15;
  let heading = 48 * wind + speed * scatter;

  var at = start;
  for (var lift = 0; lift < EMBER_LIFT && !stopsEmber(stateAt(at + UP)); lift++) { at += UP; }
  var flown = vec2i(0);
  loop {
    // The axis that lags behind the heading goes next.
    let lag = (2 * flown + 1) * abs(heading.yx);
    let stride = select(vec2i(0, 1), vec2i(1, 0), lag.x < lag.y);
    flown += stride;
    at += vec3i(stride * sign(heading), 0);
    if (stopsEmber(stateAt(at)) || max(flown.x, flown.y) >= reach) { break; }
  }
  for (var drop = 0; drop < EMBER_DROP && !stopsEmber(stateAt(at)); drop++) { at -= UP; }
  return select(NOWHERE, indexOf(at), fuelOf(stateAt(at)) > 0);
}
`;
