// Inside a <RigidBody>, each of these is part of it. Anywhere else it is fixed scenery.

import type { Shape } from '@orrery/physics';
import { type ReactNode, useContext, useEffect, useRef } from 'react';
import { useLatest } from '../latest.js';
import { isSameValue } from '../same-value.js';
import type { ColliderProps, Triple } from './props.js';
import { AddPartContext, RigidBody, useBoundary } from './rigid-body.js';

type WithArgs<Args> = ColliderProps & { readonly args: Args };
type ShapeColliderProps = ColliderProps & { readonly shape: Shape };
type Upright = readonly [halfHeight: number, radius: number];

/** The same object for as long as what it holds is the same. */
function useStable<Value>(value: Value): Value {
  const last = useRef(value);
  if (!isSameValue(last.current, value)) last.current = value;
  return last.current;
}

function BodyPart(props: ShapeColliderProps): ReactNode {
  const addPart = useContext(AddPartContext)!;
  const group = useBoundary(props);
  const latest = useLatest(props);
  const { shape, position, rotation, quaternion, scale, friction, restitution, sensor } = props;
  const hasHandler = Boolean(props.onCollisionEnter ?? props.onCollisionExit);
  const form = useStable({
    shape,
    rest: JSON.stringify([position, rotation, quaternion, scale, friction, restitution, sensor, hasHandler]),
  });
  useEffect(
    () => addPart({ object: group.current!, shape: form.shape, props: latest }),
    [addPart, group, latest, form],
  );
  return <group ref={group}>{props.children}</group>;
}

/** Any shape of `@orrery/physics`, such as a height field's, or one from `shapeFromGeometry`. */
export function ShapeCollider(props: ShapeColliderProps): ReactNode {
  if (useContext(AddPartContext)) return <BodyPart {...props} />;
  const { position, rotation, quaternion, scale, ...rest } = props;
  return (
    <RigidBody type="fixed" colliders={false} {...{ position, rotation, quaternion, scale }}>
      <BodyPart {...rest} />
    </RigidBody>
  );
}

/** `args` are half of its width, height and depth. */
export function CuboidCollider({ args: [x, y, z], ...props }: WithArgs<Triple>): ReactNode {
  return <ShapeCollider {...props} shape={{ type: 'cuboid', size: { x: 2 * x, y: 2 * y, z: 2 * z } }} />;
}

export function BallCollider({ args: [radius], ...props }: WithArgs<readonly [radius: number]>): ReactNode {
  return <ShapeCollider {...props} shape={{ type: 'sphere', radius }} />;
}

/** `halfHeight` leaves out the caps. */
export function CapsuleCollider({ args: [halfHeight, radius], ...props }: WithArgs<Upright>): ReactNode {
  return <ShapeCollider {...props} shape={{ type: 'capsule', radius, height: 2 * (halfHeight + radius) }} />;
}

export function CylinderCollider({ args: [halfHeight, radius], ...props }: WithArgs<Upright>): ReactNode {
  return <ShapeCollider {...props} shape={{ type: 'cylinder', radius, height: 2 * halfHeight }} />;
}

export function ConeCollider({ args: [halfHeight, radius], ...props }: WithArgs<Upright>): ReactNode {
  return <ShapeCollider {...props} shape={{ type: 'cone', radius, height: 2 * halfHeight }} />;
}

export function ConvexHullCollider({
  args: [points],
  ...props
}: WithArgs<readonly [points: ArrayLike<number>]>): ReactNode {
  return <ShapeCollider {...props} shape={{ type: 'convex-hull', points }} />;
}

export function TrimeshCollider({
  args: [points, indices],
  ...props
}: WithArgs<readonly [points: ArrayLike<number>, indices: ArrayLike<number>]>): ReactNode {
  return <ShapeCollider {...props} shape={{ type: 'triangle-mesh', points, indices }} />;
}
