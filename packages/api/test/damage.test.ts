import { Random } from '@orrery/maths';
import { hashCheckpoint, isOrreryError } from '@orrery/runtime';
import { expect, it } from 'vitest';
import { defineChunkField } from '../src/index.js';
import { addRoom, at, createWorld, runTicks } from './rooms.js';

const soot = defineChunkField({ key: 'soot', type: 'f32', clearOnVacuum: true });
const oddities = [
  Number.NaN,
  Infinity,
  1e30,
  2 ** 52,
  2 ** 46,
  -(2 ** 46),
  -1,
  -2,
  0,
  1,
  0.5,
  99,
  'asleep',
  '',
  null,
  undefined,
  true,
  [],
  {},
];

/** A flowing room beside a sleeping one, with a wall, void, links, a container and a field. */
function createBusy() {
  const world = createWorld();
  const room = addRoom(world, { size: at(2, 2, 1), count: 4, fill: { oxygen: 1 } });
  const other = addRoom(world, { size: at(2, 1, 1) });
  room.editBox({ min: at(4), max: at(4, 1), classification: 'solid', clearGas: true });
  room.setClassification(at(0), 'void');
  room.chunks[0].setField(soot, 1, 3);
  world.createContainer({ volume: 1 }).addGas({ gas: 'plasma', moles: 1 });
  world.createPortal(room.getCell(at(1)), other.getCell(at(0)));
  runTicks(world, 2);
  world.createPortal(room.getCell(at(2)), other.getCell(at(1)));
  return world;
}

function* placesIn(value) {
  if (Object(value) !== value) return;
  for (const key of Object.keys(value)) {
    yield [value, key];
    yield* placesIn(value[key]);
  }
}

it('a damaged checkpoint is refused whole, or else ticks, keeps its gas and saves again', () => {
  const random = Random.create(16);
  const pick = (list) => list[Random.int(random, 0, list.length)];
  const world = createBusy();
  const [original, hash] = [world.captureCheckpoint(), world.computeStateHash()];
  const held = () => {
    const { vented, cleanedUp } = world.getLedger();
    return world.getTotals().amount + vented.amount + cleanedUp.amount;
  };
  let refusals = 0;
  const rounds = Number(process.env.ORRERY_SEEDS ?? 1500);
  for (let round = 0; round < rounds; round++) {
    const checkpoint = structuredClone(original);
    const [owner, key] = pick([...placesIn(checkpoint.header), ...placesIn(checkpoint.blocks)]);
    const value = pick(oddities);
    const label = `round ${round}: ${key} = ${value}`;
    owner[key] = value;
    try {
      world.restoreCheckpoint(checkpoint);
    } catch (error) {
      expect(isOrreryError(error), `${label}: ${error.stack}`).toBe(true);
      expect(world.computeStateHash(), label).toBe(hash);
      refusals++;
      continue;
    }
    const before = held();
    expect(() => runTicks(world, 3), label).not.toThrow();
    expect(held(), label).toBe(before);
    const saved = structuredClone(world.captureCheckpoint());
    expect(() => world.restoreCheckpoint(saved), label).not.toThrow();
    expect(world.computeStateHash(), label).toBe(hashCheckpoint(saved));
    world.restoreCheckpoint(original);
  }
  expect(refusals / rounds).toBeGreaterThan(0.5);
  expect(refusals).toBeLessThan(rounds);
});

it('a chunk that fell asleep in mid-flow, with advection off, is no damage', () => {
  const world = createBusy();
  for (const { name } of world.solvers.stages) world.solvers.setEnabled(name, false);
  runTicks(world, 2);
  expect([world.simulations[0].awakeChunkCount, world.simulations[0].sample(at(1)).wind.x < 0]).toEqual([
    0,
    true,
  ]);
  const copy = createWorld();
  copy.restoreCheckpoint(structuredClone(world.captureCheckpoint()));
  expect(copy.computeStateHash()).toBe(world.computeStateHash());
});
