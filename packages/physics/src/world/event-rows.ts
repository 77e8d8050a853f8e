// Events as the kernel lists them, and as users see them.

import { Fixed64 } from '@orrery/fixed-point';
import { EVENT } from '../kernel-records.js';
import { spaceOf } from '../space.js';
import {
  BLOCKED,
  CRUSHED,
  EXIT,
  JOINT_BREAK,
  MIXED_EVENT,
  MIXED_TRIGGER_EVENT,
  PLANAR_EVENT,
  SLEPT,
  SPEED_LIMIT,
  STAY,
  SWEEP_HIT,
  TRIGGER_EVENT,
  WOKE,
} from '../state/codes.js';
import { type Field, numberIn } from '../state/layout.js';
import type { ContactEvent, ContactPhase, LimitEvent } from './event-types.js';

/** In the order of the kernel's codes. */
export const PHASES: readonly ContactPhase[] = ['exit', 'enter', 'stay'];
export const LIMITS: readonly LimitEvent['limit'][] = ['speed', 'angular-speed', 'domain'];

/** The numbers of an `EVENT`. One that is held over has only its kind and its two ids. */
export type Row = readonly number[];

/** By lower id, higher id and phase. A limit or a break has one id, and so comes before any pair. */
export function compareRows(a: Row, b: Row): number {
  const byLower = Math.min(a[1]!, a[2]!) - Math.min(b[1]!, b[2]!);
  return byLower || Math.max(a[1]!, a[2]!) - Math.max(b[1]!, b[2]!) || a[0]! - b[0]!;
}

const familyOf = (kind: number): number => kind - (kind % PHASES.length);
export const phaseOf = (kind: number): ContactPhase => PHASES[kind % PHASES.length]!;
export const isExitKind = (kind: number): boolean =>
  kind >= 0 && kind < SPEED_LIMIT && kind % PHASES.length === EXIT;
export const isStayKind = (kind: number): boolean => kind < SPEED_LIMIT && kind % PHASES.length === STAY;

/** As diagnostics name it. */
export function typeOf(kind: number): string {
  if (kind < SPEED_LIMIT)
    return [TRIGGER_EVENT, MIXED_TRIGGER_EVENT].includes(familyOf(kind)) ? 'trigger' : 'contact';
  const types = {
    [JOINT_BREAK]: 'joint-break',
    [BLOCKED]: 'blocked',
    [SWEEP_HIT]: 'sweep-hit',
    [SLEPT]: 'sleep',
    [WOKE]: 'wake',
    [CRUSHED]: 'crush',
  } as Record<number, string>;
  return types[kind] ?? 'limit';
}

export const tidy = (value: number | undefined): number =>
  Number.isFinite(value) ? Fixed64.snap(value!) : 0;

export function eventOf(row: Row): object {
  const [kind, a, b] = row as [number, number, number];
  const at = (field: Field, index?: number): number => tidy(numberIn(row, field, index));
  if (kind === JOINT_BREAK) return { joint: a, force: at(EVENT.point), torque: at(EVENT.point, 1) };
  if (kind === BLOCKED) return { collider: a, blocker: b };
  if (kind === SWEEP_HIT) return { collider: a, other: b, time: at(EVENT.impulse) };
  if (kind === SLEPT || kind === WOKE) return { collider: a };
  if (kind === CRUSHED) return { character: a, other: b };
  if (kind >= SPEED_LIMIT) return { collider: a, limit: LIMITS[kind - SPEED_LIMIT] };
  if (typeOf(kind) === 'trigger') return { trigger: a, other: b };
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

/** Gives a 2D contact's vectors a `z` of 0. */
export function withDepth(event: ContactEvent | ContactEvent<'2d'>): ContactEvent {
  return { ...event, point: { z: 0, ...event.point }, normal: { z: 0, ...event.normal } };
}
