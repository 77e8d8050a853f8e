import { defineCommand, defineMember, Stack } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { describe, expect, it, vi } from 'vitest';
import { FireField, FireSimulation } from '../src/index.js';
import { at, burnOut, cellsOf, createFire, device, fill, readTexel, run } from './support.js';

const size = at(8, 6, 3);
const woods = [
  ...fill(size, at(0), at(8, 6, 1), { material: 'tree', targetId: 9 }),
  { cell: at(3, 3), heat: 15 },
];
const hashesOf = async (fire, ticks) => {
  const hashes = [];
  await run(fire, ticks, () => hashes.push(fire.computeStateHash()));
  return hashes;
};

describe('changes', () => {
  it('wait for the next tick, and then apply in order', async () => {
    const fire = createFire(size);
    fire.registerChange({ cell: 5, heat: 9 });
    fire.registerChanges([
      { cell: 5, addHeat: 9 },
      { cell: 5, addHeat: -2 },
    ]);
    expect(fire.getCell(5).heat).toBe(0);
    await run(fire);
    expect([...fire.lastStep.deltas]).toMatchObject([
      { cellIndex: 5, before: { heat: 0 }, after: { heat: 13 } },
    ]);
  });

  it('from a listener apply in the tick after', async () => {
    const fire = createFire(size);
    const seen = [];
    fire.onStep(({ tick }) => {
      if (tick === 1) fire.registerChange({ cell: 0, fuel: 4 });
      seen.push([tick, fire.getCell(0).fuel]);
    });
    await run(fire, 2);
    expect(seen).toEqual([
      [1, 0],
      [2, 4],
    ]);
  });

  it('reach the GPU in every field', async () => {
    const change = {
      ...{
        cell: 60,
        fuel: 5,
        heat: 14,
        flammability: 3,
        water: 1,
        terrain: true,
        heatLoss: 2,
        steam: 3,
        smoke: 6,
      },
      ...{ smokeContamination: 2, ash: 4, ashContamination: 5, burnCapacity: 7, soilContamination: 6 },
      ...{ windX: -9, windY: 4, spreadResistance: 3, targetId: 0xfffffffe },
    };
    const queued = createFire(size);
    queued.registerChange(change);
    await run(queued);
    const { cell, ...fields } = change;
    expect(queued.getCell(cell)).toMatchObject(fields);
    // A restore uploads whole blocks, so it shows what the single edit should have done.
    const uploaded = createFire(size);
    uploaded.restoreCheckpoint(queued.captureCheckpoint());
    expect(await hashesOf(queued, 8)).toEqual(await hashesOf(uploaded, 8));
    expect(queued.getCell(cell).burnHistory).toBeGreaterThan(0);
  });

  it('that alter nothing give no delta, and taking fuel is not burning it', async () => {
    const fire = createFire(size, [{ cell: 2, material: 'tree' }]);
    fire.registerChanges([
      { cell: 1, heat: 4 },
      { cell: 2, addFuel: -3 },
      { cell: 1, heat: 0 },
    ]);
    await run(fire);
    expect([...fire.lastStep.deltas]).toMatchObject([
      { cellIndex: 2, fuelBurnt: 0, after: { fuel: 9, burnHistory: 0 } },
    ]);
  });

  it('of wind and parameters take hold with the next tick', async () => {
    const fire = createFire(size, [{ cell: 0, heat: 15 }], {
      parameters: { cooling: 256, heatLossCooling: 0, heatCooling: 0 },
    });
    fire.setParameters({ cooling: 1024 });
    fire.setWind({ x: -3, y: 2 });
    expect([fire.parameters.cooling, fire.parameters.heatCooling, fire.wind]).toEqual([
      1024,
      0,
      { x: -3, y: 2 },
    ]);
    expect((await run(fire)).getCell(0).heat).toBe(14);
    expect((await run(fire)).getCell(0).heat).toBe(10);
  });
});

describe('deltas', () => {
  it('are exactly the cells that differ, in order, and stay as they were', async () => {
    const fire = createFire(size, [...woods, { cell: 4, water: 2, soilContamination: 3 }]);
    const changedFields = new Set();
    const kept = [];
    let cells = cellsOf(fire).map((_, cell) => fire.getCell(cell));
    fire.onStep(({ tick, deltas }) => {
      const now = cells.map((_, cell) => fire.getCell(cell));
      const expected = now.flatMap((after, cellIndex) => {
        const before = cells[cellIndex];
        const names = Object.keys(after).filter((name) => after[name] !== before[name]);
        for (const name of names) changedFields.add(name);
        return names.length > 0 ? [{ cellIndex, before, after, fuelBurnt: before.fuel - after.fuel }] : [];
      });
      kept.push([deltas, JSON.stringify(expected)]);
      cells = now;
      if (tick === 9) fire.registerChange({ cell: 27, targetId: 4, windX: 2 });
    });
    await burnOut(fire);
    for (const [deltas, expected] of kept) expect(JSON.stringify([...deltas])).toBe(expected);
    expect([...changedFields]).toEqual(
      expect.arrayContaining([
        'smoke',
        'steam',
        'ash',
        'smokeContamination',
        'ashContamination',
        'water',
        'burnHistory',
        'targetId',
      ]),
    );
  });

  it('lose nothing when every cell changes, by queue and then by rule', async () => {
    // More cells than one upload of edits or the first readback holds.
    const large = at(64, 33, 32);
    const fire = createFire(large, [], { parameters: { cooling: 512, heatLossCooling: 0, heatCooling: 0 } });
    const everyCell = Uint32Array.from({ length: fire.grid.cellCount }, (_, cell) => cell);
    fire.registerChanges(Array.from(everyCell, (cell) => ({ cell, heat: 4 + (cell % 5) })));
    for (const cooled of [0, 2, 4]) {
      const { cellIndices, after } = (await run(fire)).lastStep.deltas;
      expect(cellIndices.length).toBe(everyCell.length);
      expect(
        everyCell.every(
          (cell) => cellIndices[cell] === cell && ((after.cells[cell] >> 4) & 15) === 4 + (cell % 5) - cooled,
        ),
      ).toBe(true);
    }
  });
});

describe('ticks', () => {
  it('do not block: one that comes too early is refused, and harms nothing', async () => {
    const fire = await run(createFire(size, woods));
    expect(fire.isReady).toBe(false);
    expectError(() => fire.tick(), 'not-ready', 'whenReady');
    await fire.whenReady();
    expect(fire.isReady).toBe(true);
    expect(await hashesOf(fire, 3)).toEqual((await hashesOf(createFire(size, woods), 4)).slice(1));
  });

  it('cost the GPU nothing while idle', async () => {
    const fire = createFire(size, [{ cell: 0, heat: 3 }]);
    await burnOut(fire);
    await run(fire);
    const submit = vi.spyOn(Object.getPrototypeOf(device.queue), 'submit');
    for (let i = 0; i < 5; i++) fire.tick();
    expect(submit).not.toHaveBeenCalled();
    fire.registerChange({ cell: 0, material: 'tree', heat: 15 });
    expect(fire.isIdle).toBe(false);
    expect((await run(fire, 2)).burningCount).toBe(1);
    expect(submit).toHaveBeenCalled();
    submit.mockRestore();
  });

  it('go on past a listener that throws', async () => {
    const errors = [];
    const fire = createFire(size, woods, { onError: (error) => errors.push(error.message) });
    const ticks = [];
    const stop = fire.onStep(() => {
      throw new Error('no particles');
    });
    fire.onStep(({ tick }) => ticks.push(tick));
    await run(fire, 2);
    stop();
    await run(fire);
    expect([ticks, errors, fire.stats.listenerFailures]).toEqual([
      [1, 2, 3],
      ['no particles', 'no particles'],
      2,
    ]);
  });

  it('stop with dispose, even in mid-step', async () => {
    const fire = await run(createFire(size, woods));
    const waiting = fire.whenReady();
    fire.dispose();
    await expect(waiting).rejects.toMatchObject({ code: 'disposed' });
    expectError(() => fire.getCell(0), 'disposed');
    expect((await run(createFire(size, woods))).burningCount).toBe(1);
  });
});

describe('a checkpoint', () => {
  it('holds queued and submitted changes and the last deltas, and its restore discards a pending step', async () => {
    const fire = await run(createFire(size, woods, { seed: 5 }), 6);
    fire.registerChange({ cell: 0, heat: 15 });
    await run(fire);
    fire.registerChange({ cell: at(3, 3), water: 3 });
    fire.setWind({ x: 9, y: 0 });
    const [checkpoint, deltas, burning] = [
      fire.captureCheckpoint(),
      [...fire.lastStep.deltas],
      fire.burningCount,
    ];
    const hashes = await hashesOf(fire, 10);

    const restored = vi.fn();
    fire.onRestored(restored);
    const waiting = fire.whenReady();
    fire.restoreCheckpoint(createFire(size).captureCheckpoint());
    fire.restoreCheckpoint(checkpoint);
    await waiting;
    expect([fire.isReady, fire.lastStep.tick, [...fire.lastStep.deltas], fire.burningCount]).toEqual([
      true,
      7,
      deltas,
      burning,
    ]);
    expect(await hashesOf(fire, 10)).toEqual(hashes);
    expect(restored).toHaveBeenCalledTimes(2);
  });

  it('shares the blocks that the fire has not touched, and has none for air', async () => {
    const fire = createFire(at(64, 64, 4), [
      { cell: 0, material: 'tree', heat: 15 },
      { cell: at(9, 9, 3), fuel: 1 },
    ]);
    const before = fire.captureCheckpoint().blocks;
    const after = (await run(fire)).captureCheckpoint().blocks;
    expect(before.map(({ key }) => key)).toEqual(['cells:0000', 'cells:0003']);
    expect(after).toContain(before[1]);
    expect(after).not.toContain(before[0]);
  });

  it('names its material classes, so that their ids may change', async () => {
    const fire = createFire(size, [{ cell: 0, material: 'crop' }]);
    fire.registerChange({ cell: 1, material: 'tree' });
    const checkpoint = structuredClone(fire.captureCheckpoint());
    checkpoint.header.materialClasses.splice(3, 2, 'tree', 'crop');
    fire.restoreCheckpoint(checkpoint);
    await run(fire);
    expect([0, 1].map((cell) => fire.getCell(cell).materialClass)).toEqual(['tree', 'crop']);
    checkpoint.header.materialClasses[3] = 'lava';
    expectError(() => fire.restoreCheckpoint(checkpoint), 'incompatible-checkpoint', '"lava"');
  });

  it.each([
    ['another size', (it) => Object.assign(it.header.size, { x: 9 }), 'incompatible-checkpoint', '9×6×3'],
    [
      'a short column',
      (it) => Object.assign(it.blocks[0].fields, { cells: new Uint16Array(3) }),
      'invalid-checkpoint',
      'cells:0000.cells',
    ],
    [
      'a change outside the grid',
      (it) => it.blocks[1].fields.edits.fill(-1, 0, 1),
      'invalid-checkpoint',
      'queue.edits[0]',
    ],
    [
      'unsorted deltas',
      (it) => it.blocks[2].fields.cellIndices.reverse(),
      'invalid-checkpoint',
      'step.cellIndices',
    ],
    [
      'fuel burnt that was not there',
      (it) => it.blocks[2].fields.fuelBurnt.fill(1),
      'invalid-checkpoint',
      'fuelBurnt',
    ],
    ['a stray block', (it) => it.blocks.push({ key: 'tar', fields: {} }), 'invalid-checkpoint', '"tar"'],
    [
      'a wild parameter',
      (it) => Object.assign(it.header.settings.parameters, { spread: 1e9 }),
      'invalid-checkpoint',
      'spread',
    ],
  ])('with %s is refused, and changes nothing', async (_, damage, code, message) => {
    const fire = await run(createFire(size, woods), 3);
    fire.registerChange({ cell: 0, heat: 1 });
    const checkpoint = structuredClone(fire.captureCheckpoint());
    damage(checkpoint);
    const hash = (await run(fire)).computeStateHash();
    expectError(() => fire.restoreCheckpoint(checkpoint), code, message);
    expect(fire.computeStateHash()).toBe(hash);
  });

  it('that undoes a refused game command leaves the stack ready', async () => {
    const key = defineMember('fire');
    const arson = defineCommand({
      key: 'arson',
      apply(_, stack) {
        stack.get(key).registerChange({ cell: 0, heat: 15 });
        throw new Error('caught in the act');
      },
    });
    const stack = await run(new Stack({ members: [key.use(createFire(size, woods))], commands: [arson] }), 2);
    await stack.whenReady();
    expect(() => stack.apply(arson.create())).toThrow('caught in the act');
    stack.tick();
    expect(stack.get(key).getCell(0).heat).toBe(0);
  });
});

describe('the visual textures', () => {
  const cell = at(5, 4, 0);
  const still = {
    smokeRise: 0,
    smokeFade: 0,
    steamRise: 0,
    steamFade: 0,
    gasDiffusion: 0,
    smokeYield: 0,
    burnChance: 1,
    burnPressure: 0,
  };
  const start = [
    {
      cell,
      material: 'tree',
      heat: 15,
      smoke: 7,
      smokeContamination: 1,
      steam: 2,
      ash: 7,
      ashContamination: 7,
    },
  ];

  it('show the published tick in the documented channels', async () => {
    const fire = createFire(size, start, { parameters: still });
    expect(await readTexel(fire.visuals.intensities, cell)).toEqual([0, 224, 45, 255]);
    expect(await readTexel(fire.visuals.details, cell)).toEqual([230, 255, 36, 255]);
    const checkpoint = fire.captureCheckpoint();
    expect(await readTexel((await run(fire)).visuals.intensities, cell)).toEqual([255, 224, 45, 255]);
    fire.registerChange({ cell, heat: 0, smoke: 1, ash: 0 });
    expect(await readTexel((await run(fire)).visuals.intensities, cell)).toEqual([0, 32, 45, 0]);
    fire.restoreCheckpoint(checkpoint);
    expect(await readTexel(fire.visuals.intensities, cell)).toEqual([0, 224, 45, 255]);
  });

  it('follow the preset, also in cells at rest', async () => {
    const fire = createFire(size, [...start, { cell: 0, ash: 7 }], {
      parameters: { preset: 'conservative', ...still },
    });
    expect(await readTexel((await run(fire)).visuals.intensities, cell)).toEqual([220, 160, 45, 255]);
    fire.setParameters({ visualAsh: 70 });
    expect(await readTexel((await run(fire)).visuals.intensities, at(0))).toEqual([0, 0, 0, 70]);
  });
});

it('copies its field in and out', () => {
  const field = FireField.create(size);
  const fire = new FireSimulation({ device, field });
  field.cells[0] = 1;
  fire.captureField().cells[0] = 2;
  expect(fire.getCell(0).fuel).toBe(0);
});

it.each([
  [{}, 'either a field or a size'],
  [{ size, dispatch: 'sparse' }, '"sparse"'],
  [{ size, wind: { x: 0.5, y: 0 } }, 'wind.x'],
  [{ field: { ...FireField.create(size), transport: [] } }, 'field.transport'],
  [{ size, materials: { version: 1, materials: [] } }, 'needs a material'],
])('refuses bad options (%#)', (options, message) => {
  expectError(() => new FireSimulation({ device, ...options }), 'invalid-argument', message);
});
