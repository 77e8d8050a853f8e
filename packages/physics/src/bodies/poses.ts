import { Vec3 } from '@orrery/maths';
import { BODY } from '../kernel-records.js';
import { parseScale } from '../shapes/definition.js';
import type { Geometry } from '../shapes/geometry-cache.js';
import type { Turn } from '../space.js';
import { HAS_TARGET, PLANAR } from '../state/codes.js';
import { massFor, planProperties } from './properties.js';
import type { ColliderStore, Move } from './store.js';

export interface PoseArgs {
  readonly position?: unknown;
  readonly rotation?: unknown;
  readonly scale?: unknown;
  readonly elevation?: unknown;
}

export const POSE_KEYS: readonly string[] = ['position', 'rotation', 'scale', 'elevation'];

export const ORIGIN: Readonly<Vec3> = { x: 0, y: 0, z: 0 };

/** The store's `place` must follow. */
export function writePose(store: ColliderStore, slot: number, position?: Vec3, turn?: Turn): void {
  if (position) store.table.setVec(slot, BODY.position, position);
  if (!turn) return;
  if (store.is(slot, PLANAR)) store.table.setNumber(slot, BODY.angle, turn.x);
  else store.table.setQuat(slot, BODY.rotation, turn);
}

export function clearTarget(store: ColliderStore, slot: number): void {
  const { table, inputs } = store;
  store.moves.cancel(store.idAt(slot));
  if ((table.getInt(slot, BODY.status) & HAS_TARGET) === 0) return;
  inputs.markChanged(slot);
  table.setBits(slot, BODY.status, HAS_TARGET, false);
  table.setVec(slot, BODY.targetPosition, ORIGIN);
  table.setQuat(slot, BODY.targetRotation, { ...ORIGIN, w: 0 });
}

/** Checks that a body can have new geometry, and returns the function that gives it the mass to match. */
export function planMass(
  operation: string,
  { table }: ColliderStore,
  slot: number,
  geometry: Geometry,
): () => void {
  const density = table.getNumber(slot, BODY.density);
  const mass = density > 0 ? massFor(operation, density, geometry) : table.getNumber(slot, BODY.mass);
  return () => table.setNumber(slot, BODY.mass, mass);
}

export function parsePose(
  operation: string,
  store: ColliderStore,
  slot: number,
  { position, rotation }: PoseArgs,
): Move {
  const space = store.spaceAt(slot);
  return {
    position: position === undefined ? undefined : space.parseVector(operation, 'position', position),
    turn: rotation === undefined ? undefined : space.parseRotation(operation, 'rotation', rotation),
  };
}

/** Checks a 2D collider's new height, if there is one, and returns the function that gives it that. */
export function planElevation(
  operation: string,
  store: ColliderStore,
  slot: number,
  elevation: unknown,
): () => void {
  if (elevation === undefined) return () => {};
  const write = planProperties(operation, store.spaceAt(slot), store.geometryAt(slot), {
    elevation: elevation as number,
  });
  return () => {
    write(store.table, slot);
    store.properties.markChanged(slot);
    store.kernel.calls.disturb(slot);
  };
}

/** Prepares the whole candidate, with its geometry and mass, and returns the function that commits it. */
export function planPose(operation: string, store: ColliderStore, slot: number, args: PoseArgs): () => void {
  const { position, turn } = parsePose(operation, store, slot, args);
  if (position || turn) store.attachments.refuse(operation, slot);
  const held = store.geometryAt(slot);
  const scale =
    args.scale === undefined ? held.scale : parseScale(operation, store.spaceAt(slot), args.scale);
  const geometry = Vec3.equals(scale, held.scale)
    ? held
    : store.prepareGeometry(operation, store.definitionAt(slot), scale);
  const setMass = planMass(operation, store, slot, geometry);
  const setElevation = planElevation(operation, store, slot, args.elevation);
  return () => {
    setElevation();
    if (geometry !== held) {
      store.setGeometry(slot, geometry);
      setMass();
    }
    if (position || turn) clearTarget(store, slot);
    if (position && !Vec3.equals(position, store.table.getVec(slot, BODY.position)))
      store.teleports.note(slot);
    writePose(store, slot, position, turn);
    store.place(slot);
  };
}
