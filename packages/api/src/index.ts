export { gasConstant, quantaPerJoule, quantaPerMole } from '@orrery/atmos-core';
export type { Int3, Vec3 } from '@orrery/maths';
export type {
  Checkpoint,
  Command,
  Data,
  Recorder,
  RecorderOptions,
  Recording,
  ReplayOptions,
  Simulation,
  SimulationInfo,
  Timeline,
  TimelineOptions,
} from '@orrery/runtime';
export type { Barrier, BarrierOptions, Face } from './barriers/barrier.js';
export type { AtmosChunk } from './chunk.js';
export { AtmosConfig } from './config/config.js';
export type { Gas, GasKey, GasOptions, GasRegistry } from './config/gas-registry.js';
export type {
  AtmosConfigOptions,
  FlameOptions,
  LineOptions,
  RateOptions,
  ReactionOptions,
} from './config/options.js';
export { airMoles, methaneCombustion, realGases } from './config/presets.js';
export {
  defineSolverSettings,
  type SolverSettings,
  type SolverSettingsEntry,
} from './config/solver-settings.js';
export type { AirOptions, BoxEdit } from './engine/box-edit.js';
export type { VoxelBox } from './engine/boxes.js';
export {
  type ChunkField,
  type ChunkFieldOptions,
  defineChunkField,
  type FieldArray,
  type FieldType,
} from './engine/chunk-field.js';
export { declareDependencies, type OptionalDependency, optional } from './engine/dependencies.js';
export type { AtmosSimulationOptions } from './engine/grid-commands.js';
export { defineService, type ServiceKey, type Services, type ServiceToken } from './engine/services.js';
export type { StageListener } from './engine/stages.js';
export { type AtmosLink, type LinkOptions, linkFlags } from './links/link.js';
export type { LinkSet, LinkSetId } from './links/link-set.js';
export type { ContainerId, GasContainer, GasMixture } from './mixtures/mixture.js';
export type { GasAddition, GasParcel, GasPortion } from './mixtures/quantities.js';
export type { AtmosOutside, OutsideFill } from './outside/outside.js';
export {
  type AtmosSimulationId,
  type CellRef,
  type Classification,
  classificationCodes,
  type VoxelPosition,
} from './positions.js';
export { createGasSample, type GasSample } from './reading/sampler.js';
export type { ChunkSnapshot, VoxelSnapshot } from './reading/snapshots.js';
export type { GasLedger, GasTotals } from './reading/totals.js';
export type { Room, RoomGas, RoomOpening } from './rooms/room.js';
export type { AtmosRooms, RoomEvent, RoomSummary } from './rooms/rooms.js';
export { type SolidMaterial, solidMaterials } from './solids/materials.js';
export type { AtmosSolids, SolidFill } from './solids/solids.js';
export {
  builtInSolvers,
  type SolverPipeline,
  type StageInfo,
} from './solvers/pipeline.js';
export type { AtmosSolver, SolverContext, SolverOptions } from './solvers/solver.js';
export { defineSolverData, type SolverDataKey } from './solvers/solver-data.js';
export type {
  ChunkTopology,
  EdgeVisitor,
  Neighbor,
  NeighborEdge,
  NeighborSelection,
  Topology,
} from './solvers/topology.js';
export { type GasFlow, type GasPort, GasTransfers, type HeatFlow } from './transfers/gas-transfers.js';
export { type GasChanges, GasWatcher } from './transfers/gas-watcher.js';
export { AtmosSimulation, AtmosWorld, type AtmosWorldOptions, type ConfigChange } from './world.js';
