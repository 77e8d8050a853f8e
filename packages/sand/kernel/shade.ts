// A new cell's colour comes from its material's tiled texture, or else from a hash of its place.
import { COLOR_SHIFT, DARKEN_SHIFT, EMPTY } from '../src/cells/bits';
import {
  MATERIAL_BYTES,
  MATERIAL_COLORS,
  MATERIAL_NOISE,
  MATERIAL_TEXTURE,
  MATERIAL_TEXTURE_HEIGHT,
  MATERIAL_TEXTURE_WIDTH,
  RULES_MATERIALS,
} from '../src/stepping/records';
import { mix, seedOfRow, X_STRIDE } from './random';

// @inline
function wrap(value: i32, period: i32): i32 {
  return ((value % period) + period) % period;
}

/** A new cell, with the colour and darkening that it keeps for life. */
export function createCell(rules: usize, material: u32, x: i32, y: i32, seed: u32): u32 {
  if (material === EMPTY) return 0;
  const record = rules + RULES_MATERIALS + material * MATERIAL_BYTES;
  const random = mix(seedOfRow(~seed, y) + <u32>x * X_STRIDE);
  const darken = ((random >> 16) * (load<u32>(record, MATERIAL_NOISE) + 1)) >> 16;
  let color = ((random & 0xffff) * load<u32>(record, MATERIAL_COLORS)) >> 16;
  const texture = load<usize>(record, MATERIAL_TEXTURE);
  if (texture) {
    const width = load<i32>(record, MATERIAL_TEXTURE_WIDTH);
    color = load<u8>(texture + wrap(y, load<i32>(record, MATERIAL_TEXTURE_HEIGHT)) * width + wrap(x, width));
  }
  return material | (color << COLOR_SHIFT) | (darken << DARKEN_SHIFT);
}
