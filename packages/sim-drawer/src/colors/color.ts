/** sRGB, each channel from 0 to 255. */
export type Color = readonly [red: number, green: number, blue: number];

/** An opaque colour as one word, whose bytes in memory are red, green, blue and alpha. */
export function packColor([red, green, blue]: Color): number {
  return (0xff000000 | (blue << 16) | (green << 8) | red) >>> 0;
}

/** The first six of Okabe and Ito's colours, which stay apart under each kind of colour blindness. */
export const categoryColors: readonly Color[] = [
  [230, 159, 0],
  [86, 180, 233],
  [0, 158, 115],
  [240, 228, 66],
  [213, 94, 0],
  [204, 121, 167],
];
