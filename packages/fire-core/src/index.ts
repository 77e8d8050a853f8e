export type { Int3 } from '@orrery/maths';
export type { Simulation } from '@orrery/runtime';
export type { FireChange } from './changes/change.js';
export type { FireDelta, FireDeltas } from './deltas.js';
export type { FireCell, FireColumns } from './field/columns.js';
export { FireField } from './field/field.js';
export { FireFixture } from './field/fixture.js';
export { type CellAddress, FireGrid, type Footprint } from './grid.js';
export { hashCell } from './hash.js';
export type {
  AshQuality,
  ContaminationBehavior,
  MaterialClass,
  ResourcePolicy,
  TargetKind,
} from './materials/names.js';
export { defaultMaterials, type MaterialProfile, MaterialSchema } from './materials/schema.js';
export { type FireParameters, type FirePreset, type FireTuning, firePresets } from './parameters.js';
export type { FireListener, FireSimulator, FireStep, Wind } from './simulator.js';
export { EnvironmentWord, MaterialWord, PackedCell, TransportWord } from './words/words.js';
