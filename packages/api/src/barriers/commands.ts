import { MAX_CONDUCTANCE, setBarrier } from '@orrery/atmos-core/internal';
import { type EngineRules, requireNumber, requireOptions } from '@orrery/runtime/engine';
import { requireGrid, requireVoxelIn } from '../engine/lookup.js';
import type { WorldState } from '../engine/world-state.js';
import { type CellRef, requirePosition } from '../positions.js';
import { type BarrierOptions, type Face, locateFace } from './barrier.js';

type FaceAddress = { readonly cell: CellRef; readonly face: Face };

export function barrierCommands({ gas }: WorldState): EngineRules['commands'] {
  function find(operation: string, { cell, face }: FaceAddress) {
    const position = requirePosition(operation, 'cell', cell);
    const grid = requireGrid(operation, gas, cell.simulation);
    return { grid, ...locateFace(operation, grid, position, face) };
  }

  return {
    setBarrier(args: FaceAddress & { options: BarrierOptions }) {
      const operation = 'setBarrier';
      const { grid, lower, axis } = find(operation, args);
      const voxel = requireVoxelIn(operation, grid, lower);
      const old = voxel.chunk.barriers.get(voxel.slot, axis);
      const given = requireOptions(operation, args.options, ['open', 'conductance']);
      const { open = old?.open ?? 0, conductance = old?.conductance ?? 0 } = given;
      setBarrier(voxel, axis, {
        open: requireNumber(operation, 'open', open, 0, 1) + 0,
        conductance: requireNumber(operation, 'conductance', conductance, 0, MAX_CONDUCTANCE) + 0,
      });
    },
    removeBarrier(args: FaceAddress) {
      const { grid, lower, axis } = find('removeBarrier', args);
      const chunk = grid.chunkOf(lower);
      if (!chunk?.barriers.get(chunk.slotOf(lower), axis)) return false;
      setBarrier(requireVoxelIn('removeBarrier', grid, lower), axis, undefined);
      return true;
    },
  };
}
