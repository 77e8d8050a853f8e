import type { PhysicsContext } from '@orrery/physics';
import type { Simulation } from '@orrery/runtime';
import { countBodies } from '@orrery/workbench/internal';
import { formatNumber } from './output.js';
import type { EngineReport } from './report.js';

export function reportBodies(simulation: Simulation): EngineReport {
  function measure() {
    const { colliderCount, dynamicCount, awakeCount } = countBodies(simulation as PhysicsContext);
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
