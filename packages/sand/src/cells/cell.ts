import * as bits from './bits.js';

/** Cells along each side of a chunk. Chunk (x, y) begins at cell (64·x, 64·y). */
export const SAND_CHUNK_SIZE: number = bits.CHUNK_SIZE;

/** Reads the 32-bit words that `readRegion` and `getCell` return. An empty cell is 0. */
export const SandCell = {
  /** An index into `world.materials`. */
  material(cell: number): number {
    return cell & bits.MATERIAL_MASK;
  },
  /** An index into its material's `palette`. */
  color(cell: number): number {
    return (cell >>> bits.COLOR_SHIFT) & bits.SHADE_MAX;
  },
  /** From 0 to 63. The cell's brightness is `1 - darken / 64`. */
  darken(cell: number): number {
    return (cell >>> bits.DARKEN_SHIFT) & bits.SHADE_MAX;
  },
  isFalling(cell: number): boolean {
    return (cell & bits.FALLING) !== 0;
  },
  /** Whether it is falling or running sideways. */
  isMoving(cell: number): boolean {
    return (cell & bits.MODE_MASK) !== 0;
  },
};
