import { Int3 } from '@orrery/maths';
import { OrreryError, requireFunction, requireInteger, show } from '@orrery/runtime/engine';
import { requireAtMost } from '../refuse.js';
import type { VoxInstance, VoxWorld } from './world.js';

const OPERATION = 'flattenVoxels';
const MAX_CELLS = 2 ** 28;

/**
 * Draws the visible instances into one grid of `world.size`, indexed by `x + y·W + z·W·H`, the later over the
 * earlier. A cell holds its colour index, or 0 if it is empty. `toValue` may give a byte to store in place of each
 * colour of each instance; 0 leaves those voxels out.
 */
export function flattenVoxels(
  world: VoxWorld,
  toValue: (color: number, instance: VoxInstance) => number = (color) => color,
): Uint8Array {
  if (world?.format !== 'vox') {
    const problem = `pass a level whose format is "vox", not ${show(world?.format ?? world)}.`;
    throw new OrreryError('invalid-argument', OPERATION, problem);
  }
  requireFunction(OPERATION, 'toValue', toValue);
  const { size, origin, models } = world;
  const instances = world.instances.filter(({ isVisible }) => isVisible);
  const drawn = instances.reduce((sum, { model }) => sum + models[model]!.voxels.length / 4, 0);
  requireAtMost(size.x * size.y * size.z, MAX_CELLS, 'cells in the box round its models', OPERATION);
  requireAtMost(drawn, MAX_CELLS, 'voxels in its instances', OPERATION);
  const cells = new Uint8Array(size.x * size.y * size.z);
  const values = new Int16Array(256);
  for (const instance of instances) {
    const { voxels } = models[instance.model]!;
    const first = Int3.toIndex(Int3.sub(instance.position, origin), size);
    const [strideX, strideY, strideZ] = instance.axes.map((axis) => Int3.toIndex(axis, size));
    values.fill(-1);
    for (let at = 0; at < voxels.length; at += 4) {
      const color = voxels[at + 3]!;
      if (values[color]! < 0)
        values[color] = requireInteger(OPERATION, 'the value', toValue(color, instance), 0, 255);
      if (values[color] === 0) continue;
      cells[first + voxels[at]! * strideX! + voxels[at + 1]! * strideY! + voxels[at + 2]! * strideZ!] =
        values[color]!;
    }
  }
  return cells;
}
