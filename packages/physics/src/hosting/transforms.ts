// Reading and writing a host's transform, in the values of either dimension.

import { Fixed64, FixedQuat, type FixedTransform, FixedVec2, FixedVec3 } from '@orrery/fixed-point';
import { atan2, Quat, type Vec2, type Vec3 } from '@orrery/maths';
import { OrreryError } from '@orrery/runtime/engine';
import type { PoseArgs } from '../bodies/poses.js';
import { present, type Space, space3D, wrapAngle } from '../space.js';

interface HostPose {
  readonly position: Vec2 | Vec3;
  readonly rotation: number | Quat;
  readonly scale: Vec2 | Vec3;
}

/** For a 2D collider whose plane is X/Y. */
function readUpright(operation: string, transform: FixedTransform): HostPose {
  const { position, rotation, scale } = readTransform(operation, space3D as Space, transform, false);
  const { x, y, z, w } = rotation as Quat;
  if (Math.abs(x) + Math.abs(y) > 1e-6)
    throw new OrreryError(
      'invalid-scale',
      operation,
      "an agent's transform has left the X/Y plane. Turn it about Z alone.",
    );
  return {
    position: { x: position.x, y: position.y },
    rotation: wrapAngle(2 * atan2(z, w)),
    scale: { x: scale.x, y: scale.y },
  };
}

/** `isUpright` is whether the 2D plane is X/Y. */
export function readTransform(
  operation: string,
  space: Space,
  transform: FixedTransform,
  isUpright: boolean,
): HostPose {
  if (space.isPlanar && isUpright) return readUpright(operation, transform);
  const flat = space.isPlanar ? transform.decomposeXZ() : undefined;
  if (flat) {
    const [position, scale] = [flat.position, flat.scale].map(FixedVec2.toNumbers) as [Vec2, Vec2];
    return { position, rotation: Fixed64.toNumber(flat.rotation), scale };
  }
  const full = space.isPlanar ? undefined : transform.decompose();
  if (full) {
    const [position, scale] = [full.position, full.scale].map(FixedVec3.toNumbers) as [Vec3, Vec3];
    return { position, rotation: FixedQuat.toNumbers(full.rotation), scale };
  }
  const axes = space.isPlanar ? 'X and Z scale' : 'scale';
  const plane = space.isPlanar ? ', its X and Z axes must stay in the X/Z plane' : '';
  const problem = `an agent's transform is not a plain position, rotation and scale. Every ${axes} in its ancestry must be above 0${plane}, and no uneven scale may shear it.`;
  throw new OrreryError('invalid-scale', operation, problem);
}

export function readElevation(transform: FixedTransform, isUpright: boolean = false): number {
  return Fixed64.toNumber(transform.worldPosition[isUpright ? 'z' : 'y']);
}

export function writeElevation(transform: FixedTransform, elevation: number): void {
  if (readElevation(transform) !== elevation)
    transform.setWorldPose({ ...transform.worldPosition, y: Fixed64.fromNumber(elevation) });
}

/** Writes what `pose` has. In 2D the height stays as it is. */
export function writeTransform(
  operation: string,
  space: Space,
  transform: FixedTransform,
  pose: PoseArgs,
  isUpright: boolean,
): void {
  const { position, rotation } = pose;
  const point = position === undefined ? undefined : space.parseVector(operation, 'position', position);
  const turn = rotation === undefined ? undefined : space.parseRotation(operation, 'rotation', rotation);
  try {
    if (space.isPlanar && isUpright) {
      const flat = point && FixedVec2.fromNumbers(present(space, point));
      const turned = turn && FixedQuat.fromNumbers(Quat.fromAxisAngle({ x: 0, y: 0, z: 1 }, turn.x));
      transform.setWorldPose({ ...transform.worldPosition, ...flat }, turned);
    } else if (space.isPlanar) {
      const flat = point ? FixedVec2.fromNumbers(present(space, point)) : transform.worldPositionXZ;
      transform.setWorldPoseXZ(flat, turn && Fixed64.fromNumber(turn.x));
    } else {
      transform.setWorldPose(
        point ? FixedVec3.fromNumbers(point) : transform.worldPosition,
        turn && FixedQuat.fromNumbers(turn),
      );
    }
  } catch (cause) {
    const problem = `the pose cannot be written to the agent's transform (${(cause as Error).message})`;
    throw new OrreryError('singular-transform', operation, problem, { cause });
  }
}

/** True also of the ancestor itself. */
export function descendsFrom(transform: FixedTransform | undefined, ancestor: FixedTransform): boolean {
  return transform !== undefined && (transform === ancestor || descendsFrom(transform.parent, ancestor));
}

/** The local scales of its ancestry. Each is immutable, so a write shows as another object. */
export function scalesOf(transform: FixedTransform): FixedVec3[] {
  return transform.parent ? [...scalesOf(transform.parent), transform.localScale] : [transform.localScale];
}
