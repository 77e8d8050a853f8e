import type { Listeners } from '@orrery/runtime/engine';
import type { Field, Part, WatchedKind } from '../definitions/types.js';
import type { Entity } from '../entity.js';
import type { CollectorState } from './collector-state.js';

export interface ValueChange<Value, Kind extends WatchedKind = 'reactive'> {
  readonly component: Part;
  readonly field: Field<Value, Kind>;
  readonly entity: Entity;
  /** Undefined if the entity has just gained the component. */
  readonly oldValue: Value | undefined;
  readonly newValue: Value;
}

/** Whoever wants to know of changes to one field. */
export interface Watchers {
  readonly listeners: Listeners<(change: ValueChange<never, never>) => void>;
  readonly collectors: CollectorState[];
}

export type RemovalListener = (entity: Entity, lastValue: never) => void;
