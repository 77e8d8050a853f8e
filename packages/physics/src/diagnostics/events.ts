import type { Data } from '@orrery/runtime';
import type { ColliderId } from '../bodies/store.js';
import type {
  BlockedEvent,
  ContactEvent,
  ContactPhase,
  JointBreakEvent,
  LimitEvent,
  TriggerEvent,
} from '../context/events.js';
import type { Dimension, Vector } from '../space.js';

/** A ray, a sweep or an overlap. Its vectors are 3D ones, even for a 2D query. */
export interface QueryReport {
  readonly dimension: Dimension | 'mixed';
  readonly origin: Vector<'3d'>;
  /** Of unit length, or zero for an overlap. */
  readonly direction: Vector<'3d'>;
  /** Metres to the nearest hit, or as far as it looked. */
  readonly distance: number;
  readonly isHit: boolean;
}

export type DiagnosticDetail =
  /** Every change that is made: forces, torques, impulses, velocities, poses, joints, ragdolls and the rest. */
  | { readonly type: 'command'; readonly command: string; readonly args: Data; readonly result: Data }
  | ({ readonly type: 'contact'; readonly phase: ContactPhase } & (ContactEvent | ContactEvent<'2d'>))
  | ({ readonly type: 'trigger'; readonly phase: ContactPhase } & TriggerEvent)
  | ({ readonly type: 'limit' } & LimitEvent)
  | ({ readonly type: 'joint-break' } & JointBreakEvent)
  | ({ readonly type: 'blocked' } & BlockedEvent)
  /** Continuous collision has found a blow, `time` of the way through the tick. */
  | {
      readonly type: 'sweep-hit';
      readonly collider: ColliderId;
      readonly other: ColliderId;
      readonly time: number;
    }
  | ({ readonly type: 'query'; readonly operation: string } & QueryReport)
  /** A body has looked for the ground. */
  | ({ readonly type: 'probe'; readonly collider: ColliderId } & QueryReport);

export type DiagnosticEvent = DiagnosticDetail & {
  /** Counts up from 0 when diagnostics are enabled, and never rewinds. */
  readonly sequence: number;
  /** The context's, when it happened. */
  readonly frameCount: number;
};
