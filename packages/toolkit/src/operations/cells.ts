import { Int3 } from '@orrery/maths';
import * as z from 'zod/mini';
import { type CellPosition, toInt3, voxel } from '../shapes.js';
import { refuse, type Shape } from './operation.js';

/** Two opposite corners, both inside it. */
export interface Box {
  readonly min: CellPosition;
  /** Default: `min`. */
  readonly max?: CellPosition | undefined;
}

export const box = (): Shape<Box> => ({ min: voxel(), max: z.optional(voxel()) });

export function cornersOf({ min, max = min }: Box): { min: Int3; max: Int3 } {
  return { min: Int3.min(toInt3(min), toInt3(max)), max: Int3.max(toInt3(min), toInt3(max)) };
}

/** Every cell of a box, in order of z, y and x. */
export function cellsIn(corners: Box, limit: number): Int3[] {
  const { min, max } = cornersOf(corners);
  const size = Int3.add(Int3.sub(max, min), Int3.create(1, 1, 1));
  const length = size.x * size.y * size.z;
  if (length > limit) refuse(`the box has ${length} cells, and the limit is ${limit}`, 'limit-exceeded');
  return Array.from({ length }, (_, index) => Int3.add(min, Int3.fromIndex(index, size)));
}

/** A list of cells, or a box of them. */
export interface Cells extends Partial<Box> {
  readonly positions?: readonly CellPosition[] | undefined;
}

const MAX_SAMPLES = 65_536;

export const cellsShape = (): Shape<Cells> => ({
  positions: z.optional(z.array(voxel()).check(z.maxLength(MAX_SAMPLES))),
  ...box(),
  min: z.optional(voxel()),
});

export function listCells({ positions, min, max }: Cells): Int3[] {
  if (!positions === !min) refuse('give either positions, or min and max');
  return positions?.map(toInt3) ?? cellsIn({ min: min!, max }, MAX_SAMPLES);
}
