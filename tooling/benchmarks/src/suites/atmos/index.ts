import { deepStrictEqual, strictEqual } from 'node:assert';
import type { AtmosSimulation } from '@orrery/api';
import { Int3 } from '@orrery/maths';
import { copyToScalar } from '../../../../integration/test/atmos/scalar-copy.js';
import { median, race, type Suite } from '../../measure.js';
import { CHUNK_SIZE, CHUNK_VOXELS, createOneAwake, createStirred, requireAwake } from './worlds.js';

const MILLION_VOXELS = { x: 8, y: 8, z: 4 };

const nanosecondsEach = (milliseconds: number, chunks: number): number =>
  (milliseconds * 1e6) / (chunks * CHUNK_VOXELS);

/** The same stirred world with more gases, each of them in every voxel, against that with two. */
function raceGases(gasCount: number, flat: boolean, target: number): ReturnType<Suite[string]> {
  const counts = flat ? { x: 32, y: 32, z: 1 } : { x: 4, y: 4, z: 4 };
  const [many, two] = [createStirred(counts, { gasCount, flat }), createStirred(counts, { flat })];
  const times = race({ ours: () => many.tick(), baseline: () => two.tick() }, { warmUps: 5, rounds: 21 });
  for (const simulation of [many, two]) requireAwake(simulation, counts.x * counts.y * counts.z);
  for (const chunk of many.chunks) {
    const held = Object.values(many.getChunkSnapshot(chunk).moles);
    strictEqual(held.filter((moles) => moles.every(Boolean)).length, gasCount);
  }
  return { unit: 'ms a tick', ...times, baselineName: 'two gases', target };
}

export const suite: Suite = {
  'awake-3d'() {
    const counts = { x: 4, y: 4, z: 4 };
    const size = Int3.mul(counts, CHUNK_SIZE);
    const simulation = createStirred(counts);
    const scalar = copyToScalar(simulation, size);
    const source = new Uint8Array(simulation.world.memoryBytes).fill(1);
    const target = source.slice();
    const times = race(
      { ours: () => simulation.tick(), baseline: () => scalar.tick(), copy: () => target.set(source) },
      { warmUps: 5, rounds: 21 },
    );
    requireAwake(simulation, 64);
    deepStrictEqual(copyToScalar(simulation, size).energy, scalar.energy);
    return {
      unit: 'ms a tick',
      ours: times.ours,
      baseline: times.baseline,
      baselineName: 'the scalar statement',
      target: 0.2,
      details: {
        'ns a voxel a tick': nanosecondsEach(times.ours, 64),
        'ns a voxel a substep': nanosecondsEach(times.ours, 64) / simulation.world.substeps,
        'times a memory copy of the state': times.ours / times.copy,
      },
    };
  },

  'gases-3': () => raceGases(3, false, 1.4),
  'gases-8': () => raceGases(8, false, 3),
  'gases-8-flat': () => raceGases(8, true, 3),

  asleep() {
    const [crowded, alone] = [createOneAwake({ x: 7, y: 11, z: 13 }), createOneAwake({ x: 1, y: 1, z: 1 })];
    const step = ({ world }: AtmosSimulation): void => {
      world.tick();
      world.computeStateHash();
      world.captureCheckpoint();
    };
    const times = race(
      { ours: () => step(crowded), baseline: () => step(alone) },
      { warmUps: 40, rounds: 101 },
    );
    requireAwake(crowded, 1);
    requireAwake(alone, 1);
    return {
      unit: 'ms a tick, hash and checkpoint',
      ...times,
      baselineName: 'the awake chunk alone',
      target: 1.5,
    };
  },

  scale() {
    const [large, small] = [createStirred(MILLION_VOXELS), createStirred({ x: 5, y: 5, z: 1 })];
    // They take turns, so that a noisy moment affects both. The small world first gets its cache back, unmeasured.
    const turns = Array.from({ length: 24 }, () => ({
      ...race({ ours: () => large.tick() }, { warmUps: 0, rounds: 1 }),
      ...race({ baseline: () => small.tick() }, { warmUps: 2, rounds: 3 }),
    })).slice(3);
    const ours = median(turns.map((turn) => turn.ours));
    const baseline = median(turns.map((turn) => turn.baseline));
    requireAwake(large, 256);
    requireAwake(small, 25);
    return {
      unit: 'ns a voxel a tick',
      ours: nanosecondsEach(ours, 256),
      baseline: nanosecondsEach(baseline, 25),
      baselineName: '25 chunks',
      target: 1.5,
      details: {
        'ms a tick': ours,
        'bytes a voxel (at most 80)': large.world.memoryBytes / (256 * CHUNK_VOXELS),
      },
    };
  },

  async 'workers-2'() {
    const [two, one] = [createStirred(MILLION_VOXELS, { workers: 2 }), createStirred(MILLION_VOXELS)];
    await two.world.whenWorkersStarted();
    const times = race({ ours: () => two.tick(), baseline: () => one.tick() }, { warmUps: 3, rounds: 21 });
    requireAwake(two, 256);
    strictEqual(two.world.workerCount, 2);
    strictEqual(two.world.computeStateHash(), one.world.computeStateHash());
    two.dispose();
    return { unit: 'ms a tick', ...times, baselineName: 'one worker', target: 0.7 };
  },
};
