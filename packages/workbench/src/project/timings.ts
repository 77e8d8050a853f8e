import type { AtmosWorld } from '@orrery/api';

/** The weight of the latest measurement in an average. */
const SMOOTHING = 0.1;

export const smooth = (average: number | undefined, latest: number): number =>
  average === undefined ? latest : average + SMOOTHING * (latest - average);

/** Times the stages of a gas world's pipeline. */
export class StageTimings {
  /** Running averages, by stage. */
  readonly milliseconds: Map<string, number> = new Map();
  readonly stop: () => void;

  constructor(world: AtmosWorld) {
    let start = 0;
    this.stop = world.solvers.onStage({
      start() {
        start = performance.now();
      },
      end: (name) =>
        void this.milliseconds.set(name, smooth(this.milliseconds.get(name), performance.now() - start)),
    });
  }
}
