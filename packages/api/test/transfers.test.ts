import { Random } from '@orrery/maths';
import { describe, expect, it } from 'vitest';
import { GasTransfers, GasWatcher } from '../src/index.js';
import { addRoom, at, createWorld, expectBalanced, runUntilAsleep } from './rooms.js';

function tankOf(world, volume, moles = {}, temperature = 300) {
  const tank = world.createContainer({ volume });
  for (const [gas, amount] of Object.entries(moles)) tank.addGas({ gas, moles: amount, temperature });
  return tank;
}

describe('a batch of transfers', () => {
  it('shares a short supply in proportion, and shrinks a group as one', () => {
    const world = createWorld();
    const tanks = [
      tankOf(world, 1, { oxygen: 6 }),
      tankOf(world, 1, { nitrogen: 100 }),
      tankOf(world, 1),
      tankOf(world, 1),
    ];
    const batch = new GasTransfers(world);
    const [oxygen, nitrogen, first, second] = tanks.map(({ id }) => batch.open(id));
    batch.move({ from: oxygen, to: first, moles: 4 }, { from: nitrogen, to: first, moles: 16 });
    batch.move({ from: oxygen, to: second, moles: 4 });
    batch.commit();
    expect(tanks.map(({ totalMoles }) => totalMoles)).toEqual([0, 88, 15, 3]);
    expect(() => batch.move({ from: nitrogen, to: first, moles: 1 })).toThrow(/ports of this batch/);
  });

  it('books what is made, used up, vented and radiated, and moves nothing through a wall', () => {
    const world = createWorld();
    const deck = addRoom(world, { fill: { oxygen: 10 } });
    deck.editBox({ min: at(1), classification: 'void', clearGas: true });
    deck.editBox({ min: at(2), classification: 'solid', clearGas: true });
    const batch = new GasTransfers(world);
    const [air, space, wall] = [0, 1, 2].map((x) => batch.open(deck.getCell(at(x))));
    expect([air.kind, space.kind, wall.kind]).toEqual(['gas', 'void', 'closed']);
    expect(batch.move({ from: air, to: wall, moles: 1 })).toBe(false);
    batch.move({ from: air, to: space, moles: 1 });
    batch.move({ from: air, moles: 2 }, { to: air, gases: ['plasma'], moles: 3 });
    batch.moveHeat({ from: air, to: space, joules: 50 });
    batch.commit();
    expect(world.getLedger()).toMatchObject({
      added: { moles: 163 },
      removed: { moles: 22 },
      vented: { moles: 1 },
      radiated: { joules: 50 },
    });
    expectBalanced(world);
  });

  it('passes no limit and depends on no order, with gases of very unlike heat', () => {
    for (let seed = 0; seed < 200; seed++) {
      const run = (isReversed) => {
        const random = Random.create(seed);
        const upTo = (most) => most * Random.float(random);
        const world = createWorld();
        const gases = ['oxygen', 'nitrogen', 'plasma'];
        const sources = gases.map((gas) => tankOf(world, 1, { [gas]: upTo(100) }, 20 + upTo(2000)));
        const target = tankOf(world, 0.1 + upTo(1), { [gases[seed % 3]]: upTo(2) }, 20 + upTo(500));
        const [floor, ceiling] = [
          Math.min(...sources.map(({ pressure }) => pressure)) * upTo(1),
          target.pressure + upTo(1e5),
        ];
        const batch = new GasTransfers(world);
        const flows = [...sources, ...sources].map(({ id }) => ({
          from: batch.open(id),
          to: batch.open(target.id),
          moles: upTo(80),
          minPressure: floor,
          maxPressure: ceiling,
        }));
        for (const flow of isReversed ? flows.toReversed() : flows) batch.move(flow);
        batch.commit();
        expect(target.pressure).toBeLessThan(ceiling + 0.02);
        for (const { pressure } of sources) expect(pressure).toBeGreaterThan(floor - 0.02);
        expectBalanced(world);
        const hash = world.computeStateHash();
        world.dispose();
        return hash;
      };
      expect(run(true)).toBe(run(false));
    }
  });

  it('lets several heaters together just reach their limit', () => {
    const world = createWorld();
    const tank = tankOf(world, 1, { nitrogen: 1 });
    const batch = new GasTransfers(world);
    for (const joules of [150, 1e9, 30])
      batch.moveHeat({ to: batch.open(tank.id), joules, maxTemperature: 310 });
    batch.commit();
    expect(tank.temperature).toBeCloseTo(310, 3);
  });
});

it('a watcher names what an edit, a tick or a restore has changed, and nothing at rest', () => {
  const world = createWorld();
  const deck = addRoom(world, { count: 3, fill: { oxygen: 1 } });
  deck.editBox({ min: at(5), max: at(5, 3), classification: 'solid', clearGas: true });
  const tanks = [tankOf(world, 1), tankOf(world, 1)];
  runUntilAsleep(world);
  const saved = world.captureCheckpoint();
  const watcher = new GasWatcher(world);
  world.tick();
  expect(watcher.take()).toEqual({ chunks: [], containers: [], walls: false });
  deck.getMixture(at(0)).transferTo(tanks[1]);
  const changed = { chunks: [{ simulation: deck.id, position: at(0) }], containers: [tanks[1].id] };
  expect(watcher.take()).toEqual({ ...changed, walls: false });
  world.restoreCheckpoint(saved);
  expect(watcher.take()).toMatchObject(changed);
});
