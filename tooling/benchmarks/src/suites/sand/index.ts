import { deepStrictEqual, ok, strictEqual } from 'node:assert';
import type { SandWorld } from '@orrery/sand';
import { ScalarSand } from '../../../../integration/test/sand/scalar-sand.js';
import { type Row, race, type Suite } from '../../measure.js';
import { travel } from './travel.js';
import {
  BOUNDS,
  createDownpour,
  createSettled,
  createSlurry,
  createTumblers,
  shareMoving,
} from './worlds.js';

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
      'ns a moving cell': (times.ours * 1e6) / (share * BOUNDS.width * BOUNDS.height),
      'share of cells moving': share,
    },
  };
}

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

  slurry: () => ({ ...raceScalar(createSlurry(), 0.1), target: 0.3 }),

  'pixel-bodies'() {
    // The coupling is JavaScript, which takes longer to warm up than the bodies stay in the air.
    const rehearsal = createTumblers().stack;
    for (let tick = 0; tick < 60; tick++) rehearsal.tick();
    rehearsal.dispose();
    const [{ stack, sand }, alone] = [createTumblers(), createDownpour()];
    const count = (): object => ({ ...sand.countMaterials({ ...BOUNDS, particles: true }), empty: 0 });
    const [before, start] = [count(), sand.pieces.list()];
    const times = race({ ours: () => stack.tick(), baseline: () => alone.tick() }, TICKS);
    deepStrictEqual(count(), before);
    const turned = sand.pieces
      .list()
      .filter(({ angle, cellCount }, i) => cellCount === 400 && angle !== start[i]!.angle);
    strictEqual(turned.length, 200);
    return { unit: 'ms a tick', ...times, baselineName: 'the active world alone', target: 1.6 };
  },

  travel,
};
