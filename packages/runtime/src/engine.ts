// What Orrery's own engines and tools are built from. docs/writing-an-engine.md shows how the parts fit.

export { BlockCache, type BlockContents, type BlockSlot } from './checkpoints/block-cache.js';
export type { BlockList } from './checkpoints/block-list.js';
export { BlockPages, type SavedPages } from './checkpoints/block-pages.js';
export type { FieldName, FieldNamer } from './checkpoints/diff.js';
export { optionsOf } from './checkpoints/options.js';
export {
  type Renames,
  renamed,
  renamesUnder,
  reorderBlocks,
  requireDistinct,
} from './checkpoints/renames.js';
export type { BlockChange, SavedBlocks } from './checkpoints/saved-blocks.js';
export {
  badCheckpoint,
  incompatibleCheckpoint,
  requireCheckpointFor,
  requireField,
} from './checkpoints/validate.js';
export {
  invalidArgument,
  requireArray,
  requireBoolean,
  requireChoice,
  requireFunction,
  requireInteger,
  requireName,
  requireNumber,
  requireObject,
  requireOptions,
  wrongValue,
} from './checks/arguments.js';
export { requireSchema, type Schema } from './checks/schema.js';
export { hashData } from './data/hash-data.js';
export {
  arrayKindOf,
  cloneData,
  compareText,
  frozenCopy,
  isRecord,
  normalizeData,
} from './data/plain-data.js';
export { EngineCore } from './engine/core.js';
export { coreOf, Engine } from './engine/engine.js';
export { WorldLock } from './engine/lock.js';
export { POSE_WIDTH, PoseSample, type PoseSource, TeleportCounts } from './engine/pose-source.js';
export type { EngineRules, EngineState, RestorePlan } from './engine/rules.js';
export type { Lender } from './engine/scope.js';
export {
  formatPath,
  OrreryError,
  type Restatement,
  restate,
  restating,
  show,
  showChoices,
} from './errors.js';
export { IdTable, type LiveIds, type SavedIdTable } from './id-table.js';
export { type Id, IdPool, type SavedIds } from './ids.js';
export { callIsolated, type ErrorHandler, Listeners } from './listeners.js';
export { requireRecording } from './recording/recording.js';
export { findRuleChange, gameOf, otherRules } from './recording/rules.js';
export { isSameData } from './stacks/same-data.js';
export { Heap } from './wasm/heap.js';
export { defineKernel, type Kernel, type KernelInstance } from './wasm/kernel.js';
export { WorkerPool } from './wasm/worker-pool.js';
