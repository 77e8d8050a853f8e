export type { Quat, Vec2, Vec3 } from '@orrery/maths';
export type { Body, MassProperties } from './api/body.js';
export type { Character } from './api/character.js';
export type { Collider } from './api/collider.js';
export { type CoroutineDefinition, defineCoroutine } from './api/coroutine.js';
export type { Fluid } from './api/fluid.js';
export type { Joint } from './api/joint.js';
export type { BodyOptions, ColliderOptions, JointOptions, RagdollOptions } from './api/options.js';
export { PhysicsContext, type PhysicsContextOptions } from './api/physics-context.js';
export type { Ragdoll } from './api/ragdoll.js';
export type { Vehicle, WheelState } from './api/vehicle.js';
export type {
  AttachmentOptions,
  BodyProperties,
  ColliderProperties,
  ContinuousCollision,
  FrozenAxis,
  MotionType,
  Pose,
} from './bodies/options.js';
export type { ColliderId } from './bodies/store.js';
export type { CharacterOptions, CharacterProperties } from './characters/options.js';
export type { CharacterContact } from './characters/state.js';
export type { Counters } from './diagnostics/counters.js';
export type { Diagnostics, DiagnosticsOptions } from './diagnostics/diagnostics.js';
export type { DrawCategory, DrawCommand, DrawOptions } from './diagnostics/draw.js';
export type { DiagnosticEvent } from './diagnostics/log.js';
export { type DebugLines, tessellate } from './diagnostics/tessellate.js';
export type { FluidOptions, FluidProperties } from './forces/fluids.js';
export type { RadialHit, RadialImpulse } from './forces/radial-impulse.js';
export type { Grid } from './grids/grid.js';
export { type GridOptions, GridWorld } from './grids/grid-world.js';
export type { HeightFieldOptions, HeightRegion } from './grids/height-commands.js';
export type { HeightField } from './grids/height-field.js';
export type { Ground, GroundingMode, GroundingOptions } from './grounding/grounding.js';
export type { Agent } from './hosting/agents.js';
export type { CoroutineId, Wait } from './hosting/coroutines.js';
export type { PoseSourceOptions } from './hosting/pose-source.js';
export type { PreSolveContact } from './hosting/pre-solve.js';
export type {
  AxisSetting,
  JointAxis,
  JointChanges,
  JointFrame,
  JointLimits,
  JointMotor,
  JointProperties,
  JointSpring,
  JointType,
} from './joints/options.js';
export type { JointId } from './joints/store.js';
export { type CombinePolicy, type Material, type MaterialOptions, materials } from './materials.js';
export { type Hit, HitList } from './queries/hits.js';
export type { BatchOptions, Circle, Overlap, Queries, Ray, Sweep } from './queries/queries.js';
export type { RagdollId, SelfCollision } from './ragdolls/store.js';
export { defineShape, defineShape2D } from './shapes/define.js';
export type { CompoundPart, ConvexShape, GridId, Shape } from './shapes/types.js';
export type { Angular, Dimension, Rotation, Vector } from './space.js';
export type { VehicleControls, VehicleProperties, WheelOptions } from './vehicles/options.js';
export type { VehicleOptions } from './vehicles/store.js';
export type {
  BlockedEvent,
  ContactEvent,
  ContactPhase,
  CrushEvent,
  JointBreakEvent,
  LimitEvent,
  SleepEvent,
  TickEvents,
  TriggerEvent,
} from './world/event-types.js';
export type { Environment, Settings } from './world/settings.js';
