// From props to the engine's options.

import { Quat, Vec3 } from '@orrery/maths';
import type { BodyProperties, FrozenAxis, MaterialOptions, MotionType } from '@orrery/physics';
import { requireChoice } from '@orrery/runtime/engine';
import { Matrix4, Quaternion, Vector3 } from 'three';
import type { PlacementProps, RigidBodyProps, SurfaceProps, Triple } from './props.js';

const MOTION_TYPES = {
  dynamic: 'dynamic',
  fixed: 'static',
  kinematicPosition: 'kinematic',
  kinematicVelocity: 'kinematic',
} as const;
const AXES = ['x', 'y', 'z'] as const;

/** It takes any iterable, so that a `Vector3` or an `Euler` from untyped code works too. */
export function toVector([x, y, z]: Triple = [0, 0, 0]): Vec3 {
  return { x, y, z };
}

/** The angles go through `@orrery/maths`, so that a scene starts with the same bits in every browser. */
export function toMatrix({ position, rotation, quaternion, scale = 1 }: PlacementProps): Matrix4 {
  return new Matrix4().compose(
    new Vector3().copy(toVector(position)),
    new Quaternion().copy(quaternion ? Quat.create(...quaternion) : Quat.fromEuler(toVector(rotation))),
    typeof scale === 'number' ? new Vector3().setScalar(scale) : new Vector3(...scale),
  );
}

export function decompose(matrix: Matrix4): { position: Vec3; rotation: Quat; scale: Vec3 } {
  const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  matrix.decompose(position, rotation, scale);
  return { position: Vec3.copy(position), rotation: Quat.normalize(rotation), scale: Vec3.copy(scale) };
}

export function toMotionType({ type = 'dynamic' }: RigidBodyProps): MotionType {
  return MOTION_TYPES[requireChoice('RigidBody', 'type', type, Object.keys(MOTION_TYPES) as (typeof type)[])];
}

export function toMaterial(own: SurfaceProps, body: SurfaceProps): MaterialOptions {
  return {
    friction: own.friction ?? body.friction ?? 0.5,
    restitution: own.restitution ?? body.restitution ?? 0,
  };
}

export function toFilter({ layer = 0, ignoredLayerMask = 0 }: RigidBodyProps): {
  layer: number;
  ignoredLayerMask: number;
} {
  return { layer, ignoredLayerMask };
}

/** Every property is given, so that taking a prop away puts its default back. */
export function toProperties(props: RigidBodyProps, hasVolume: boolean): BodyProperties {
  const {
    mass,
    density = 1,
    linearDamping = 0,
    angularDamping = 0,
    gravityScale = 1,
    canSleep = true,
  } = props;
  const frozenAxes = AXES.flatMap((axis, at): FrozenAxis[] => [
    ...(props.lockTranslations || props.enabledTranslations?.[at] === false ? [axis] : []),
    ...(props.lockRotations || props.enabledRotations?.[at] === false ? [`rotation-${axis}` as const] : []),
  ]);
  const isWeighed = mass === undefined && hasVolume && toMotionType(props) === 'dynamic';
  return {
    ...(isWeighed ? { density } : { mass: mass ?? 1 }),
    ...toFilter(props),
    linearDamping,
    angularDamping,
    gravityScale,
    canSleep,
    frozenAxes,
    continuousCollision: props.ccd ? 'continuous' : 'inherit',
  };
}
