import type { ViewItem } from '@orrery/view';
import { useFrame } from '@react-three/fiber';
import { type ReactNode, useEffect, useLayoutEffect, useRef } from 'react';
import type { Group } from 'three';
import { useRunner } from '../runner.js';

/** Before the components' own callbacks, which run at 0. A priority above 0 would take over the rendering. */
const FIRST = -1;

/**
 * Put one in a `<Canvas>` that is below a `<WorldProvider>`. The world then runs in the canvas's own frames, just
 * before it is drawn. `<Physics>` has one already.
 */
export function FrameDriver(): null {
  const runner = useRunner('FrameDriver');
  useEffect(() => {
    runner.driverCount++;
    return () => void runner.driverCount--;
  }, [runner]);
  useFrame((_, deltaSeconds) => runner.frame(Math.max(0, deltaSeconds)), FIRST);
  return null;
}

export interface FollowProps {
  /** From `useTracked` or `useEntities`. */
  readonly item: ViewItem;
  readonly children?: ReactNode;
}

/** A group that takes an item's pose in each frame, without rendering again. It works on a predicting client too. */
export function Follow({ item, children }: FollowProps): ReactNode {
  const runner = useRunner('Follow');
  const group = useRef<Group>(null);
  useLayoutEffect(() => {
    const place = (): void => {
      group.current?.position.copy(item.position);
      group.current?.quaternion.copy(item.rotation);
    };
    place();
    return runner.subscribe(place);
  }, [runner, item]);
  return <group ref={group}>{children}</group>;
}
