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
export type { AirOptions, BoxEdit } from './box-edit.js';
export type { AtmosChunk } from './chunk.js';
export { AtmosConfig } from './config/config.js';
export type { GasKey, GasRegistry } from './config/gas-registry.js';
export type {
  AtmosConfigOptions,
  Gas,
  GasOptions,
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
export {
  type AtmosLink,
  type LinkOptions,
  type LinkSet,
  type LinkSetId,
  linkFlags,
} from './links/link-set.js';
export type { ContainerId, GasContainer, GasMixture } from './mixtures/mixture.js';
export type { GasAddition, GasParcel, GasPortion } from './mixtures/quantities.js';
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
export { AtmosSimulation, type AtmosSimulationOptions } from './simulation.js';
export {
  type ChunkField,
  type ChunkFieldOptions,
  defineChunkField,
  type FieldArray,
  type FieldType,
} from './solvers/chunk-field.js';
export { declareDependencies, type OptionalDependency, optional } from './solvers/dependencies.js';
export {
  builtInSolvers,
  type SolverPipeline,
  type StageInfo,
  type StageListener,
} from './solvers/pipeline.js';
export { defineService, type ServiceKey, type Services, type ServiceToken } from './solvers/services.js';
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
export { AtmosWorld, type AtmosWorldOptions, type ConfigChange } from './world.js';
