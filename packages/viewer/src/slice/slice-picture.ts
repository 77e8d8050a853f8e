import {
  drawSlice,
  type Plane,
  paintSliceChunk,
  type Slice,
  type VoxelChunk,
  type VoxelPainter,
} from '@orrery/sim-drawer/core';
import type { Grid } from '@orrery/toolkit/view';

/** A plane as one texture, in which only the chunks that have changed are painted again. */
export class SlicePicture {
  readonly texture: HTMLCanvasElement = document.createElement('canvas');
  slice: Slice | undefined;
  #source: readonly unknown[] = [];
  #painted = new Set<VoxelChunk>();

  /** Throws if the plane is too large. */
  update({ chunks, bounds }: Grid, painter: VoxelPainter<VoxelChunk>, plane: Plane): Slice {
    const source = [bounds, painter, plane.axis, plane.position];
    let hasChanged = false;
    if (!this.slice || source.some((part, at) => part !== this.#source[at])) {
      this.slice = drawSlice<VoxelChunk>(chunks, painter, plane);
      this.#source = source;
      this.texture.width = this.slice.width;
      this.texture.height = this.slice.height;
      hasChanged = true;
    } else {
      for (const chunk of chunks)
        if (!this.#painted.has(chunk)) hasChanged = paintSliceChunk(this.slice, chunk, painter) || hasChanged;
    }
    this.#painted = new Set<VoxelChunk>(chunks);
    const { pixels, width, height } = this.slice;
    if (hasChanged && width > 0)
      this.texture.getContext('2d')!.putImageData(new ImageData(pixels, width, height), 0, 0);
    return this.slice;
  }
}
