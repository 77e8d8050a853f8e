import type { FireSimulator, Int3 } from '@orrery/fire-core';
import { requireNumber } from '@orrery/runtime/engine';

/** What a place does to a creature in a quarter of a second. It reads the 3×3 cells at the creature's height. */
export interface Hazard {
  /** 1 in smoke or steam, 2 in thick or heavily contaminated smoke. */
  readonly respiratory: number;
  /** 1 beside flames or in great heat, 3 in flames or on top of them. */
  readonly burn: number;
  /** 1 for breathing contaminated smoke, and 1 for standing by tainted ash. Steam is always clean. */
  readonly contamination: number;
}

// Levels of the fields.
const IRRITATING_GAS = 2;
const TOXIC_SMOKE = 4;
const SCORCHING_HEAT = 8;
const HARMFUL_ASH_CONTAMINATION = 3;

/** A position may be fractional, or outside the grid, where it is safe. */
export function hazardAt(fire: FireSimulator, position: Int3): Hazard {
  const [x, y, z] = (['x', 'y', 'z'] as const).map((axis) =>
    Math.floor(requireNumber('hazardAt', `position.${axis}`, position?.[axis], -1e15, 1e15)),
  ) as [number, number, number];
  let [respiratory, burn, breathed, touched] = [0, 0, 0, 0];
  for (const index of fire.grid.cellsIn({ origin: { x: x - 1, y: y - 1, z }, size: { x: 3, y: 3, z: 1 } })) {
    const cell = fire.getCell(index);
    if (cell.steam >= IRRITATING_GAS) respiratory = Math.max(respiratory, 1);
    if (cell.smoke >= IRRITATING_GAS) {
      respiratory = Math.max(
        respiratory,
        Math.max(cell.smoke, cell.smokeContamination) >= TOXIC_SMOKE ? 2 : 1,
      );
      if (cell.smokeContamination > 0) breathed = 1;
    }
    if (cell.burning || cell.heat >= SCORCHING_HEAT) burn = 1;
    if (cell.ashContamination >= HARMFUL_ASH_CONTAMINATION) touched = 1;
  }
  const underfoot = fire.grid.cellsIn({ origin: { x, y, z: z - 1 }, size: { x: 1, y: 1, z: 2 } });
  if (underfoot.some((index) => fire.getCell(index).burning)) burn = 3;
  return { respiratory, burn, contamination: breathed + touched };
}

export function isDangerous({ respiratory, burn }: Hazard): boolean {
  return respiratory + burn > 0;
}

export function pathCostOf({ respiratory, burn, contamination }: Hazard): number {
  return burn >= 3 ? Infinity : 1 + 4 * respiratory + 16 * burn + 2 * contamination;
}
