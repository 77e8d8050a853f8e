import type { Vec3 } from '@orrery/maths';
import { heightOf, samplesOf } from '../grids/heights.js';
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

/** A height field is drawn with at most about so many lines each way. */
const MAX_LINES = 64;

/** Reports lines along a height field's rows and columns, in cells across and in metres up. */
export function outlineHeights({ size, cells }: GridState, addLine: (from: Vec3, to: Vec3) => void): void {
  const samples = samplesOf(cells);
  const at = (x: number, z: number): Vec3 => ({ x, y: heightOf(samples[x + z * size.x]!), z });
  const hasCell = (x: number, z: number): boolean =>
    x >= 0 && z >= 0 && x < size.x - 1 && z < size.z - 1 && (samples[x + z * size.x]! & 1) === 0;
  const isDrawn = (line: number, count: number): boolean => line % Math.ceil((count - 1) / MAX_LINES) === 0;
  for (let z = 0; z < size.z; z++) {
    for (let x = 0; x < size.x; x++) {
      const [here, before, beside] = [hasCell(x, z), hasCell(x, z - 1), hasCell(x - 1, z)];
      // The rims of holes and of the field are always drawn.
      if (here !== before || (here && isDrawn(z, size.z))) addLine(at(x, z), at(x + 1, z));
      if (here !== beside || (here && isDrawn(x, size.x))) addLine(at(x, z), at(x, z + 1));
    }
  }
}
