export type { NumericArray } from '@orrery/maths';
export type { Block, Checkpoint, SimulationInfo } from './checkpoints/checkpoint.js';
export { type Difference, diffCheckpoints } from './checkpoints/diff.js';
export { hashCheckpoint } from './checkpoints/hash.js';
export { FixedStepClock, type FixedStepClockOptions } from './clock.js';
export type { Data } from './data/plain-data.js';
export type { BannedCall } from './divergence/banned-calls.js';
export { checkDeterminism, type DeterminismCheckOptions } from './divergence/check-determinism.js';
export { diffRecordings } from './divergence/diff-recordings.js';
export type { Divergence } from './divergence/divergence.js';
export { isOrreryError, type OrreryError } from './errors.js';
export { type Recorder, type RecorderOptions, startRecording } from './recording/recorder.js';
export type { Recording, ReplayPosition, ReplayTarget, Waypoint } from './recording/recording.js';
export { type ReplayOptions, replay, replayAsync } from './recording/replay.js';
export type { Command, Simulation } from './simulation.js';
export {
  type CommandDefinition,
  defineCommand,
  defineEffect,
  defineMember,
  defineSystem,
  type EffectDefinition,
  type Member,
  type MemberKey,
  type SimulationOwner,
  type StackAccess,
  type StackEntry,
  type SystemContext,
  type SystemDefinition,
} from './stacks/definitions.js';
export type { Effect, EffectListener } from './stacks/effects.js';
export { defineGame, type Game, type GameOptions, type GameSetup } from './stacks/game.js';
export { Stack, type StackOptions } from './stacks/stack.js';
export { type Frozen, Table } from './tables/table.js';
export { Timeline, type TimelineBranch, type TimelineOptions } from './timelines/timeline.js';
