import { PhysicsContext, type PhysicsContextOptions } from '@orrery/physics';
import { PhysicsDebugLines } from '@orrery/three/physics';
import { type Context, createContext, type ReactNode, useEffect, useRef } from 'react';
import type { Group } from 'three';
import { WorldProvider } from '../provider.js';
import { useRunner } from '../runner.js';
import { toVector } from './conversions.js';
import { FrameDriver } from './frames.js';
import type { AutoCollider, Triple } from './props.js';

/** `tickRate` and `settings` are read once, when it mounts. */
export interface PhysicsProps extends Pick<PhysicsContextOptions, 'tickRate' | 'settings'> {
  /** Default `[0, -9.8, 0]`. */
  readonly gravity?: Triple | undefined;
  /** The default for its bodies. Default `'cuboid'`. */
  readonly colliders?: AutoCollider | undefined;
  readonly paused?: boolean | undefined;
  /** Draws the outline of every collider. */
  readonly debug?: boolean | undefined;
  readonly children?: ReactNode;
}

export const AutoColliderContext: Context<AutoCollider> =
  /* @__PURE__ */ createContext<AutoCollider>('cuboid');

/** The context of `<Physics>`, or the one in the provider's stack. */
export function usePhysics(): PhysicsContext {
  return useRunner('usePhysics').find<PhysicsContext>('usePhysics', 'physics');
}

/** The wire outlines of every collider, with contacts and joints. */
export function PhysicsDebug(): ReactNode {
  const runner = useRunner('PhysicsDebug');
  const physics = usePhysics();
  const group = useRef<Group>(null);
  useEffect(() => {
    if (physics.isDisposed) return;
    const lines = new PhysicsDebugLines(physics);
    const unsubscribe = runner.subscribe(() => lines.update());
    group.current!.add(lines);
    return () => {
      unsubscribe();
      lines.removeFromParent().dispose();
    };
  }, [runner, physics]);
  return <group ref={group} />;
}

function Gravity({ x, y, z }: ReturnType<typeof toVector>): null {
  const physics = usePhysics();
  useEffect(() => {
    if (!physics.isDisposed) physics.applyEnvironment({ gravity: { x, y, z } });
  }, [physics, x, y, z]);
  return null;
}

/** A local world of rigid bodies, inside a `<Canvas>`. Every hook of `@orrery/react` works below it. */
export function Physics(props: PhysicsProps): ReactNode {
  const { tickRate, settings, gravity = [0, -9.8, 0], colliders = 'cuboid', paused, debug, children } = props;
  return (
    <WorldProvider create={() => new PhysicsContext({ tickRate, settings })} paused={paused}>
      <FrameDriver />
      <Gravity {...toVector(gravity)} />
      {debug && <PhysicsDebug />}
      <AutoColliderContext value={colliders}>{children}</AutoColliderContext>
    </WorldProvider>
  );
}
