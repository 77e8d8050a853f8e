import { type Chunk, editBox, fieldTypes } from '@orrery/atmos-core/internal';
import { Int3 } from '@orrery/maths';
import {
  isRecord,
  OrreryError,
  requireBoolean,
  requireInteger,
  requireNumber,
  requireOptions,
  show,
} from '@orrery/runtime/engine';
import type { GasKey } from '../config/gas-registry.js';
import { parcelOf, requireTemperature } from '../mixtures/quantities.js';
import { encodeClassification, requirePosition, type VoxelPosition } from '../positions.js';
import type { AtmosSimulationOptions, BoxEdit } from '../simulation.js';
import type { ChunkField } from '../solvers/chunk-field.js';
import { requireChunk, requireGrid } from './lookup.js';
import type { Commands, WorldEngine } from './world-engine.js';

interface ChunkAddress {
  readonly simulation: number;
  readonly position: VoxelPosition;
}

function entriesOf(gases: BoxEdit['gases'] = {}): (readonly [GasKey, number])[] {
  if (Array.isArray(gases)) return gases.map((entry) => [entry?.gas, entry?.moles]);
  if (isRecord(gases)) return Object.entries(gases);
  throw new OrreryError(
    'invalid-argument',
    'editBox',
    `gases must give moles by name, but is ${show(gases)}.`,
  );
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
      engine.fields.open(chunk, field)[index] = stored + 0;
    },
    editBox({ simulation, edit }: { simulation: number; edit: BoxEdit }) {
      const operation = 'editBox';
      const grid = requireGrid(operation, gas, simulation);
      const {
        classification,
        clearGas = false,
        temperature,
      } = requireOptions(operation, edit, [
        'min',
        'max',
        'classification',
        'clearGas',
        'temperature',
        'gases',
        'gasTemperature',
      ]);
      const min = requirePosition(operation, 'min', edit.min);
      const max = requirePosition(operation, 'max', edit.max ?? min);
      if (!Int3.equals(Int3.min(min, max), min)) {
        const corners = [min, max].map(({ x, y, z }) => `${x},${y},${z}`);
        throw new OrreryError(
          'invalid-argument',
          operation,
          `min ${corners[0]} lies beyond max ${corners[1]}. Swap them.`,
        );
      }
      const injection = parcelOf(
        operation,
        engine,
        entriesOf(edit.gases),
        edit.gasTemperature ?? temperature,
      );
      if (injection.amount > 0 && (classification === 'solid' || classification === 'void')) {
        throw new OrreryError(
          'closed-voxel',
          operation,
          `${classification} voxels cannot hold gas. Leave out gases.`,
        );
      }
      return editBox(grid, {
        min,
        max,
        classification:
          classification === undefined ? undefined : encodeClassification(operation, classification),
        clearGas: requireBoolean(operation, 'clearGas', clearGas),
        temperature:
          temperature === undefined ? undefined : requireTemperature(operation, 'temperature', temperature),
        injection,
      });
    },
  };
}
