// How bodies move and answer to pushes, for what the host simulates itself: characters, vehicles and fluids.

import { Quat, Vec3 } from '@orrery/maths';
import { BODY } from '../kernel-records.js';
import { inertiaOf } from '../shapes/moments.js';
import { quatOfAngle } from '../shapes/solid.js';
import { clampVector, space2D } from '../space.js';
import {
  DYNAMIC,
  FOLLOWED_TARGET,
  FROZEN_POSITION,
  FROZEN_ROTATION,
  HAS_SURFACE_VELOCITY,
  HAS_TARGET,
  MAX_LOAD,
  OWN_GRAVITY,
  PLANAR,
} from '../state/codes.js';
import type { World } from '../world/world.js';
import { worldCenterOf } from './frames.js';
import { ORIGIN } from './poses.js';
import type { ColliderStore } from './store.js';

export const along = (from: Vec3, direction: Vec3, distance: number): Vec3 => ({
  x: from.x + direction.x * distance,
  y: from.y + direction.y * distance,
  z: from.z + direction.z * distance,
});

/** A vector without its part along a unit one. */
export const without = (vector: Vec3, unit: Vec3): Vec3 => along(vector, unit, -Vec3.dot(vector, unit));

/** Undefined for a vector under a millionth long. */
export function unit(vector: Vec3): Vec3 | undefined {
  const length = Vec3.length(vector);
  return length > 1e-6 ? Vec3.scale(vector, 1 / length) : undefined;
}

/** The acceleration that a body would fall with, before its `gravityScale`. */
export function gravityOf({ colliders, configuration }: World, slot: number): Vec3 {
  if (colliders.is(slot, OWN_GRAVITY)) return colliders.table.getVec(slot, BODY.gravity);
  const { gravity, gravity2D } = configuration.environment;
  return colliders.is(slot, PLANAR) ? space2D.parseVector('gravity', 'gravity2D', gravity2D) : gravity;
}

/** Of a point of a collider, as the coming tick begins. */
export function velocityAt({ colliders, configuration }: World, collider: number, point: Vec3): Vec3 {
  const { table } = colliders;
  const slot = colliders.attachments.carrierOf(collider);
  const status = table.getInt(slot, BODY.status);
  const origin = table.getVec(slot, BODY.position);
  if (status & HAS_TARGET) {
    const [from, to] = [colliders.turnAt(slot), table.getQuat(slot, BODY.targetRotation)].map((turn) =>
      colliders.is(slot, PLANAR) ? quatOfAngle(turn.x) : turn,
    );
    const arm = Quat.rotate(Quat.mul(to!, Quat.conjugate(from!)), Vec3.sub(point, origin));
    const end = Vec3.add(table.getVec(slot, BODY.targetPosition), arm);
    return Vec3.scale(Vec3.sub(end, point), configuration.tickRate);
  }
  if (status & FOLLOWED_TARGET) return ORIGIN;
  const arm = Vec3.sub(point, colliders.is(slot, DYNAMIC) ? worldCenterOf(colliders, slot) : origin);
  const spin = Vec3.cross(table.getVec(slot, BODY.angularVelocity), arm);
  return Vec3.add(table.getVec(slot, BODY.linearVelocity), spin);
}

/** How fast a conveyor's surface slides where it has this normal. */
export function beltVelocity(colliders: ColliderStore, slot: number, normal: Vec3): Vec3 {
  if (!colliders.is(slot, HAS_SURFACE_VELOCITY)) return ORIGIN;
  const { table } = colliders;
  return without(
    Quat.rotate(table.getQuat(slot, BODY.rotation), table.getVec(slot, BODY.surfaceVelocity)),
    normal,
  );
}

/** The velocities that impulses give a dynamic body, in world axes. */
export interface Mobility {
  readonly center: Vec3;
  linear(impulse: Vec3): Vec3;
  angular(impulse: Vec3): Vec3;
}

export function mobilityOf(colliders: ColliderStore, slot: number): Mobility {
  const { table } = colliders;
  const [mass, rotation] = [table.getNumber(slot, BODY.mass), table.getQuat(slot, BODY.rotation)];
  const free = ({ x, y, z }: Vec3, first: number): Vec3 => ({
    x: colliders.is(slot, first) ? 0 : x / mass,
    y: colliders.is(slot, 2 * first) ? 0 : y / mass,
    z: colliders.is(slot, 4 * first) ? 0 : z / mass,
  });
  const tensor = inertiaOf(colliders.geometryAt(slot).moments);
  const [a, b, c] = [0, 3, 6].map((at) => Vec3.create(...tensor.slice(at, at + 3))) as [Vec3, Vec3, Vec3];
  const adjugate = [Vec3.cross(b, c), Vec3.cross(c, a), Vec3.cross(a, b)];
  const determinant = Vec3.dot(a, adjugate[0]!);
  function turn(impulse: Vec3): Vec3 {
    if (colliders.is(slot, PLANAR)) return { x: 0, y: impulse.y / b.y, z: 0 };
    const local = Quat.rotate(Quat.conjugate(rotation), impulse);
    return Quat.rotate(rotation, Vec3.create(...adjugate.map((row) => Vec3.dot(row, local) / determinant)));
  }
  return {
    center: worldCenterOf(colliders, slot),
    linear: (impulse) => free(colliders.is(slot, PLANAR) ? { ...impulse, y: 0 } : impulse, FROZEN_POSITION),
    angular: (impulse) => free(turn(impulse), FROZEN_ROTATION),
  };
}

/** Adds to an awake body's load for the coming tick. Unlike a user's force, it lets a body that it holds still sleep. */
export function addSteadyLoad(
  { table, inputs }: ColliderStore,
  slot: number,
  force: Vec3,
  torque: Vec3,
): void {
  for (const [field, more] of [
    [BODY.force, force],
    [BODY.torque, torque],
  ] as const)
    table.setVec(slot, field, clampVector(Vec3.add(table.getVec(slot, field), more), MAX_LOAD));
  inputs.markChanged(slot);
}
