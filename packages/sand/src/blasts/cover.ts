import { BOUNDARY, MATERIAL_MASK } from '../cells/bits.js';
import { contains, type SandPoint } from '../cells/rect.js';
import type { SandCircle } from '../edits/shapes.js';
import type { Grid } from '../storage/grid.js';

/**
 * Visits the cells of a straight line for as long as `visit` returns true, and returns whether it got to the end.
 * It steps along one axis at a time, so it slips through no diagonal wall.
 */
export function castRay(from: SandPoint, to: SandPoint, visit: (x: number, y: number) => boolean): boolean {
  const [width, height] = [Math.abs(to.x - from.x), Math.abs(to.y - from.y)];
  const [sideX, sideY] = [Math.sign(to.x - from.x), Math.sign(to.y - from.y)];
  for (let across = 0, down = 0; visit(from.x + sideX * across, from.y + sideY * down); ) {
    if (across === width && down === height) return true;
    if (down === height || (2 * across + 1) * height < (2 * down + 1) * width) across++;
    else down++;
  }
  return false;
}

/** Returns what tells whether a blast reaches a cell of its circle. Whatever withstands it casts a shadow. */
export function findExposed(grid: Grid, blast: SandCircle, power: number): (x: number, y: number) => boolean {
  const reach = Math.floor(blast.radius);
  const side = 2 * reach + 1;
  const exposed = new Uint8Array(side * side);
  const indexOf = (x: number, y: number): number => (y - blast.y + reach) * side + x - blast.x + reach;
  const { catalog, extent } = grid.config;
  const withstands = catalog.materials.map(({ id, hardness }) => id === BOUNDARY || hardness > power);
  const visit = (x: number, y: number): boolean => {
    if (exposed[indexOf(x, y)] || !contains(extent, x, y)) return true;
    const cell = grid.cellAt(x, y);
    // A blast that starts inside a body is not shielded by it.
    if (withstands[cell & MATERIAL_MASK]) return (cell & MATERIAL_MASK) === BOUNDARY && isInBody;
    exposed[indexOf(x, y)] = 1;
    return true;
  };
  const isInBody = (grid.cellAt(blast.x, blast.y) & MATERIAL_MASK) === BOUNDARY;
  for (let along = -reach; along <= reach; along++) {
    for (const edge of [-reach, reach]) {
      castRay(blast, { x: blast.x + along, y: blast.y + edge }, visit);
      castRay(blast, { x: blast.x + edge, y: blast.y + along }, visit);
    }
  }
  return (x, y) => exposed[indexOf(x, y)] === 1;
}
