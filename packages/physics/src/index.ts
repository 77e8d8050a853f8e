export type { Quat, Vec2, Vec3 } from '@orrery/maths';
export type { Body, MassProperties } from './bodies/body.js';
export type { Collider } from './bodies/collider.js';
export type {
  BodyOptions,
  BodyProperties,
  ColliderOptions,
  ColliderProperties,
  ContinuousCollision,
  FrozenAxis,
  MotionType,
  Pose,
} from './bodies/options.js';
export type { ColliderId } from './bodies/store.js';
export type { Character } from './characters/character.js';
export type { CharacterOptions, CharacterProperties } from './characters/options.js';
export type {
  BlockedEvent,
  ContactEvent,
  ContactPhase,
  JointBreakEvent,
  LimitEvent,
  TriggerEvent,
} from './context/events.js';
export { PhysicsContext, type PhysicsContextOptions } from './context/physics-context.js';
export type { Environment, Settings } from './context/settings.js';
export type { CoroutineId } from './coroutines/coroutines.js';
export { type CoroutineDefinition, defineCoroutine, type Wait } from './coroutines/definition.js';
export type { Counters } from './diagnostics/counters.js';
export type { Diagnostics, DiagnosticsOptions } from './diagnostics/diagnostics.js';
export type { DrawCategory, DrawCommand, DrawOptions } from './diagnostics/draw.js';
export type { DiagnosticEvent } from './diagnostics/events.js';
export { type DebugLines, tessellate } from './diagnostics/tessellate.js';
export type { Grid } from './grids/grid.js';
export { type GridOptions, GridWorld } from './grids/grid-world.js';
export type { GridId } from './grids/store.js';
export type { Ground, GroundingMode, GroundingOptions } from './grounding/grounding.js';
export type { Agent } from './hosts/agents.js';
export type { Joint } from './joints/joint.js';
export type {
  JointChanges,
  JointFrame,
  JointLimits,
  JointMotor,
  JointOptions,
  JointProperties,
  JointSpring,
  JointType,
} from './joints/options.js';
export type { JointId } from './joints/store.js';
export { type CombinePolicy, type Material, type MaterialOptions, materials } from './materials.js';
export { type Hit, HitList } from './queries/hits.js';
export type { BatchOptions, Circle, Overlap, Queries, Ray, Sweep } from './queries/queries.js';
export type { RagdollOptions } from './ragdolls/commands.js';
export type { Ragdoll } from './ragdolls/ragdoll.js';
export type { RagdollId, SelfCollision } from './ragdolls/store.js';
export { defineShape, defineShape2D } from './shapes/define.js';
export type { CompoundPart, ConvexShape, Shape } from './shapes/types.js';
export type { Angular, Dimension, Rotation, Vector } from './space.js';
