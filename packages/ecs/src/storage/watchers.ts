import type { Listeners } from '@orrery/runtime/internal';
import type { CollectorState } from '../collectors/collector-state.js';
import type { Field, Part } from '../definitions/types.js';
import type { Entity } from '../entity.js';

export interface ValueChange<Value> {
  readonly component: Part;
  readonly field: Field<Value, 'reactive'>;
  readonly entity: Entity;
  /** Undefined if the entity has just gained the component. */
  readonly oldValue: Value | undefined;
  readonly newValue: Value;
}

/** Whoever wants to know of changes to one reactive field. */
export interface Watchers {
  readonly listeners: Listeners<(change: ValueChange<never>) => void>;
  readonly collectors: CollectorState[];
}

export type RemovalListener = (entity: Entity, lastValue: never) => void;
