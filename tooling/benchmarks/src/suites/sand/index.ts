import { ok, strictEqual } from 'node:assert';
import { createNoise, definePass, SandWorld } from '@orrery/sand';
import { ScalarSand } from '../../../../integration/test/sand/scalar-sand.js';
import { millisecondsOf, type Row, race, type Suite } from '../../measure.js';
import { BOUNDS, createDownpour, createSettled, createSlurry, shareMoving } from './worlds.js';

const TICKS = { warmUps: 8, rounds: 21 };

function raceScalar(world: SandWorld, leastShare: number): Omit<Row, 'name'> {
  const scalar = new ScalarSand(world);
  const contenders = { ours: () => world.tick(), baseline: () => scalar.tick() };
  race(contenders, { warmUps: TICKS.warmUps, rounds: 1 });
  const shareBefore = shareMoving(world);
  const times = race(contenders, { warmUps: 0, rounds: TICKS.rounds });
  strictEqual(scalar.findDifference(world), undefined);
  const share = (shareBefore + shareMoving(world)) / 2;
  ok(share >= leastShare, `only ${share} of the cells are moving`);
  return {
    unit: 'ms a tick',
    ...times,
    baselineName: 'the scalar statement',
    details: {
      'ns an active cell': (times.ours * 1e6) / (share * BOUNDS.width * BOUNDS.height),
      'share of cells moving': share,
    },
  };
}

const hills = createNoise({ seed: 1, scale: 200, octaves: 2 });
const groundAt = (x: number): number => Math.round(40 * hills(x));
const ground = definePass({
  key: 'ground',
  version: 1,
  generate(canvas) {
    for (let x = canvas.x; x < canvas.x + canvas.width; x++) {
      for (let y = Math.max(canvas.y, groundAt(x)); y < canvas.y + canvas.height; y++)
        canvas.set(x, y, 'stone');
    }
  },
});

export const suite: Suite = {
  active: () => ({ ...raceScalar(createDownpour(), 0.5), target: 0.5 }),

  settled() {
    const [settled, active] = [createSettled(), createDownpour()];
    const times = race({ ours: () => settled.tick(), baseline: () => active.tick() }, TICKS);
    return { unit: 'ms a tick', ...times, baselineName: 'the active world', target: 0.01 };
  },

  async 'workers-2'() {
    const [two, one] = [createDownpour(2), createDownpour(1)];
    await two.whenWorkersStarted();
    const times = race({ ours: () => two.tick(), baseline: () => one.tick() }, TICKS);
    strictEqual(two.workerCount, 2);
    strictEqual(two.computeStateHash(), one.computeStateHash());
    two.dispose();
    return { unit: 'ms a tick', ...times, baselineName: 'one worker', target: 0.7 };
  },

  slurry: () => raceScalar(createSlurry(), 0.1),

  travel() {
    const world = new SandWorld({ passes: [ground] });
    const body = world.createBody({ x: 0, y: groundAt(0) - 30, width: 8, height: 16, walkSpeed: 480 });
    const peakUntil = (distance: number): number => {
      let peak = 0;
      while (body.x < distance) {
        world.requestChunks({ key: 'walker', x: Math.floor(body.x) - 160, y: -100, width: 320, height: 200 });
        world.tick();
        if (world.tickCount % 16 === 0) peak = Math.max(peak, world.stats.memoryBytes / 2 ** 20);
        ok(world.tickCount < 50_000, 'the body is stuck');
      }
      return peak;
    };
    const baseline = peakUntil(10_000);
    const ticksBefore = world.tickCount;
    let ours = 0;
    const time = millisecondsOf(() => {
      ours = peakUntil(100_000);
    });
    strictEqual(world.stats.changedChunks, 0);
    return {
      unit: 'MiB at most, up to 100,000 cells',
      ours,
      baseline,
      baselineName: 'the first 10,000 cells',
      target: 1.1,
      details: { 'ms a tick': time / (world.tickCount - ticksBefore) },
    };
  },
};
