import { Fixed64 } from '@orrery/fixed-point';
import { Listeners, requireChoice, requireFunction } from '@orrery/runtime/engine';
import type { ColliderId } from '../bodies/store.js';
import type { DiagnosticDetail, EventLog } from '../diagnostics/log.js';
import { EVENT, SETTINGS } from '../kernel-records.js';
import { spaceOf } from '../space.js';
import {
  BLOCKED,
  DOMAIN_LIMIT,
  EXIT,
  JOINT_BREAK,
  MIXED_EVENT,
  MIXED_TRIGGER_EVENT,
  PLANAR_EVENT,
  SPEED_LIMIT,
  STAY,
  SWEEP_HIT,
  TRIGGER_EVENT,
} from '../state/codes.js';
import type { Kernel } from '../state/kernel.js';
import { type Field, numberIn } from '../state/layout.js';
import { List } from '../state/table.js';
import type { ContactEvent, ContactPhase, LimitEvent } from './event-types.js';

/** In the order of the kernel's codes. */
const PHASES: readonly ContactPhase[] = ['exit', 'enter', 'stay'];
const LIMITS: readonly LimitEvent['limit'][] = ['speed', 'angular-speed', 'domain'];
const STAY_KINDS = /* @__PURE__ */ [0, TRIGGER_EVENT, PLANAR_EVENT, MIXED_EVENT, MIXED_TRIGGER_EVENT].map(
  (family) => family + STAY,
);

/** The numbers of an `EVENT`. One that is held over has only its kind and its two ids. */
export type Row = readonly number[];

/** By lower id, higher id and phase. A limit or a break has one id, and so comes before any pair. */
function compareRows(a: Row, b: Row): number {
  const byLower = Math.min(a[1]!, a[2]!) - Math.min(b[1]!, b[2]!);
  return byLower || Math.max(a[1]!, a[2]!) - Math.max(b[1]!, b[2]!) || a[0]! - b[0]!;
}

const familyOf = (kind: number): number => kind - (kind % PHASES.length);
const isTrigger = (kind: number): boolean => [TRIGGER_EVENT, MIXED_TRIGGER_EVENT].includes(familyOf(kind));

export const isExitKind = (kind: number): boolean =>
  kind >= 0 && kind < SPEED_LIMIT && kind - familyOf(kind) === EXIT;

function detailOf(row: Row): DiagnosticDetail {
  const kind = row[0]!;
  const single =
    { [JOINT_BREAK]: 'joint-break', [BLOCKED]: 'blocked', [SWEEP_HIT]: 'sweep-hit' }[kind] ?? 'limit';
  const pair = { type: isTrigger(kind) ? 'trigger' : 'contact', phase: PHASES[kind % PHASES.length] };
  return { ...(kind >= SPEED_LIMIT ? { type: single } : pair), ...eventOf(row) } as DiagnosticDetail;
}

function eventOf(row: Row): object {
  const [kind, a, b] = row as [number, number, number];
  const at = (field: Field, index?: number): number => {
    const value = numberIn(row, field, index);
    return Fixed64.snap(Number.isFinite(value) ? value : 0);
  };
  if (kind === JOINT_BREAK) return { joint: a, force: at(EVENT.point), torque: at(EVENT.point, 1) };
  if (kind === BLOCKED) return { collider: a, blocker: b };
  if (kind === SWEEP_HIT) return { collider: a, other: b, time: at(EVENT.impulse) };
  if (kind >= SPEED_LIMIT) return { collider: a, limit: LIMITS[kind - SPEED_LIMIT] };
  if (isTrigger(kind)) return { trigger: a, other: b };
  const space = spaceOf(familyOf(kind) === PLANAR_EVENT);
  const [point, normal] = [EVENT.point, EVENT.normal].map((field) =>
    space.toVector(at(field), at(field, 1), at(field, 2)),
  );
  const dimension = familyOf(kind) === MIXED_EVENT ? 'mixed' : space.dimension;
  return {
    dimension,
    colliderA: a,
    colliderB: b,
    point,
    normal,
    impulse: at(EVENT.impulse),
    approachSpeed: at(EVENT.approachSpeed),
  };
}

type Removal = 'destroy' | 'deactivate';

/** Hands a tick's events to the host, in a fixed order. */
export class Events {
  /** Contacts that ended when a collider was removed. They are state until the next tick reports them. */
  heldExits: Row[] = [];
  readonly #log: EventLog;
  readonly #list: List;
  readonly #listeners = Array.from({ length: SWEEP_HIT + 1 }, () => new Listeners<(event: never) => void>());
  /** Exists only during dispatch. */
  #removals: Map<ColliderId, Removal> | undefined;

  constructor(kernel: Kernel, log: EventLog) {
    this.#log = log;
    this.#list = new List(kernel, kernel.calls.eventsAddress());
  }

  /** `family` is what the kernel adds to a phase. */
  onPair(
    operation: string,
    family: number,
    phase: ContactPhase,
    listener: (event: never) => void,
  ): () => void {
    return this.on(
      operation,
      family + PHASES.indexOf(requireChoice(operation, 'the phase', phase, PHASES)),
      listener,
    );
  }

  /** For two colliders of one dimension, whichever that is. */
  onContact(phase: ContactPhase, listener: (event: ContactEvent) => void): () => void {
    const stopSolid = this.onPair('onContact', 0, phase, listener);
    const stopFlat = this.onPair('onContact', PLANAR_EVENT, phase, (event: ContactEvent<'2d'>) =>
      listener({ ...event, point: { ...event.point, z: 0 }, normal: { ...event.normal, z: 0 } }),
    );
    return () => {
      stopSolid();
      stopFlat();
    };
  }

  onLimit(listener: (event: LimitEvent) => void): () => void {
    const stops = LIMITS.map((_, i) => this.on('onLimit', SPEED_LIMIT + i, listener));
    return () => {
      for (const stop of stops) stop();
    };
  }

  /** Returns whether the removal has been put off until the end of the dispatch. */
  defer(id: ColliderId, removal: Removal): boolean {
    if (this.#removals?.get(id) !== 'destroy') this.#removals?.set(id, removal);
    return this.#removals !== undefined;
  }

  cancelDeactivation(id: ColliderId): void {
    if (this.#removals?.get(id) === 'deactivate') this.#removals.delete(id);
  }

  holdExits(): void {
    for (const row of this.#drain(true)) this.heldExits.push(row.slice(0, 3));
  }

  beginStep(): void {
    const { heap, calls } = this.#list.kernel;
    const wantsStays = this.#log.wantsStays || STAY_KINDS.some((kind) => !this.#listeners[kind]!.isEmpty);
    heap.f64[(calls.settingsAddress() + SETTINGS.reportsStays.offset) >> 3] = Number(wantsStays);
    this.#list.empty();
  }

  /** Returns the events that the kernel's step has found. */
  endStep(): Row[] {
    return this.#drain(false);
  }

  /** Reports them and the held exits, and returns the removals that have waited for that. */
  dispatch(fresh: readonly Row[]): Map<ColliderId, Removal> | undefined {
    if (fresh.length === 0 && this.heldExits.length === 0) return undefined;
    const rows = [...this.heldExits, ...fresh].sort(compareRows);
    this.heldExits = [];
    const removals = new Map<ColliderId, Removal>();
    for (const [kind, id] of fresh) if (kind === DOMAIN_LIMIT) removals.set(id as ColliderId, 'deactivate');
    this.#removals = removals;
    try {
      for (const row of rows) {
        const listeners = this.#listeners[row[0]!]!;
        if (this.#isWatched(row[0]!)) this.#log.record(detailOf(row));
        if (listeners.isEmpty) continue;
        const event = eventOf(row);
        listeners.forEach((listener) => {
          listener(event as never);
        });
      }
    } finally {
      this.#removals = undefined;
    }
    return removals;
  }

  #isWatched(kind: number): boolean {
    return this.#log.isEnabled && (this.#log.wantsStays || !STAY_KINDS.includes(kind));
  }

  on(operation: string, kind: number, listener: (event: never) => void): () => void {
    requireFunction(operation, 'the listener', listener);
    return this.#listeners[kind]!.add(listener);
  }

  /** Copies the kernel's events out, as listeners may make its memory move. Those that nothing needs are left behind. */
  #drain(wantsAll: boolean): Row[] {
    const list = this.#list;
    const { f64 } = list.kernel.heap;
    const rows: Row[] = [];
    for (
      let left = list.count, at = list.addressOf(0) >> 3, length = list.stride >> 3;
      left > 0;
      left--, at += length
    ) {
      const kind = f64[at]!;
      const isNeeded = wantsAll || kind === DOMAIN_LIMIT || kind === BLOCKED || this.#isWatched(kind);
      if (!isNeeded && this.#listeners[kind]!.isEmpty) continue;
      const row: number[] = [];
      for (let i = 0; i < length; i++) row.push(f64[at + i]!);
      rows.push(row);
    }
    list.empty();
    return wantsAll ? rows.sort(compareRows) : rows;
  }
}
