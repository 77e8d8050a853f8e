// For Orrery's own packages. Nothing here is promised to users.

export { setBarrier } from './edits/barriers.js';
export { type Box, type BoxEdit, editBox } from './edits/box.js';
export { exchange, transfer } from './edits/exchange.js';
export { type Container, MAX_VOLUME, MIN_VOLUME } from './gas/containers.js';
export { identityOf } from './gas/identity.js';
export type { Pace } from './gas/pace.js';
export { MAX_QUANTA, Parcel, Reading, type Vessel } from './gas/parcel.js';
export type { GasRules, ReactionSpec } from './gas/rules.js';
export { GasWorld } from './gas-world.js';
export {
  GAS_TRANSPORT,
  type LinkSet,
  THERMAL_TRANSPORT,
} from './links/link.js';
export { clearOutside, fillOutside } from './outside/outside-edits.js';
export { outsideOf, renameOutsideGases } from './outside/outside-fields.js';
export type { Region } from './rooms/region.js';
export type { RegionSummary, RoomChange } from './rooms/room-changes.js';
export { findOpenings, forEachVoxelOf, measureRegion } from './rooms/room-contents.js';
export { RoomMap } from './rooms/room-map.js';
export { clearMaterial, fillMaterial, heatSolid, solidTemperatureOf } from './solids/solid-edits.js';
export { builtInStages } from './stages/built-in.js';
export { computeDigest } from './state/digest.js';
export { migrateGasWorld } from './state/migrate.js';
export { captureGrid, planGridRestore, planWorldRestore } from './state/restore.js';
export { measureTotals } from './state/totals.js';
export { renameGasesIn, renameGasesInLedger, wakeBlock } from './state/upgrade.js';
export type { Chunk } from './storage/chunk.js';
export { MAX_CONDUCTANCE } from './storage/chunk-barriers.js';
export { packClassification } from './storage/chunk-blocks.js';
export {
  describeConflict,
  type Field,
  type FieldSpec,
  type FieldType,
  fieldTypes,
  requireSameField,
} from './storage/field.js';
export type { Grid } from './storage/grid.js';
export { MAX_COORDINATE, showPosition } from './storage/layout.js';
export { OPEN, SOLID, VOID } from './storage/records.js';
export { mirrorSeams } from './storage/seams.js';
export { VoxelVessel } from './storage/voxel.js';
export type { WatchedChunk } from './storage/watchers.js';
export { grantStorageAccess, storageAccessOf } from './storage-access.js';
export { GasFlows } from './transfers/gas-flows.js';
export { HeatFlows } from './transfers/heat-flows.js';
export { Port } from './transfers/port.js';
