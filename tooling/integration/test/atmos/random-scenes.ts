import { AtmosWorld } from '@orrery/api';
import { Int3, Random } from '@orrery/maths';
import { expect } from 'vitest';

export const logUniform = (random, min, max) => min * (max / min) ** Random.float(random);
export const pick = (random, items) => items[Random.int(random, 0, items.length)];
export const randomPoint = (random, size) =>
  Int3.create(Random.int(random, 0, size.x), Random.int(random, 0, size.y), Random.int(random, 0, size.z));

/** Unlike gases from 3 to 100,000 K and up to 1,000 atmospheres, among walls, vacuum and perhaps void. */
export function randomScene(seed, { maxSide = 7, hasVoid = true } = {}) {
  const random = Random.create(seed);
  const flat = Random.chance(random, 0.25);
  const side = () => Random.int(random, 2, maxSide + 1);
  const size = Int3.create(side(), side(), flat ? 1 : side());
  const gases = Array.from({ length: Random.int(random, 1, 6) }, (_, id) => ({
    name: `gas ${id}`,
    molarHeatCapacity: logUniform(random, 12.5, 200),
    molarMass: logUniform(random, 0.002, 0.15),
    diffusion: pick(random, [0, 0.02, 0.02, 0.041]),
  }));
  const config = {
    gases,
    ...pick(random, [
      {},
      { substeps: Random.int(random, 1, 6) },
      { speedOfSound: Random.float(random, 10, 60) },
    ]),
    voxelVolume: pick(random, [1, 1, 0.125, 2.5]),
    expansionWork: Random.chance(random, 0.3),
    gravity: pick(random, [{}, {}, {}, { z: -9.81 }, { y: -9.81 }, { x: 3, y: -1, z: 20 }]),
  };
  const edits = [];
  for (let i = Random.int(random, 1, 7); i > 0; i--) {
    const [a, b] = [randomPoint(random, size), randomPoint(random, size)];
    const gasTemperature = logUniform(random, 3, 100_000);
    const moles = Math.min(1e5, (logUniform(random, 0.1, 1e8) * config.voxelVolume) / (8.3 * gasTemperature));
    const mixture = gases
      .filter(() => Random.chance(random, 0.6))
      .map(({ name }) => [name, moles / gases.length]);
    edits.push({
      min: Int3.min(a, b),
      max: Int3.max(a, b),
      clearGas: true,
      gases: Object.fromEntries(mixture),
      gasTemperature,
    });
  }
  for (let i = Random.int(random, 0, (size.x * size.y * size.z) >> 2 || 1); i > 0; i--) {
    edits.push({
      min: randomPoint(random, size),
      classification: hasVoid && Random.chance(random, 0.1) ? 'void' : 'solid',
    });
  }
  const barriers = Array.from({ length: pick(random, [0, 0, 3, 12]) }, () => ({
    position: randomPoint(random, size),
    face: pick(random, flat ? ['+x', '+y'] : ['+x', '+y', '+z']),
    options: { open: pick(random, [0, 0, 0.05, 0.5, 1]), conductance: pick(random, [0, 0, 1e7]) },
  }));
  return { random, size, flat, config, edits, barriers };
}

export function randomChunkSize({ random, flat }) {
  const size = Int3.add(randomPoint(random, Int3.create(6, 6, 6)), Int3.create(1, 1, 1));
  return flat ? { ...size, z: 1 } : size;
}

/** Builds a scene with its corner at `origin`, walled in however the chunks happen to cover it. */
export function build(
  { size, flat, config, edits, barriers = [] },
  { chunkSize, sleep = true, origin = Int3.create(), world = undefined },
) {
  const owner = world ?? new AtmosWorld({ config: { ...config, sleep } });
  const simulation = owner.createSimulation({ flat, chunkSize });
  const last = Int3.add(origin, Int3.sub(size, Int3.create(1, 1, 1)));
  const [low, high] = [Int3.floorDiv(origin, chunkSize), Int3.floorDiv(last, chunkSize)];
  const span = Int3.add(Int3.sub(high, low), Int3.create(1, 1, 1));
  for (let i = 0; i < span.x * span.y * span.z; i++)
    simulation.createChunk(Int3.add(low, Int3.fromIndex(i, span)));
  simulation.editBox({
    min: Int3.create(-99, -99, -99),
    max: Int3.create(99, 99, 99),
    classification: 'solid',
  });
  simulation.editBox({ min: origin, max: last, classification: 'open' });
  for (const edit of edits) {
    simulation.editBox({
      ...edit,
      min: Int3.add(origin, edit.min),
      max: Int3.add(origin, edit.max ?? edit.min),
    });
  }
  for (const { position, face, options } of barriers)
    simulation.setBarrier(Int3.add(origin, position), face, options);
  return simulation;
}

/** Every gas and the energy add up against the ledger, and every stored amount is a whole number from zero up. */
export function expectConserved(world) {
  const { added, ...losses } = world.getLedger();
  const rowsOf = ({ energy, amounts }) => [
    energy,
    ...Array.from(world.config.gases, ({ name }) => amounts[name]),
  ];
  const outgoings = [world.getTotals(), ...Object.values(losses)].map(rowsOf);
  expect(outgoings.reduce((sum, rows) => sum.map((value, row) => value + rows[row]))).toEqual(rowsOf(added));
  for (const { key, fields } of world.captureCheckpoint().blocks) {
    for (const [name, values] of Object.entries(fields)) {
      if (name !== 'energy' && !name.startsWith('amount')) continue;
      expect(
        values.every((value) => Number.isInteger(value) && value >= 0),
        `${key}.${name}`,
      ).toBe(true);
    }
  }
}

export const seeds = (count) => Array.from({ length: count }, (_, seed) => seed);
