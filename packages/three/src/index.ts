// This entry point imports no engine.

export { Lines } from './lines.js';
export { TrackedInstances, type TrackedInstancesOptions } from './tracked/instances.js';
export { TrackedObjects, type TrackedObjectsOptions } from './tracked/objects.js';
export { createVoxelMaterial, type VoxelMaterialOptions } from './voxels/material.js';
export { type DrawnChunk, type MaterialOfChunk, VoxelMeshes } from './voxels/meshes.js';
