import { Int3 } from '@orrery/maths';
import type { VoxInstance } from './world.js';

/** Where the x, y and z axes point after a turn or a mirroring. */
export type Axes = VoxInstance['axes'];

export interface Pose {
  readonly axes: Axes;
  readonly translation: Int3;
}

export const UNROTATED_CODE = 4;

/**
 * A code packs a matrix with one entry of ±1 in each row: two bits each for the columns of the first two rows'
 * entries, then a sign bit for each row. Returns undefined for a code that is no such matrix.
 */
export function unpackRotation(code: number): Axes | undefined {
  const [first, second] = [code & 3, (code >> 2) & 3];
  if (code < 0 || code > 127 || first === 3 || second === 3 || first === second) return undefined;
  const columns = [first, second, 3 - first - second];
  const axis = (column: number): Int3 =>
    Int3.create(...columns.map((used, row) => (used !== column ? 0 : code & (16 << row) ? -1 : 1)));
  return [axis(0), axis(1), axis(2)];
}

export function rotate([a, b, c]: Axes, { x, y, z }: Int3): Int3 {
  // Adding 0 turns -0 into 0.
  return {
    x: a.x * x + b.x * y + c.x * z + 0,
    y: a.y * x + b.y * y + c.y * z + 0,
    z: a.z * x + b.z * y + c.z * z + 0,
  };
}

export function compose(parent: Pose, { axes: [a, b, c], translation }: Pose): Pose {
  return {
    axes: [rotate(parent.axes, a), rotate(parent.axes, b), rotate(parent.axes, c)],
    translation: Int3.add(parent.translation, rotate(parent.axes, translation)),
  };
}

/** The cell of a model's first voxel. A model turns about the cell corner at half its size, rounded down. */
export function positionOf({ axes, translation }: Pose, size: Int3): Int3 {
  const two = Int3.create(2, 2, 2);
  const doubledCentre = Int3.sub(Int3.create(1, 1, 1), Int3.mul(two, Int3.floorDiv(size, two)));
  return Int3.add(translation, Int3.floorDiv(rotate(axes, doubledCentre), two));
}
