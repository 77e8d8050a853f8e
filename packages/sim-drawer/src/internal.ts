// For Orrery's own packages. Nothing here is promised to users.

export { categoryColors } from './colors/color.js';
export { describeScale, roundRange } from './colors/legend.js';
export { gasQuantities } from './gas/quantities.js';
export { windArrowLength } from './gas/wind.js';
export { paintSliceChunk, sliceAxesOf } from './slices/slice.js';
export { meshCells } from './voxels/mesh.js';
export { boundsOf, voxelCountOf } from './voxels/painter.js';
