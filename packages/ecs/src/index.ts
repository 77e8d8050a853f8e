export type { Int3, Quat, Vec2, Vec3 } from '@orrery/maths';
export type { Checkpoint, Command, Data, Simulation, SimulationInfo } from '@orrery/runtime';
export type { EntityBuilder } from './access/builder.js';
export type { Collector, CollectorOptions } from './access/collector.js';
export type { Members } from './access/column-loop.js';
export type { Group } from './access/group.js';
export type { GroupFilter } from './access/group-table.js';
export type { PoseFields } from './access/pose-source.js';
export { Context, type ContextOptions } from './context.js';
export {
  component,
  type FieldOptions,
  field,
  indexField,
  primaryKey,
  type RefFieldOptions,
  type RelationOptions,
  reactiveField,
  refField,
  relation,
  tag,
  transientField,
} from './definitions/define.js';
export { defineRegistry } from './definitions/registry.js';
export { nameOf } from './definitions/schema.js';
export type {
  Codec,
  ColumnsOf,
  Component,
  Definition,
  EntityValues,
  Field,
  InputOf,
  Part,
  Ref,
  Registry,
  Relation,
  Tag,
  TokensOf,
  ValueOf,
  ValueType,
} from './definitions/types.js';
export type { Entity } from './entity.js';
export type { ValueChange } from './storage/watchers.js';
