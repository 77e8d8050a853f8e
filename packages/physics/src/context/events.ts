import { Fixed64 } from '@orrery/fixed-point';
import { Listeners, requireFunction } from '@orrery/runtime/engine';
import { deactivate, destroy } from '../bodies/life-commands.js';
import type { ColliderId } from '../bodies/store.js';
import type { DiagnosticDetail } from '../diagnostics/events.js';
import type { JointId } from '../joints/store.js';
import { type Dimension, parseChoice, spaceOf, type Vector } from '../space.js';
import {
  BLOCKED,
  DOMAIN_LIMIT,
  EVENT_LENGTH,
  JOINT_BREAK,
  MIXED_EVENT,
  MIXED_TRIGGER_EVENT,
  PLANAR_EVENT,
  SPEED_LIMIT,
  STAY,
  SWEEP_HIT,
  TRIGGER_EVENT,
} from '../state/codes.js';
import { LIST } from '../state/layouts.js';
import { setReportsStays } from './settings.js';
import type { World } from './world.js';

export type ContactPhase = 'enter' | 'stay' | 'exit';

/** A pair keeps its order from enter to exit. At an exit, either collider may be gone, and the rest is zero. */
export interface ContactEvent<D extends Dimension = '3d'> {
  /** Of its colliders. `onContact` gives a 2D contact's `x` and `y` as they are in 2D, and a `z` of 0. */
  readonly dimension: Dimension | 'mixed';
  readonly colliderA: ColliderId;
  readonly colliderB: ColliderId;
  /** The middle of where they touch. */
  readonly point: Vector<D>;
  /** From A towards B. */
  readonly normal: Vector<D>;
  /** Newton seconds along the normal, over this tick. */
  readonly impulse: number;
  /** Metres a second at which they were closing. */
  readonly approachSpeed: number;
}

export interface TriggerEvent {
  readonly trigger: ColliderId;
  /** It has a body. At an exit, either may be gone. */
  readonly other: ColliderId;
}

export interface LimitEvent {
  readonly collider: ColliderId;
  /** A body that would leave the `'domain'` stays where it was, and is deactivated. */
  readonly limit: 'speed' | 'angular-speed' | 'domain';
}

export interface JointBreakEvent {
  /** It still exists, but holds nothing until it is enabled again. */
  readonly joint: JointId;
  /** The newtons and newton metres that were asked of it. */
  readonly force: number;
  readonly torque: number;
}

export interface BlockedEvent {
  /** A kinematic body that continuous collision has stopped short. */
  readonly collider: ColliderId;
  readonly blocker: ColliderId;
}

/** In the order of the kernel's codes. */
const PHASES: readonly ContactPhase[] = ['exit', 'enter', 'stay'];
const LIMITS: readonly LimitEvent['limit'][] = ['speed', 'angular-speed', 'domain'];
const STAY_KINDS = [
  STAY,
  TRIGGER_EVENT + STAY,
  PLANAR_EVENT + STAY,
  MIXED_EVENT + STAY,
  MIXED_TRIGGER_EVENT + STAY,
];

/** A kind and two ids, and for a contact what the kernel's `Event` has after them. */
export type Row = readonly number[];

/** By lower id, higher id and phase. A limit or a break has one id, and so comes before any pair. */
function compareRows(a: Row, b: Row): number {
  const byLower = Math.min(a[1]!, a[2]!) - Math.min(b[1]!, b[2]!);
  return byLower || Math.max(a[1]!, a[2]!) - Math.max(b[1]!, b[2]!) || a[0]! - b[0]!;
}

const familyOf = (kind: number): number => kind - (kind % PHASES.length);
const isTrigger = (kind: number): boolean => [TRIGGER_EVENT, MIXED_TRIGGER_EVENT].includes(familyOf(kind));

function detailOf(row: Row): DiagnosticDetail {
  const kind = row[0]!;
  const single =
    { [JOINT_BREAK]: 'joint-break', [BLOCKED]: 'blocked', [SWEEP_HIT]: 'sweep-hit' }[kind] ?? 'limit';
  const pair = { type: isTrigger(kind) ? 'trigger' : 'contact', phase: PHASES[kind % PHASES.length] };
  return { ...(kind >= SPEED_LIMIT ? { type: single } : pair), ...eventOf(row) } as DiagnosticDetail;
}

function eventOf(row: Row): object {
  const [kind, a, b] = row as [number, number, number];
  const at = (index: number): number => Fixed64.snap(Number.isFinite(row[index]) ? row[index]! : 0);
  if (kind === JOINT_BREAK) return { joint: a, force: at(5), torque: at(6) };
  if (kind === BLOCKED) return { collider: a, blocker: b };
  if (kind === SWEEP_HIT) return { collider: a, other: b, time: at(3) };
  if (kind >= SPEED_LIMIT) return { collider: a, limit: LIMITS[kind - SPEED_LIMIT] };
  if (isTrigger(kind)) return { trigger: a, other: b };
  const space = spaceOf(familyOf(kind) === PLANAR_EVENT);
  const [point, normal] = [5, 8].map((start) => space.toVector(at(start), at(start + 1), at(start + 2)));
  const dimension = familyOf(kind) === MIXED_EVENT ? 'mixed' : space.dimension;
  return { dimension, colliderA: a, colliderB: b, point, normal, impulse: at(3), approachSpeed: at(4) };
}

/** Hands a tick's events to the host, in a fixed order. */
export class Events {
  /** Contacts that ended when a collider was removed. They are state until the next tick reports them. */
  heldExits: Row[] = [];
  readonly #world: World;
  readonly #list: number;
  readonly #listeners = Array.from({ length: SWEEP_HIT + 1 }, () => new Listeners<(event: never) => void>());
  /** Exists only during dispatch. */
  #removals: Map<ColliderId, 'destroy' | 'deactivate'> | undefined;

  constructor(world: World) {
    this.#world = world;
    this.#list = world.kernel.calls.eventsAddress() >> 2;
  }

  /** `family` is what the kernel adds to a phase. */
  onPair(
    operation: string,
    family: number,
    phase: ContactPhase,
    listener: (event: never) => void,
  ): () => void {
    return this.#on(
      operation,
      family + PHASES.indexOf(parseChoice(operation, 'the phase', phase, PHASES)),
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
    const stops = LIMITS.map((_, i) => this.#on('onLimit', SPEED_LIMIT + i, listener));
    return () => {
      for (const stop of stops) stop();
    };
  }

  onJointBreak(listener: (event: JointBreakEvent) => void): () => void {
    return this.#on('onJointBreak', JOINT_BREAK, listener);
  }

  onBlocked(listener: (event: BlockedEvent) => void): () => void {
    return this.#on('onBlocked', BLOCKED, listener);
  }

  /** Returns whether the removal has been put off until the end of the dispatch. */
  defer(id: ColliderId, removal: 'destroy' | 'deactivate'): boolean {
    if (this.#removals?.get(id) !== 'destroy') this.#removals?.set(id, removal);
    return this.#removals !== undefined;
  }

  cancelDeactivation(id: ColliderId): void {
    if (this.#removals?.get(id) === 'deactivate') this.#removals.delete(id);
  }

  holdExits(): void {
    for (const row of this.#drain(true)) this.heldExits.push(row.slice(0, 3));
  }

  /** Runs the kernel's step, and reports what happened in it. */
  stepAndDispatch(): void {
    const world = this.#world;
    setReportsStays(
      world.kernel,
      world.diagnostics.wantsStays || STAY_KINDS.some((kind) => !this.#listeners[kind]!.isEmpty),
    );
    world.kernel.heap.i32[this.#list + LIST.count] = 0;
    world.colliders.prisms.build(world.configuration.settings);
    world.kernel.calls.step();
    world.diagnostics.endStep();
    const fresh = this.#drain(false);
    world.characters.afterSolver();
    world.grounding.afterStep();
    if (fresh.length === 0 && this.heldExits.length === 0) return;
    const rows = [...this.heldExits, ...fresh].sort(compareRows);
    this.heldExits = [];
    const removals = new Map<ColliderId, 'destroy' | 'deactivate'>();
    for (const [kind, id] of fresh) if (kind === DOMAIN_LIMIT) removals.set(id as ColliderId, 'deactivate');
    for (const [kind, id] of fresh)
      if (kind === BLOCKED) world.agents.handOver(world.colliders.find(id)!.slot);
    this.#removals = removals;
    try {
      for (const row of rows) {
        const listeners = this.#listeners[row[0]!]!;
        if (this.#isWatched(row[0]!)) world.diagnostics.record(detailOf(row));
        if (listeners.isEmpty) continue;
        const event = eventOf(row);
        listeners.forEach((listener) => {
          listener(event as never);
        });
      }
    } finally {
      this.#removals = undefined;
    }
    for (const [id, removal] of removals)
      (removal === 'destroy' ? destroy : deactivate)(world, world.colliders.find(id)!.slot);
  }

  #isWatched(kind: number): boolean {
    const { diagnostics } = this.#world;
    return diagnostics.isEnabled && (diagnostics.wantsStays || !STAY_KINDS.includes(kind));
  }

  #on(operation: string, kind: number, listener: (event: never) => void): () => void {
    this.#world.core.requireAlive(operation);
    requireFunction(operation, 'the listener', listener);
    return this.#listeners[kind]!.add(listener);
  }

  /** Copies the kernel's events out, as listeners may make its memory move. Those that nothing needs are left behind. */
  #drain(wantsAll: boolean): Row[] {
    const { i32, f64 } = this.#world.kernel.heap;
    const rows: Row[] = [];
    let at = i32[this.#list + LIST.pointer]! >> 3;
    for (let left = i32[this.#list + LIST.count]!; left > 0; left--, at += EVENT_LENGTH) {
      const kind = f64[at]!;
      const isNeeded = wantsAll || kind === DOMAIN_LIMIT || kind === BLOCKED || this.#isWatched(kind);
      if (!isNeeded && this.#listeners[kind]!.isEmpty) continue;
      const row: number[] = [];
      for (let i = 0; i < EVENT_LENGTH; i++) row.push(f64[at + i]!);
      rows.push(row);
    }
    i32[this.#list + LIST.count] = 0;
    return wantsAll ? rows.sort(compareRows) : rows;
  }
}
