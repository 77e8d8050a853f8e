import {
  clearMaterial,
  fillMaterial,
  type Grid,
  heatSolid,
  solidTemperatureOf,
} from '@orrery/atmos-core/internal';
import { type EngineRules, requireNumber, requireOptions } from '@orrery/runtime/engine';
import { ROOM_TEMPERATURE } from '../config/presets.js';
import { requireBox, type VoxelBox } from '../engine/boxes.js';
import { requireGrid, requireVoxel } from '../engine/lookup.js';
import type { WorldState } from '../engine/world-state.js';
import { requireTemperature } from '../mixtures/quantities.js';
import { type CellRef, requirePosition, type VoxelPosition } from '../positions.js';
import type { SolidMaterial } from './materials.js';

export interface SolidFill extends VoxelBox {
  readonly material: SolidMaterial;
  /** K. Default 293.15. */
  readonly temperature?: number | undefined;
}

export function solidCommands({ gas }: WorldState): EngineRules['commands'] {
  return {
    fillSolids({ simulation, fill }: { simulation: number; fill: SolidFill }) {
      const operation = 'solids.fill';
      requireOptions(operation, fill, ['min', 'max', 'material', 'temperature']);
      const { material, temperature = ROOM_TEMPERATURE } = fill;
      requireOptions(operation, material, ['heatCapacity', 'conductivity', 'emissivity'], 'material');
      return fillMaterial(
        requireGrid(operation, gas, simulation),
        requireBox(operation, fill),
        {
          heatCapacity: requireNumber(operation, 'material.heatCapacity', material.heatCapacity, 1, 1e9),
          conductivity: requireNumber(operation, 'material.conductivity', material.conductivity, 0, 1e9),
          emissivity: requireNumber(operation, 'material.emissivity', material.emissivity ?? 0.9, 0, 1),
        },
        requireTemperature(operation, 'temperature', temperature),
      );
    },
    clearSolids: ({ simulation, box }: { simulation: number; box: VoxelBox }) =>
      clearMaterial(requireGrid('solids.clear', gas, simulation), requireBox('solids.clear', box)),
    heatSolid: ({ cell, joules }: { cell: CellRef; joules: number }) =>
      heatSolid(requireVoxel('solids.addHeat', gas, cell), requireNumber('solids.addHeat', 'joules', joules)),
  };
}

/**
 * The materials of a simulation's solid voxels. A voxel with one holds heat, conducts it to other such voxels and to
 * gas, and radiates it into void. A voxel without one is a perfect insulator, and costs nothing.
 */
export class AtmosSolids {
  readonly #state: WorldState;
  readonly #live: (operation: string) => Grid;

  /** @internal */
  constructor(state: WorldState, live: (operation: string) => Grid) {
    this.#state = state;
    this.#live = live;
  }

  /** Gives a material to the voxels of a box that are solid, and counts them. One that is opened loses it. */
  fill(fill: SolidFill): { readonly voxelCount: number } {
    const simulation = this.#live('solids.fill').id;
    const args = { simulation, fill: { ...fill, ...requireBox('solids.fill', fill) } };
    return { voxelCount: this.#state.core.run('fillSolids', args) };
  }

  /** Makes the solid voxels of a box perfect insulators again. Their heat is booked as removed. */
  clear(box: VoxelBox): void {
    const simulation = this.#live('solids.clear').id;
    this.#state.core.run('clearSolids', { simulation, box: requireBox('solids.clear', box) });
  }

  /** K, or undefined for a voxel without a material. */
  getTemperature(position: VoxelPosition): number | undefined {
    const at = requirePosition('solids.getTemperature', 'position', position);
    const chunk = this.#live('solids.getTemperature').chunkOf(at);
    return chunk && solidTemperatureOf(chunk, chunk.slotOf(at));
  }

  /** Returns the joules that the voxel took: none if it has no material. Negative cools. */
  addHeat(position: VoxelPosition, joules: number): number {
    const at = requirePosition('solids.addHeat', 'position', position);
    const cell = { simulation: this.#live('solids.addHeat').id, ...at };
    return this.#state.core.run('heatSolid', { cell, joules });
  }
}
