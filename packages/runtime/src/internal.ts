// For Orrery's own packages. Nothing here is promised to users.

export { BlockCache, type BlockContents, type BlockSlot } from './checkpoints/block-cache.js';
export { optionsOf } from './checkpoints/options.js';
export {
  type Renames,
  renamed,
  renamesUnder,
  reorderBlocks,
  requireDistinct,
} from './checkpoints/renames.js';
export {
  badCheckpoint,
  incompatibleCheckpoint,
  requireCheckpointFor,
  requireField,
} from './checkpoints/validate.js';
export { crc32 } from './crc32.js';
export { hashData } from './data/hash-data.js';
export {
  arrayKindOf,
  cloneData,
  compareText,
  frozenCopy,
  isRecord,
  normalizeData,
} from './data/plain-data.js';
export { EngineCore, type EngineRules, type EngineState, type RestorePlan } from './engine/core.js';
export { coreOf, Engine } from './engine/engine.js';
export { OrreryError, show, showChoices } from './errors.js';
export { type Id, IdPool, type SavedIds } from './ids.js';
export { callIsolated, Listeners } from './listeners.js';
export { requireRecording } from './recording/recording.js';
export { findRuleChange, gameOf } from './recording/rules.js';
export {
  requireBoolean,
  requireFunction,
  requireInteger,
  requireName,
  requireNumber,
  requireOptions,
} from './require.js';
export { Heap } from './wasm/heap.js';
export { defineKernel, type Kernel, type KernelInstance } from './wasm/kernel.js';
export { WorkerPool } from './wasm/worker-pool.js';
