import type { ValueRange } from '../colors/legend.js';
import type { RampName } from '../colors/ramps.js';
import { createColorScale } from '../colors/scale.js';
import { FLUID, type VoxelChunk, type VoxelPainter } from './painter.js';

export interface ScalarPainterOptions<Chunk extends VoxelChunk> {
  /** Of the legend. */
  readonly title: string;
  readonly unit: string;
  /** The ends of the scale, in that unit. */
  readonly range: ValueRange;
  /** Default `'viridis'`. */
  readonly ramp?: RampName | undefined;
  /** One for each voxel. */
  valuesOf(chunk: Chunk): ArrayLike<number>;
}

/** Shows every voxel, in the colour of one number. */
export function createScalarPainter<Chunk extends VoxelChunk>(
  options: ScalarPainterOptions<Chunk>,
): VoxelPainter<Chunk> {
  const { title, unit, range, ramp = 'viridis', valuesOf } = options;
  const { scale, colorOf } = createColorScale('createScalarPainter', ramp, range, { symbol: unit, size: 1 });
  return {
    legend: { title, scale, swatches: [] },
    shapeKey: 'all',
    hasSameShape: () => true,
    classify: (_, kinds) => void kinds.fill(FLUID),
    paint(chunk, voxels, colors) {
      const values = valuesOf(chunk);
      for (let at = 0; at < voxels.length; at++) colors[at] = colorOf(values[voxels[at]!]!);
    },
  };
}
