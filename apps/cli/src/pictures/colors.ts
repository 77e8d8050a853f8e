export type Color = readonly [red: number, green: number, blue: number];

export const PAPER: Color = [32, 35, 46];
export const INK: Color = [232, 234, 240];

// Five stops of the viridis scale, whose lightness rises steadily, so that colour-blind people can read it.
const STOPS: readonly Color[] = [
  [68, 1, 84],
  [59, 82, 139],
  [33, 145, 140],
  [94, 201, 98],
  [253, 231, 37],
];

/** From dark at 0 to bright at 1. */
export function rampColor(fraction: number): Color {
  const place = Math.min(1, Math.max(0, fraction)) * (STOPS.length - 1);
  const stop = Math.min(Math.floor(place), STOPS.length - 2);
  const blend = (channel: 0 | 1 | 2): number =>
    Math.round(STOPS[stop]![channel] + (STOPS[stop + 1]![channel] - STOPS[stop]![channel]) * (place - stop));
  return [blend(0), blend(1), blend(2)];
}
