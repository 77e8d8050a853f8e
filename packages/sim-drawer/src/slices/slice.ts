import type { Int3 } from '@orrery/maths';
import { OrreryError, requireInteger, show } from '@orrery/runtime/engine';
import { boundsOf, type VoxelChunk, type VoxelPainter } from '../voxels/painter.js';

export type Axis = 'x' | 'y' | 'z';

/** The voxels whose global coordinate on `axis` is `position`. */
export interface Plane {
  readonly axis: Axis;
  readonly position: number;
}

/** A plane's picture, one pixel a voxel. Seen along z, y runs down. Seen along x or y, z runs up. */
export interface Slice extends Plane {
  readonly width: number;
  readonly height: number;
  /** The voxel at the top left. */
  readonly corner: Int3;
  /** Red, green, blue and alpha, row by row. Where there is no chunk, all are 0. */
  readonly pixels: Uint8ClampedArray<ArrayBuffer>;
}

/** The most cells that a slice may be wide or high. */
const maxSliceSide = 16_384;

/** The axes that run across and along a slice's columns, and whether the second one rises downwards (1) or upwards. */
export function sliceAxesOf(axis: Axis): readonly [across: Axis, along: Axis, direction: 1 | -1] {
  return axis === 'z' ? ['x', 'y', 1] : [axis === 'x' ? 'y' : 'x', 'z', -1];
}

/** The voxel at a pixel, which may lie outside the picture. */
export function voxelOfPixel(slice: Slice, column: number, row: number): Int3 {
  const [across, along, direction] = sliceAxesOf(slice.axis);
  const { corner } = slice;
  return { ...corner, [across]: corner[across] + column, [along]: corner[along] + direction * row };
}

/** The pixel onto which a voxel projects. */
export function pixelOfVoxel(slice: Slice, voxel: Int3): readonly [column: number, row: number] {
  const [across, along, direction] = sliceAxesOf(slice.axis);
  return [voxel[across] - slice.corner[across], direction * (voxel[along] - slice.corner[along]) + 0];
}

/** Paints a chunk's part of a slice again. Returns false, having done nothing, if the plane misses the chunk. */
export function paintSliceChunk<Chunk extends VoxelChunk>(
  slice: Slice,
  chunk: Chunk,
  painter: VoxelPainter<Chunk>,
): boolean {
  const { origin, size } = chunk;
  const depth = slice.position - origin[slice.axis];
  if (depth < 0 || depth >= size[slice.axis]) return false;
  const [across, along, direction] = sliceAxesOf(slice.axis);
  const strides = { x: 1, y: size.x, z: size.x * size.y };
  const width = size[across];
  const voxels = new Uint32Array(width * size[along]);
  for (let line = 0, at = 0; at < voxels.length; line++) {
    const first = depth * strides[slice.axis] + line * strides[along];
    for (let step = 0; step < width; step++) voxels[at++] = first + step * strides[across];
  }
  const colors = new Uint32Array(voxels.length);
  painter.paint(chunk, voxels, colors);
  const words = new Uint32Array(slice.pixels.buffer);
  const [left, top] = pixelOfVoxel(slice, origin);
  for (let line = 0; line < size[along]; line++)
    words.set(
      colors.subarray(line * width, (line + 1) * width),
      left + (top + direction * line) * slice.width,
    );
  return true;
}

/** Draws one plane through a grid. The picture spans all the chunks, so it keeps its frame as the plane moves. */
export function drawSlice<Chunk extends VoxelChunk>(
  chunks: readonly Chunk[],
  painter: VoxelPainter<Chunk>,
  { axis, position }: Plane,
): Slice {
  const operation = 'drawSlice';
  if (!['x', 'y', 'z'].includes(axis))
    throw new OrreryError(
      'invalid-argument',
      operation,
      `axis must be "x", "y" or "z", but is ${show(axis)}.`,
    );
  requireInteger(operation, 'position', position, -(2 ** 31), 2 ** 31);
  const [across, along, direction] = sliceAxesOf(axis);
  const { min, max } = boundsOf(chunks) ?? { min: { x: 0, y: 0, z: 0 }, max: { x: -1, y: -1, z: -1 } };
  const width = max[across] - min[across] + 1;
  const height = max[along] - min[along] + 1;
  if (Math.max(width, height) > maxSliceSide) {
    const problem = `the plane is ${width} by ${height} cells, and at most ${maxSliceSide} a side can be drawn.`;
    throw new OrreryError('limit-exceeded', operation, problem);
  }
  const corner = { ...min, [along]: (direction > 0 ? min : max)[along], [axis]: position };
  const slice = { axis, position, width, height, corner, pixels: new Uint8ClampedArray(4 * width * height) };
  for (const chunk of chunks) paintSliceChunk(slice, chunk, painter);
  return slice;
}
