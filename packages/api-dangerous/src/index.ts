export type { AtmosChunk, AtmosWorld, CellRef, GasKey, SolverContext, VoxelPosition } from '@orrery/api';
export { type DangerousAccess, withDangerousAccess } from './access.js';
export type { DangerousChunk } from './chunk-view.js';
