import type { PhysicsContext } from '@orrery/physics';
import { type EngineReport, formatNumber } from '@orrery/toolkit';
import { findBody, speedOf } from '../edits/bodies.js';

interface BodyCounts {
  readonly colliderCount: number;
  readonly dynamicCount: number;
  readonly awakeCount: number;
  /** Those at the speed limit. */
  readonly runawayCount: number;
}

function countBodies(physics: PhysicsContext): BodyCounts {
  const bodies = physics.getColliderIds().flatMap((id) => findBody(physics, id) ?? []);
  const dynamic = bodies.filter(({ motionType }) => motionType === 'dynamic');
  const limit = 0.999 * physics.environment.maxSpeed;
  return {
    colliderCount: physics.colliderCount,
    dynamicCount: dynamic.length,
    awakeCount: dynamic.filter(({ isSleeping }) => !isSleeping).length,
    runawayCount: dynamic.filter((body) => speedOf(body) > limit).length,
  };
}

export function observeBodies(physics: PhysicsContext, flag: (anomaly: string) => void): BodyCounts {
  const counts = countBodies(physics);
  if (counts.runawayCount > 0)
    flag('some bodies are at the speed limit, and may have fallen out of the level');
  return counts;
}

export function reportBodies(physics: PhysicsContext): EngineReport {
  function measure() {
    const { colliderCount, dynamicCount, awakeCount } = countBodies(physics);
    return { colliders: colliderCount, bodies: dynamicCount, awakeBodies: awakeCount };
  }
  return {
    toJson: () => ({ physics: measure() }),
    toRows() {
      const { colliders, bodies, awakeBodies } = measure();
      return [
        ['colliders', formatNumber(colliders)],
        ['awake bodies', `${formatNumber(awakeBodies)} of ${formatNumber(bodies)}`],
      ];
    },
  };
}
