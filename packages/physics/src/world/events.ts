import { type BlockCache, Listeners, requireChoice, requireFunction } from '@orrery/runtime/engine';
import type { ColliderId } from '../bodies/store.js';
import type { DiagnosticDetail, EventLog } from '../diagnostics/log.js';
import { SETTINGS } from '../kernel-records.js';
import { BLOCKED, DOMAIN_LIMIT, EVENT_KINDS, PLANAR_EVENT, SPEED_LIMIT } from '../state/codes.js';
import type { Kernel } from '../state/kernel.js';
import { List } from '../state/table.js';
import {
  compareRows,
  eventOf,
  isStayKind,
  LIMITS,
  PHASES,
  phaseOf,
  type Row,
  typeOf,
  withDepth,
} from './event-rows.js';
import type { ContactEvent, ContactPhase, LimitEvent } from './event-types.js';
import { LastEvents } from './last-events.js';

export { isExitKind, type Row } from './event-rows.js';

function detailOf(row: Row): DiagnosticDetail {
  const kind = row[0]!;
  return {
    type: typeOf(kind),
    ...(kind < SPEED_LIMIT && { phase: phaseOf(kind) }),
    ...eventOf(row),
  } as DiagnosticDetail;
}

type Removal = 'destroy' | 'deactivate';

/** Hands a tick's events to the host, in a fixed order. */
export class Events {
  /** Contacts that ended when a collider was removed. They are state until the next tick reports them. */
  heldExits: Row[] = [];
  readonly last: LastEvents;
  readonly #log: EventLog;
  readonly #list: List;
  readonly #listeners = Array.from({ length: EVENT_KINDS }, () => new Listeners<(event: never) => void>());
  /** Exists only during dispatch. */
  #removals: Map<ColliderId, Removal> | undefined;

  constructor(kernel: Kernel, log: EventLog, cache: BlockCache) {
    this.last = new LastEvents(cache);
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
      listener(withDepth(event)),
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
    const wantsStays =
      this.#log.wantsStays ||
      this.#listeners.some((listeners, kind) => isStayKind(kind) && !listeners.isEmpty);
    heap.f64[(calls.settingsAddress() + SETTINGS.reportsStays.offset) >> 3] = Number(wantsStays);
    this.#list.empty();
  }

  /** Returns the events that the kernel's step has found. */
  endStep(): Row[] {
    const list = this.#list;
    this.last.replace(
      list.kernel.heap.f64.subarray(list.addressOf(0) >> 3, list.addressOf(list.count) >> 3),
      this.heldExits,
    );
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
    return this.#log.isEnabled && (this.#log.wantsStays || !isStayKind(kind));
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
