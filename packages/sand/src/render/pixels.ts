// A pixel is a signed 32-bit word whose bytes in memory are red, green, blue and alpha.

/** Each from 0 to 1. */
type Rgb = readonly [red: number, green: number, blue: number];

export const OPAQUE: number = 0xff000000 | 0;

/** From `#rrggbb` or `#rrggbbaa`. */
export function parsePixel(color: string): number {
  const byte = (at: number): number => Number.parseInt(color.slice(at, at + 2) || 'ff', 16);
  return byte(1) | (byte(3) << 8) | (byte(5) << 16) | (byte(7) << 24);
}

export function parseRgb(color: string): Rgb {
  const pixel = parsePixel(color);
  return [(pixel & 255) / 255, ((pixel >> 8) & 255) / 255, ((pixel >> 16) & 255) / 255];
}

/** `gain` is in 256ths. It keeps the alpha. */
export function brighten(pixel: number, gain: number): number {
  const red = Math.min(255, ((pixel & 255) * gain) >> 8);
  const green = Math.min(255, (((pixel >> 8) & 255) * gain) >> 8);
  const blue = Math.min(255, (((pixel >> 16) & 255) * gain) >> 8);
  return (pixel & OPAQUE) | (blue << 16) | (green << 8) | red;
}

/** `share` of the way, in 256ths, on all four channels. */
export function mix(from: number, to: number, share: number): number {
  const rest = 256 - share;
  const redBlue = (Math.imul(from & 0xff00ff, rest) + Math.imul(to & 0xff00ff, share)) >>> 8;
  const greenAlpha = Math.imul((from >>> 8) & 0xff00ff, rest) + Math.imul((to >>> 8) & 0xff00ff, share);
  return (redBlue & 0xff00ff) | (greenAlpha & ~0xff00ff);
}

/** `share` is in 256ths. */
export function fade(pixel: number, share: number): number {
  return (pixel & 0xffffff) | ((((pixel >>> 24) * share) >> 8) << 24);
}
