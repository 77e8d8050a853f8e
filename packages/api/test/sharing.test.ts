import { replay, startRecording } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { describe, expect, it, vi } from 'vitest';
import { declareDependencies, defineService, defineSolverData, optional } from '../src/index.js';
import { addRoom, at, createWorld, gases } from './rooms.js';

const events = defineService('events');

class Exposure {
  solve() {}
}

const needing = (declarations) => ({ dependencies: declareDependencies(declarations), solve() {} });

describe('services', () => {
  it('are found by their very token, survive a restore, and are never disposed', () => {
    const world = createWorld();
    const checkpoint = world.captureCheckpoint();
    const bus = { dispose: vi.fn() };
    world.services.register(events, bus);
    world.restoreCheckpoint(checkpoint);
    expect([world.services.require(events), world.services.get(defineService('events'))]).toEqual([
      bus,
      undefined,
    ]);
    expectError(() => world.services.register(events, {}), 'duplicate');
    expectError(() => world.services.require(Exposure), 'unknown-service', '"Exposure"');
    world.dispose();
    expect(bus.dispose).not.toHaveBeenCalled();
  });

  it.each(['register', 'unregister'])('cannot %s during a tick, a recording or a replay', (method) => {
    const world = createWorld();
    const change = () => world.services[method](events, {});
    const refusals = [];
    const attempt = () => {
      try {
        change();
      } catch ({ code }) {
        refusals.push(code);
      }
    };
    world.solvers.register('meddler', { solve: attempt, onRestored: attempt });
    world.tick();
    const recorder = startRecording(world);
    attempt();
    replay(world, recorder.stop());
    expect(refusals).toEqual(['busy', 'recording', 'recording']);
  });
});

describe('a dependency', () => {
  it('is empty until the first tick, and then the service before any solver', () => {
    const world = createWorld();
    const [consumer, service] = [needing({ exposure: Exposure }), new Exposure()];
    world.solvers.register('consumer', consumer);
    world.solvers.register('producer', new Exposure());
    world.services.register(Exposure, service);
    expect(consumer.dependencies.exposure).toBeUndefined();
    world.tick();
    expect(consumer.dependencies.exposure).toBe(service);
  });

  it('may be a subclass, a disabled solver, one under two names, or one that provides a token', () => {
    const world = createWorld();
    const producer = Object.assign(new (class extends Exposure {})(), { provides: [events] });
    const consumer = needing({ exposure: Exposure, events });
    world.solvers.register('consumer', consumer);
    for (const name of ['one', 'two']) {
      world.solvers.register(name, producer);
      world.solvers.setEnabled(name, false);
    }
    world.solvers.resolveDependencies();
    expect(consumer.dependencies.exposure).toBe(producer);
    expect(consumer.dependencies.events).toBe(producer);
  });

  it('is never the solver itself', () => {
    const world = createWorld();
    const solver = Object.assign(new Exposure(), needing({ peer: optional(Exposure) }));
    world.solvers.register('self', solver);
    world.tick();
    expect(solver.dependencies).toStrictEqual({ peer: undefined });
  });

  it('that is missing or ambiguous refuses the tick, leaves the world untouched, and is retried', () => {
    const room = addRoom(createWorld());
    const { world } = room;
    const consumer = needing({ exposure: Exposure });
    world.createPortal(room.getCell(at(0)), room.getCell(at(3)));
    world.solvers.register('consumer', consumer);
    const hash = world.computeStateHash();
    expectError(() => world.tick(), 'missing-dependency', /"consumer".*"Exposure"/);
    expectError(() => world.solvers.resolveDependencies(), 'missing-dependency');
    expect(world.computeStateHash()).toBe(hash);
    const chosen = new Exposure();
    world.solvers.register('one', chosen);
    world.solvers.register('two', new Exposure());
    expectError(() => world.tick(), 'ambiguous', '2 solvers');
    world.services.register(Exposure, chosen);
    world.tick();
    expect([world.tickCount, consumer.dependencies.exposure === chosen]).toEqual([1, true]);
  });

  it('that is optional follows services and solvers as they come and go', () => {
    const world = createWorld();
    const consumer = needing({ events: optional(events), exposure: optional(Exposure) });
    world.solvers.register('consumer', consumer);
    const present = (change) => {
      change();
      world.tick();
      return Object.values(consumer.dependencies).map(Boolean);
    };
    expect(present(() => world.services.register(events, {}))).toEqual([true, false]);
    expect(present(() => world.solvers.register('producer', new Exposure()))).toEqual([true, true]);
    expect(present(() => world.services.unregister(events))).toEqual([false, true]);
    expect(present(() => world.solvers.unregister('producer'))).toEqual([false, false]);
  });

  it('of a disabled solver waits until that is enabled', () => {
    const world = createWorld();
    world.solvers.register('consumer', needing({ events }));
    world.solvers.setEnabled('consumer', false);
    world.tick();
    world.solvers.setEnabled('consumer', true);
    expectError(() => world.tick(), 'missing-dependency');
  });
});

describe('solver data', () => {
  const queue = defineSolverData('queue', () => []);

  it('is one value for each key and simulation, outside the hash', () => {
    const world = createWorld();
    const [a, b] = [addRoom(world), addRoom(world)];
    const hash = world.computeStateHash();
    a.getSolverData(queue).push(1);
    const twin = defineSolverData('queue', () => []);
    expect([a.getSolverData(queue), b.getSolverData(queue), a.getSolverData(twin)]).toEqual([[1], [], []]);
    expect(world.computeStateHash()).toBe(hash);
  });

  it.each([
    ['a tick', true, (world) => world.tick()],
    ['removing a solver', true, (world) => world.solvers.unregister('advection')],
    ['a reset of the pipeline', true, (world) => world.solvers.resetToDefaults()],
    ['a restore', false, (world) => world.restoreCheckpoint(world.captureCheckpoint())],
    ['a change of configuration', false, (world) => world.setConfig({ gases, substeps: 2 })],
  ])('after %s is kept: %s', (_, isKept, change) => {
    const room = addRoom(createWorld());
    const value = Object.assign(room.getSolverData(queue), { dispose: vi.fn() });
    change(room.world);
    expect([room.getSolverData(queue) === value, value.dispose.mock.calls]).toEqual([isKept, []]);
  });

  it("is built from the tick's own configuration", () => {
    const room = addRoom(createWorld({ substeps: 4 }));
    const substeps = defineSolverData('substeps', ({ config }) => config.substeps);
    const seen = [];
    room.world.solvers.register('reader', ({ world }) => {
      world.setConfig({ gases, substeps: 7 });
      seen.push(room.getSolverData(substeps));
    });
    room.tick();
    room.tick();
    expect(seen).toEqual([4, 7]);
  });

  it('may read other keys, but not in a cycle', () => {
    const room = addRoom(createWorld());
    const wrapper = defineSolverData('wrapper', (simulation) => [simulation.getSolverData(queue)]);
    const hen = defineSolverData('hen', (simulation) => simulation.getSolverData(egg));
    const egg = defineSolverData('egg', (simulation) => simulation.getSolverData(hen));
    expect(room.getSolverData(wrapper)[0]).toBe(room.getSolverData(queue));
    expectError(() => room.getSolverData(hen), 'cycle', '"hen" needs "egg" needs "hen"');
  });

  it('caches nothing when its factory throws, returns null or tries to change the world', () => {
    const room = addRoom(createWorld());
    const attempts = [() => JSON.parse(''), () => null, () => room.createChunk(at(1)), () => 'fine'];
    const key = defineSolverData('flaky', () => attempts.shift()());
    expect(() => room.getSolverData(key)).toThrow(SyntaxError);
    expectError(() => room.getSolverData(key), 'invalid-argument', 'null');
    expectError(() => room.getSolverData(key), 'read-only');
    expect([room.getSolverData(key), room.chunks.length]).toEqual(['fine', 1]);
  });
});
