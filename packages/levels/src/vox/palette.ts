/** The colours of a file that has none: a cube of six levels without black, then ramps of red, green, blue and grey. */
export function createDefaultPalette(): Uint8Array {
  const cube = [255, 204, 153, 102, 51, 0];
  const ramp = [238, 221, 187, 170, 136, 119, 85, 68, 34, 17];
  const colors = [
    ...cube.flatMap((red) => cube.flatMap((green) => cube.map((blue) => [red, green, blue]))).slice(0, -1),
    ...ramp.map((level) => [level, 0, 0]),
    ...ramp.map((level) => [0, level, 0]),
    ...ramp.map((level) => [0, 0, level]),
    ...ramp.map((level) => [level, level, level]),
  ];
  return Uint8Array.from([0, 0, 0, 0, ...colors.flatMap((color) => [...color, 255])]);
}
