import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { builtInSolvers, linkFlags } from '../src/index.js';
import { addCell, addRoom, at, createWorld, expectBalanced, runTicks, runUntilAsleep } from './rooms.js';

const cellOf = (simulation, x = 0, y = 0) => simulation.getCell(at(x, y));
const read = (simulation) => simulation.getVoxelSnapshot(at(0));

function linkCells(options, a = [{ oxygen: 40 }, 300], b = []) {
  const world = createWorld();
  const [first, second] = [addCell(world, ...a), addCell(world, ...b)];
  runUntilAsleep(world);
  return { world, first, second, portal: world.createPortal(cellOf(first), cellOf(second), options) };
}

describe('the life of a link', () => {
  it('starts at the next tick, and wakes both ends', () => {
    const { world, second, portal } = linkCells();
    expect([portal.status, world.topologyVersion, second.awakeChunkCount]).toEqual(['pending', 0, 0]);
    world.tick();
    expect([portal.status, world.topologyVersion, second.awakeChunkCount]).toEqual(['active', 1, 1]);
    runUntilAsleep(world);
    expect([read(second).totalMoles, world.topologyVersion]).toEqual([expect.closeTo(20, 1), 1]);
  });

  it('ends at the next tick, after which its handle is stale', () => {
    const { world, second, portal } = linkCells();
    world.tick();
    portal.destroy();
    expect([portal.status, portal.isAlive]).toEqual(['closing', true]);
    const { totalMoles } = read(second);
    world.tick();
    expect([read(second).totalMoles, world.topologyVersion, world.getLinkSet(portal.id)]).toEqual([
      totalMoles,
      2,
      undefined,
    ]);
    expectError(() => portal.destroy(), 'stale-handle');
    expectError(() => world.apply({ type: 'destroyLinks', args: { id: portal.id } }), 'unknown-id');
  });

  it('never starts if it is destroyed first', () => {
    const { world, second, portal } = linkCells();
    portal.destroy();
    world.tick();
    expect([read(second).totalMoles, world.linkSets]).toEqual([0, []]);
  });

  it('waits for the next tick when a solver makes it', () => {
    const world = createWorld();
    const [first, second] = [addCell(world, { oxygen: 40 }), addCell(world)];
    const create = ({ tickCount }) => tickCount === 0 && world.createPortal(cellOf(first), cellOf(second));
    world.solvers.register('create', create, { before: builtInSolvers.advection });
    world.tick();
    expect(read(second).totalMoles).toBe(0);
    world.tick();
    expect(read(second).totalMoles).toBeGreaterThan(0);
  });

  it('ends with a chunk or a simulation, which takes only its own link sets', () => {
    const world = createWorld();
    const [station, shuttle, pod] = [
      addRoom(world, { count: 2, fill: { oxygen: 1 } }),
      addRoom(world),
      addRoom(world),
    ];
    const dock = world.createDock([0, 7].map((x) => [cellOf(station, x), cellOf(shuttle, x % 4)]));
    const toShuttle = world.createPortal(cellOf(station, 1), cellOf(shuttle, 1));
    const toPod = world.createPortal(cellOf(station, 1), cellOf(pod));
    world.tick();
    station.chunks[1].destroy();
    expect([dock, toShuttle, toPod].map((set) => set.isAlive)).toEqual([false, true, true]);
    pod.dispose();
    world.tick();
    expect([toShuttle.isAlive, toPod.isAlive, world.topologyVersion]).toEqual([true, false, 2]);
    expectBalanced(world);
  });

  it('rewinds, queued changes included', () => {
    const { world, first, second, portal } = linkCells();
    const pending = world.captureCheckpoint();
    world.tick();
    const hash = world.computeStateHash();
    portal.destroy();
    const replacement = world.createPortal(cellOf(first), cellOf(second));
    runTicks(world, 2);
    world.restoreCheckpoint(pending);
    expect([portal.isAlive, replacement.isAlive, world.getLinkSet(portal.id).status]).toEqual([
      false,
      false,
      'pending',
    ]);
    world.tick();
    expect(world.computeStateHash()).toBe(hash);
  });
});

describe('a link', () => {
  it('has its endpoints in canonical order', () => {
    const world = createWorld();
    const room = addRoom(world);
    const [low, high] = [cellOf(room, 3, 0), cellOf(room, 0, 1)];
    expect(world.createPortal(high, low).links).toEqual([{ first: low, second: high, flags: linkFlags.all }]);
  });

  it('is refused whole if any part is wrong', () => {
    const world = createWorld();
    const room = addRoom(world);
    const [a, b, c] = [cellOf(room), cellOf(room, 2), cellOf(room, 2, 2)];
    world.createPortal(a, b);
    const hash = world.computeStateHash();
    expectError(
      () =>
        world.createDock([
          [a, c],
          [b, a],
        ]),
      'duplicate',
      'linked already',
    );
    expectError(
      () =>
        world.createDock([
          [a, c],
          [c, a],
        ]),
      'duplicate',
    );
    expectError(() => world.createPortal(a, a), 'invalid-argument', 'one cell');
    expectError(() => world.createPortal(a, cellOf(room, 1)), 'invalid-argument', 'ordinary neighbours');
    expectError(() => world.createPortal(a, c, { flags: 0 }), 'invalid-argument', 'flags');
    expectError(() => world.createPortal(a, c, { openFraction: 2 }), 'invalid-argument', 'openFraction');
    expectError(() => world.createPortal(a, { ...c, x: 9 }), 'out-of-range');
    expectError(() => world.createPortal(a, at(3, 3)), 'unknown-id', 'simulation');
    expectError(() => world.createLinks([]), 'invalid-argument', 'at least 1');
    expect(world.computeStateHash()).toBe(hash);
    expect(world.createPortal(a, c).status).toBe('pending');
  });
});

describe('transport', () => {
  it.each([0.01, 0.0025, 0])('lets gas into a vacuum at 45 m/s, times an opening of %s', (openFraction) => {
    const { world, second } = linkCells({ openFraction });
    world.tick();
    expect(read(second).totalMoles).toBeCloseTo(40 * (1 - Math.exp(-openFraction * 45 * 0.05)), 2);
    expect(read(second).temperature).toBeCloseTo(openFraction ? 300 : 0, 2);
  });

  it('still moves gas and heat while the grid stands still', () => {
    const { world, first, second } = linkCells({}, [{ oxygen: 40 }, 500], [{ oxygen: 10 }, 300]);
    for (const stage of ['advection', 'thermodynamics']) world.solvers.setEnabled(stage, false);
    runUntilAsleep(world);
    for (const cell of [first, second])
      expect(read(cell)).toMatchObject({
        totalMoles: expect.closeTo(25, 1),
        temperature: expect.closeTo(460, 0),
      });
  });

  it('keeps its momentum through a checkpoint', () => {
    const { world } = linkCells({});
    world.tick();
    const copy = createWorld();
    copy.restoreCheckpoint(structuredClone(world.captureCheckpoint()));
    for (const each of [world, copy]) each.tick();
    expect(copy.computeStateHash()).toBe(world.computeStateHash());
  });

  it('resumes when a valve opens on sleeping chunks, with no change of topology', () => {
    const { world, second, portal } = linkCells({ openFraction: 0 });
    runTicks(world, 3);
    portal.setOpenFraction(1);
    world.tick();
    expect([read(second).totalMoles > 0, world.topologyVersion]).toEqual([true, 1]);
  });

  it('diffuses unlike gases at equal pressure', () => {
    const { world, second } = linkCells(
      { flags: linkFlags.gas },
      [{ oxygen: 40 }, 300],
      [{ nitrogen: 40 }, 300],
    );
    world.tick();
    expect(read(second).moles).toEqual({ oxygen: expect.closeTo(3.2, 5), nitrogen: expect.closeTo(36.8, 5) });
  });

  it('conducts without moving gas, however shut the valve', () => {
    const options = { flags: linkFlags.thermal, openFraction: 0 };
    const { world, first, second } = linkCells(options, [{ oxygen: 10 }, 500], [{ oxygen: 30 }, 300]);
    world.tick();
    expect(read(first).temperature).toBeCloseTo(500 - 0.08 * 200);
    runUntilAsleep(world);
    expect([read(second).totalMoles, read(second).temperature]).toEqual([30, expect.closeTo(350, 1)]);
  });

  it('does not conduct through a link for gas alone', () => {
    const { world, first } = linkCells(
      { flags: linkFlags.gas },
      [{ oxygen: 10 }, 600],
      [{ oxygen: 20 }, 300],
    );
    runTicks(world, 5);
    expect(read(first).temperature).toBeCloseTo(600);
  });

  it.each([
    ["a host's flag alone", { flags: linkFlags.firstHostFlag }, () => {}],
    ['a solid end', {}, ({ second }) => second.setClassification(at(0), 'solid')],
    ['a void end', {}, ({ second }) => second.setClassification(at(0), 'void')],
    [
      'its stage off',
      {},
      ({ world }) => world.solvers.setEnabled(builtInSolvers.explicitGasTransport, false),
    ],
  ])('moves nothing with %s', (_, options, prepare) => {
    const cells = linkCells(options);
    prepare(cells);
    runTicks(cells.world, 3);
    expect(read(cells.first).totalMoles).toBe(40);
  });

  it('conducts nothing with that stage off', () => {
    const { world, first } = linkCells(
      { flags: linkFlags.thermal },
      [{ oxygen: 10 }, 500],
      [{ oxygen: 30 }, 300],
    );
    world.solvers.setEnabled(builtInSolvers.explicitThermalTransport, false);
    runTicks(world, 3);
    expect(read(first).temperature).toBeCloseTo(500);
  });

  it('limits all the links of a cell together, treats them alike, and comes to rest', () => {
    const world = createWorld();
    const hub = addCell(world, { oxygen: 300, plasma: 10 }, 2000);
    const spokes = Array.from({ length: 40 }, () => addCell(world, { nitrogen: 310 }, 1));
    world.createLinks(spokes.map((spoke) => ({ first: cellOf(spoke), second: cellOf(hub) })));
    world.tick();
    expect(read(hub).moles.oxygen / read(hub).moles.plasma).toBeCloseTo(30, 3);
    expect(read(hub).moles.oxygen).toSatisfy((moles) => moles > 0 && moles < 75);
    expect(new Set(spokes.map((spoke) => spoke.computeDigest())).size).toBe(1);
    runUntilAsleep(world, 20_000);
    expect(read(hub).pressure).toBeCloseTo(read(spokes[0]).pressure, -1);
    expectBalanced(world);
  });
});

it.each([3, 60, 180, 293, 5000])('linked rooms of a light gas at %i K come to rest', (temperature) => {
  for (const openFraction of [1, 0.1]) {
    const world = createWorld({ gases: [{ name: 'helium', molarHeatCapacity: 12.5 }] });
    const [full, empty] = [addRoom(world, { fill: { helium: 41.57 }, temperature }), addRoom(world)];
    world.createPortal(cellOf(full), cellOf(empty), { openFraction });
    runUntilAsleep(world, 20_000);
    expect(read(empty).pressure / read(full).pressure).toBeCloseTo(1, 2);
  }
});
