import type { VoxelPosition } from '@orrery/api';
import type { Int3 } from '@orrery/maths';
import { requireInteger } from '@orrery/runtime/engine';

/** A little inside the gas's own range, so that a door's far end and a pipe's neighbours are within it. */
const MAX_COORDINATE = 1e9;

export function requirePosition(operation: string, name: string, position: VoxelPosition): Int3 {
  const coordinate = (axis: string, value: unknown): number =>
    requireInteger(operation, `${name}.${axis}`, value, -MAX_COORDINATE, MAX_COORDINATE);
  return {
    x: coordinate('x', position?.x),
    y: coordinate('y', position?.y),
    z: coordinate('z', position?.z ?? 0),
  };
}

export function showPosition({ x, y, z }: Int3): string {
  return `${x},${y},${z}`;
}
