export type {
  CellAddress,
  FireCell,
  FireChange,
  FireDelta,
  FireDeltas,
  FireListener,
  FireParameters,
  FirePreset,
  FireSimulator,
  FireStep,
  FireTuning,
  Int3,
  Wind,
} from '@orrery/fire-core';
export { FireField, FireGrid, MaterialSchema } from '@orrery/fire-core';
export type { Checkpoint, Command, Simulation, SimulationInfo } from '@orrery/runtime';
export type { FireMemory, FireVisuals } from './device/resources.js';
export { createDeviceProvider, type DeviceProviderOptions } from './device-provider.js';
export { FireSimulation, type FireSimulationOptions, type FireStats } from './fire-simulation.js';
export { type ProbeCheck, type ProbeOptions, probeFire } from './probe.js';
export type { FireProbe, ProbeReason, ProbeStatus } from './requirements.js';
export type * from './webgpu-names.js';
