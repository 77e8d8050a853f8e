import { diffCheckpoints } from '@orrery/runtime';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { FireField, FireSimulation } from '../src/index.js';
import { at, createFire, device, run } from './support.js';

const upTo = (max, min = 0) => fc.integer({ min, max });
const change = fc.record(
  {
    cell: upTo(1e6),
    material: fc.constantFrom('empty', 'terrain', 'crop', 'tree', 'water', 'badwater', 'unknown'),
    heat: upTo(15),
    water: upTo(3),
    smoke: upTo(7),
    ash: upTo(7),
    soilContamination: upTo(7),
    windY: upTo(15, -15),
    spreadResistance: fc.constantFrom(4, 15),
  },
  { requiredKeys: ['cell'] },
);

it('gives what the full grid gives, in any world, under any edits, and across restores', async () => {
  const world = fc.record({
    size: fc.record({ x: upTo(35, 1), y: upTo(7, 1), z: upTo(5, 1) }),
    seed: fc.integer(),
    wind: fc.record({ x: upTo(15, -15), y: upTo(15, -15) }),
    cover: fc.array(fc.constantFrom('empty', 'empty', 'crop', 'terrain'), { minLength: 7, maxLength: 13 }),
    junk: fc.array(fc.tuple(upTo(1e6), upTo(0xffff), upTo(0xffff), upTo(0x7fffffff)), { maxLength: 6 }),
    script: fc.array(fc.array(change, { maxLength: 2 }), { minLength: 24, maxLength: 24 }),
  });
  let burnt = 0;
  const agree = async ({ size, seed, wind, cover, junk, script }) => {
    const field = FireField.create(size);
    const count = field.cells.length;
    FireField.edit(
      field,
      Array.from(field.cells, (_, cell) => ({ cell, material: cover[cell % cover.length] })),
    );
    FireField.edit(
      field,
      [1, 2].map((third) => ({ cell: Math.floor((count * third) / 3), material: 'tree', heat: 15 })),
    );
    // Words that no rule or change would make, as a damaged file might hold.
    for (const [cell, ...words] of junk)
      [field.cells[cell % count], field.transport[cell % count], field.materials[cell % count]] = words;
    const options = {
      device,
      field,
      seed,
      wind,
      parameters: { emberChance: 60, smokeFade: 128, cooling: 200 },
    };
    const [full, frontier, restored] = ['full', 'frontier', 'frontier'].map(
      (dispatch) => new FireSimulation({ ...options, dispatch }),
    );
    for (const [tick, changes] of script.entries()) {
      if (tick % 8 === 7) {
        await run(restored);
        restored.restoreCheckpoint(full.captureCheckpoint());
      }
      for (const fire of [full, frontier, restored])
        fire.registerChanges(changes.map((it) => ({ ...it, cell: it.cell % count })));
      await Promise.all([run(full), run(frontier), run(restored)]);
      for (const fire of [frontier, restored])
        expect(diffCheckpoints(fire.captureCheckpoint(), full.captureCheckpoint())).toEqual([]);
    }
    burnt += full.burntCount;
    for (const fire of [full, frontier, restored]) fire.dispose();
  };
  await fc.assert(fc.asyncProperty(world, agree), { seed: 6, numRuns: 25, endOnFailure: true });
  expect(burnt).toBeGreaterThan(80);
});

it('wakes resting ash when its support goes or its ground is spoilt', async () => {
  const fire = await run(
    createFire(
      at(2, 1, 3),
      [0, 1].flatMap((x) => [
        { cell: at(x, 0, 1), material: 'terrain' },
        { cell: at(x, 0, 2), ash: 3 },
      ]),
    ),
    3,
  );
  expect(fire.isIdle).toBe(true);
  fire.registerChanges([
    { cell: at(0, 0, 1), material: 'empty' },
    { cell: at(1, 0, 1), contaminate: 4 },
  ]);
  await run(fire, 3);
  expect([fire.getCell(at(0)).ash, fire.getCell(at(1, 0, 2)).ashContamination]).toEqual([3, 4]);
});

it('holds 256×256×32 within default limits, in at most 32 bytes a cell', async () => {
  expect(device.limits.maxStorageBufferBindingSize).toBe(2 ** 27);
  expect([...device.features].filter((name) => name !== 'core-features-and-limits')).toEqual([]);
  const corner = at(255, 255, 31);
  const fire = await run(createFire(at(256, 256, 32), [{ cell: corner, material: 'tree', heat: 15 }]), 2);
  expect(fire.getCell(corner).burning).toBe(true);
  expect(fire.lastStep.deltas.cellIndices.at(-1)).toBeGreaterThan(2_090_000);
  expect(fire.stats.memory.simulation / fire.grid.cellCount).toBeLessThanOrEqual(32);
  fire.dispose();
});
