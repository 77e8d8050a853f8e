import { clearOutside, fillOutside, type Grid, outsideOf } from '@orrery/atmos-core/internal';
import { type EngineRules, invalidArgument, requireOptions, restating } from '@orrery/runtime/engine';
import { type BoxEdit, readBoxEdit } from '../engine/box-edit.js';
import { requireBox, type VoxelBox } from '../engine/boxes.js';
import { requireGrid } from '../engine/lookup.js';
import type { WorldState } from '../engine/world-state.js';
import { requirePosition, type VoxelPosition } from '../positions.js';

/** A box, and the gas of each of its voxels, given as in `editBox`. */
export type OutsideFill = Pick<BoxEdit, 'min' | 'max' | 'air' | 'gases' | 'temperature'>;

export function outsideCommands(state: WorldState): EngineRules['commands'] {
  return {
    fillOutside({ simulation, fill }: { simulation: number; fill: OutsideFill }) {
      const operation = 'outside.fill';
      requireOptions(operation, fill, ['min', 'max', 'air', 'gases', 'temperature']);
      const edit = restating({ operation }, () => readBoxEdit(state, fill));
      if (edit.injection.energy === 0)
        throw invalidArgument(operation, 'give it some air or gases. For a vacuum, use void voxels.');
      return fillOutside(requireGrid(operation, state.gas, simulation), edit, edit.injection);
    },
    clearOutside: ({ simulation, box }: { simulation: number; box: VoxelBox }) =>
      clearOutside(requireGrid('outside.clear', state.gas, simulation), requireBox('outside.clear', box)),
  };
}

/**
 * The voxels of a simulation that hold a fixed atmosphere, such as a planet's. They give and take any amount of gas
 * and heat, which the ledger books as `outside`.
 */
export class AtmosOutside {
  readonly #state: WorldState;
  readonly #live: (operation: string) => Grid;

  /** @internal */
  constructor(state: WorldState, live: (operation: string) => Grid) {
    this.#state = state;
    this.#live = live;
  }

  /** Makes the open voxels of a box outside, and counts them. One that is made solid or void stops being so. */
  fill(fill: OutsideFill): { readonly voxelCount: number } {
    const simulation = this.#live('outside.fill').id;
    const args = { simulation, fill: { ...fill, ...requireBox('outside.fill', fill) } };
    return { voxelCount: this.#state.core.run('fillOutside', args) };
  }

  /** Makes the outside voxels of a box ordinary ones. They keep the gas that they have. */
  clear(box: VoxelBox): void {
    const simulation = this.#live('outside.clear').id;
    this.#state.core.run('clearOutside', { simulation, box: requireBox('outside.clear', box) });
  }

  has(position: VoxelPosition): boolean {
    const at = requirePosition('outside.has', 'position', position);
    const chunk = this.#live('outside.has').chunkOf(at);
    return !!chunk && !!outsideOf(chunk)?.[chunk.layout.indexOf(chunk.slotOf(at))];
  }
}
