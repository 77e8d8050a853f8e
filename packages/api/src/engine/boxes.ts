import { type Box, showPosition } from '@orrery/atmos-core/internal';
import { Int3 } from '@orrery/maths';
import { invalidArgument } from '@orrery/runtime/engine';
import { requirePosition, type VoxelPosition } from '../positions.js';

/** Global coordinates. Both corners are inside the box. */
export interface VoxelBox {
  readonly min: VoxelPosition;
  /** Default: `min`. */
  readonly max?: VoxelPosition | undefined;
}

/** Checks a box, and copies its corners as plain data. */
export function requireBox(operation: string, box: VoxelBox): Box {
  const min = requirePosition(operation, 'min', box?.min);
  const max = requirePosition(operation, 'max', box.max ?? min);
  if (Int3.equals(Int3.min(min, max), min)) return { min, max };
  throw invalidArgument(
    operation,
    `min ${showPosition(min)} lies beyond max ${showPosition(max)}. Swap them.`,
  );
}
