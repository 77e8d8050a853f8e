// Works out a new joint's two frames.

import { Quat, Vec3 } from '@orrery/maths';
import { invalidArgument, requireOptions } from '@orrery/runtime/engine';
import { ORIGIN } from '../bodies/poses.js';
import type { ColliderStore } from '../bodies/store.js';
import { BODY } from '../kernel-records.js';
import { quatOfAngle } from '../shapes/solid.js';
import { type Space, snapVector, space3D } from '../space.js';
import {
  CONE_JOINT,
  DISTANCE_JOINT,
  GENERAL_JOINT,
  HINGE_JOINT,
  SLIDER_JOINT,
  WHEEL_JOINT,
} from '../state/codes.js';
import type { Kind } from './kinds.js';

export const PLACEMENT = ['anchor', 'anchorA', 'anchorB', 'axis', 'frameA', 'frameB'] as const;
type Placement = { readonly [Key in (typeof PLACEMENT)[number]]?: unknown };

export interface Frame {
  readonly position: Vec3;
  readonly rotation: Quat;
}

const IDENTITY: Frame = { position: ORIGIN, rotation: space3D.noTurn };

/** Slot -1 is the world. */
function poseOf({ table }: ColliderStore, slot: number): Frame {
  if (slot < 0) return IDENTITY;
  return { position: table.getVec(slot, BODY.position), rotation: table.getQuat(slot, BODY.rotation) };
}

export function frameInWorld(colliders: ColliderStore, slot: number, frame: Frame): Frame {
  const { position, rotation } = poseOf(colliders, slot);
  return {
    position: Vec3.add(position, Quat.rotate(rotation, frame.position)),
    rotation: Quat.mul(rotation, frame.rotation),
  };
}

function frameOnBody(colliders: ColliderStore, slot: number, frame: Frame): Frame {
  const { position, rotation } = poseOf(colliders, slot);
  const inverse = Quat.conjugate(rotation);
  return {
    position: Quat.rotate(inverse, Vec3.sub(frame.position, position)),
    rotation: Quat.mul(inverse, frame.rotation),
  };
}

function parseFrame(operation: string, space: Space, name: string, value: unknown): Frame {
  const given = requireOptions(operation, value as Partial<Frame>, ['position', 'rotation'], name);
  const { position, rotation } = given;
  const turn =
    rotation === undefined ? space.noTurn : space.parseRotation(operation, `${name}.rotation`, rotation);
  return {
    position: position === undefined ? ORIGIN : space.parseVector(operation, `${name}.position`, position),
    rotation: space.isPlanar ? quatOfAngle(turn.x) : turn,
  };
}

/** The least turn that takes the joint's own axis from where `base` has it to the given one. */
function parseAxis(operation: string, { code, space, type }: Kind, value: unknown, base: Quat): Quat {
  if (value === undefined) return base;
  if (
    ![SLIDER_JOINT, CONE_JOINT, WHEEL_JOINT, GENERAL_JOINT].includes(code) &&
    (code !== HINGE_JOINT || space.isPlanar)
  )
    throw invalidArgument(operation, `a ${type} joint has no axis. Leave it out.`);
  const given = space.parseVector(operation, 'axis', value);
  if (Vec3.length(given) === 0) throw invalidArgument(operation, 'axis must not be zero.');
  const axis = Quat.rotate(Quat.conjugate(base), Vec3.normalize(given));
  const own =
    code === CONE_JOINT || (code === WHEEL_JOINT && space.isPlanar)
      ? Vec3.create(0, 0, 1)
      : Vec3.create(1, 0, 0);
  const w = 1 + Vec3.dot(own, axis);
  return Quat.mul(
    base,
    w < 1e-12 ? { x: 0, y: 1, z: 0, w: 0 } : Quat.normalize({ ...Vec3.cross(own, axis), w }),
  );
}

function fromAnchors(
  operation: string,
  colliders: ColliderStore,
  kind: Kind,
  slots: readonly [number, number],
  args: Placement,
): Frame[] {
  const base = poseOf(colliders, kind.code === WHEEL_JOINT ? slots[0] : -1).rotation;
  const rotation = parseAxis(operation, kind, args.axis, base);
  const [shared, ...own] = (['anchor', 'anchorA', 'anchorB'] as const).map((name) =>
    args[name] === undefined ? undefined : kind.space.parseVector(operation, name, args[name]),
  );
  return slots.map((slot, side) => {
    let position = own[side] ?? shared;
    if (!position && kind.code !== DISTANCE_JOINT)
      position = own[1 - side] ?? poseOf(colliders, slots[1] >= 0 ? slots[1] : slots[0]).position;
    if (!position && slot < 0)
      throw invalidArgument(
        operation,
        `a distance joint without body${'AB'[side]} needs anchor${'AB'[side]}.`,
      );
    return frameOnBody(colliders, slot, { position: position ?? poseOf(colliders, slot).position, rotation });
  });
}

/** On A and on B, on the grid. */
export function parsePlacement(
  operation: string,
  colliders: ColliderStore,
  kind: Kind,
  slots: readonly [number, number],
  args: Placement,
): Frame[] {
  const given = (['frameA', 'frameB'] as const).map((name) =>
    args[name] === undefined ? undefined : parseFrame(operation, kind.space, name, args[name]),
  );
  const hasFrames = given.some(Boolean);
  if (hasFrames && PLACEMENT.some((name) => !name.startsWith('frame') && args[name] !== undefined))
    throw invalidArgument(operation, 'give frames, or anchors and an axis, but not both.');
  const frames = hasFrames
    ? slots.map(
        (slot, side) =>
          given[side] ??
          frameOnBody(colliders, slot, frameInWorld(colliders, slots[1 - side]!, given[1 - side]!)),
      )
    : fromAnchors(operation, colliders, kind, slots, args);
  return frames.map(({ position, rotation }) => ({
    position: snapVector(position),
    rotation: space3D.parseRotation(operation, 'rotation', rotation),
  }));
}
