export type { Checkpoint, Data, Recording, Simulation, SimulationInfo } from '@orrery/runtime';
export { isSave } from './container/header.js';
export type { SaveInfo } from './contents/summary.js';
export { type DecodeOptions, decodeSave, decodeSaveInfo, type Save } from './decode.js';
export { type EncodeOptions, encodeSave } from './encode.js';
export { type RestoreOptions, restoreSave } from './restore.js';
