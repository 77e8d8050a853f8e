import { describe, expect, it } from 'vitest';
import { airMoles, gasConstant, methaneCombustion, realGases } from '../src/index.js';
import { addCell, addRoom, at, createWorld, expectBalanced, runTicks, runUntilAsleep } from './rooms.js';

const constant = (rate) => ({ type: 'linear', temperature: { from: [0, rate], to: [1, rate] } });
const decay = (more) => ({ name: 'decay', inputs: { oxygen: 1 }, outputs: { nitrogen: 1 }, ...more });

/** One tick of some reactions in a 2 m³ container. */
function react(reactions, moles, temperature = 500) {
  const world = createWorld({ reactions });
  const tank = world.createContainer({ volume: 2 });
  for (const [gas, amount] of Object.entries(moles)) tank.addGas({ gas, moles: amount, temperature });
  const { energy } = tank;
  world.tick();
  expectBalanced(world);
  return { moles: [0, 1, 2].map((id) => tank.getMoles(id)), heat: tank.energy - energy, tank };
}

describe('a reaction', () => {
  it('follows the Arrhenius law', () => {
    const rate = { type: 'arrhenius', factor: 3, activationEnergy: 8000, orders: { oxygen: 1.5, plasma: 1 } };
    const { moles, heat } = react([decay({ rate, heat: 1000 })], { oxygen: 8, plasma: 4 });
    const extent = 3 * Math.exp(-8000 / (gasConstant * 500)) * 4 ** 1.5 * 2 * 2 * 0.05;
    expect(moles).toEqual([expect.closeTo(8 - extent, 6), expect.closeTo(extent, 6), 4]);
    expect(heat).toBeCloseTo(1000 * extent, 2);
  });

  it.each([
    [500, {}, 20],
    [300, {}, 0],
    [300, { below: 'hold' }, 10],
    [350, { below: 'extrapolate' }, 5],
    [100, { below: 'extrapolate' }, 0],
    [700, {}, 30],
    [700, { above: 'zero' }, 0],
    [700, { above: 'extrapolate' }, 40],
  ])('follows a line: at %i K with %j the rate is %i', (temperature, ends, expected) => {
    const gases = { oxygen: { from: [0, 0], to: [100, 1] } };
    const rate = { type: 'linear', temperature: { from: [400, 10], to: [600, 30], ...ends }, gases };
    expect(react([decay({ rate })], { oxygen: 100 }, temperature).moles[1]).toBeCloseTo(
      expected * 0.5 * 2 * 0.05,
      5,
    );
  });

  it('shares a scarce input in proportion to demand, whatever the order', () => {
    const reactions = [
      decay({ rate: constant(300) }),
      { name: 'b', inputs: { oxygen: 2 }, outputs: { plasma: 1 }, rate: constant(50) },
    ];
    expect(react(reactions, { oxygen: 4 }).moles).toEqual(
      [0, 3, 0.5].map((moles) => expect.closeTo(moles, 6)),
    );
    expect(react(reactions.toReversed(), { oxygen: 4 }).moles).toEqual(react(reactions, { oxygen: 4 }).moles);
  });

  it('stops at its scarcest input, however fast it is', () => {
    const rate = { type: 'arrhenius', factor: 1e308, activationEnergy: 0 };
    const burn = { name: 'burn', inputs: { oxygen: 0.5, plasma: 1 }, outputs: { nitrogen: 1 }, rate };
    expect(react([burn], { oxygen: 10, plasma: 4 }).moles).toEqual(
      [8, 4, 0].map((moles) => expect.closeTo(moles, 6)),
    );
  });

  it('cannot absorb more heat than there is', () => {
    const { tank, moles } = react([decay({ rate: constant(1000), heat: -1e6 })], { oxygen: 10 });
    expect([moles[1], tank.energy]).toEqual([expect.closeTo(0.07875, 5), expect.closeTo(26_250, 0)]);
  });

  it('leaves no energy behind when it uses up everything', () => {
    const { tank } = react([decay({ rate: constant(160), outputs: {}, heat: 5 })], { oxygen: 1 });
    expect([tank.totalMoles, tank.energy]).toEqual([0, 0]);
  });

  it('ignores a trace, and a mixture below its temperature', () => {
    expect(react([decay({ rate: constant(1) })], { oxygen: 0.00009 }).moles[1]).toBe(0);
    expect(react([decay({ rate: constant(1), minTemperature: 501 })], { oxygen: 1 }).moles[1]).toBe(0);
  });
});

it('methane waits for a spark, then burns across chunks and keeps every atom', () => {
  const world = createWorld({ gases: realGases, reactions: [methaneCombustion] });
  const room = addRoom(world, { count: 3, fill: { ...airMoles(), methane: 3 } });
  runUntilAsleep(world, 2);
  room.editBox({ min: at(0), max: at(1, 1), temperature: 1500 });
  runTicks(world, 100);
  const { amounts, joules } = world.getLedger().reacted;
  expect(room.sampleMoles(at(11, 3), 'methane')).toBeLessThan(0.001);
  expect([amounts.oxygen, amounts['carbon-dioxide'], amounts['water-vapor']]).toEqual(
    [2n, -1n, -2n].map((n) => n * amounts.methane),
  );
  expect(joules / (-methaneCombustion.heat * 3 * 48)).toBeCloseTo(1, 3);
  expectBalanced(world);
});

describe('condensation', () => {
  const saturation = (kelvins) => 101_325 * Math.exp((-40_660 / gasConstant) * (1 / kelvins - 1 / 373.15));

  it('warms the air until the vapour is just saturated, and then sleeps', () => {
    const world = createWorld({ gases: realGases });
    const cell = addCell(world, { nitrogen: 40, 'water-vapor': 5 }, 290);
    runUntilAsleep(world, 40);
    const { moles, temperature } = cell.getVoxelSnapshot(at(0));
    expect(temperature).toBeGreaterThan(310);
    expect(moles['water-vapor'] * gasConstant * temperature).toBeCloseTo(saturation(temperature), 0);
    expect(world.getLedger().condensed.moles).toBe(5 - moles['water-vapor']);
    expectBalanced(world);
  });

  it('leaves vapour below saturation alone, and acts in containers too', () => {
    const world = createWorld({ gases: realGases });
    const cell = addCell(world, { 'water-vapor': 5 }, 400);
    const tank = world.createContainer({ volume: 0.01 });
    tank.addGas({ gas: 'water-vapor', moles: 5, temperature: 400 });
    world.tick();
    expect([cell.getTotals().moles, tank.totalMoles < 5]).toEqual([5, true]);
  });
});
