import type { Face } from '@orrery/api';
import { Int3 } from '@orrery/maths';
import type { DeviceBarrier } from '../devices/definition.js';
import type { Accepted } from '../devices/settings.js';
import { seconds, share } from './units.js';

/** The faces that a door covers: one face of the device's voxel, and more beside it towards higher coordinates. */
export type Doorway = {
  face: Face;
  /** Voxels along y for an x face, and otherwise along x. */
  width: number;
  /** Voxels along y for a z face, and otherwise along z. */
  height: number;
  /** From shut to open. */
  seconds: number;
  /** The share of the doorway that stays open when it is shut. */
  leak: number;
  /** W/(m²·K), while it is shut. */
  conductance: number;
};

export const voxels: Accepted = { min: 1, max: 16, isWhole: true };

export const doorway: Doorway = { face: '+x', width: 1, height: 1, seconds: 0.5, leak: 0, conductance: 0 };

export const acceptedDoorway: Record<keyof Doorway, Accepted> = {
  face: ['-x', '+x', '-y', '+y', '-z', '+z'],
  width: voxels,
  height: voxels,
  seconds,
  leak: share,
  conductance: { unit: 'W/(m²·K)' },
};

/** The voxel that is `steps` beyond a face. */
export function stepThrough(position: Int3, face: Face, steps: number = 1): Int3 {
  const axis = face[1] as keyof Int3;
  return { ...position, [axis]: position[axis] + (face[0] === '+' ? steps : -steps) };
}

/** The voxels on the near side of a doorway. */
export function voxelsOf(position: Int3, { face, width, height }: Readonly<Doorway>): Int3[] {
  return Array.from({ length: width * height }, (_, index) => {
    const [a, b] = [index % width, Math.floor(index / width)];
    if (face[1] === 'x') return Int3.add(position, { x: 0, y: a, z: b });
    return Int3.add(position, face[1] === 'y' ? { x: a, y: 0, z: b } : { x: a, y: b, z: 0 });
  });
}

export function barriersOf(position: Int3, settings: Readonly<Doorway>, open: number): DeviceBarrier[] {
  const { face, leak, conductance } = settings;
  const fraction = Math.min(1, Math.max(leak, open));
  return voxelsOf(position, settings).map((each) => ({ position: each, face, open: fraction, conductance }));
}

/** How open a door is after one more tick of moving. */
export function slide(
  open: number,
  isOpening: boolean,
  { seconds }: Readonly<Doorway>,
  deltaSeconds: number,
): number {
  const next = open + ((isOpening ? 1 : -1) * deltaSeconds) / Math.max(seconds, deltaSeconds);
  // Rounding must not cost a further tick.
  return next > 1 - 1e-9 ? 1 : next < 1e-9 ? 0 : next;
}
