import type { Body, Joint, JointOptions } from '@orrery/physics';
import { type RefObject, useEffect, useRef } from 'react';
import { useLatest } from '../latest.js';
import { useRunner } from '../runner.js';
import { usePhysics } from './physics.js';

export type DeclaredJoint = Omit<JointOptions, 'bodyA' | 'bodyB'>;

/**
 * Joins two `<RigidBody>`s by their refs, for as long as the component is mounted and both exist. `options` are read
 * when the joint is made: change it through the ref that this returns.
 */
export function useJoint(
  bodyA: RefObject<Body | null>,
  bodyB: RefObject<Body | null>,
  options: DeclaredJoint,
): RefObject<Joint | null> {
  const physics = usePhysics();
  const runner = useRunner('useJoint');
  const joint = useRef<Joint>(null);
  const latest = useLatest(options);
  useEffect(() => {
    let joined: readonly (Body | null)[] = [];
    // A body may mount later than this component, or be replaced.
    const join = (): void => {
      const [a, b] = [bodyA.current, bodyB.current];
      if (a === joined[0] && b === joined[1]) return;
      joined = [a, b];
      joint.current =
        a?.isAlive && b?.isAlive ? physics.createJoint({ ...latest.current, bodyA: a, bodyB: b }) : null;
    };
    join();
    const unsubscribe = runner.beforeFrame.add(join);
    return () => {
      unsubscribe();
      if (joint.current?.isAlive) joint.current.destroy();
      joint.current = null;
    };
  }, [physics, runner, bodyA, bodyB, latest]);
  return joint;
}
