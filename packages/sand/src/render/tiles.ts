/** Light is worked out for tiles of 4 by 4 cells. */
export const TILE_SHIFT = 2;
export const TILE_SIZE = 4;

/** Tiles of a sheet, from `left` and `top` up to but not including `right` and `bottom`. */
export interface TileBox {
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
}

export function grow({ left, top, right, bottom }: TileBox, by: number): TileBox {
  return { left: left - by, top: top - by, right: right + by, bottom: bottom + by };
}

/** Blurs a field of `channels` numbers a tile into `box` of `target`. It reads `radius` tiles beyond the box. */
export function blur(
  source: Float32Array,
  target: Float32Array,
  scratch: Float32Array,
  { columns, channels, radius }: { columns: number; channels: number; radius: number },
  { left, top, right, bottom }: TileBox,
): void {
  const stride = columns * channels;
  const [span, share] = [radius * channels, 1 / (2 * radius + 1) ** 2];
  for (let row = top - radius; row < bottom + radius; row++) {
    for (let channel = 0; channel < channels; channel++) {
      let at = row * stride + left * channels + channel;
      let sum = 0;
      for (let tap = at - span; tap < at + span; tap += channels) sum += source[tap]!;
      for (const end = row * stride + right * channels; at < end; at += channels) {
        sum += source[at + span]!;
        scratch[at] = sum;
        sum -= source[at - span]!;
      }
    }
  }
  const drop = radius * stride;
  for (let column = left * channels; column < right * channels; column++) {
    let at = top * stride + column;
    let sum = 0;
    for (let tap = at - drop; tap < at + drop; tap += stride) sum += scratch[tap]!;
    for (const end = bottom * stride; at < end; at += stride) {
      sum += scratch[at + drop]!;
      target[at] = sum * share;
      sum -= scratch[at - drop]!;
    }
  }
}
