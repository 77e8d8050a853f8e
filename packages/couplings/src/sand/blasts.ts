import { bulkOf } from '../bodies/bulk.js';
import type { SandTerrainState } from './state.js';
import { boxOf, type Surroundings, type Visitor } from './surroundings.js';

/** kg/m³. A blast pushes like a wave of this, half its radius deep, so a heavier body is thrown less far. */
const WAVE_DENSITY = 1500;

/** Pushes the bodies by the explosions since the coupling last ran. */
export function pushByBlasts(
  surroundings: Surroundings,
  visitors: readonly Visitor[],
  state: SandTerrainState,
  seconds: number,
): void {
  const { sand, frame, space, transform } = surroundings;
  // A coupling that a patch has added must not push by what is long over.
  const earliest = sand.tickCount - Math.ceil(seconds * sand.info.tickRate) - 1;
  for (const blast of sand.blasts) {
    if (blast.serial <= state.lastBlast || blast.tick < earliest) continue;
    for (const visitor of visitors) {
      const { body, isDynamic, piece } = visitor;
      const box = boxOf(visitor);
      const push = isDynamic && piece ? sand.pushOf(blast, box) : undefined;
      if (!push) continue;
      const face = Math.min(Math.max(box.width, box.height), 2 * blast.radius) * transform.cellSize.x;
      const depth = space.dimension === '2d' ? 1 : Math.sqrt(bulkOf(body).area / 1.5);
      const mass = Math.min(
        body.mass,
        0.5 * WAVE_DENSITY * blast.radius * transform.cellSize.y * face * depth,
      );
      body.applyImpulse(frame.vectorToMetres({ x: mass * push.x, y: mass * push.y }));
    }
  }
  state.lastBlast = sand.blasts.at(-1)?.serial ?? 0;
}
