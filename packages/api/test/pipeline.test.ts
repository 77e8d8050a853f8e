import { replay, startRecording } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { describe, expect, it, vi } from 'vitest';
import { builtInSolvers, linkFlags } from '../src/index.js';
import { addRoom, at, createWorld, runTicks, runUntilAsleep } from './rooms.js';

const namesOf = (world) => world.solvers.stages.map(({ name }) => name);
const nothing = () => {};

describe('the pipeline', () => {
  it('runs stages where they were placed, and shows them to an observer outside the hash', () => {
    const world = createWorld();
    expect(namesOf(world)).toEqual(Object.values(builtInSolvers));
    const log = [];
    world.solvers.register('last', nothing);
    world.solvers.register('first', { solve: () => log.push('solve') }, { before: builtInSolvers.advection });
    world.solvers.register('third', nothing, { after: builtInSolvers.advection });
    world.solvers.setEnabled(builtInSolvers.condensation, false);
    const hash = world.computeStateHash();
    const stop = world.solvers.onStage({
      start: (name) => log.push(name),
      end: () => log.push('|'),
    });
    expect(world.computeStateHash()).toBe(hash);
    world.tick();
    stop();
    world.tick();
    expect(log.join(' ')).toBe(
      'first solve | advection | third | explicit-gas-transport | thermodynamics | explicit-thermal-transport | gas-reactions | last | solve',
    );
  });

  it('runs solvers placed after one stage in the order of their registration', () => {
    const world = createWorld();
    for (const [name, after] of [
      ['a', 'advection'],
      ['a2', 'a'],
      ['b', 'advection'],
      ['a3', 'a'],
    ]) {
      world.solvers.register(name, nothing, { after });
    }
    expect(namesOf(world).slice(0, 6)).toEqual(['advection', 'a', 'a2', 'a3', 'b', 'explicit-gas-transport']);
  });

  it('loses stages, and gets its defaults back', () => {
    const world = createWorld();
    world.solvers.register('mine', nothing);
    world.solvers.setEnabled(builtInSolvers.gasReactions, false);
    expect([world.solvers.unregister(builtInSolvers.advection), world.solvers.unregister('none')]).toEqual([
      true,
      false,
    ]);
    world.solvers.resetToDefaults();
    expect(world.solvers.stages).toEqual(createWorld().solvers.stages);
  });

  it('wakes gas that slept while its stage was off', () => {
    const world = createWorld();
    const room = addRoom(world);
    world.solvers.setEnabled(builtInSolvers.advection, false);
    room.addGas(at(0), { gas: 'oxygen', moles: 16 });
    runUntilAsleep(world);
    expect(room.sample(at(0)).totalMoles).toBe(16);
    world.solvers.setEnabled(builtInSolvers.advection, true);
    runUntilAsleep(world);
    expect(room.sample(at(0)).totalMoles).toBeCloseTo(1, 1);
  });

  it('refuses bad registrations', () => {
    const { solvers } = createWorld();
    solvers.register('mine', nothing);
    expectError(() => solvers.register('mine', nothing), 'duplicate');
    expectError(() => solvers.register('advection', nothing), 'duplicate');
    expectError(() => solvers.register('', nothing), 'invalid-argument');
    expectError(
      () =>
        solvers.register(
          'a',
          class Fire {
            solve() {}
          },
        ),
      'invalid-argument',
      'Fire is a class',
    );
    expectError(() => solvers.register('a', async () => {}), 'invalid-argument', 'async');
    expectError(() => solvers.onStage(nothing), 'invalid-argument', 'start');
    expectError(() => solvers.register('a', {}), 'invalid-argument', 'solve');
    expectError(() => solvers.register('a', nothing, { after: 'flow' }), 'unknown-solver', '"advection"');
    expectError(() => solvers.register('a', nothing, { after: 'mine', before: 'mine' }), 'invalid-argument');
    expectError(() => solvers.register('a', nothing, { neighbors: {} }), 'invalid-argument', 'neighbors.key');
    expectError(() => solvers.setEnabled('flow', true), 'unknown-solver');
    expect(solvers.stages).toHaveLength(7);
  });

  it.each([
    ['register', (world) => world.solvers.register('late', nothing)],
    ['createChunk', (world) => world.simulations[0].createChunk(at(5))],
    ['destroy', (world) => world.simulations[0].chunks[0].destroy()],
    ['tick', (world) => world.tick()],
  ])('refuses %s inside a tick', (name, misuse) => {
    const { world } = addRoom(createWorld());
    world.solvers.register('bad', () => misuse(world));
    expectError(() => world.tick(), 'busy', name);
  });

  it('does not let an observer change the world', () => {
    const room = addRoom(createWorld());
    room.world.solvers.onStage({ end: () => room.addGas(at(0), { gas: 0, moles: 1 }) });
    const report = vi.spyOn(console, 'error').mockImplementation(() => undefined);
    room.tick();
    expect([report.mock.calls[0][0].code, room.getTotals().moles]).toEqual(['read-only', 0]);
    report.mockRestore();
  });

  it("records enablement, but neither a solver's edits nor new code", () => {
    const room = addRoom(createWorld());
    const { world } = room;
    const seen = [];
    world.solvers.register('vent', ({ isReplaying, tickCount, deltaSeconds }) => {
      room.addGas(at(0), { gas: 'oxygen', moles: 1 });
      seen.push([tickCount, deltaSeconds, isReplaying, room.isReplaying]);
    });
    const recorder = startRecording(world);
    expectError(() => world.solvers.register('late', nothing), 'recording');
    world.tick();
    world.solvers.setEnabled('vent', false);
    world.tick();
    replay(world, recorder.stop());
    expect(room.getTotals().moles).toBe(1);
    expect(seen).toEqual([
      [0, 0.05, false, false],
      [0, 0.05, true, true],
    ]);
  });

  it('tells every class solver of a restore, enabled or not, before any replayed tick', () => {
    const world = createWorld();
    const log = [];
    const solver = (name) => ({
      solve: () => log.push(`${name} runs`),
      onRestored: () => log.push(`${name} hears`),
    });
    world.solvers.register('on', solver('on'));
    world.solvers.register('off', solver('off'));
    world.solvers.setEnabled('off', false);
    const recorder = startRecording(world);
    world.tick();
    replay(world, recorder.stop());
    expect(log).toEqual(['on runs', 'on hears', 'off hears', 'on runs']);
  });
});

describe('neighbours', () => {
  /** A 4×2 room of two chunks with one wall voxel, and a 2×2 pod, joined by a gas link and a host's link. */
  function view(neighbors) {
    const world = createWorld();
    const [room, pod] = [
      addRoom(world, { size: at(2, 2, 1), count: 2 }),
      addRoom(world, { size: at(2, 2, 1) }),
    ];
    room.setClassification(at(1), 'solid');
    const portal = world.createPortal(pod.getCell(at(0)), room.getCell(at(1)), { openFraction: 0.5 });
    world.createPortal(room.getCell(at(1)), pod.getCell(at(1)), { flags: linkFlags.firstHostFlag });
    const seen = {};
    const solve = ({ topology }) => {
      const visited = [];
      topology.forEachOwnedEdge((a, i, b, j, link) => visited.push([a.getCell(i), b.getCell(j), link]));
      expect(visited).toEqual(
        topology.getOwnedEdges().map(({ first, second, link }) => [first, second, link]),
      );
      const stencil = topology.forChunk(room.chunks[0]);
      Object.assign(seen, {
        edges: [...topology.getOwnedEdges()],
        count: stencil.getNeighborCount(1),
        around: stencil.getNeighbors(1),
      });
    };
    world.solvers.register('viewer', solve, { neighbors });
    world.tick();
    return { world, room, pod, portal, seen };
  }

  it('are empty for a solver that selected none', () => {
    expect(view(undefined).seen).toEqual({ edges: [], count: 0, around: [] });
  });

  it('are the selected links alone, whatever their ends are made of', () => {
    const { room, pod, seen } = view({ key: 'gas', links: (link) => (link.flags & linkFlags.gas) !== 0 });
    const link = { first: room.getCell(at(1)), second: pod.getCell(at(0)), flags: linkFlags.all };
    expect(seen.edges).toEqual([{ first: link.first, second: link.second, link, openFraction: 0.5 }]);
    expect(seen.around).toEqual([{ cell: link.second, chunk: pod.chunks[0], index: 0, link }]);
    expect(
      view({ key: 'host', links: (other) => other.flags === linkFlags.firstHostFlag }).seen.edges,
    ).toHaveLength(1);
  });

  it('include each ordinary adjacency once, across seams too', () => {
    const { seen } = view({ key: 'all', includeCartesian: true });
    expect(new Set(seen.edges.map(({ first, second }) => JSON.stringify([first, second]))).size).toBe(
      10 + 4 + 2,
    );
    expect([seen.edges.length, seen.count]).toEqual([16, 5]);
    expect(seen.around.map(({ cell, index }) => `${cell.x},${cell.y}@${index}`).join(' ')).toBe(
      '0,0@0 2,0@0 1,1@3 0,0@0 1,0@1',
    );
  });

  it('are compiled only when the topology changes', () => {
    const links = vi.fn(() => true);
    const { world, portal, seen } = view({ key: 'all', links });
    portal.setOpenFraction(0.25);
    runTicks(world, 5);
    expect([links.mock.calls.length, seen.edges[0].openFraction]).toEqual([2, 0.25]);
    portal.destroy();
    runTicks(world, 5);
    expect([links.mock.calls.length, seen.edges.length]).toEqual([3, 1]);
  });
});
