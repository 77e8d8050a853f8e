// The drawing that knows no engine, for tools and plug-ins that must not bundle gas or fire.

export { joinArrays } from './arrays.js';
export { type Color, categoryColors, packColor } from './colors/color.js';
export {
  describeScale,
  type Legend,
  type LegendScale,
  roundRange,
  type Swatch,
  type ValueRange,
} from './colors/legend.js';
export { type RampName, rampColor } from './colors/ramps.js';
export {
  type Axis,
  drawSlice,
  type Plane,
  paintSliceChunk,
  pixelOfVoxel,
  type Slice,
  sliceAxesOf,
  voxelOfPixel,
} from './slices/slice.js';
export { meshCells, type VoxelMesh } from './voxels/mesh.js';
export { type MeshUpdate, VoxelMesher, type VoxelMesherOptions } from './voxels/mesher.js';
export {
  boundsOf,
  type VoxelBox,
  type VoxelChunk,
  type VoxelPainter,
  voxelCountOf,
} from './voxels/painter.js';
export { createScalarPainter, type ScalarPainterOptions } from './voxels/scalar-painter.js';
