// Finds what a command's ids and coordinates name.
import { type Chunk, type GasWorld, type Grid, showPosition, VoxelVessel } from '@orrery/atmos-core/internal';
import type { Int3 } from '@orrery/maths';
import { OrreryError, show } from '@orrery/runtime/engine';
import { type CellRef, requirePosition } from '../positions.js';

export function unknownId(operation: string, kind: string, id: unknown): OrreryError {
  const problem = `there is no ${kind} with id ${show(id)}. It may have been destroyed or rewound away.`;
  return new OrreryError('unknown-id', operation, problem);
}

export function staleHandle(operation: string, kind: string): OrreryError {
  const problem = `this ${kind} has been destroyed or rewound away. Get a fresh handle from its owner.`;
  return new OrreryError('stale-handle', operation, problem);
}

export function foreignHandle(operation: string, kind: string, owner: string): OrreryError {
  return new OrreryError(
    'foreign-handle',
    operation,
    `that is not a ${kind} of this ${owner}. Use one that it gave you.`,
  );
}

export function requireGrid(operation: string, gas: GasWorld, id: unknown): Grid {
  const grid = gas.gridWithId(id);
  if (grid) return grid;
  throw unknownId(operation, 'simulation', id);
}

export function requireChunk(operation: string, grid: Grid, { x, y, z }: Int3): Chunk {
  const chunk = grid.chunkAt(x, y, z);
  if (chunk) return chunk;
  throw new OrreryError('out-of-range', operation, `there is no chunk at ${x},${y},${z}. Create it first.`);
}

export function requireVoxelIn(operation: string, grid: Grid, position: Int3): VoxelVessel {
  const chunk = grid.chunkOf(position);
  if (chunk) return new VoxelVessel(chunk, chunk.slotOf(position));
  const problem = `no chunk holds voxel ${showPosition(position)}. Create that chunk first.`;
  throw new OrreryError('out-of-range', operation, problem);
}

export function requireVoxel(operation: string, gas: GasWorld, cell: CellRef): VoxelVessel {
  const position = requirePosition(operation, 'cell', cell);
  return requireVoxelIn(operation, requireGrid(operation, gas, cell.simulation), position);
}

export function cellOf(voxel: VoxelVessel): CellRef {
  return { simulation: voxel.chunk.grid.id as CellRef['simulation'], ...voxel.position };
}
