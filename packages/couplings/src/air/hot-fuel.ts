import { type FireColumns, type FireSimulator, PackedCell } from '@orrery/fire-core';

const FUEL_BITS = /* @__PURE__ */ PackedCell.pack({ fuel: 15 });
const HEAT_BITS = /* @__PURE__ */ PackedCell.pack({ heat: 15 });

const isHotFuel = ({ cells }: FireColumns, at: number): boolean =>
  (cells[at]! & FUEL_BITS) !== 0 && (cells[at]! & HEAT_BITS) !== 0;

/** The cells that hold both fuel and heat, in order of index: every flame, and whatever might become one. */
export function findHotFuel(fire: FireSimulator): Uint32Array {
  const field = fire.captureField();
  const found: number[] = [];
  for (let cell = 0; cell < fire.grid.cellCount; cell++) if (isHotFuel(field, cell)) found.push(cell);
  return Uint32Array.from(found);
}

/** The same from the last tick's list and this tick's deltas, since a steady flame is in no delta. */
export function updateHotFuel(fire: FireSimulator, previous: Uint32Array): Uint32Array {
  const { count, cellIndices, after } = fire.lastStep.deltas;
  const cells: number[] = [];
  let next = 0;
  for (let delta = 0; delta < count; delta++) {
    const changed = cellIndices[delta]!;
    while (next < previous.length && previous[next]! < changed) cells.push(previous[next++]!);
    if (previous[next] === changed) next++;
    if (isHotFuel(after, delta)) cells.push(changed);
  }
  while (next < previous.length) cells.push(previous[next++]!);
  return Uint32Array.from(cells);
}
