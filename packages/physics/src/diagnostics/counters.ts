import { BODY, MANIFOLD, PAIR } from '../kernel-records.js';
import { ACTIVE, AWAKE, DYNAMIC, MANIFOLD_TABLE, PAIR_TABLE, TOUCHING } from '../state/codes.js';
import { Table } from '../state/table.js';
import type { World } from '../world/world.js';
import type { Tally } from './log.js';

/** What the world holds now. */
interface Census {
  readonly colliders: number;
  readonly bodies: number;
  readonly awakeBodies: number;
  readonly sleepingBodies: number;
  /** Colliders whose bounds overlap, and those among them that touch. */
  readonly pairs: number;
  readonly touchingPairs: number;
  readonly contactPoints: number;
  readonly joints: number;
  /** Metres and radians, among the joints that are enabled. */
  readonly maxJointPositionError: number;
  readonly maxJointAngleError: number;
}

export type Counters = Census & Readonly<Tally>;

function sum(table: Table, valueAt: (slot: number) => number | boolean): number {
  let total = 0;
  for (let slot = 0; slot < table.count; slot++) total += Number(valueAt(slot));
  return total;
}

export function takeCensus({ colliders, joints, kernel }: World): Census {
  const [pairs, manifolds] = [new Table(kernel, PAIR_TABLE), new Table(kernel, MANIFOLD_TABLE)];
  const { table } = colliders;
  const awakeBodies = sum(table, (slot) => (table.getInt(slot, BODY.status) & AWAKE) !== 0);
  let [maxJointPositionError, maxJointAngleError] = [0, 0];
  for (let slot = 0; slot < joints.table.count; slot++) {
    if (!joints.isEnabled(slot)) continue;
    maxJointPositionError = Math.max(maxJointPositionError, joints.read(slot, 'positionError'));
    maxJointAngleError = Math.max(maxJointAngleError, joints.read(slot, 'angleError'));
  }
  return {
    colliders: colliders.roster.count,
    bodies: sum(table, (slot) => colliders.hasBody(slot)),
    awakeBodies,
    sleepingBodies:
      sum(table, (slot) => colliders.is(slot, DYNAMIC) && colliders.is(slot, ACTIVE)) - awakeBodies,
    pairs: sum(pairs, (slot) => pairs.getInt(slot, PAIR.flags) !== 0),
    touchingPairs: sum(pairs, (slot) => (pairs.getInt(slot, PAIR.flags) & TOUCHING) !== 0),
    contactPoints: sum(manifolds, (slot) => manifolds.getInt(slot, MANIFOLD.pointCount)),
    joints: joints.roster.count,
    maxJointPositionError,
    maxJointAngleError,
  };
}
