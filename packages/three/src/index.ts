// This entry point imports no engine.

export { Lines } from './lines.js';
export { createVoxelMaterial, type VoxelMaterialOptions } from './voxels/material.js';
export { type DrawnChunk, type MaterialOfChunk, VoxelMeshes } from './voxels/meshes.js';
