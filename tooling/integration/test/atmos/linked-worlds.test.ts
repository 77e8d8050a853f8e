import { AtmosWorld, linkFlags, methaneCombustion, realGases } from '@orrery/api';
import { Int3, Random } from '@orrery/maths';
import { expect, it } from 'vitest';
import {
  build,
  expectConserved,
  logUniform,
  pick,
  randomPoint,
  randomScene,
  seeds,
} from './random-scenes.js';

const size = Int3.create(6, 3, 2);
const cracking = {
  name: 'cracking',
  inputs: { methane: 1 },
  outputs: { hydrogen: 1.5 },
  heat: -20_000,
  minTemperature: 500,
  rate: { type: 'linear', temperature: { from: [500, 0], to: [2000, 30] } },
};

function createTwin({ sleep, chunkSize, order }) {
  const world = new AtmosWorld({
    config: { gases: realGases, reactions: [methaneCombustion, cracking], sleep },
  });
  for (let i = 0; i < 2; i++) build({ size, flat: false, edits: [] }, { chunkSize, world });
  return { world, order, tank: world.createContainer({ volume: 0.5 }), docks: [] };
}

/** Draws one operation, as a function to apply to each twin. */
function drawOperation(random, linked) {
  const place = () => [Random.int(random, 0, 2), randomPoint(random, size)];
  const cellIn = ({ world }, [index, point]) => world.simulations[index].getCell(point);
  const [index, point] = place();
  const isOpen = ({ world }) => world.simulations[index].sample(point).classification === 'open';
  const mixtureIn = ({ world }) => world.simulations[index].getMixture(point);
  const fraction = Random.float(random);
  const gas = pick(random, ['oxygen', 'oxygen', 'methane', 'water-vapor', 'argon']);
  const addition = { gas, moles: logUniform(random, 1, 500), temperature: logUniform(random, 100, 3000) };
  const classification = pick(random, ['solid', 'solid', 'open', 'open', 'void']);
  const hub = randomPoint(random, size);
  const pairs = seeds(Random.int(random, 1, 10))
    .map(() => [
      [0, Random.chance(random, 0.7) ? hub : randomPoint(random, size)],
      [1, randomPoint(random, size)],
    ])
    .filter((pair) => !linked.has(JSON.stringify(pair)) && linked.add(JSON.stringify(pair)));
  const flags = pick(random, [linkFlags.all, linkFlags.gas, linkFlags.thermal]);
  const dockOf = ({ docks }) =>
    docks[Math.floor(fraction * docks.length)]?.filter((set) => set.isAlive) ?? [];
  const add = (twin) => isOpen(twin) && mixtureIn(twin).addGas(addition);
  return pick(random, [
    add,
    add,
    (twin) => twin.world.simulations[index].setClassification(point, classification),
    (twin) => mixtureIn(twin).transferTo(twin.tank, { ratio: fraction }),
    (twin) => isOpen(twin) && twin.tank.transferTo(mixtureIn(twin), { volume: fraction }),
    (twin) => mixtureIn(twin).remove({ gases: [gas] }),
    (twin) => mixtureIn(twin).ignite(),
    (twin) => isOpen(twin) && mixtureIn(twin).addGas({ gas, moles: 1e-6 }),
    (twin) => twin.world.simulations[index].setBarrier(point, '+x', { open: Math.round(2 * fraction) / 2 }),
    (twin) => {
      const portals = twin.order(pairs).map((pair) => twin.order(pair).map((end) => cellIn(twin, end)));
      twin.docks.push(portals.map(([first, second]) => twin.world.createPortal(first, second, { flags })));
    },
    (twin) =>
      dockOf(twin).map((set) => (flags === linkFlags.gas ? set.destroy() : set.setOpenFraction(fraction))),
  ]);
}

it('random edits, links, transfers and reactions keep the ledger exact, whatever the link order, sleep or chunks', () => {
  const accountsUsed = new Set();
  for (const seed of seeds(Number(process.env.ORRERY_SEEDS ?? 20))) {
    const random = Random.create(seed);
    const twins = [
      createTwin({ sleep: false, chunkSize: size, order: (items) => items }),
      createTwin({ sleep: true, chunkSize: Int3.create(2, 2, 1), order: (items) => items.toReversed() }),
    ];
    const linked = new Set();
    for (let step = 0; step < 40; step++) {
      const operation = drawOperation(random, linked);
      const ticks = pick(random, [0, 0, 1, 1, 3, 50]);
      const [first, second] = twins.map((twin) => {
        operation(twin);
        for (let i = 0; i < ticks; i++) twin.world.tick();
        return [
          twin.world.simulations.map((simulation) => simulation.computeDigest()),
          twin.world.getLedger(),
        ];
      });
      expect(second, `seed ${seed}, step ${step}`).toEqual(first);
      expectConserved(twins[1].world);
    }
    for (const [account, { amount }] of Object.entries(twins[0].world.getLedger()))
      if (amount) accountsUsed.add(account);
  }
  expect([...accountsUsed]).toEqual(
    expect.arrayContaining(['added', 'removed', 'vented', 'cleanedUp', 'condensed', 'reacted']),
  );
});

it('closed scenes joined by links come to rest', () => {
  const restless = [];
  for (const seed of seeds(Number(process.env.ORRERY_SEEDS ?? 80))) {
    const scene = randomScene(seed, { maxSide: 4, hasVoid: false });
    const { random, edits } = scene;
    // Under gravity, links between unlike heights are a perpetual motion machine.
    scene.config.gravity = {};
    const first = build(scene, { chunkSize: scene.size });
    const { world } = first;
    const second = build({ ...scene, edits: edits.slice(1, 2) }, { chunkSize: scene.size, world });
    const hub = first.getCell(randomPoint(random, scene.size));
    const ends = new Set(
      seeds(Random.int(random, 1, 12)).map(() => Random.int(random, 0, second.chunks[0].voxelCount)),
    );
    const pairs = [...ends].map((index) => [hub, second.chunks[0].getCell(index)]);
    world.createDock(pairs, {
      openFraction: pick(random, [1, 0.3]),
      flags: pick(random, [linkFlags.all, linkFlags.gas]),
    });
    const awakeCount = () => first.awakeChunkCount + second.awakeChunkCount;
    while (awakeCount() > 0 && world.tickCount < 100_000) world.tick();
    if (awakeCount() > 0) restless.push(seed);
    expectConserved(world);
    world.dispose();
  }
  expect(restless).toEqual([]);
});
