import { type PieceCells, pickCells } from './piece.js';

/** The groups of cells that are joined by their sides, the largest first. It is union-find along the reading order. */
export function splitCells(own: PieceCells): PieceCells[] {
  const { x, y } = own;
  const parents = Int32Array.from(x, (_, index) => index);
  const rootOf = (start: number): number => {
    let index = start;
    for (; parents[index] !== index; index = parents[index]!) parents[index] = parents[parents[index]!]!;
    return index;
  };
  for (let index = 1, above = 0; index < x.length; index++) {
    if (y[index - 1] === y[index] && x[index - 1] === x[index]! - 1) parents[index] = rootOf(index - 1);
    while ((y[above]! - y[index]! + 1 || x[above]! - x[index]!) < 0) above++;
    if (y[above] === y[index]! - 1 && x[above] === x[index]) parents[rootOf(index)] = rootOf(above);
  }
  const roots = parents.map((_, index) => rootOf(index));
  const groups = [...new Set(roots)];
  if (groups.length === 1) return [own];
  return groups
    .map((root) => pickCells(own, (index) => roots[index] === root))
    .sort((a, b) => b.x.length - a.x.length);
}
