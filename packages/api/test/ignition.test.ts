import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { AtmosConfig, builtInSolvers, methaneCombustion, realGases } from '../src/index.js';
import { addRoom, at, createWorld, expectBalanced, runTicks, runUntilAsleep } from './rooms.js';

const ideal = { methane: 4, oxygen: 8, nitrogen: 30 };

function createCorridor(reaction = methaneCombustion, fill = ideal) {
  const world = createWorld({ gases: realGases, reactions: [reaction] });
  const corridor = addRoom(world, { size: at(4, 1, 1), count: 10, fill });
  runUntilAsleep(world, 2);
  return { world, corridor };
}

it('a spark burns its voxel and those beside it, and books that as reacted', () => {
  const { world, corridor } = createCorridor();
  expect(corridor.ignite(at(4))).toBe(true);
  expect([2, 3, 4, 5, 6].map((x) => corridor.sampleMoles(at(x), 'methane'))).toEqual([4, 0, 0, 0, 4]);
  expect(world.getLedger().reacted.joules).toBeCloseTo(-12 * methaneCombustion.heat, 0);
  expectBalanced(world);
});

it.each([
  ['air', { oxygen: 9, nitrogen: 33 }],
  ['a lean mixture', { ...ideal, methane: 1 }],
  ['a rich one', { ...ideal, methane: 10 }],
  ['one with too little oxygen', { ...ideal, oxygen: 2 }],
  ['a vacuum', {}],
])('a spark in %s changes nothing', (_, fill) => {
  const { world, corridor } = createCorridor(methaneCombustion, fill);
  const hash = world.computeStateHash();
  expect([corridor.ignite(at(4)), world.computeStateHash()]).toEqual([false, hash]);
});

it('a spark lights a reaction that has no flame, if that leaves the gas hot enough to go on', () => {
  const plain = { ...methaneCombustion, flame: undefined };
  const lights = (methane) => createCorridor(plain, { ...ideal, methane }).corridor.ignite(at(0));
  expect([lights(0.1), lights(10)]).toEqual([false, true]);
});

it.each([5, 10])('a flame crosses sleeping chunks at about its speed of %i m/s', (speed) => {
  const { world, corridor } = createCorridor({ ...methaneCombustion, flame: { fuel: 'methane', speed } });
  for (const stage of [builtInSolvers.advection, builtInSolvers.thermodynamics])
    world.solvers.setEnabled(stage, false);
  runUntilAsleep(world, 2);
  corridor.ignite(at(0));
  runTicks(world, 40);
  const burnt = Number(world.getLedger().reacted.amounts.methane) / 2 ** 26;
  expect(burnt).toBeCloseTo(2 + 2 * speed, 0);
});

it('a shut barrier stops a flame, and so does turning reactions off', () => {
  const { world, corridor } = createCorridor();
  corridor.setBarrier(at(7), '+x');
  corridor.ignite(at(7));
  runTicks(world, 40);
  const before = world.getLedger().reacted;
  expect([0, 8].map((x) => corridor.sampleMoles(at(x), 'methane'))).toEqual([expect.closeTo(0, 1), 4]);
  world.solvers.setEnabled(builtInSolvers.gasReactions, false);
  corridor.removeBarrier(at(7), '+x');
  runTicks(world, 5);
  expect(world.getLedger().reacted).toEqual(before);
});

it.each([
  [{ flame: { fuel: 'argon' } }, 'fuel'],
  [{ flame: { fuel: 'methane', leanLimit: 0.2, richLimit: 0.1 } }, 'leanLimit'],
  [{ heat: 0 }, 'heat'],
])('a reaction with %j is refused', (change, word) => {
  const reactions = [{ ...methaneCombustion, ...change }];
  expectError(() => new AtmosConfig({ gases: realGases, reactions }), 'invalid-config', word);
});
