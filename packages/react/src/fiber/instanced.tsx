import type { Body, Shape } from '@orrery/physics';
import { invalidArgument } from '@orrery/runtime/engine';
import { shapeFromGeometry } from '@orrery/three/physics';
import { type Key, type ReactNode, type RefObject, useContext, useEffect, useMemo, useRef } from 'react';
import type { Group, InstancedMesh } from 'three';
import { useRunner } from '../runner.js';
import { fitOf } from './body-shapes.js';
import { AutoColliderContext } from './physics.js';
import type { AutoCollider, RigidBodyProps } from './props.js';
import { AddPartContext, RigidBody } from './rigid-body.js';

type BodyProps = Omit<RigidBodyProps, 'ref' | 'colliders' | 'children'>;

/** Its other props are the defaults of every instance. */
export interface InstancedRigidBodiesProps extends BodyProps {
  readonly instances: readonly (BodyProps & { readonly key: Key })[];
  /** The shape that is fitted to the mesh's geometry. Default: that of `<Physics>`. */
  readonly colliders?: Exclude<AutoCollider, false> | undefined;
  /** Gets the bodies, in the order of `instances`. */
  readonly ref?: RefObject<readonly Body[] | null> | undefined;
  /** One `<instancedMesh>`, with room for every instance and no position of its own. */
  readonly children: ReactNode;
}

const NO_PROPS = { current: {} };

function meshIn(group: Group | null): InstancedMesh {
  const mesh = group?.getObjectByProperty('isInstancedMesh', true);
  if (mesh) return mesh as InstancedMesh;
  throw invalidArgument('InstancedRigidBodies', 'its child must be an <instancedMesh>.');
}

function FittedPart({ getShape }: { getShape(): Shape }): ReactNode {
  const addPart = useContext(AddPartContext)!;
  const group = useRef<Group>(null);
  useEffect(
    () => addPart({ object: group.current!, shape: getShape(), props: NO_PROPS }),
    [addPart, getShape],
  );
  return <group ref={group} />;
}

/** A body for each instance of one mesh. */
export function InstancedRigidBodies(props: InstancedRigidBodiesProps): ReactNode {
  const { instances, colliders, ref, children, ...shared } = props;
  const runner = useRunner('InstancedRigidBodies');
  const auto = useContext(AutoColliderContext);
  const fit = fitOf(colliders ?? (auto || 'cuboid'));
  const drawn = useRef<Group>(null);
  const placed = useRef<Group>(null);
  const bodies = useRef(new Map<Key, Body | null>()).current;
  const getShape = useMemo(() => {
    // The geometry exists only once the children have mounted.
    let shape: Shape | undefined;
    return (): Shape => {
      shape ??= shapeFromGeometry(meshIn(drawn.current).geometry, fit);
      return shape;
    };
  }, [fit]);

  useEffect(() => {
    const mesh = meshIn(drawn.current);
    const room = mesh.instanceMatrix.count;
    if (room < instances.length)
      throw invalidArgument(
        'InstancedRigidBodies',
        `the mesh has room for ${room} instances, but there are ${instances.length}.`,
      );
    if (ref) ref.current = instances.map(({ key }) => bodies.get(key)!);
    const draw = (): void => {
      const objects = placed.current?.children ?? [];
      mesh.count = Math.min(room, objects.length);
      for (let at = 0; at < mesh.count; at++) {
        objects[at]!.updateMatrix();
        mesh.setMatrixAt(at, objects[at]!.matrix);
      }
      mesh.instanceMatrix.needsUpdate = true;
      mesh.boundingSphere = null;
    };
    draw();
    return runner.subscribe(draw);
  });

  const keep = (key: Key) => (body: Body | null) => void (body ? bodies.set(key, body) : bodies.delete(key));
  return (
    <>
      <group ref={drawn}>{children}</group>
      <group ref={placed}>
        {instances.map(({ key, ...own }) => (
          <RigidBody key={key} {...shared} {...own} colliders={false} ref={keep(key)}>
            <FittedPart getShape={getShape} />
          </RigidBody>
        ))}
      </group>
    </>
  );
}
