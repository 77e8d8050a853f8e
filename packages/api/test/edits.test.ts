import { defineMember, Stack } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { AtmosSimulation, classificationCodes } from '../src/index.js';
import { addRoom, at, createWorld, expectBalanced, gases, runTicks, runUntilAsleep } from './rooms.js';

describe('a box edit', () => {
  it('applies classification, removal, temperature and injection in that order', () => {
    const room = addRoom(createWorld(), { fill: { oxygen: 10 } });
    room.setClassification(at(1), 'solid');
    room.editBox({
      min: at(0),
      max: at(1),
      classification: 3,
      clearGas: true,
      gases: [{ gas: 1, moles: 2 }],
    });
    expect(room.getVoxelSnapshot(at(1))).toMatchObject({ classification: 3, moles: { nitrogen: 2 } });
    room.editBox({ min: at(0), temperature: 100, gases: { nitrogen: 2 }, gasTemperature: 500 });
    expect(room.getVoxelSnapshot(at(0))).toMatchObject({
      moles: { nitrogen: 4 },
      temperature: expect.closeTo(300),
    });
  });

  it('skips missing chunks and closed voxels, below zero too', () => {
    const room = addRoom(createWorld());
    room.createChunk(at(-2, -1));
    room.setClassification(at(-8, -4), 'solid');
    expect(room.editBox({ min: at(-1e9, -1e9), max: at(1, 1e9), gases: { oxygen: 1 } })).toEqual({
      voxelCount: 24,
    });
    expect([room.getTotals().moles, room.sample(at(-5, -1)).totalMoles, room.sample(at(-1))]).toEqual([
      23,
      1,
      undefined,
    ]);
  });
});

describe('air', () => {
  it.each([0.001, 0.125, 1, 27])(
    'has the pressure and temperature asked for in voxels of %d m³',
    (voxelVolume) => {
      const world = createWorld({ voxelVolume });
      const room = addRoom(world, { fill: { plasma: 1 } });
      room.editBox({ min: at(3, 3), classification: 'solid', clearGas: true });
      for (const [edit, pressure, temperature] of [
        [{ air: true }, 101_325, 293.15],
        [{ air: true, temperature: 250 }, 101_325, 250],
        [{ air: { pressure: 30_000, temperature: 500 } }, 30_000, 500],
      ]) {
        room.editBox({ min: at(0), max: at(3, 3), ...edit });
        const voxel = room.getVoxelSnapshot(at(1, 2));
        expect(voxel.pressure / pressure).toBeCloseTo(1, 4);
        expect(voxel.temperature).toBeCloseTo(temperature, 2);
        expect(voxel.moles.oxygen / voxel.totalMoles).toBeCloseTo(0.21, 4);
        expect(room.getTotals().moles).toBeCloseTo(15 * voxel.totalMoles);
      }
      expectBalanced(world);
    },
  );

  it('takes more gas on top, at its own temperature', () => {
    const room = addRoom(createWorld());
    room.editBox({ min: at(0), air: { temperature: 400 }, gases: { plasma: 2 } });
    expect(room.getVoxelSnapshot(at(0))).toMatchObject({
      moles: { plasma: 2 },
      temperature: expect.closeTo(400),
    });
  });
});

describe('walling in gas', () => {
  it('pushes it to the open neighbours, across seams', () => {
    const world = createWorld();
    const room = addRoom(world, { count: 2 });
    room.addGas(at(3), { gas: 'plasma', moles: 9 });
    room.setClassification(at(3), 'solid');
    expect([at(2), at(4), at(3, 1), at(3)].map((place) => room.sample(place).totalMoles)).toEqual([
      3, 3, 3, 0,
    ]);
    expectBalanced(world);
  });

  it('pushes it out of a thick box without crossing a wall', () => {
    const room = addRoom(createWorld(), { size: at(9, 1, 1) });
    room.setClassification(at(5), 'solid');
    room.editBox({ min: at(1), max: at(7), gases: { oxygen: 1 } });
    room.editBox({ min: at(1), max: at(7), classification: 'solid' });
    expect([room.sample(at(0)).totalMoles, room.sample(at(8)).totalMoles]).toEqual([4, 2]);
  });

  it('books gas that has nowhere to go, or whose voxel becomes void', () => {
    const world = createWorld();
    const room = addRoom(world, { fill: { oxygen: 1 } });
    room.editBox({ min: at(0), max: at(3), classification: 'void' });
    room.editBox({ min: at(0), max: at(3, 3), classification: 'solid' });
    expect(world.getLedger()).toMatchObject({ vented: { moles: 4 }, walledIn: { moles: 12 } });
    expectBalanced(world);
  });

  it('removes it instead when asked to', () => {
    const world = createWorld();
    addRoom(world, { fill: { oxygen: 1 } }).editBox({ min: at(0), classification: 'solid', clearGas: true });
    expect([world.getLedger().removed.moles, world.getTotals().moles]).toEqual([1, 15]);
  });

  it('stops the wind through it', () => {
    const world = createWorld();
    const room = addRoom(world, { size: at(2, 1, 1), count: 2 });
    room.addGas(at(0), { gas: 'oxygen', moles: 50 });
    world.tick();
    room.setClassification(at(2), 'solid');
    const beyond = room.sample(at(3)).totalMoles;
    runTicks(world, 5);
    expect([room.sample(at(2)).totalMoles, room.sample(at(3)).totalMoles]).toEqual([0, beyond]);
  });
});

describe('chunks', () => {
  it('are placed in the chunk grid, and address their voxels by index', () => {
    const simulation = new AtmosSimulation({ config: { gases }, chunkSize: at(3, 4, 5) });
    const chunk = simulation.createChunk(at(-1, 0, 2));
    const index = chunk.indexOf(at(2, 1, 1));
    simulation.addGas(chunk.getCell(index), { gas: 'oxygen', moles: 500, temperature: 250 });
    expect([index, chunk.getCell(index)]).toEqual([17, { simulation: simulation.id, ...at(-1, 1, 11) }]);
    expect([chunk.getMoles(index), chunk.getMoles(index, 'plasma'), chunk.getClassification(index)]).toEqual([
      500,
      0,
      'open',
    ]);
    expect(chunk.getTemperature(index)).toBeCloseTo(250);
    expect(simulation.getChunk(at(-1, 0, 2))).toBe(chunk);
  });

  it('book their gas and leave a wall when destroyed', () => {
    const world = createWorld();
    const room = addRoom(world, { count: 2 });
    room.addGas(at(4), { gas: 'oxygen', moles: 100 });
    world.tick();
    const kept =
      room.getTotals().moles - room.getChunkSnapshot(room.chunks[1]).totalMoles.reduce((a, b) => a + b);
    room.chunks[1].destroy();
    runUntilAsleep(world);
    expect(room.getTotals().moles).toBe(kept);
    expectBalanced(world);
  });

  it('give their memory back', () => {
    const world = createWorld();
    const room = addRoom(world, { fill: { oxygen: 1 } });
    const bytes = world.memoryBytes;
    for (let x = 1; x < 200; x++) {
      const chunk = room.createChunk(at(x));
      chunk.getMixture(0).addGas({ gas: 'oxygen', moles: 1 });
      chunk.destroy();
    }
    expect(world.memoryBytes).toBe(bytes);
  });
});

describe('snapshots', () => {
  it('are detached copies', () => {
    const world = createWorld();
    const room = addRoom(world);
    room.setClassification(at(3, 3), 'solid');
    room.addGas(at(1, 1), { gas: 'oxygen', moles: 30 });
    world.tick();
    const snapshot = room.getChunkSnapshot(room.chunks[0]);
    const voxel = room.getVoxelSnapshot(at(2, 1));
    expect([
      snapshot.pressure[6],
      snapshot.temperature[6],
      snapshot.moles.oxygen[6],
      snapshot.wind[18],
    ]).toEqual([voxel.pressure, voxel.temperature, voxel.moles.oxygen, voxel.wind.x]);
    expect([snapshot.classification[15], Object.keys(snapshot.moles)]).toEqual([
      classificationCodes.solid,
      ['oxygen'],
    ]);
    const [copy, hash] = [structuredClone(snapshot), world.computeStateHash()];
    room.getChunkSnapshot(room.chunks[0]).moles.oxygen.fill(9);
    expect(world.computeStateHash()).toBe(hash);
    world.tick();
    expect(snapshot).toEqual(copy);
  });

  it('are skipped while nothing has changed, and their revisions never go back', () => {
    const world = createWorld();
    const room = addRoom(world, { fill: { oxygen: 1 } });
    const [chunk] = room.chunks;
    runUntilAsleep(world);
    const checkpoint = world.captureCheckpoint();
    const { revision } = room.getChunkSnapshotIfChanged(chunk, undefined);
    world.tick();
    expect([
      room.getChunkSnapshotIfChanged(chunk, revision),
      room.getVoxelSnapshotIfChanged(at(0), revision),
    ]).toEqual([undefined, undefined]);
    room.addGas(at(0), { gas: 'oxygen', moles: 1 });
    const changed = room.getVoxelSnapshotIfChanged(at(0), revision);
    expect(changed.revision).toBeGreaterThan(revision);
    world.restoreCheckpoint(checkpoint);
    expect(room.getChunkSnapshotIfChanged(chunk, changed.revision).revision).toBeGreaterThan(
      changed.revision,
    );
  });

  it('of the chunk list are skipped until a chunk comes or goes', () => {
    const room = addRoom(createWorld(), { fill: { oxygen: 1 } });
    const { revision } = room.getChunksIfChanged();
    room.tick();
    expect(room.getChunksIfChanged(revision)).toBeUndefined();
    room.createChunk(at(-1));
    expect(room.getChunksIfChanged(revision).chunks.map(({ position }) => position.x)).toEqual([-1, 0]);
  });

  it("can be sampled into the caller's object", () => {
    const room = addRoom(createWorld(), { fill: { oxygen: 2 } });
    room.addGas(at(1), { gas: 'oxygen', moles: 1 });
    const out = room.sample({ x: 0, y: 0 });
    const { wind } = out;
    expect(room.sample(at(1), out)).toBe(out);
    expect([out.totalMoles, out.wind === wind, room.sampleMoles(at(9), 'oxygen')]).toEqual([
      3,
      true,
      undefined,
    ]);
  });
});

describe('bad input changes nothing', () => {
  const add =
    (addition, place = at(0)) =>
    (room) =>
      room.addGas(place, { gas: 'oxygen', moles: 1, ...addition });
  const box = (edit) => (room) => room.editBox({ min: at(0), max: at(3, 3), classification: 2, ...edit });
  it.each([
    ['unknown-gas', 'no gas "Oxygen"', add({ gas: 'Oxygen' })],
    ['unknown-gas', 'no gas -1', add({ gas: -1 })],
    ['unknown-gas', 'no gas 3', add({ gas: 3 })],
    ['unknown-gas', '"argon"', box({ gases: { oxygen: 1, argon: 1 } })],
    ['invalid-argument', 'is NaN', add({ moles: Number.NaN })],
    ['invalid-argument', 'is -1', add({ moles: -1 })],
    ['invalid-argument', 'temperature', add({ temperature: 0 })],
    ['invalid-argument', 'no option "temp"', add({ temp: 300 })],
    ['invalid-argument', 'position.x', add({}, at(0.5))],
    ['invalid-argument', 'Swap', box({ min: at(4) })],
    ['invalid-argument', '"wall"', box({ classification: 'wall' })],
    ['limit-exceeded', 'Use less', add({ moles: 1e300 })],
    ['limit-exceeded', 'Use less', box({ temperature: 1e12 })],
    ['closed-voxel', '3,3,0 is solid', add({}, at(3, 3))],
    ['closed-voxel', 'void', box({ classification: 'void', gases: { oxygen: 1 } })],
    ['closed-voxel', 'solid', box({ classification: 'solid', air: true })],
    ['closed-voxel', 'heat', box({ classification: 'solid', temperature: 900 })],
    ['closed-voxel', 'cannot hold heat', (room) => room.getMixture(at(3, 3)).addHeat(1e6)],
    ['closed-voxel', 'cannot hold heat', (room) => room.getMixture(at(3, 3)).setTemperature(900)],
    ['invalid-argument', 'Use temperature', box({ gasTemperature: 900 })],
    ['invalid-argument', 'air.pressure', box({ air: { pressure: -1 } })],
    ['invalid-argument', 'no option "volume"', box({ air: { volume: 1 } })],
    ['invalid-argument', 'not both', box({ air: { temperature: 300 }, temperature: 200 })],
    ['limit-exceeded', 'Use less', box({ air: { pressure: 1e15 } })],
    [
      'invalid-argument',
      'no option "openFraction"',
      (room, other) =>
        room.world.createLinks([
          { first: room.getCell(at(0)), second: other.getCell(at(0)), openFraction: 0 },
        ]),
    ],
    ['out-of-range', 'voxel 4,0,0', add({}, at(4))],
    ['out-of-range', 'voxel 0,0,1', (room) => room.getVoxelSnapshot(at(0, 0, 1))],
    ['out-of-range', '0 to 15', (room) => room.chunks[0].getPressure(16)],
    ['out-of-range', '4x4x1', (room) => room.chunks[0].indexOf(at(4))],
    ['out-of-range', 'flat', (room) => room.createChunk(at(0, 0, 1))],
    ['out-of-range', 'within', (room) => room.createChunk(at(2 ** 29))],
    ['duplicate', '0,0,0', (room) => room.createChunk(at(0))],
    ['invalid-argument', '600x1x1', (room) => room.world.createSimulation({ chunkSize: at(600, 1, 1) })],
    [
      'invalid-argument',
      'depth 1',
      (room) => room.world.createSimulation({ flat: true, chunkSize: at(4, 4, 4) }),
    ],
    ['foreign-handle', 'this simulation', (room, other) => room.getChunkSnapshot(other.chunks[0])],
    ['foreign-handle', 'this world', (room) => room.getChunkSnapshot(addRoom(createWorld()).chunks[0])],
    ['foreign-handle', 'cell', (room, other) => room.getMixture(other.getCell(at(0)))],
    ['foreign-handle', 'cell', (room, other) => room.editBox({ min: other.getCell(at(0)), clearGas: true })],
    ['invalid-argument', 'moles', (room) => room.getMixture(at(0)).remove({ moles: undefined })],
    ['invalid-argument', 'classification', (room) => room.setClassification(at(0))],
    ['invalid-argument', 'createGasSample', (room) => room.sample(at(0), {})],
    ['invalid-argument', 'an object', (room) => room.chunks[0].readField()],
    ['invalid-argument', 'plain object', (room) => room.world.apply({ type: 'addGas' })],
  ])('%s: %s', (code, message, misuse) => {
    const world = createWorld();
    const [room, other] = [addRoom(world, { fill: { oxygen: 1 } }), addRoom(world)];
    room.setClassification(at(3, 3), 'solid');
    const hash = world.computeStateHash();
    expectError(() => misuse(room, other), code, message);
    expect(world.computeStateHash()).toBe(hash);
  });

  it('a stale handle', () => {
    const room = addRoom(createWorld());
    const [chunk, mixture] = [room.chunks[0], room.getMixture(at(0))];
    chunk.destroy();
    room.createChunk(at(0));
    const hash = room.world.computeStateHash();
    for (const use of [
      () => chunk.destroy(),
      () => room.getChunkSnapshot(chunk),
      () => mixture.setMoles(0, 1),
    ]) {
      expectError(use, 'stale-handle');
    }
    expect([chunk.isAlive, room.world.computeStateHash()]).toEqual([false, hash]);
  });

  it('use after dispose', () => {
    const world = createWorld();
    const [room, other] = [addRoom(world, { fill: { oxygen: 1 } }), addRoom(world)];
    room.dispose();
    room.dispose();
    expectError(() => room.sample(at(0)), 'disposed');
    expect(world.simulations).toEqual([other]);
    expectBalanced(world);
    const [chunk] = other.chunks;
    world.dispose();
    for (const use of [
      () => world.tick(),
      () => world.getTotals(),
      () => other.createChunk(at(5)),
      () => chunk.wake(),
    ]) {
      expectError(use, 'disposed');
    }
  });

  it('a simulation made alone stands for its world in a stack', () => {
    const simulation = new AtmosSimulation();
    const air = defineMember('air');
    const stack = new Stack({ members: [air.use(simulation)] });
    stack.tick();
    expect([stack.get(air) === simulation.world, simulation.world.tickCount]).toEqual([true, 1]);
  });

  it('a simulation made alone takes its private world with it', () => {
    const simulation = new AtmosSimulation();
    expect([simulation.world.simulations, simulation.chunkSize]).toEqual([[simulation], at(16, 16, 16)]);
    simulation[Symbol.dispose]();
    expect(simulation.world.isDisposed).toBe(true);
  });
});
