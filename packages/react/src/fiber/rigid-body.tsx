import type { Body } from '@orrery/physics';
import { invalidArgument } from '@orrery/runtime/engine';
import {
  type Context,
  createContext,
  type ReactNode,
  type Ref,
  type RefObject,
  useContext,
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
} from 'react';
import type { Group } from 'three';
import { useLatest } from '../latest.js';
import { useRunner } from '../runner.js';
import { registryOf } from './body-registry.js';
import { boundaries, type Part } from './body-shapes.js';
import { toMatrix, toProperties, toVector } from './conversions.js';
import { DeclaredBody } from './declared-body.js';
import { AutoColliderContext, usePhysics } from './physics.js';
import type { PlacementProps, RigidBodyProps } from './props.js';

/** Adds a collider to the body around it, and returns the function that takes it out. */
type AddPart = (part: Part) => () => void;

export const AddPartContext: Context<AddPart | undefined> = /* @__PURE__ */ createContext<
  AddPart | undefined
>(undefined);

/** The ref for the group of a body or a collider. It is placed by `props` until its body takes over. */
export function useBoundary(props: PlacementProps): RefObject<Group | null> {
  const group = useRef<Group>(null);
  const { position, rotation, quaternion, scale } = props;
  const placement = JSON.stringify([position, rotation, quaternion, scale]);
  const latest = useLatest(props);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `placement` stands for the values in the props' arrays.
  useLayoutEffect(() => {
    const object = group.current!;
    boundaries.add(object);
    toMatrix(latest.current).decompose(object.position, object.quaternion, object.scale);
  }, [placement, latest]);
  return group;
}

/** Returns the function that takes the body out of the ref again. */
function fillRef(ref: Ref<Body> | undefined, body: Body): () => void {
  if (typeof ref === 'function') return ref(body) ?? (() => void ref(null));
  if (ref) ref.current = body;
  return () => {
    if (ref) ref.current = null;
  };
}

/** Applies a change to a body that exists, whenever `values` differ from the last render's. */
function useChange(
  declared: RefObject<DeclaredBody | undefined>,
  values: unknown,
  apply: (body: DeclaredBody) => void,
): void {
  const text = JSON.stringify(values);
  const applied = useRef(text);
  useEffect(() => {
    if (applied.current !== text && declared.current?.body.isAlive) apply(declared.current);
    applied.current = text;
  });
}

/** A body whose colliders are fitted to the meshes inside it, or given as collider components. For local worlds. */
export function RigidBody(given: RigidBodyProps): ReactNode {
  const runner = useRunner('RigidBody');
  if (runner.client)
    throw invalidArgument(
      'RigidBody',
      'a multiplayer world changes only by commands. Draw its bodies with useTracked and <Follow>.',
    );
  const physics = usePhysics();
  const registry = registryOf(runner, physics);
  const auto = useContext(AutoColliderContext);
  const props = { ...given, colliders: given.colliders ?? auto };
  const latest = useLatest(props);
  const group = useBoundary(props);
  const declared = useRef<DeclaredBody>(undefined);
  const { parts, addPart } = useMemo(() => {
    const all = new Set<Part>();
    const mark = (): void => declared.current && registry.markMisshapen(declared.current);
    const add: AddPart = (part) => {
      all.add(part);
      mark();
      return () => {
        all.delete(part);
        mark();
      };
    };
    return { parts: all, addPart: add };
  }, [registry]);

  // Its colliders' effects have run by now, since they are its children.
  useEffect(() => {
    if (physics.isDisposed) return;
    const made = new DeclaredBody(physics, group.current!, latest, parts);
    declared.current = made;
    registry.add(made);
    const emptyRef = fillRef(latest.current.ref, made.body);
    return () => {
      emptyRef();
      declared.current = undefined;
      registry.remove(made);
    };
  }, [physics, registry, group, latest, parts]);

  const { colliders, scale, friction, restitution, sensor, layer, ignoredLayerMask } = props;
  useChange(declared, [colliders, scale, friction, restitution, sensor, layer, ignoredLayerMask], (body) =>
    registry.markMisshapen(body),
  );
  useChange(declared, [props.type, toProperties(props, true)], (body) => body.configure());
  useChange(declared, props.position, (body) => body.teleport('position'));
  useChange(declared, [props.rotation, props.quaternion], (body) => body.teleport('rotation'));
  useChange(
    declared,
    props.linearVelocity,
    ({ body }) => body.isStatic || body.setLinearVelocity(toVector(props.linearVelocity)),
  );
  useChange(
    declared,
    props.angularVelocity,
    ({ body }) => body.isStatic || body.setAngularVelocity(toVector(props.angularVelocity)),
  );

  return (
    <group ref={group} name={props.name ?? ''} {...(props.userData && { userData: props.userData })}>
      <AddPartContext value={addPart}>{props.children}</AddPartContext>
    </group>
  );
}
