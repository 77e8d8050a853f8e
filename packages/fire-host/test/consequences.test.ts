import { defineSystem } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { defineAsh, defineBurnDamage, defineContamination, defineStoredGoods } from '../src/index.js';
import { at, box, catalog, contained, createWorld, fail } from './support.js';

const lit = (cell, material, more) => ({ cell, material, heat: 15, ...more });

describe('burn damage', () => {
  const descriptors = {
    hut: { material: 'building', construction: { log: 3, stone: 5, mithril: 2 } },
    oak: { material: 'tree', yields: { straw: 2 } },
    shrine: { material: 'building', construction: { mithril: 9 } },
    tent: { material: 'canvas', construction: { log: 9 } },
  };
  const hut = { targetId: 5, specId: 'hut', footprint: box(at(0), at(2, 1, 2)) };

  function burnTargets(targets, changes, options = {}) {
    const events = [];
    const damage = defineBurnDamage({
      catalog,
      descriptors,
      onDamage: (event) => events.push(event),
      ...options,
    });
    const world = createWorld([damage], { changes, ...options.world });
    damage.register(world.stack, targets);
    return { ...world, damage, events, targetOf: (id) => world.stack.stateOf(damage).targets.get(id) };
  }

  it('binds a footprint to one target, whose capacity comes from its known resources', async () => {
    const { fire, run, targetOf, countersOf, damage } = burnTargets([hut], []);
    await run();
    expect([0, 1, 2, 64, 65].map((cell) => fire.getCell(cell).targetId)).toEqual([5, 5, 0, 5, 5]);
    expect(targetOf(5)).toEqual({
      ...{ targetId: 5, specId: 'hut', targetKind: 'structure', capacity: 30, fuelValue: 4, flammability: 1 },
      ...{
        accountedResources: ['log', 'stone'],
        unknownResources: ['mithril'],
        damage: 0,
        lastDamagedTick: null,
        cellIndices: [0, 1, 64, 65],
      },
    });
    expect(countersOf(damage)).toMatchObject({ registered: 1, unknownResources: { mithril: 1 } });
  });

  it('hits a target once a tick however many cells burn, up to its capacity', async () => {
    const walls = [0, 1, 64, 65].map((cell) => lit(cell, 'building', { targetId: 5 }));
    const { run, events, targetOf, countersOf, damage } = burnTargets([hut], [...walls, lit(9, 'crop')]);
    await run(20);
    expect(events.map(({ amount }) => amount)).toEqual(Array(15).fill(2));
    expect(events.filter(({ isDestroyed }) => isDestroyed)).toEqual([events[14]]);
    expect(targetOf(5)).toMatchObject({ damage: 30, lastDamagedTick: 15 });
    expect(countersOf(damage)).toMatchObject({
      hits: 15,
      duplicateHits: 45,
      unownedHits: 4,
      damageByKind: { structure: 30 },
      destroyedByKind: { structure: 1 },
    });
  });

  it('keeps damage for each instance, and none for fuel that the game took', async () => {
    const oaks = [1, 2].map((targetId) => ({ targetId, specId: 'oak', footprint: box(at(targetId)) }));
    const { fire, run, targetOf } = burnTargets(oaks, [
      lit(1, 'tree', { targetId: 1 }),
      { cell: 2, material: 'tree' },
    ]);
    await run();
    fire.registerChange({ cell: 2, fuel: 0 });
    await run(11);
    expect([targetOf(1).damage, targetOf(2).damage]).toEqual([4, 0]);
  });

  it('gives no capacity to unknown resources or materials', async () => {
    const targets = ['shrine', 'tent'].map((specId, i) => ({
      targetId: i + 1,
      specId,
      footprint: box(at(i)),
    }));
    const { run, events, targetOf, countersOf, damage } = burnTargets(
      targets,
      [0, 1].map((cell) => lit(cell, 'building', { targetId: cell + 1 })),
    );
    await run(3);
    expect([targetOf(1).capacity, targetOf(2).capacity, targetOf(2).targetKind, events]).toEqual([
      0,
      0,
      'none',
      [],
    ]);
    expect(countersOf(damage).skippedHits).toBe(6);
  });

  it('gives each cell one owner, and frees it again', async () => {
    const { fire, stack, run, targetOf, countersOf, damage } = burnTargets(
      [hut, { targetId: 6, specId: 'oak', footprint: box(at(1), at(2, 1, 1)) }],
      [],
    );
    expect([targetOf(6).cellIndices, countersOf(damage).contestedCells]).toEqual([[2], 1]);
    expectError(() => damage.register(stack, [hut]), 'duplicate', 'target 5');
    expectError(
      () => damage.register(stack, [{ ...hut, targetId: 7, specId: 'barn' }]),
      'unknown-spec',
      '"barn"',
    );
    expectError(() => damage.unregister(stack, [6, 8]), 'unknown-target', '8');
    await run();
    damage.unregister(stack, [5]);
    damage.register(stack, [{ targetId: 7, specId: 'oak', footprint: box(at(0)) }]);
    await run();
    expect([0, 1, 2].map((cell) => fire.getCell(cell).targetId)).toEqual([7, 0, 6]);
  });

  it('frees only its own cells, whatever else is queued in the same tick', async () => {
    const damage = defineBurnDamage({ catalog, descriptors });
    const { fire, stack, run } = createWorld([damage], { changes: [{ cell: 2, targetId: 9 }] });
    damage.register(stack, [{ ...hut, targetId: 0xffffffff }]);
    await run();
    fire.registerChange({ cell: 0, targetId: 6 });
    damage.register(stack, [{ targetId: 7, specId: 'oak', footprint: box(at(2)) }]);
    damage.unregister(stack, [0xffffffff, 7]);
    await run();
    expect([0, 1, 2].map((cell) => fire.getCell(cell).targetId)).toEqual([6, 0, 0]);
  });

  it('goes on, as do the other services, when the game throws', async () => {
    const errors = [];
    const damage = defineBurnDamage({
      catalog,
      descriptors,
      onDamage: fail,
      onError: (error) => errors.push(error.message),
    });
    const ash = defineAsh();
    const { stack, run, countersOf } = createWorld([damage, ash], {
      changes: [lit(0, 'building', { targetId: 5 })],
    });
    damage.register(stack, [hut]);
    await run(3);
    expect([
      countersOf(damage).hits,
      stack.stateOf(damage).callbackFailures,
      errors.length,
      countersOf(ash).cleanCells,
    ]).toEqual([3, 3, 3, 1]);
  });

  it.each([
    [undefined, 1],
    [0.6, 0.6],
  ])('with destroyedAt %s, destroys a house as %d of its fuel has burnt', async (destroyedAt, share) => {
    const footprint = box(at(1, 1), at(5, 5, 3));
    let burnt;
    const damage = defineBurnDamage({
      catalog,
      descriptors: { house: { material: 'building', construction: { log: 70 }, destroyedAt } },
      onDamage({ isDestroyed }, stack) {
        const taken =
          cells.reduce((sum, cell) => sum + fire.getCell(cell).burnHistory, 0) / (15 * cells.length);
        expect(stack.stateOf(damage).targets.get(1).damage / 700).toBeCloseTo(
          Math.min(1, taken / share),
          1.7,
        );
        if (isDestroyed) burnt = taken;
      },
    });
    const { fire, stack, run } = createWorld([damage], { size: at(7, 7, 4), parameters: 'default' });
    const cells = fire.grid.cellsIn(footprint);
    fire.registerChanges([
      ...cells.map((cell) => ({ cell, material: 'building' })),
      { cell: cells[0], heat: 15 },
    ]);
    damage.register(stack, [{ targetId: 1, specId: 'house', footprint }]);
    while (!fire.isIdle) await run();
    expect(burnt).toBeCloseTo(share, 1);
    expect(stack.stateOf(damage).callbackFailures).toBe(0);
  });

  it('leaves a hut standing when one of its four cells has burnt out', async () => {
    const walls = [1, 64, 65].map((cell) => ({ cell, material: 'building', targetId: 5 }));
    const { run, targetOf } = burnTargets([hut], [...walls, lit(0, 'building', { targetId: 5 })]);
    await run(20);
    expect(targetOf(5).damage).toBe(Math.floor(30 / 4));
  });
});

describe('stored goods', () => {
  function burnStores(stores, options = {}, more = []) {
    const barns = defineSystem({ key: 'barns', version: 1, state: { stores }, tick() {} });
    const inventory = {
      list: (targetId, stack) => stack.stateOf(barns).stores[targetId],
      remove({ targetId, resource, amount }, stack) {
        stack.stateOf(barns).stores[targetId][resource] -= amount;
      },
    };
    const goods = defineStoredGoods({ catalog, inventory, ...options });
    const changes = Object.keys(stores).map((id) => lit(at(4, 4 * id), 'storage', { targetId: Number(id) }));
    const world = createWorld([goods, barns], {
      size: at(9, 16, 1),
      changes: [...changes, lit(0, 'tree', { targetId: 99 }), ...more],
    });
    return {
      ...world,
      counters: () => world.countersOf(goods),
      stores: () => world.stack.stateOf(barns).stores,
    };
  }

  it('burns flammable goods first, through the inventory, and spares the rest', async () => {
    const { run, stores, counters } = burnStores({ 1: { log: 90, straw: 110, stone: 7, mithril: 3 } });
    await run();
    // With 8 fuel left, 2/9 of the logs and 4/11 of the straw.
    expect(stores()[1]).toEqual({ log: 70, straw: 70, stone: 7, mithril: 3 });
    await run(10);
    expect(stores()[1]).toEqual({ log: 0, straw: 0, stone: 7, mithril: 3 });
    expect(counters()).toEqual({
      storesHit: 8,
      lostByResource: { log: 90, straw: 110 },
      skippedNonBurnable: 8,
      unknownResources: { mithril: 8 },
      hazards: 0,
      deferredHazards: 0,
    });
  });

  it('bounds hazardous goods in reach and in number, whatever their amount', async () => {
    const { fire, run, stores, counters } = burnStores(
      { 1: { powder: 1e6 }, 2: { oil: 11 }, 3: { powder: 1 } },
      { maxHazardsPerTick: 2 },
    );
    await run();
    expect([stores(), counters().hazards, counters().deferredHazards]).toEqual([
      { 1: { powder: 0 }, 2: { oil: 7 }, 3: { powder: 1 } },
      2,
      1,
    ]);
    await run();
    const heatAt = (x, y) => fire.getCell(at(x, y)).heat;
    expect([heatAt(6, 4), heatAt(7, 4), heatAt(5, 8), heatAt(6, 8)]).toEqual([15, 0, 6, 0]);
    expect(stores()[3].powder).toBe(0);
  });

  it('spares most of a large store of which one corner burns out', async () => {
    const rest = Array.from({ length: 9 }, (_, i) => ({
      cell: at(4, 5 + i),
      material: 'storage',
      targetId: 1,
    }));
    const { run, stores } = burnStores({ 1: { log: 1000, straw: 6 } }, {}, rest);
    await run(12);
    // A tenth of the fuel has gone, and goods of flammability f keep 0.9 to the power of 1 + f.
    expect(stores()[1].log).toBeCloseTo(810, -1.3);
    expect(stores()[1].straw).toBeGreaterThan(1);
  });

  it('sets off hazardous goods that were still waiting when their store burnt out', async () => {
    const last = [1, 2, 3].map((id) => ({ cell: at(4, 4 * id), fuel: 1 }));
    const powder = () => ({ powder: 5 });
    const { run, counters } = burnStores(
      { 1: powder(), 2: powder(), 3: powder() },
      { maxHazardsPerTick: 1 },
      last,
    );
    await run(4);
    expect(counters()).toMatchObject({ hazards: 3, lostByResource: { powder: 15 } });
  });

  it('counts no loss that the inventory refused', async () => {
    const { run, counters } = burnStores(
      { 1: {} },
      { inventory: { list: () => ({ powder: 4 }), remove: fail }, onError() {} },
    );
    await run();
    expect(counters()).toMatchObject({ lostByResource: {}, hazards: 0 });
  });
});

describe('ash', () => {
  function withAsh(changes, options) {
    const ash = defineAsh(options);
    const world = createWorld([ash], { changes });
    return {
      ...world,
      ash,
      counters: () => world.countersOf(ash),
      levels: (...cells) => cells.map((cell) => world.fire.getCell(cell).ash),
    };
  }

  it('is fertile when clean, and gives no bonus when tainted', async () => {
    const { stack, run, ash, counters } = withAsh([
      lit(0, 'crop'),
      lit(2, 'crop', { soilContamination: 1 }),
      { cell: 4, ash: 7 },
    ]);
    await run(5);
    expect([0, 1, 2].map((cell) => ash.statusAt(stack, cell))).toEqual(['fertile', 'none', 'tainted']);
    expect([0, 2, 4].map((cell) => ash.fertilityAt(stack, cell))).toEqual([2 / 7, 0, 1]);
    expect(ash.findFertile(stack, box(at(0), at(8, 8, 1)))).toEqual([0, 4]);
    expect(counters()).toMatchObject({ cleanCells: 2, taintedCells: 1 });
  });

  it('is collected once, only when fertile, and only through the queue', async () => {
    const { stack, run, ash, counters, levels } = withAsh([
      { cell: 0, ash: 5 },
      { cell: 1, ash: 5, ashContamination: 1 },
    ]);
    const taken = [{ cell: 0, amount: 2 }, { cell: 0 }, { cell: 0 }, { cell: 1 }].map((order) =>
      ash.collect(stack, order),
    );
    expect([taken, levels(0, 1)]).toEqual([
      [2, 3, 0, 0],
      [5, 5],
    ]);
    await run();
    expect([levels(0, 1), counters().collected, counters().cleanCells]).toEqual([[0, 5], 5, 0]);
  });

  it('cannot be collected or washed as it falls, which would count it again below', async () => {
    const ash = defineAsh();
    const changes = [0, 1].map((x) => ({ cell: at(2 * x, 0, 4), ash: 7 }));
    const lake = [0, 1, 2, 3, 4].map((z) => ({ cell: at(2, 0, z), material: 'water' }));
    const { stack, run, countersOf } = createWorld([ash], {
      size: at(3, 1, 5),
      changes: [...changes, ...lake],
    });
    expect(ash.findFertile(stack, box(at(0), at(3, 1, 5)))).toEqual([]);
    for (let tick = 0; tick < 14; tick++) {
      for (let z = 0; z < 5; z++) ash.collect(stack, { cell: at(0, 0, z) });
      await run();
    }
    expect(countersOf(ash)).toMatchObject({ collected: 7, washed: 7, cleanCells: 0 });
  });

  it('says that a query needs the stack', () => {
    const { ash, fire } = withAsh([]);
    expectError(() => ash.statusAt(fire, 0), 'invalid-argument', 'must be the stack');
    expectError(() => ash.collect({ cell: 0 }), 'invalid-argument', 'must be the stack');
  });

  it('can be spread on a field, and turns tainted on bad soil', async () => {
    const { stack, run, ash, counters } = withAsh([
      { cell: 0, material: 'terrain' },
      { cell: 1, material: 'terrain', soilContamination: 2 },
    ]);
    for (const x of [0, 1]) ash.apply(stack, { cell: at(x, 0, 1), amount: 3 });
    await run(2);
    expect([0, 1].map((x) => ash.statusAt(stack, at(x, 0, 1)))).toEqual(['fertile', 'tainted']);
    expect(counters()).toMatchObject({ applied: 6, cleanCells: 1, taintedCells: 1 });
  });

  it('fades, more slowly when tainted', async () => {
    const { run, counters, levels } = withAsh(
      [
        { cell: 0, ash: 7 },
        { cell: 40, ash: 7, ashContamination: 2 },
      ],
      { cleanFadeTicks: 5, taintedFadeTicks: 10 },
    );
    await run(21);
    expect([levels(0, 40), counters().faded]).toEqual([[3, 5], 6]);
  });

  it('washes away, and taints the water a little if it was tainted', async () => {
    const taints = [];
    const changes = [
      { cell: 0, ash: 4, ashContamination: 7 },
      { cell: 16, ash: 2 },
      { cell: 17, material: 'water' },
      { cell: 40, ash: 3 },
    ];
    const { fire, run, counters, levels } = withAsh(changes, {
      onWaterTainted: (taint) => taints.push(taint),
    });
    await run(4);
    expect(levels(0, 16, 40)).toEqual([4, 0, 3]);
    fire.registerChange({ cell: 1, material: 'water' });
    await run(6);
    expect(levels(0, 40)).toEqual([0, 3]);
    expect(taints).toEqual([1, 2, 2, 2].map((level) => ({ cellIndex: 1, level })));
    expect([1, 17].map((cell) => fire.getCell(cell).soilContamination)).toEqual([2, 0]);
    expect(counters()).toMatchObject({ washed: 6, waterTaints: 4, taintedCells: 0 });
  });

  it('washes a bounded number of cells a tick, and forgets none', async () => {
    const cells = [0, 2, 4, 6, 8];
    const { run, counters, levels } = withAsh(
      cells.map((cell) => ({ cell, ash: 1, water: 1 })),
      { maxWashesPerTick: 2 },
    );
    await run(2);
    expect(levels(...cells)).toEqual([0, 0, 1, 1, 1]);
    await run(2);
    expect([levels(...cells), counters().washed]).toEqual([[0, 0, 0, 0, 0], 5]);
  });
});

describe('contamination', () => {
  it('burns with its fuel into toxic smoke and tainted ash, and stays in the ground', async () => {
    const reports = [];
    const contamination = defineContamination({ onReport: (report) => reports.push(report) });
    const { fire, stack, run, countersOf } = createWorld([contamination], {
      changes: [{ cell: 0, material: 'crop' }, lit(5, 'crop')],
    });
    contamination.contaminate(stack, { footprint: box(at(0)), level: 5 });
    contamination.contaminate(stack, { footprint: box(at(0)), level: 2 });
    fire.registerChange({ cell: 0, heat: 15 });
    await run(8);
    expect(contamination.levelsAt(stack, 0)).toEqual({ ground: 5, smoke: 5, ash: 5 });
    expect(contamination.levelsAt(stack, 5)).toEqual({ ground: 0, smoke: 0, ash: 0 });
    expect([countersOf(contamination), reports.length]).toEqual([
      { fuelBurnt: 4, waterBoiled: 0, smokeCells: 1, ashCells: 1 },
      4,
    ]);
  });

  it('stays in bad water that has put a fire out, whose steam is clean', async () => {
    const contamination = defineContamination();
    const changes = [lit(0, 'tree', { water: 3, soilContamination: 6 }), lit(1, 'badwater')];
    const { fire, stack, run, countersOf } = createWorld([contamination], {
      changes,
      parameters: { ...contained, evaporation: 256 },
    });
    await run();
    expect(fire.getCell(0)).toMatchObject({ burning: false, steam: 4 });
    expect([0, 1].map((cell) => contamination.levelsAt(stack, cell))).toEqual(
      [6, 7].map((ground) => ({ ground, smoke: 0, ash: 0 })),
    );
    expect(countersOf(contamination).waterBoiled).toBe(1);
  });
});
