import { defineCommand, diffCheckpoints, Stack, startRecording } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { describe, expect, it, vi } from 'vitest';
import { builtInSolvers, defineChunkField, defineSolverData } from '../src/index.js';
import { addRoom, at, createWorld, expectBalanced, runTicks, runUntilAsleep } from './rooms.js';

describe("a world's checkpoint", () => {
  it('shares the blocks of chunks that slept', () => {
    const world = createWorld();
    const room = addRoom(world, { count: 4, fill: { oxygen: 1 } });
    runUntilAsleep(world);
    const before = world.captureCheckpoint();
    room.addGas(at(0), { gas: 'oxygen', moles: 1 });
    const fresh = world.captureCheckpoint().blocks.filter((block) => !before.blocks.includes(block));
    expect(fresh.map(({ key }) => key)).toEqual(['simulation/0/0,0,0/cells', 'simulation/0/0,0,0/gas']);
    expect(diffCheckpoints(before, world.captureCheckpoint())).toContainEqual({
      member: '',
      field: 'simulation/0/0,0,0/gas.amount/oxygen[0]',
      left: 2 ** 24,
      right: 2 ** 25,
    });
  });

  it('does not show which gases a chunk has storage for', () => {
    const world = createWorld();
    const room = addRoom(world, { fill: { oxygen: 1 } });
    const [checkpoint, hash] = [world.captureCheckpoint(), world.computeStateHash()];
    room.addGas(at(0), { gas: 'plasma', moles: 1 });
    world.restoreCheckpoint(checkpoint);
    room.getMixture(at(0)).transferTo(room.getMixture(at(1)));
    room.getMixture(at(1)).transferTo(room.getMixture(at(0)), { ratio: 0.5 });
    expect(world.computeStateHash()).toBe(hash);
  });

  it('keeps matching simulations, disposes later ones and recreates missing ones', () => {
    const world = createWorld();
    const [kept, missing] = [addRoom(world), addRoom(world, { fill: { plasma: 2 } })];
    const [keptChunk] = kept.chunks;
    const checkpoint = world.captureCheckpoint();
    const laterChunk = kept.createChunk(at(1));
    missing.dispose();
    const later = addRoom(world);
    world.update(0.04);
    world.restoreCheckpoint(checkpoint);

    expect([kept.isDisposed, missing.isDisposed, later.isDisposed]).toEqual([false, true, true]);
    expect([keptChunk.isAlive, laterChunk.isAlive, world.alpha]).toEqual([true, false, 0]);
    expect(world.getSimulation(kept.id)).toBe(kept);
    expect(world.getSimulation(missing.id).getTotals().moles).toBe(32);
    expectError(() => later.tick(), 'disposed', 'rewound');
  });

  it('is refused by a simulation with other chunks', () => {
    const checkpoint = addRoom(createWorld()).world.captureCheckpoint();
    const { world } = addRoom(createWorld(), { size: at(8, 8, 1) });
    expectError(() => world.restoreCheckpoint(checkpoint), 'incompatible-checkpoint', /4x4x1.*8x8x1/);
  });

  it('brings back built-in stages and enablement, but needs the same custom solvers', () => {
    const source = createWorld();
    source.solvers.register('mod/fire', () => {}, {
      before: builtInSolvers.advection,
      neighbors: { key: 'v1' },
    });
    source.solvers.setEnabled('mod/fire', false);
    const checkpoint = source.captureCheckpoint();
    const world = createWorld();
    const restore = () => world.restoreCheckpoint(checkpoint);
    expectError(restore, 'incompatible-checkpoint', 'needs the solver "mod/fire"');
    world.solvers.register('mod/fire', () => {}, { neighbors: { key: 'v2' } });
    expectError(restore, 'incompatible-checkpoint', '"v1"');
    world.solvers.resetToDefaults();
    world.solvers.register('mod/fire', { solve() {} }, { neighbors: { key: 'v1' } });
    world.solvers.register('mod/smoke', () => {});
    expectError(restore, 'incompatible-checkpoint', 'lacks the solver "mod/smoke"');
    world.solvers.unregister('mod/smoke');
    world.solvers.unregister(builtInSolvers.advection);
    restore();
    expect(world.solvers.stages).toEqual(source.solvers.stages);
  });

  const blockOf = (checkpoint, end) => checkpoint.blocks.find(({ key }) => key.endsWith(end));
  it.each([
    ['a negative amount', (c) => blockOf(c, '/gas').fields['amount/oxygen'].fill(-1)],
    ['part of a quantum', (c) => blockOf(c, '/gas').fields.energy.fill(0.5)],
    ['a short field', (c) => Object.assign(blockOf(c, '/gas').fields, { energy: new Float64Array(3) })],
    [
      'an unknown gas',
      (c) => Object.assign(blockOf(c, '/gas').fields, { 'amount/argon': new Float64Array(16) }),
    ],
    ['an unknown classification', (c) => blockOf(c, '/cells').fields.classification.fill(-9)],
    ['gas without a chunk', (c) => c.blocks.splice(c.blocks.indexOf(blockOf(c, '/cells')), 1)],
    ['a link to nowhere', (c) => Object.assign(blockOf(c, 'link/0').header.links[0].first, { x: 99 })],
    ['a bad configuration', (c) => Object.assign(blockOf(c, 'config').header, { substeps: 0 })],
    ['no ledger', (c) => Object.assign(c.header, { ledger: null })],
    ['a stray block', (c) => c.blocks.push({ key: 'zzz', fields: {} })],
  ])('is refused whole with %s', (_, damage) => {
    const world = createWorld();
    const room = addRoom(world, { count: 2, fill: { oxygen: 1 } });
    world.createPortal(room.getCell(at(0)), room.getCell(at(7)));
    const checkpoint = structuredClone(world.captureCheckpoint());
    damage(checkpoint);
    world.tick();
    const hash = world.computeStateHash();
    expectError(() => world.restoreCheckpoint(checkpoint), 'invalid-checkpoint', 'damaged');
    expect(world.computeStateHash()).toBe(hash);
  });
});

describe("a grid's checkpoint", () => {
  function setUp() {
    const world = createWorld();
    const [room, other] = [addRoom(world, { count: 2 }), addRoom(world, { fill: { nitrogen: 1 } })];
    room.addGas(at(3), { gas: 'oxygen', moles: 100 });
    world.tick();
    return { world, room, other, checkpoint: room.captureCheckpoint() };
  }

  it('rolls back that grid alone, and keeps the ledger exact', () => {
    const { world, room, other, checkpoint } = setUp();
    const onRestored = vi.fn();
    world.solvers.register('listener', { solve() {}, onRestored });
    runTicks(world, 3);
    const digest = room.computeDigest();
    const portal = world.createPortal(room.createChunk(at(2)).getCell(0), other.getCell(at(0)));
    for (const simulation of [room, other]) simulation.addGas(at(0), { gas: 'plasma', moles: 5 });
    room.restoreCheckpoint(checkpoint);
    runTicks(world, 3);
    expect([room.computeDigest(), other.getTotals().moles, world.tickCount]).toEqual([digest, 21, 7]);
    expect([portal.isAlive, onRestored.mock.calls.length]).toEqual([false, 1]);
    expectBalanced(world);
  });

  it('fits another grid of the same chunks', () => {
    const { room, other, checkpoint } = setUp();
    other.restoreCheckpoint(structuredClone(checkpoint));
    expect(other.computeDigest()).toBe(room.computeDigest());
  });

  it("is refused while recording, and is not a world's", () => {
    const { world, room, checkpoint } = setUp();
    expectError(() => world.restoreCheckpoint(checkpoint), 'incompatible-checkpoint', 'atmos-grid');
    expectError(() => room.restoreCheckpoint(world.captureCheckpoint()), 'incompatible-checkpoint');
    startRecording(world);
    expectError(() => room.restoreCheckpoint(checkpoint), 'recording');
  });
});

it('a world returns to any branch of its own history, even where an id had other chunks', () => {
  const world = createWorld();
  const start = world.captureCheckpoint();
  addRoom(world, { fill: { oxygen: 1 } });
  const [branch, hash] = [world.captureCheckpoint(), world.computeStateHash()];
  world.restoreCheckpoint(start);
  const other = addRoom(world, { size: at(8, 8, 1) });
  world.restoreCheckpoint(branch);
  expect([other.isDisposed, world.computeStateHash()]).toEqual([true, hash]);
});

it('a checkpoint whose field has another type than this world uses is refused', () => {
  const [saved, own] = ['u8', 'f32'].map((type) => {
    const room = addRoom(createWorld());
    room.chunks[0].setField(defineChunkField({ key: 'soot', type, rollback: true }), 0, 1);
    return room.world;
  });
  expectError(
    () => own.restoreCheckpoint(saved.captureCheckpoint()),
    'incompatible-checkpoint',
    /"soot".*"u8".*"f32"/,
  );
});

it('undoing a failed game command is no restore: solver data and scratch fields stay', () => {
  const room = addRoom(createWorld());
  const [queue, scratch] = [
    defineSolverData('queue', () => []),
    defineChunkField({ key: 'scratch', type: 'u8' }),
  ];
  const onRestored = vi.fn();
  room.world.solvers.register('listener', { solve() {}, onRestored });
  const fill = defineCommand({
    key: 'fill',
    apply: (names) => names.map((gas) => room.addGas(at(0), { gas, moles: 1 })),
  });
  const stack = new Stack({ members: [{ name: 'air', simulation: room.world }], commands: [fill] });
  room.getSolverData(queue).push('kept');
  room.chunks[0].setField(scratch, 0, 7);
  expectError(() => stack.apply(fill.create(['oxygen', 'xenon'])), 'unknown-gas');
  expect([room.getTotals().moles, room.getSolverData(queue), room.chunks[0].readField(scratch)[0]]).toEqual([
    0,
    ['kept'],
    7,
  ]);
  expect(onRestored).not.toHaveBeenCalled();
  expectError(
    () => new Stack({ members: [{ name: 'air', simulation: room }] }),
    'invalid-argument',
    'Pass its world',
  );
});

it('an onRestored that throws neither fails the restore nor silences the others', () => {
  const world = createWorld();
  const report = vi.spyOn(console, 'error').mockImplementation(() => undefined);
  const onRestored = vi.fn();
  world.solvers.register('bad', { solve() {}, onRestored: () => JSON.parse('') });
  world.solvers.register('good', { solve() {}, onRestored });
  world.restoreCheckpoint(world.captureCheckpoint());
  expect([onRestored.mock.calls.length, report.mock.calls]).toEqual([1, [[expect.any(SyntaxError)]]]);
  report.mockRestore();
});
