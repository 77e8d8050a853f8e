import { Int3, Random } from '@orrery/maths';
import { expect, it } from 'vitest';
import {
  build,
  expectConserved,
  pick,
  randomChunkSize,
  randomPoint,
  randomScene,
  seeds,
} from './random-scenes.js';
import { copyToScalar } from './scalar-copy.js';

// ORRERY_SEEDS=2000 runs a longer search.
const many = (count) => seeds(Number(process.env.ORRERY_SEEDS ?? count));
const fieldsOf = ({ amounts, energy, divergence, axes }) =>
  [...amounts, energy, divergence, ...axes.flatMap(({ velocity, wind }) => [velocity, wind])].map((field) =>
    field.join(),
  );

it('the kernel agrees bit for bit with the scalar statement', () => {
  const lost = { vented: 0n, cleanedUp: 0n };
  for (const seed of many(150)) {
    const scene = randomScene(seed);
    const simulation = build(scene, { chunkSize: randomChunkSize(scene) });
    const scalar = copyToScalar(simulation, scene.size);
    const before = simulation.getTotals();
    for (const ticks of [1, 4, 60]) {
      for (let i = 0; i < ticks; i++) {
        simulation.tick();
        scalar.tick();
      }
      expect(fieldsOf(copyToScalar(simulation, scene.size)), `seed ${seed}`).toEqual(fieldsOf(scalar));
    }
    const after = simulation.getTotals();
    expect({ amount: before.amount - after.amount, energy: before.energy - after.energy }).toEqual(
      scalar.lost,
    );
    for (const account of Object.keys(lost)) lost[account] += simulation.world.getLedger()[account].amount;
  }
  expect([lost.vented > 0n, lost.cleanedUp > 0n], 'the scenes reach both ways out').toEqual([true, true]);
});

it('chunk size and sleep never change the gas, through edits in mid-flow, and nothing goes negative', () => {
  let sleepersSeen = 0;
  for (const seed of many(25)) {
    const scene = randomScene(seed);
    const { random, size, flat } = scene;
    const origin = Int3.create(-3, -2, flat ? 0 : -1);
    const twins = [
      build(scene, { origin, chunkSize: Int3.create(21, 18, flat ? 1 : 3), sleep: false }),
      build(scene, { origin, chunkSize: randomChunkSize(scene) }),
      build(scene, { origin, chunkSize: Int3.create(2, 1, 1) }),
    ];
    for (const ticks of [2, 15, 200, 3, 30]) {
      const edit = pick(random, [
        { classification: 'solid' },
        { classification: 'open' },
        { classification: 'void' },
        { temperature: 900 },
      ]);
      const min = Int3.add(origin, randomPoint(random, size));
      const max = Int3.min(
        Int3.add(min, randomPoint(random, Int3.create(2, 2, 2))),
        Int3.add(origin, Int3.sub(size, Int3.create(1, 1, 1))),
      );
      const moles = Random.float(random) ** 8;
      for (const twin of twins) {
        for (let i = 0; i < ticks; i++) twin.tick();
        twin.editBox({ min, max, ...edit });
        twin.setBarrier(max, '+x', { open: ticks % 2 ? 0 : moles });
        twin.editBox({ min: max, gases: { 'gas 0': moles } });
        sleepersSeen += twin.chunks.length - twin.awakeChunkCount;
      }
      expect(new Set(twins.map((twin) => twin.computeDigest())).size, `seed ${seed}`).toBe(1);
      expectConserved(twins[1].world);
      // A copy is checked as a file would be, so no true state may count as damaged.
      twins[2].world.restoreCheckpoint(structuredClone(twins[2].world.captureCheckpoint()));
    }
  }
  expect(sleepersSeen).toBeGreaterThan(1000);
});

it.each([
  ['closed', false],
  ['leaking', true],
])('%s scenes come to rest, at a true fixed point', (_, hasVoid) => {
  const restless = [];
  for (const seed of many(250)) {
    const scene = randomScene(seed + 1000, { maxSide: 5, hasVoid });
    const simulation = build(scene, { chunkSize: randomChunkSize(scene) });
    const { world } = simulation;
    // Gravity slows the mixing of unlike gases up to fifty times.
    const limit = Object.keys(scene.config.gravity).length > 0 ? 400_000 : 20_000;
    while (simulation.awakeChunkCount > 0 && world.tickCount < limit) world.tick();
    expectConserved(world);
    if (simulation.awakeChunkCount > 0) {
      restless.push(seed);
      continue;
    }
    const digest = simulation.computeDigest();
    world.setConfig(world.config.with({ sleep: false }));
    for (let i = 0; i < 3; i++) world.tick();
    expect(simulation.computeDigest(), `seed ${seed}`).toBe(digest);
    world.dispose();
  }
  expect(restless).toEqual([]);
});

it('the digest notices one quantum of gas, and where it is', () => {
  const scene = { size: Int3.create(2, 1, 1), flat: true, config: { gases: [{ name: 'a' }, { name: 'b' }] } };
  const digests = [[], [0, 'a'], [1, 'a'], [0, 'b']].map(([x, gas]) => {
    const edits = gas ? [{ min: Int3.create(x), gases: { [gas]: 2 ** -24 } }] : [];
    return build({ ...scene, edits }, { chunkSize: scene.size }).computeDigest();
  });
  expect(new Set(digests).size).toBe(4);
});
