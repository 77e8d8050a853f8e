import type { AtmosWorld } from '@orrery/api';
import { remembered } from '@orrery/toolkit';

/** The weight of the latest measurement in an average. */
const SMOOTHING = 0.1;

const timings = /* @__PURE__ */ new WeakMap<AtmosWorld, Map<string, number>>();

/** Running averages in milliseconds, by stage. */
export const timingsOf = (world: AtmosWorld): Map<string, number> =>
  remembered(timings, world, () => new Map());

/** Times the stages of a gas world's pipeline, until the returned function is called. */
export function timeStages(world: AtmosWorld): () => void {
  const averages = timingsOf(world);
  let start = 0;
  return world.solvers.onStage({
    start() {
      start = performance.now();
    },
    end(name) {
      const latest = performance.now() - start;
      const average = averages.get(name) ?? latest;
      averages.set(name, average + SMOOTHING * (latest - average));
    },
  });
}
