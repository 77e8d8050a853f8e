import { Int3 } from '@orrery/maths';
import { OrreryError, requireInteger, requireOptions } from '@orrery/runtime/engine';

/** A cell, by its index or its position. */
export type CellAddress = number | Int3;

/** A box of cells. */
export interface Footprint {
  /** Its lowest corner. */
  readonly origin: Int3;
  /** Default: one cell. */
  readonly size?: Int3 | undefined;
}

// What a WebGPU device with default limits holds: a 3D texture's side, and 16 bytes a cell in one binding.
const MAX_SIDE = 2048;
const MAX_CELLS = 2 ** 23;
const AXES = ['x', 'y', 'z'] as const;

/** The shape of a fire world. A cell's index is `x + y·width + z·width·height`, and z is up. */
export class FireGrid {
  readonly size: Int3;
  readonly cellCount: number;

  /** At most 2,048 cells a side, and 8,388,608 in all. */
  constructor(size: Int3) {
    const [x, y, z] = AXES.map((axis) =>
      requireInteger('FireGrid', `size.${axis}`, size?.[axis], 1, MAX_SIDE),
    );
    this.size = Object.freeze(Int3.create(x, y, z));
    this.cellCount = x! * y! * z!;
    if (this.cellCount > MAX_CELLS) {
      const problem = `${x}×${y}×${z} is ${this.cellCount} cells, and the limit is ${MAX_CELLS}. Use a smaller grid.`;
      throw new OrreryError('limit-exceeded', 'FireGrid', problem);
    }
  }

  contains({ x, y, z }: Int3): boolean {
    return x >= 0 && y >= 0 && z >= 0 && x < this.size.x && y < this.size.y && z < this.size.z;
  }

  /** Refuses a cell outside the grid. */
  indexOf(cell: CellAddress): number {
    return requireCell('indexOf', 'cell', this, cell);
  }

  positionOf(cell: CellAddress): Int3 {
    return Int3.fromIndex(requireCell('positionOf', 'cell', this, cell), this.size);
  }

  /** The cells that share a face with it, in order of index. */
  neighborsOf(cell: CellAddress): number[] {
    const index = requireCell('neighborsOf', 'cell', this, cell);
    const position = Int3.fromIndex(index, this.size);
    const neighbours: number[] = [];
    let stride = 1;
    for (const axis of AXES) {
      if (position[axis] > 0) neighbours.unshift(index - stride);
      if (position[axis] < this.size[axis] - 1) neighbours.push(index + stride);
      stride *= this.size[axis];
    }
    return neighbours;
  }

  /** The footprint's cells that lie in the grid, in order of index. */
  cellsIn(footprint: Footprint): number[] {
    const { origin, size = { x: 1, y: 1, z: 1 } } = requireOptions('cellsIn', footprint, ['origin', 'size']);
    for (const axis of AXES) {
      requireInteger('cellsIn', `origin.${axis}`, origin?.[axis]);
      requireInteger('cellsIn', `size.${axis}`, size?.[axis], 1);
    }
    const low = Int3.max(origin, Int3.create());
    const high = Int3.min(Int3.add(origin, size), this.size);
    const cells: number[] = [];
    for (let z = low.z; z < high.z; z++) {
      for (let y = low.y; y < high.y; y++) {
        for (let x = low.x; x < high.x; x++) cells.push(x + this.size.x * (y + this.size.y * z));
      }
    }
    return cells;
  }
}

export function requireCell(
  operation: string,
  name: string,
  grid: Pick<FireGrid, 'size' | 'cellCount'>,
  cell: CellAddress,
): number {
  if (typeof cell !== 'object' || cell === null)
    return requireInteger(operation, name, cell, 0, grid.cellCount - 1);
  for (const axis of AXES) requireInteger(operation, `${name}.${axis}`, cell[axis], 0, grid.size[axis] - 1);
  return Int3.toIndex(cell, grid.size) + 0;
}
