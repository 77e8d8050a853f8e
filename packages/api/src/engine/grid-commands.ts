import { type Chunk, editBox, fieldTypes, identityOf } from '@orrery/atmos-core/internal';
import {
  type EngineRules,
  invalidArgument,
  requireBoolean,
  requireInteger,
  requireNumber,
  requireOptions,
} from '@orrery/runtime/engine';
import { requirePosition, type VoxelPosition } from '../positions.js';
import { type BoxEdit, readBoxEdit } from './box-edit.js';
import type { ChunkField } from './chunk-field.js';
import { requireChunk, requireGrid } from './lookup.js';
import type { WorldState } from './world-state.js';

export interface AtmosSimulationOptions {
  /** Voxels along each side of a chunk; `z` defaults to 1. Default 16×16×16, or 16×16×1 if flat. */
  readonly chunkSize?: VoxelPosition | undefined;
  /** One layer, z = 0, in which gas costs less. Default false, whatever the chunk depth. */
  readonly flat?: boolean | undefined;
}

interface ChunkAddress {
  readonly simulation: number;
  readonly position: VoxelPosition;
}

export function gridCommands(state: WorldState): EngineRules['commands'] {
  const { gas } = state;
  const chunkAt = (operation: string, { simulation, position }: ChunkAddress): Chunk =>
    requireChunk(
      operation,
      requireGrid(operation, gas, simulation),
      requirePosition(operation, 'position', position),
    );

  return {
    createSimulation(options: AtmosSimulationOptions) {
      const operation = 'createSimulation';
      state.requireBetweenTicks(operation);
      requireOptions(operation, options, ['chunkSize', 'flat']);
      const { flat = false } = options;
      requireBoolean(operation, 'flat', flat);
      const { chunkSize = { x: 16, y: 16, z: flat ? 1 : 16 } } = options;
      return gas.createGrid(
        requirePosition(operation, 'chunkSize', { ...chunkSize, z: chunkSize?.z ?? 1 }),
        flat,
        identityOf(state.core.tickCount),
      );
    },
    destroySimulation({ simulation }: { simulation: number }) {
      state.requireBetweenTicks('dispose');
      gas.removeGrid(requireGrid('dispose', gas, simulation));
    },
    createChunk({ simulation, position }: ChunkAddress) {
      const operation = 'createChunk';
      state.requireBetweenTicks(operation);
      return gas.createChunk(
        requireGrid(operation, gas, simulation),
        requirePosition(operation, 'position', position),
        identityOf(state.core.tickCount),
      );
    },
    destroyChunk(address: ChunkAddress) {
      state.requireBetweenTicks('destroy');
      gas.removeChunk(chunkAt('destroy', address));
    },
    wakeChunk: (address: ChunkAddress) => chunkAt('wake', address).keepAwake(),
    setField(args: ChunkAddress & { field: ChunkField; index: number; value: number }) {
      const operation = 'setField';
      const chunk = chunkAt(operation, args);
      const field = state.fields.admit(operation, args.field);
      const index = requireInteger(
        operation,
        'index',
        args.index,
        0,
        (field.length ?? chunk.layout.voxelCount) - 1,
      );
      const value = requireNumber(operation, 'value', args.value);
      const [stored = 0] = fieldTypes[field.type].of(value);
      if (field.type.startsWith('f') ? !Number.isFinite(stored) : stored !== value) {
        throw invalidArgument(operation, `${value} does not fit a field of type ${field.type}.`);
      }
      state.fields.open(chunk, field).fill(stored + 0, index, index + 1);
    },
    editBox: ({ simulation, edit }: { simulation: number; edit: BoxEdit }) =>
      editBox(requireGrid('editBox', gas, simulation), readBoxEdit(state, edit)),
  };
}
