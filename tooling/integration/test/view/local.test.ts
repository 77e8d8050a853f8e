import { Context, defineRegistry, field, reactiveField } from '@orrery/ecs';
import { Quat } from '@orrery/maths';
import { PhysicsContext } from '@orrery/physics';
import { defineSystem, Stack, Timeline } from '@orrery/runtime';
import { SandWorld } from '@orrery/sand';
import { WorldView } from '@orrery/view';
import { describe, expect, onTestFinished, test, vi } from 'vitest';

const shape = { type: 'sphere', radius: 0.5 };
const at = (x, y = 0, z = 0) => ({ x, y, z });
const TICK = 1 / 60;
const createPhysics = (options) =>
  new PhysicsContext({ environment: { gravity: at(0), gravity2D: { x: 0, y: 0 } }, ...options });
/** It moves a metre in each sixtieth of a second. */
const launch = (physics, options) => physics.createBody({ shape, linearVelocity: at(60), ...options });

function watch(world, source = world, options = {}) {
  const view = new WorldView(world);
  const log = [];
  const track = view.track(source, {
    onAppear: ({ position }) => `at ${position.y}`,
    onDisappear: ({ value }) => log.push(`gone ${value}`),
    ...options,
  });
  const frame = (seconds) => {
    world.update(seconds);
    view.update(seconds);
  };
  return { view, track, log, frame };
}

describe('poses', () => {
  test('lie between the last two ticks, and are the latest after a tick of your own', () => {
    const physics = createPhysics();
    const { id } = launch(physics, { angularVelocity: at(0, 0, 6) });
    const { view, track, frame } = watch(physics);
    frame(2.25 * TICK);
    expect(track.get(id).position.x).toBeCloseTo(1.25, 5);
    expect(track.get(id).angle).toBeCloseTo(0.125, 3);
    physics.tick();
    view.update(0);
    expect(track.get(id).position.x).toBeCloseTo(3, 5);
    view.update(0, 0.5);
    expect(track.poses[0]).toBeCloseTo(2.5, 5);
  });

  test('of an engine that ticks more slowly than its stack move evenly', () => {
    const physics = createPhysics({ tickRate: 20 });
    const { id } = launch(physics);
    const { track, frame } = watch(
      new Stack({ members: [{ name: 'physics', simulation: physics }], tickRate: 60 }),
      physics,
    );
    frame(6.5 * TICK);
    for (let i = 0; i < 9; i++) {
      const before = track.get(id).position.x;
      frame(TICK / 2);
      expect(track.get(id).position.x - before).toBeCloseTo(0.5, 5);
    }
  });

  test('jump with setPosition, between ticks or in one, but not with setRotation', () => {
    const physics = createPhysics();
    const body = launch(physics);
    const sensor = body.attach({ shape, isTrigger: true });
    const { view, track, frame } = watch(physics);
    frame(1.5 * TICK);
    body.setRotation(Quat.fromAxisAngle(at(0, 0, 1), 1));
    view.update(0);
    const item = track.get(body.id);
    expect([item.position.x, item.angle]).toEqual([expect.closeTo(0.5, 5), expect.closeTo(1, 5)]);
    body.setPosition(at(0, 7));
    view.update(0);
    expect(item.position.y).toBe(7);
    physics.onSimulate(() => body.setPosition(at(0, 9)));
    frame(TICK);
    expect([item.position.y, track.get(sensor.id).position.y]).toEqual([9, 9]);
  });

  test("of 2D bodies are in the world's axes, or flat for a 2D renderer", () => {
    const physics = createPhysics();
    launch(physics);
    const { id } = physics.createBody2D({
      shape: { type: 'circle', radius: 1 },
      position: { x: 2, y: 3 },
      rotation: 0.5,
      elevation: 4,
      layer: 2,
    });
    const view = new WorldView(physics);
    const [flat, solid] = [{ dimension: '2d' }, { layerMask: 4 }].map((options) =>
      view.track(physics.poseSource(options)),
    );
    view.update(0);
    expect([flat.items.length, solid.items.length]).toEqual([1, 1]);
    expect([...flat.poses.subarray(0, 3), flat.get(id).angle]).toEqual([2, 3, 0, expect.closeTo(0.5, 6)]);
    expect([...solid.poses.subarray(0, 3)]).toEqual([2, 4, 3]);
    expect(Quat.rotate(solid.get(id).rotation, at(1)).z).toBeCloseTo(Math.sin(0.5), 6);
  });

  test('of sand bodies are interpolated, and jump when they are set', () => {
    const sand = new SandWorld();
    const body = sand.createBody({
      x: 0,
      y: 0,
      width: 2,
      height: 2,
      gravityScale: 0,
      velocity: { x: 60, y: 0 },
      walkSpeed: 60,
    });
    const { track, frame } = watch(sand);
    frame(2.5 * TICK);
    expect(track.get(body.id).position.x).toBeCloseTo(1.5, 6);
    body.set({ y: 20 });
    frame(TICK);
    expect(track.get(body.id).position.y).toBe(20);
  });

  test('of entities come from their fields, and jump beyond teleportDistance', () => {
    const registry = defineRegistry({
      place: field({ y: 'f32', x: 'f32' }),
      turn: reactiveField('f64'),
      name: field('string'),
    });
    const ecs = new Context({ registry });
    const entity = ecs.createEntity({ place: { x: 0, y: 5 }, turn: 3 });
    const group = ecs.createGroup({ include: [registry.place, registry.turn] });
    const tick = (_, { tickCount }) => {
      ecs.getRef(entity, registry.place).x += tickCount === 0 ? 1 : 100;
      ecs.set(entity, registry.turn, -3.1);
    };
    const stack = new Stack({
      members: [{ name: 'ecs', simulation: ecs }, defineSystem({ key: 'move', version: 1, state: {}, tick })],
    });
    const source = group.poseSource({ position: registry.place, rotation: registry.turn });
    const { track, frame } = watch(stack, source, { teleportDistance: 10 });
    frame(1.5 * TICK);
    const { position, angle } = track.get(entity);
    expect([position.x, position.y, angle]).toEqual([expect.closeTo(0.5), 5, expect.closeTo(Math.PI - 0.05)]);
    frame(TICK);
    expect(position.x).toBe(101);
    expect(() => group.poseSource({ position: registry.turn })).toThrow('which turn is not');
    expect(() => ecs.createGroup().poseSource({ position: registry.place })).toThrow('Include it');
  });
});

describe('appearances', () => {
  test('tell a rewound body from the one that takes its id, and skip one that no frame saw', () => {
    const physics = createPhysics();
    const { view, track, log } = watch(physics);
    const before = physics.captureCheckpoint();
    const { id } = launch(physics, { position: at(0, 1) });
    view.update(0);
    const rocket = track.get(id);
    physics.restoreCheckpoint(before);
    expect(launch(physics, { position: at(0, 2) }).id).toBe(id);
    launch(physics, { position: at(0, 3) }).destroy();
    view.update(0);
    expect([log, track.items.map(({ value }) => value)]).toEqual([['gone at 1'], ['at 2']]);
    expect([rocket.index, rocket.position.y]).toEqual([-1, 1]);
    physics.getBody(id).deactivate();
    view.update(0);
    physics.getBody(id).activate();
    view.update(0);
    view.dispose();
    expect(log).toEqual(['gone at 1', 'gone at 2', 'gone at 2']);
  });

  test('notice a body that leaves the domain, is destroyed by a listener, or changes its layer', () => {
    const physics = createPhysics();
    launch(physics, { position: at(2 ** 20 - 1.5, 1) });
    const [bullet, other] = [2, 9].map((y) => launch(physics, { position: at(0, y) }));
    physics.createCollider({ shape, position: at(4.5, 2), layer: 1 });
    physics.onContact('enter', () => bullet.destroy());
    const { log, frame } = watch(physics, physics.poseSource({ layerMask: 1 }));
    for (let i = 0; i < 6; i++) frame(TICK);
    expect(log).toEqual(['gone at 1', 'gone at 2']);
    other.configure({ layer: 1 });
    frame(0);
    expect(log.at(-1)).toBe('gone at 9');
  });

  test('follow a timeline, which shows exactly the tick that it is at', async () => {
    const physics = createPhysics();
    const timeline = new Timeline(physics);
    const { view, track, log, frame } = watch(physics);
    const { id } = launch(physics);
    frame(5.5 * TICK);
    launch(physics, { position: at(0, 4) });
    frame(5 * TICK);
    await timeline.seek({ tickCount: 3 });
    view.update(TICK);
    expect([log, track.get(id).position.x]).toEqual([['gone at 4'], expect.closeTo(3, 5)]);
    timeline.createBranch();
    physics.getBody(id).setLinearVelocity(at(-60));
    frame(7 * TICK);
    await timeline.selectBranch('main');
    view.update(TICK);
    expect([track.items.length, track.get(id).position.x]).toEqual([2, expect.closeTo(10, 5)]);
  });

  test('stay balanced when a listener throws, refuses or disposes', () => {
    const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
    onTestFinished(() => logged.mockRestore());
    const physics = createPhysics();
    const ids = [0, 1, 2, 3, 4].map((y) => launch(physics, { position: at(0, y) }).id);
    const { view, track, log } = watch(physics, physics, {
      filter: (id) => id !== ids[0],
      onAppear({ position: { y } }) {
        if (y === 1) throw new Error('no model');
        if (y === 3) track.dispose();
        return y;
      },
    });
    view.update(0);
    view.update(0);
    expect([log.toSorted(), track.items]).toEqual([['gone 2', 'gone 3'], []]);
    expect(logged.mock.calls).toEqual([[new Error('no model')]]);
  });
});

test("a client's picture waits while it is in the middle of a rollback, and then smooths a turn", () => {
  const physics = createPhysics();
  const body = launch(physics);
  const view = new WorldView({ simulation: physics, alpha: 1 }, { smoothingSeconds: 1 });
  const track = view.track(physics);
  const confirmed = physics.captureCheckpoint();
  physics.tick();
  physics.tick();
  view.update(TICK);
  const item = track.get(body.id);
  physics.restoreCheckpoint(confirmed);
  body.setAngularVelocity(at(0, 0, 6));
  body.setLinearVelocity(at(0));
  physics.tick();
  view.update(TICK);
  expect([item.position.x, item.angle]).toEqual([expect.closeTo(2, 5), 0]);
  physics.tick();
  view.update(Math.LN2);
  expect([item.position.x, item.angle]).toEqual([expect.closeTo(1, 5), expect.closeTo(0.1, 3)]);
});

test('a steady frame allocates nothing for its objects, and viewing changes no hash', () => {
  const registry = defineRegistry({ position: field('vec3'), turn: field('f64') });
  const [physics, ecs] = [createPhysics(), new Context({ registry })];
  const stack = new Stack({
    members: Object.entries({ physics, ecs }).map(([name, simulation]) => ({ name, simulation })),
  });
  for (let i = 0; i < 200; i++) {
    launch(physics, { position: at(0, 2 * i) });
    ecs.createEntity({ position: at(i + 0.5), turn: i / 7 });
  }
  stack.update(1.5 * TICK);
  const hash = stack.computeStateHash();
  const view = new WorldView(stack);
  view.track(physics);
  view.track(
    ecs
      .createGroup({ include: Object.values(registry) })
      .poseSource({ position: registry.position, rotation: registry.turn }),
  );
  const bytesAFrame = Array.from({ length: 40 }, () => {
    const before = process.memoryUsage().heapUsed;
    for (let i = 0; i < 200; i++) view.update(TICK);
    return (process.memoryUsage().heapUsed - before) / 200;
  });
  // The early rounds are unoptimised, and a collection makes a round negative.
  expect(Math.min(...bytesAFrame.filter((bytes) => bytes >= 0))).toBeLessThan(100);
  expect(stack.computeStateHash()).toBe(hash);
});

test('mistakes are named', () => {
  const physics = createPhysics();
  const view = new WorldView(new Stack({ members: [{ name: 'physics', simulation: physics }] }));
  expect(() => new WorldView(physics)).toThrow('View the stack');
  expect(() => new WorldView(undefined)).toThrow('a stack, an engine or a client');
  expect(() => view.track(createPhysics())).toThrow('not part of the world');
  expect(() => view.track([])).toThrow('a physics context');
  expect(() => view.track(physics, { appear() {} })).toThrow('appear');
  expect(() => view.update()).toThrow('deltaSeconds');
  view.dispose();
  expect(() => view.update(0)).toThrow('disposed');
});
