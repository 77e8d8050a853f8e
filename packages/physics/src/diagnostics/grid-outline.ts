import type { Vec3 } from '@orrery/maths';
import type { GridState } from '../grids/store.js';

/** A larger grid is drawn as its bounds. */
const MAX_CELLS = 2 ** 20;
const AXES = ['x', 'y', 'z'] as const;

/** Reports the edges at which a grid's surface bends, as long runs, in cells from its corner. */
export function outlineGrid({ size, cells }: GridState, addLine: (from: Vec3, to: Vec3) => void): void {
  if (cells.length > MAX_CELLS) {
    const stretch = ({ x, y, z }: Vec3): Vec3 => ({ x: x * size.x, y: y * size.y, z: z * size.z });
    const block = { size: { x: 1, y: 1, z: 1 }, cells: Uint8Array.of(1) } as GridState;
    outlineGrid(block, (from, to) => addLine(stretch(from), stretch(to)));
    return;
  }
  const strides = { x: 1, y: size.x, z: size.x * size.y };
  for (const [index, along] of AXES.entries()) {
    const [u, v] = [AXES[(index + 1) % 3]!, AXES[(index + 2) % 3]!];
    const isSolid = (t: number, i: number, k: number): boolean =>
      t < size[along] &&
      i >= 0 &&
      k >= 0 &&
      i < size[u] &&
      k < size[v] &&
      cells[t * strides[along] + i * strides[u] + k * strides[v]] !== 0;
    for (let i = 0; i <= size[u]; i++) {
      for (let k = 0; k <= size[v]; k++) {
        const corner = (t: number): Vec3 => ({ [along]: t, [u]: i, [v]: k }) as unknown as Vec3;
        for (let t = 0, start = -1; t <= size[along]; t++) {
          const a = isSolid(t, i - 1, k - 1);
          const b = isSolid(t, i, k - 1);
          const c = isSolid(t, i - 1, k);
          const d = isSolid(t, i, k);
          const isFlat = (a === b && c === d) || (a === c && b === d);
          if (isFlat && start >= 0) addLine(corner(start), corner(t));
          start = isFlat ? -1 : start < 0 ? t : start;
        }
      }
    }
  }
}
