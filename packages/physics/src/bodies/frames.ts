// Points in and around a body, through its committed pose and scale.

import { Vec3 } from '@orrery/maths';
import { BODY } from '../kernel-records.js';
import { axesOf } from '../shapes/moments.js';
import { quatOfAngle } from '../shapes/solid.js';
import { PLANAR } from '../state/codes.js';
import type { ColliderStore } from './store.js';

function axesAt(store: ColliderStore, slot: number): [Vec3, Vec3, Vec3] {
  const turn = store.turnAt(slot);
  return axesOf(store.is(slot, PLANAR) ? quatOfAngle(turn.x) : turn);
}

/** `offset` is in metres along the body's axes. */
function place(store: ColliderStore, slot: number, offset: Vec3): Vec3 {
  const [x, y, z] = axesAt(store, slot);
  const turned = Vec3.add(
    Vec3.add(Vec3.scale(x, offset.x), Vec3.scale(y, offset.y)),
    Vec3.scale(z, offset.z),
  );
  return Vec3.add(store.table.getVec(slot, BODY.position), turned);
}

export function toWorld(store: ColliderStore, slot: number, { x, y, z }: Vec3): Vec3 {
  const { scale } = store.geometryAt(slot);
  return place(store, slot, { x: x * scale.x, y: y * scale.y, z: z * scale.z });
}

export function toLocal(store: ColliderStore, slot: number, point: Vec3): Vec3 {
  const { scale } = store.geometryAt(slot);
  const offset = Vec3.sub(point, store.table.getVec(slot, BODY.position));
  const [x, y, z] = axesAt(store, slot).map((axis) => Vec3.dot(axis, offset));
  return { x: x! / scale.x, y: y! / scale.y, z: z! / scale.z };
}

export function localCenterOf(store: ColliderStore, slot: number): Vec3 {
  return Vec3.add(store.geometryAt(slot).moments.center, store.table.getVec(slot, BODY.centerOfMassOffset));
}

export function worldCenterOf(store: ColliderStore, slot: number): Vec3 {
  return place(store, slot, localCenterOf(store, slot));
}
