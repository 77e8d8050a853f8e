import { MATERIAL_MASK } from '../cells/bits.js';
import { contains, type SandPoint } from '../cells/rect.js';
import type { Grid } from '../storage/grid.js';
import { CellSet } from '../storage/marks.js';

const MAX_VISITS = 262_144;
const SIDES = [0, -1, 1, 0, -1, 0, 0, 1];

interface FarRoom {
  /** Without room, it is the highest place that was reached, from which to search again. */
  readonly place: SandPoint;
  readonly isRoom: boolean;
  /** Cells visited. */
  readonly work: number;
}

/**
 * A breadth-first search for the nearest empty cell, or gas if `takesGas`. It crosses a wall only once all that lies
 * within it has been found full.
 */
export function findFarRoom(grid: Grid, start: SandPoint, takesGas: boolean): FarRoom {
  const { catalog, extent } = grid.config;
  const seen = new CellSet();
  let highest = start;
  let work = 0;
  seen.add(start.x, start.y);
  for (let queue = [start.x, start.y]; queue.length > 0 && work < MAX_VISITS; ) {
    const walls: number[] = [];
    for (let head = 0; head < queue.length && work < MAX_VISITS; head += 2, work++) {
      for (let side = 0; side < SIDES.length; side += 2) {
        const x = queue[head]! + SIDES[side]!;
        const y = queue[head + 1]! + SIDES[side + 1]!;
        if (!contains(extent, x, y) || seen.has(x, y)) continue;
        seen.add(x, y);
        const { kind } = catalog.materials[grid.cellAt(x, y) & MATERIAL_MASK]!;
        if (kind === 'empty' || (takesGas && kind === 'gas')) return { place: { x, y }, isRoom: true, work };
        if (y < highest.y) highest = { x, y };
        (kind === 'solid' ? walls : queue).push(x, y);
      }
    }
    queue = walls;
  }
  return { place: highest, isRoom: false, work };
}
