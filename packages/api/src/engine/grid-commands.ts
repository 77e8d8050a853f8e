import { type Chunk, editBox, fieldTypes, identityOf } from '@orrery/atmos-core/internal';
import {
  OrreryError,
  requireBoolean,
  requireInteger,
  requireNumber,
  requireOptions,
} from '@orrery/runtime/engine';
import { type BoxEdit, readBoxEdit } from '../box-edit.js';
import { requirePosition, type VoxelPosition } from '../positions.js';
import type { AtmosSimulationOptions } from '../simulation.js';
import type { ChunkField } from '../solvers/chunk-field.js';
import { requireChunk, requireGrid } from './lookup.js';
import type { Commands, WorldEngine } from './world-engine.js';

interface ChunkAddress {
  readonly simulation: number;
  readonly position: VoxelPosition;
}

export function gridCommands(engine: WorldEngine): Commands {
  const { gas } = engine;
  const chunkAt = (operation: string, { simulation, position }: ChunkAddress): Chunk =>
    requireChunk(
      operation,
      requireGrid(operation, gas, simulation),
      requirePosition(operation, 'position', position),
    );

  return {
    createSimulation(options: AtmosSimulationOptions) {
      const operation = 'createSimulation';
      engine.requireBetweenTicks(operation);
      requireOptions(operation, options, ['chunkSize', 'flat']);
      const { flat = false } = options;
      requireBoolean(operation, 'flat', flat);
      const { chunkSize = { x: 16, y: 16, z: flat ? 1 : 16 } } = options;
      return gas.createGrid(
        requirePosition(operation, 'chunkSize', { ...chunkSize, z: chunkSize?.z ?? 1 }),
        flat,
        identityOf(engine.core.tickCount),
      );
    },
    destroySimulation({ simulation }: { simulation: number }) {
      engine.requireBetweenTicks('dispose');
      gas.removeGrid(requireGrid('dispose', gas, simulation));
    },
    createChunk({ simulation, position }: ChunkAddress) {
      const operation = 'createChunk';
      engine.requireBetweenTicks(operation);
      return gas.createChunk(
        requireGrid(operation, gas, simulation),
        requirePosition(operation, 'position', position),
        identityOf(engine.core.tickCount),
      );
    },
    destroyChunk(address: ChunkAddress) {
      engine.requireBetweenTicks('destroy');
      gas.removeChunk(chunkAt('destroy', address));
    },
    wakeChunk: (address: ChunkAddress) => chunkAt('wake', address).keepAwake(),
    setField(args: ChunkAddress & { field: ChunkField; index: number; value: number }) {
      const operation = 'setField';
      const chunk = chunkAt(operation, args);
      const field = engine.fields.admit(operation, args.field);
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
        throw new OrreryError(
          'invalid-argument',
          operation,
          `${value} does not fit a field of type ${field.type}.`,
        );
      }
      engine.fields.open(chunk, field).fill(stored + 0, index, index + 1);
    },
    editBox: ({ simulation, edit }: { simulation: number; edit: BoxEdit }) =>
      editBox(requireGrid('editBox', gas, simulation), readBoxEdit(engine, edit)),
  };
}
