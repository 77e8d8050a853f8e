import { FireGrid } from '@orrery/fire-core';
import { describe, expect, it } from 'vitest';
import {
  defineAlerts,
  defineAsh,
  defineBurnDamage,
  defineExposure,
  defineStoredGoods,
  VisualRegions,
} from '../src/index.js';
import { at, box, catalog, createWorld, fail } from './support.js';

const size = at(24, 12, 2);
const fill = (origin, extent, change) =>
  new FireGrid(size).cellsIn(box(origin, extent)).map((cell) => ({ cell, ...change }));

describe('visual regions', () => {
  it('joins neighbouring cells into one region, with its middle, box and intensity', () => {
    const changes = [
      ...fill(at(2, 1), at(4, 2, 1), { smoke: 7 }),
      { cell: at(20, 9, 1), smoke: 2 },
      { cell: at(21, 9, 1), smoke: 6 },
      { cell: at(12), smoke: 1 },
    ];
    const { regions } = new VisualRegions({ fire: createWorld([], { size, changes }).fire, threshold: 0.2 });
    expect(regions).toEqual([
      {
        slot: 0,
        kind: 'smoke',
        center: at(4, 2, 0.5),
        origin: at(0),
        size: at(8, 4, 2),
        cellCount: 8,
        intensity: 1,
      },
      {
        slot: 1,
        kind: 'smoke',
        center: at(21.25, 9.5, 1.5),
        origin: at(20, 8),
        size: at(4, 4, 2),
        cellCount: 2,
        intensity: 4 / 7,
      },
    ]);
  });

  it('keeps to its pool, with the largest of each kind first', () => {
    const puffs = [0, 8, 16].flatMap((x) => [
      { cell: at(x), smoke: 2 + x / 4 },
      { cell: at(x, 10), smoke: 1 },
    ]);
    const pool = new VisualRegions({
      fire: createWorld([], { size, changes: [...puffs, { cell: 0, ash: 1 }] }).fire,
      capacity: 3,
    });
    expect(pool.regions.map(({ kind, origin }) => [kind, origin.x])).toEqual([
      ['smoke', 16],
      ['ash', 0],
      ['smoke', 8],
    ]);
    expect(pool.counters.dropped).toBe(4);
  });

  it('follows a fire by its deltas, in one slot, and changes nothing', async () => {
    const changes = [
      ...fill(at(0), at(10, 6, 1), { material: 'vegetation', water: 1 }),
      { cell: 0, water: 0, heat: 15 },
    ];
    const [watched, alone] = [0, 1].map(() => createWorld([], { size, changes, parameters: 'harsh' }));
    const shown = new Map();
    const [kinds, fireSlots] = [new Set(), new Set()];
    const pool = new VisualRegions({
      fire: watched.fire,
      presenter: { show: (region) => shown.set(region.slot, region), hide: (slot) => shown.delete(slot) },
    });
    const withoutSlots = ({ regions }) => new Set(regions.map(({ slot, ...shape }) => shape));
    const start = watched.stack.captureCheckpoint();
    for (let tick = 0; tick < 20; tick++) {
      await Promise.all([watched.run(), alone.run()]);
      const fresh = new VisualRegions({ fire: watched.fire });
      expect(withoutSlots(pool)).toEqual(withoutSlots(fresh));
      fresh.dispose();
      expect(new Set(shown.values())).toEqual(new Set(pool.regions));
      for (const { kind, slot } of pool.regions) {
        kinds.add(kind);
        if (kind === 'fire') fireSlots.add(slot);
      }
    }
    expect([kinds, fireSlots]).toEqual([new Set(['fire', 'smoke', 'steam', 'ash']), new Set([0])]);
    expect(watched.stack.computeStateHash()).toBe(alone.stack.computeStateHash());
    watched.stack.restoreCheckpoint(start);
    expect(shown.size).toBe(0);
    await watched.run();
    expect(shown.size).toBe(2);
    pool.dispose();
    await watched.run();
    expect(shown.size).toBe(0);
  });

  it('lets gameplay and its other regions go on when the presenter throws', async () => {
    const ash = defineAsh();
    const { fire, run, countersOf } = createWorld([ash], {
      size,
      changes: [{ cell: 0, material: 'crop', heat: 15 }],
    });
    const kinds = new Set();
    const presenter = { show: ({ kind }) => (kind === 'fire' ? fail() : kinds.add(kind)), hide() {} };
    const pool = new VisualRegions({ fire, presenter, onError: () => {} });
    await run(4);
    expect([kinds, countersOf(ash).cleanCells]).toEqual([new Set(['smoke', 'ash']), 1]);
    expect(pool.counters.presenterFailures).toBeGreaterThan(0);
  });
});

describe('alerts', () => {
  function burnStreet() {
    const descriptors = {
      hut: { material: 'building', construction: { log: 3 } },
      wheat: { material: 'crop', yields: { straw: 1 } },
    };
    const damage = defineBurnDamage({ catalog, descriptors });
    const goods = defineStoredGoods({
      catalog,
      inventory: {
        list: (id, stack) => (id === 1 && stack.tickCount === 0 ? { straw: 18 } : undefined),
        remove() {},
      },
    });
    const exposure = defineExposure({
      creatures: (stack) => (stack.tickCount < 5 ? [1, 2].map((id) => ({ id, position: at(id, 1) })) : []),
    });
    const ash = defineAsh();
    const alerts = defineAlerts({ damage, goods, exposure, ash, cooldownTicks: 10 });
    const targets = Array.from({ length: 20 }, (_, x) => ({
      targetId: x + 1,
      specId: x < 10 ? 'hut' : 'wheat',
      footprint: box(at(x)),
    }));
    const changes = targets.map(({ targetId, specId }) => ({
      cell: targetId - 1,
      material: descriptors[specId].material,
      heat: 15,
      targetId,
    }));
    const world = createWorld([damage, goods, exposure, ash, alerts], { size, changes });
    damage.register(world.stack, targets);
    const heard = [];
    world.stack.onEffect(alerts.effect, {
      play: ({ tick, payload }) => heard.push([tick, payload.kind, payload.amount]),
    });
    return { ...world, alerts, heard };
  }

  it('reports each kind by itself, summed up and spaced out', async () => {
    const { stack, run, heard, alerts } = burnStreet();
    await run(40);
    expect(heard).toEqual([
      [1, 'active-fire', 20],
      [1, 'building-damage', 20],
      [1, 'plant-or-resource-loss', 4],
      [1, 'creature-danger', 2],
      [11, 'building-damage', 200],
      [11, 'plant-or-resource-loss', 10],
      [15, 'ash-aftermath', 20],
      [21, 'building-damage', 80],
    ]);
    expect(stack.stateOf(alerts)).toMatchObject({
      status: { 'active-fire': { level: 0 }, 'building-damage': { level: 300 } },
      counters: { raised: 8 },
    });
  });

  it('does not repeat itself when ticks run again', async () => {
    const { stack, run, heard } = burnStreet();
    const start = stack.captureCheckpoint();
    await run(12);
    stack.restoreCheckpoint(start);
    await run(12);
    expect(heard.length).toBe(6);
  });
});
