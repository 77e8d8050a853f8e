import { Vec3 } from '@orrery/maths';
import type { PhysicsContext } from '@orrery/physics';
import { median, millisecondsOf, type Row } from '../../measure.js';
import { mirror3D, World } from './rapier.js';

/** The pile is landing from step 10 to step 40. */
const [FIRST_STEP, STEPS] = [10, 30];
const [WARM_UP_PASSES, PASSES] = [4, 3];

/**
 * Each round saves, steps on untimed, and restores, so that both halves handle every moving body. The engines take
 * turns at every round.
 */
export function saveAndRestore(physics: PhysicsContext, baselineName: string): Omit<Row, 'name'> {
  const rival = mirror3D(physics);
  for (let step = 0; step < FIRST_STEP; step++) {
    physics.tick();
    rival.step();
  }
  const probe = { origin: Vec3.create(0.5, 20, 0.5), direction: Vec3.create(0, -1, 0) };
  const times = { ours: [] as number[], theirs: [] as number[] };
  const start = { checkpoint: physics.captureCheckpoint(), snapshot: rival.world.takeSnapshot() };
  let { checkpoint, snapshot } = start;
  rival.free();
  for (let pass = -WARM_UP_PASSES; pass < PASSES; pass++) {
    physics.restoreCheckpoint(start.checkpoint);
    let world = World.restoreSnapshot(start.snapshot);
    for (let step = 0; step < STEPS; step++) {
      physics.tick();
      const save = millisecondsOf(() => {
        checkpoint = physics.captureCheckpoint();
      });
      physics.tick();
      // The ray makes sure that no work is put off until after the timing.
      const restore = millisecondsOf(() => {
        physics.restoreCheckpoint(checkpoint);
        physics.query3D.raycast(probe);
      });
      const former = world;
      former.step();
      const theirs = millisecondsOf(() => {
        snapshot = former.takeSnapshot();
        world = World.restoreSnapshot(snapshot);
      });
      former.free();
      if (pass < 0) continue;
      times.ours.push(save + restore);
      times.theirs.push(theirs);
    }
    world.free();
  }
  const bytes = checkpoint.blocks
    .flatMap((block) => Object.values(block.fields))
    .reduce((sum, field) => sum + field.byteLength, 0);
  return {
    unit: 'ms',
    ours: median(times.ours),
    baseline: median(times.theirs),
    baselineName,
    target: 0.1,
    details: {
      'size for each body (bytes)': `${Math.round(bytes / 1000)} against ${Math.round(snapshot.length / 1000)}`,
    },
  };
}
