import type { Data } from '@orrery/runtime';
import { cloneData } from '@orrery/runtime/engine';
import type { ColliderId } from '../bodies/store.js';
import { CLOCK } from '../kernel-records.js';
import type { Dimension, Vector } from '../space.js';
import type { Kernel } from '../state/kernel.js';
import type {
  BlockedEvent,
  ContactEvent,
  ContactPhase,
  CrushEvent,
  JointBreakEvent,
  LimitEvent,
  SleepEvent,
  TriggerEvent,
} from '../world/event-types.js';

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
  | ({ readonly type: 'sleep' | 'wake' } & SleepEvent)
  | ({ readonly type: 'crush' } & CrushEvent)
  /** Continuous collision has found an impact, `time` of the way through the tick. */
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

/** What has happened since diagnostics were enabled. */
export interface Tally {
  ticks: number;
  queries: number;
  queryHits: number;
  /** Of continuous collision. */
  sweeps: number;
  sweepHits: number;
  /** Events that were not taken before the buffer was full. */
  droppedEvents: number;
}

function createTally(): Tally {
  return { ticks: 0, queries: 0, queryHits: 0, sweeps: 0, sweepHits: 0, droppedEvents: 0 };
}

/** What diagnostics keep. None of it is state. */
export class EventLog {
  tally: Tally = createTally();
  /** Since the latest tick began. */
  queries: QueryReport[] = [];
  wantsStays: boolean = false;
  readonly #frameCount: () => number;
  /** 0 while it is disabled. */
  #capacity = 0;
  /** A ring, in which event `n` is at `(n - #taken) % #capacity`. */
  #events: DiagnosticEvent[] = [];
  #sequence = 0;
  #taken = 0;

  constructor(frameCount: () => number) {
    this.#frameCount = frameCount;
  }

  get isEnabled(): boolean {
    return this.#capacity > 0;
  }

  restart(capacity: number, wantsStays: boolean): void {
    this.#capacity = capacity;
    this.wantsStays = wantsStays;
    this.#events = [];
    this.queries = [];
    this.#sequence = 0;
    this.#taken = 0;
    this.tally = createTally();
  }

  take(): DiagnosticEvent[] {
    const events = this.#events.sort((a, b) => a.sequence - b.sequence);
    this.#events = [];
    this.#taken = this.#sequence;
    return events;
  }

  record(detail: DiagnosticDetail): void {
    if (!this.isEnabled) return;
    const tally = this.tally;
    if (this.#events.length === this.#capacity) tally.droppedEvents++;
    const sequence = this.#sequence++;
    this.#events[(sequence - this.#taken) % this.#capacity] = {
      sequence,
      frameCount: this.#frameCount(),
      ...detail,
    };
    if (detail.type === 'sweep-hit' || detail.type === 'blocked') tally.sweepHits++;
    if (detail.type !== 'query' && detail.type !== 'probe') return;
    if (this.queries.length < this.#capacity) this.queries.push(detail);
    tally.queries++;
    if (detail.isHit) tally.queryHits++;
  }

  recordCommand(command: string, args: unknown, result: unknown): void {
    if (!this.isEnabled) return;
    const copy = (value: unknown): Data => {
      try {
        return cloneData(command, 'args', value ?? null) as Data;
      } catch {
        // A command accepts a class's instance as a vector, and being watched must not make it fail.
        return null;
      }
    };
    this.record({ type: 'command', command, args: copy(args), result: copy(result) });
  }

  beginTick(): void {
    if (this.isEnabled) this.queries = [];
  }

  endStep({ calls, heap }: Kernel): void {
    if (!this.isEnabled) return;
    this.tally.ticks++;
    this.tally.sweeps += heap.i32[(calls.clockAddress() + CLOCK.sweepCount.offset) >> 2]!;
  }
}
