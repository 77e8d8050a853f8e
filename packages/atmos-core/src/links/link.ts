import { Int3 } from '@orrery/maths';
import { IdPool } from '@orrery/runtime/engine';
import type { Identity } from '../gas/identity.js';

export const GAS_TRANSPORT = 1;
export const THERMAL_TRANSPORT = 2;

/** A voxel of one simulation, by global coordinates. */
export interface CellRef extends Int3 {
  readonly simulation: number;
}

/** `first` comes before `second` in `compareCells` order. */
export interface Link {
  readonly first: CellRef;
  readonly second: CellRef;
  readonly flags: number;
}

export interface LinkSet {
  readonly id: number;
  readonly identity: Identity;
  readonly links: readonly Link[];
  /** `closing` is still in force until the next tick; `cancelled` was destroyed before it ever was. */
  status: 'pending' | 'active' | 'closing' | 'cancelled';
  openFraction: number;
  /** By link: the voxels a substep that flow from its first cell to its second. */
  readonly velocities: Float64Array;
}

export function compareCells(a: CellRef, b: CellRef): number {
  return IdPool.slotOf(a.simulation) - IdPool.slotOf(b.simulation) || Int3.compare(a, b);
}

export function describeCell({ simulation, x, y, z }: CellRef): string {
  return `${x},${y},${z} of simulation ${simulation}`;
}

export function compareLinks(a: Link, b: Link): number {
  return compareCells(a.first, b.first) || compareCells(a.second, b.second);
}
