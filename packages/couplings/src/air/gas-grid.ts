import type { AtmosSimulation, AtmosSimulationId, AtmosWorld } from '@orrery/api';
import { invalidArgument } from '@orrery/runtime/engine';
import type { CouplingOptions } from '../coupling.js';
import {
  AXES,
  defineGridTransform,
  type GridTransform,
  type GridTransformOptions,
} from '../grid-transform.js';

export interface AirCouplingOptions<Other extends string> extends CouplingOptions<'atmos' | Other> {
  /** Which of the gas world's simulations it couples. Default: the first. While that is missing, it does nothing. */
  readonly simulation?: AtmosSimulationId | undefined;
}

export function simulationOf(
  world: AtmosWorld,
  id: AtmosSimulationId | undefined,
): AtmosSimulation | undefined {
  return id === undefined ? world.simulations[0] : world.getSimulation(id);
}

/**
 * Where a gas grid lies: a transform, or the options of one. Its cell size follows from the world's `voxelVolume`.
 * A transform with cells of another size is refused when the stack is built, since your own use of it would be
 * wrong too.
 */
export type GasTransform = GridTransform | GridTransformOptions;

/** A gas grid's place, before its world is known. */
interface GasPlacement {
  /** As plain data, for a system's options. */
  readonly options: Pick<GridTransform, 'origin' | 'axes'>;
  /** Refuses a world whose voxels are not of the size that was given. */
  transformIn(world: AtmosWorld): GridTransform;
}

export function parseGasPlacement(operation: string, name: string, given: GasTransform = {}): GasPlacement {
  const stated = isTransform(given) ? given : defineGridTransform(given);
  const hasSize = isTransform(given) || (given.cellSize ?? given.voxelVolume) !== undefined;
  const options = { origin: stated.origin, axes: stated.axes };
  let last: { voxelVolume: number; transform: GridTransform } | undefined;
  return {
    options,
    transformIn({ config: { voxelVolume } }) {
      if (last?.voxelVolume === voxelVolume) return last.transform;
      const transform = defineGridTransform({ ...options, voxelVolume });
      const side = transform.cellSize.x;
      const wrong = AXES.find((axis) => Math.abs(stated.cellSize[axis] / side - 1) > 1e-6);
      if (hasSize && wrong) {
        const problem = `has cells of ${stated.cellSize[wrong]} m, but voxels of ${voxelVolume} m³ are cubes of ${side} m. Use defineGridTransform({ voxelVolume: ${voxelVolume} }), or pass only { origin, axes }.`;
        throw invalidArgument(operation, problem, name);
      }
      last = { voxelVolume, transform };
      return transform;
    },
  };
}

const isTransform = (given: GasTransform): given is GridTransform => 'cellAt' in Object(given);
