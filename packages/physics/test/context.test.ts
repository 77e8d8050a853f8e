import { startRecording } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { GridWorld, HitList, PhysicsContext } from '../src/index.js';
import {
  about,
  box,
  circle,
  cuboid,
  cuboidMesh,
  dimensions,
  expectNear,
  in3D,
  p,
  run,
  sphere,
  v,
  WEIGHTLESS,
  withFloor,
} from './support.js';

function lively(physics = new PhysicsContext()) {
  physics.createCollider({ shape: cuboid(9, 1, 9) });
  for (let i = 0; i < 5; i++)
    physics.createBody({ shape: cuboid(), position: v(0.3 * i, 1.2 + 1.3 * i, 0.1 * i) });
  return physics;
}

describe('phases and the clock', () => {
  it('hooks run in order, and a tick is both halves', () => {
    const [split, whole] = [lively(), lively()];
    const log = [];
    for (const name of ['Simulate', 'LateSimulate', 'Visualize', 'LateVisualize']) {
      split[`on${name}`](() => log.push(`${name} ${split.frameCount}`));
    }
    split.simulate();
    expect([split.frameCount, split.tickCount, split.totalSeconds]).toEqual([1, 0, 1 / 60]);
    expectError(() => split.simulate(), 'busy');
    expectError(() => split.getBody(split.getColliderIds()[1]).setMotionType('static'), 'busy');
    split.lateSimulate();
    expectError(() => split.lateSimulate(), 'not-open');
    split.visualize();
    split.lateVisualize();
    whole.tick();
    expect(log).toEqual(['Simulate 1', 'LateSimulate 1', 'Visualize 1', 'LateVisualize 1']);
    expect(split.computeStateHash()).toBe(whole.computeStateHash());
  });

  it('a force from a simulate hook acts in the same tick', () => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const ball = physics.createBody({ shape: sphere() });
    const stop = physics.onSimulate(() => ball.applyForce(v(60)));
    physics.tick();
    stop();
    physics.tick();
    expectNear(ball.linearVelocity, v(1));
  });

  it('a simulate hook that throws faults the world', () => {
    const physics = lively();
    physics.onSimulate(() => physics.tick());
    expectError(() => physics.simulate(), 'busy');
    expectError(() => physics.lateSimulate(), 'faulted');
  });

  it('presentation cannot change the state', () => {
    const physics = lively();
    const [hash, saved] = [physics.computeStateHash(), physics.captureCheckpoint()];
    const changes = [
      () => physics.createBody({ shape: sphere() }),
      () => physics.tick(),
      () => physics.reset(),
      () => physics.restoreCheckpoint(saved),
    ];
    for (const change of changes) {
      const stop = physics.onLateVisualize(change);
      expectError(() => physics.lateVisualize(), 'busy');
      stop();
    }
    expect(physics.computeStateHash()).toBe(hash);
  });

  it('time adds up across rates, and the rate is restored', () => {
    const physics = new PhysicsContext({ tickRate: 32 });
    const ball = physics.createBody({ shape: sphere() });
    run(physics, 32);
    const saved = physics.captureCheckpoint();
    physics.setTickRate(100);
    run(physics, 100);
    expect([physics.totalSeconds, physics.deltaSeconds, physics.info.tickRate]).toEqual([2, 0.01, 100]);
    expectNear(ball.position.y, -19.6);
    physics.restoreCheckpoint(saved);
    expect([physics.totalSeconds, physics.tickRate]).toEqual([1, 32]);
    expectError(() => physics.setTickRate(0.5), 'invalid-argument');
  });

  it('the loop gives the same ticks at 30, 60 and 144 frames a second', () => {
    const hashes = [30, 60, 144].map((frameRate) => {
      const physics = lively();
      for (let frame = 0; frame < 2 * frameRate; frame++) physics.update(1 / frameRate);
      return [physics.tickCount, physics.computeStateHash()];
    });
    expect(hashes).toEqual(Array(3).fill([120, hashes[0][1]]));
  });

  it('2D and 3D share a clock and never touch, and a mode pauses the other', () => {
    const { physics } = withFloor(in3D);
    const ball = physics.createBody({ shape: sphere(), position: v(0, 0.5) });
    const disc = physics.createBody2D({ shape: circle(), position: p(0, 0.5) });
    run(physics, 60);
    expectNear([ball.position.y, disc.position.y], [0.5, -4.4], 0.001);
    expect([physics.getBody(disc.id), physics.getColliderIds('2d')]).toEqual([undefined, [disc.id]]);
    physics.applySettings({ mode: '3d' });
    run(physics, 60);
    expectNear(disc.position.y, -4.4);
    expectError(() => physics.createBody2D({ shape: circle() }), 'wrong-mode');
    physics.applySettings({ mode: 'both' });
    run(physics, 60);
    expectNear(disc.position.y, -19.1);
  });

  it('new gravity wakes sleepers', () => {
    const { physics } = withFloor(in3D);
    const ball = physics.createBody({ shape: sphere(), position: v(0, 0.5) });
    run(physics, 60);
    physics.applyEnvironment({ gravity: v(0, 2) });
    run(physics, 60);
    expectNear(ball.position.y, 1.5, 0.05);
  });
});

it('disposing frees the memory, and whatever needs it then says so', () => {
  const physics = lively();
  const body = physics.createBody({ shape: sphere() });
  const joint = physics.createJoint({ type: 'fixed', bodyB: body });
  physics.dispose();
  expect([physics.memoryBytes, body.isAlive, joint.isAlive]).toEqual([0, false, false]);
  for (const use of [
    () => body.position,
    () => joint.force,
    () => physics.identityOf(body.id),
    () => physics.readPoses([body.id], Array(7)),
    () => physics.query3D.raycast({ origin: v(), direction: v(1) }),
    () => physics.diagnostics.counters,
    () => physics.visualize(),
    () => physics.reset(),
  ])
    expectError(use, 'disposed');
});

describe('the grid world', () => {
  it('belongs to one context at a time, and is disposed only when owned', () => {
    const gridWorld = new GridWorld();
    const grid = gridWorld.createVoxelGrid({ size: v(2, 1, 2), cellSize: 0.5, cells: [1, 0, 0, 9] });
    const first = new PhysicsContext({ gridWorld });
    expectError(() => new PhysicsContext({ gridWorld }), 'in-use');
    expectError(() => gridWorld.dispose(), 'in-use');
    first.dispose();
    grid.setCell(v(1, 0, 0), 4);
    const second = new PhysicsContext({ gridWorld, takeOwnership: true });
    second.createCollider({ shape: grid.shape });
    expect(second.query3D.raycast({ origin: v(0.7, 3, 0.2), direction: v(0, -1) })).toMatchObject({
      distance: 2.5,
      part: 1,
    });
    expectError(() => grid.destroy(), 'in-use');
    second.dispose();
    expectError(() => grid.getCells(), 'disposed');
    const own = new PhysicsContext();
    own[Symbol.dispose]();
    expect([gridWorld.isDisposed, own.gridWorld.isDisposed]).toEqual([true, true]);
  });

  it('survives a reset, after which the context equals a new one', () => {
    const [used, fresh] = [lively(), new PhysicsContext()];
    const [grid] = [used, fresh].map((physics) =>
      physics.gridWorld.createTileGrid({ size: p(2, 1), cells: [3, 0] }),
    );
    const ground = used.createCollider2D({ shape: grid.shape });
    run(used, 50);
    used.reset();
    expect([ground.isAlive, grid.getCell(p(0, 0)), used.colliderCount]).toEqual([false, 3, 0]);
    expect(used.query3D.overlap({ shape: sphere(50), position: v() })).toBeUndefined();
    for (const physics of [used, fresh]) run(lively(physics), 50);
    expect(used.computeStateHash()).toBe(fresh.computeStateHash());
    startRecording(used);
    expectError(() => used.reset(), 'recording');
  });

  it('refuses bad cells and sizes', () => {
    const { gridWorld } = new PhysicsContext();
    const grid = gridWorld.createTileGrid({ size: p(2, 2) });
    expectError(() => grid.setCell(p(2, 0), 1), 'invalid-argument', 'cell.x');
    expectError(() => grid.setCells([0, 1, 256, 0]), 'invalid-argument', 'cells[2]');
    expectError(() => grid.setCells([1]), 'invalid-argument', '4 numbers');
    expectError(() => gridWorld.createVoxelGrid({ size: v(1e4, 1e4, 1e4) }), 'limit-exceeded');
    expect([...grid.getCells(), gridWorld.getVoxelGrid(grid.id)]).toEqual([0, 0, 0, 0, undefined]);
    grid.destroy();
    expectError(() => grid.size, 'stale-handle');
  });
});

describe('handles', () => {
  it('a dead one throws a named error from everything, and the hash stays', () => {
    const physics = lively();
    const dead = physics.createBody({ shape: sphere() });
    dead.destroy();
    const heir = physics.createBody({ shape: sphere() });
    const hash = physics.computeStateHash();
    const prototypes = [Object.getPrototypeOf(dead), Object.getPrototypeOf(Object.getPrototypeOf(dead))];
    const names = prototypes
      .flatMap(Object.getOwnPropertyNames)
      .filter((name) => !/constructor|isAlive|dimension|^id(entity)?$/.test(name));
    const argumentOf = { setParent: heir, configure: {}, moveTo: {} };
    for (const name of names) expectError(() => dead[name](argumentOf[name]), 'stale-handle');
    expect([names.length > 40, physics.getBody(dead.id), physics.computeStateHash()]).toEqual([
      true,
      undefined,
      hash,
    ]);
    expectError(() => heir.setParent(new PhysicsContext().createBody({ shape: sphere() })), 'foreign-handle');
    expectError(() => heir.setParent(heir), 'cycle');
  });

  it('results are never overwritten by later calls', () => {
    const physics = new PhysicsContext();
    const ball = physics.createBody({ shape: sphere(), linearVelocity: v(1) });
    const ray = { origin: v(0, 5), direction: v(0, -1) };
    const read = () => [
      ball.position,
      ball.rotation,
      ball.linearVelocity,
      physics.query3D.raycast(ray),
      [...physics.query3D.raycastAll(ray)],
    ];
    const results = read();
    const copy = structuredClone(results);
    run(physics, 10, read);
    expect(results).toEqual(copy);
    results[0].x = 99;
    expect(ball.position.x).toBeLessThan(1);
  });

  it('they, and hit lists, stay right while memory grows', () => {
    const physics = new PhysicsContext();
    const first = physics.createBody({ shape: cuboidMesh(), position: v(1, 2, 3) });
    const hits = physics.query3D.raycastAll({ origin: v(1, 9, 3), direction: v(0, -1) });
    const before = physics.memoryBytes;
    for (let i = 0; i < 5000; i++) physics.createBody({ shape: sphere(), position: v(2 * i, -9) });
    expect(physics.memoryBytes).toBeGreaterThan(10 * before);
    expect([first.position, hits.at(0).distance]).toEqual([v(1, 2, 3), 6.5]);
  });

  it('100,000 cycles of creating and destroying keep memory flat', () => {
    const { physics } = withFloor(in3D);
    const sizes = [];
    for (let cycle = 1; cycle <= 100_000; cycle++) {
      const ball = physics.createBody({
        shape: cycle % 10 ? cuboid() : sphere(0.5 + cycle / 1e6),
        position: v(0, 0.5),
      });
      if (cycle % 50 === 0) physics.tick();
      ball.destroy();
      if (cycle % 20_000 === 0)
        sizes.push([physics.memoryBytes, JSON.stringify(physics.captureCheckpoint().header).length]);
    }
    expectNear(sizes, Array(5).fill(sizes[0]), 4);
  });

  it('a pooled body keeps its id and properties, and comes back at rest', () => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const bullet = physics.createBody({ shape: sphere(), linearVelocity: v(9), mass: 4, layer: 2 });
    const find = () => physics.query3D.overlap({ shape: sphere(99), position: v() })?.collider;
    bullet.deactivate();
    physics.applySettings({ substeps: 2 });
    physics.tick();
    expect(find()).toBeUndefined();
    expectError(() => bullet.applyImpulse(v(1)), 'inactive');
    expectError(() => bullet.setMotionType('static'), 'inactive');
    bullet.activate({ position: v(5) });
    physics.tick();
    expect([find(), bullet.position, bullet.mass, bullet.layer]).toEqual([bullet.id, v(5), 4, 2]);
  });

  it('each role allows only its own kind of motion', () => {
    const physics = new PhysicsContext();
    const body = physics.createBody({ shape: sphere(), motionType: 'kinematic', linearVelocity: v(3) });
    body.applyImpulse(v(50));
    run(physics, 60);
    expectNear(body.position, v(3));
    body.setMotionType('dynamic');
    expect(body.linearVelocity).toEqual(v(3));
    expectError(() => body.moveTo({ position: v() }), 'wrong-motion-type');
    body.setMotionType('static');
    expectError(() => body.setLinearVelocity(v(1)), 'wrong-motion-type');
    run(physics, 5);
    expectNear([body.position, body.linearVelocity], [v(3), v()]);
    expect(body.isStatic).toBe(true);
  });

  it('rotations are normalised at any scale, and planar ones wrap', () => {
    const physics = new PhysicsContext();
    const turned = (rotation) => physics.createBody({ shape: sphere(), rotation }).rotation;
    for (const s of [1e300, 1e-300])
      expect(turned({ x: s, y: s, z: s, w: s })).toEqual({ x: 0.5, y: 0.5, z: 0.5, w: 0.5 });
    expect(turned({ x: 0, y: 0, z: 0, w: 0 })).toEqual({ x: 0, y: 0, z: 0, w: 1 });
    const once = turned(about(v(1, 2, 3), 1));
    expect(turned(once)).toEqual(once);
    const wheel = physics.createBody2D({ shape: box(), rotation: 0.5 + 40 * Math.PI, angularVelocity: 4 });
    expectNear(wheel.rotation, 0.5);
    run(physics, 60);
    expectNear(wheel.rotation, 4.5 - 2 * Math.PI);
    wheel.setRotation(Math.PI);
    expectNear(wheel.rotation, -Math.PI);
  });

  it.each(dimensions)('points convert through pose and scale in $name', ({ at, turn, block, body }) => {
    const options = { position: at(1, 2), rotation: turn(Math.PI / 2), scale: { ...block(2).size, y: 3 } };
    const scaled = body(new PhysicsContext(), { shape: block(), ...options });
    expectNear(scaled.getWorldPoint(at(1, 1)), at(-2, 4));
    expectNear(scaled.getLocalPoint(at(-2, 4)), at(1, 1));
    expect(scaled.getWorldPoint(at(1e6, 0))).toBeUndefined();
  });

  it.each([
    [{ position: v(2 ** 20 + 1) }, 'invalid-argument', 'position.x'],
    [{ position: [1, 2, 3] }, 'invalid-argument', '{ x, y, z }'],
    [{ position: v(1n) }, 'invalid-argument', 'toNumber'],
    [{ linearVelocity: v(0, Number.NaN) }, 'invalid-argument', 'linearVelocity.y'],
    [{ mass: 0 }, 'invalid-argument', 'mass'],
    [{ mass: 1, density: 1 }, 'invalid-argument', 'not both'],
    [{ density: 2 ** 30, scale: v(9, 9, 9) }, 'invalid-mass', 'would weigh'],
    [{ scale: v(1, 0, 1) }, 'invalid-scale', 'scale.y'],
    [{ scale: v(1e-6, 1, 1) }, 'invalid-scale', 'below'],
    [
      {
        scale: v(2, 1, 1),
        shape: { type: 'compound', parts: [{ shape: cuboid(), rotation: about(v(0, 1), 0.5) }] },
      },
      'invalid-scale',
      'sheared',
    ],
    [{ frozenAxes: ['w'] }, 'invalid-argument', '"rotation-x"'],
    [{ layer: 32 }, 'invalid-argument', 'layer'],
    [{ velocity: v() }, 'invalid-argument', '"linearVelocity"'],
    [{ shape: { type: 'voxel-grid', grid: 5 }, motionType: 'static' }, 'unknown-grid', '5'],
    [{ agent: {} }, 'invalid-argument', 'FixedTransform'],
  ])('createBody refuses mistake %#, and changes nothing', (options, code, words) => {
    const physics = new PhysicsContext();
    const hash = physics.computeStateHash();
    expectError(() => physics.createBody({ shape: cuboid(), ...options }), code, words);
    expect(physics.computeStateHash()).toBe(hash);
  });
});

describe.each(dimensions)('queries in $name', (space) => {
  const { at, ball, body, collider } = space;
  const along = (y) => ({ origin: at(-5, y), direction: at(2, 0) });

  it('are right straight after a create, a move, a destroy and a restore', () => {
    const physics = new PhysicsContext();
    const distances = () => [0, 300].map((y) => space.query(physics).raycast(along(y))?.distance);
    const target = body(physics, { shape: ball() });
    expect(distances()).toEqual([4.5, undefined]);
    const saved = physics.captureCheckpoint();
    target.setPosition(at(1, 300));
    expect(distances()).toEqual([undefined, 5.5]);
    physics.restoreCheckpoint(saved);
    expect(distances()).toEqual([4.5, undefined]);
    target.destroy();
    expect(distances()).toEqual([undefined, undefined]);
    physics.restoreCheckpoint(saved);
    expect(distances()).toEqual([4.5, undefined]);
  });

  it("filter by the caller's choices alone, and fill the caller's buffers", () => {
    const physics = new PhysicsContext();
    const query = space.query(physics);
    const zone = collider(physics, { shape: ball(), isTrigger: true });
    const [a, b] = [1, 2].map((layer) =>
      body(physics, { shape: ball(), position: at(2, 0), layer, ignoredLayerMask: -1 }),
    );
    const first = (filter) => query.raycast({ ...along(0), ...filter })?.collider;
    const filters = [
      {},
      { includeTriggers: true },
      { exclude: a.id },
      { layerMask: 4 },
      { maxDistance: 6.4 },
      { maxDistance: Infinity },
    ];
    expect(filters.map(first)).toEqual([a.id, zone.id, b.id, b.id, undefined, a.id]);

    const hits = new HitList();
    const rays = [along(0), along(9), along(0.1)];
    const counts = () => rays.map((_, i) => hits.countOf(i));
    expect([query.raycastBatch(rays, hits) === hits, counts()]).toEqual([true, [1, 0, 1]]);
    const sweeps = rays.map(({ origin, direction }) => ({ shape: ball(), position: origin, direction }));
    query.sweepBatch(sweeps, hits, { all: true });
    expect([counts(), hits.startOf(2), hits.at(4)]).toEqual([[2, 0, 2], 2, undefined]);
    const out = hits.at(0);
    const { point } = out;
    expect([
      query.raycast({ origin: at(2, 0), direction: at(0, 1) }, out) === out,
      out.point === point,
    ]).toEqual([true, true]);
    expect(out).toEqual({ collider: a.id, distance: 0, part: 0, point: at(2, 0), normal: at(0, -1) });
    expectError(
      () => query.raycast({ origin: at(0, 0), direction: at(0, 0) }),
      'invalid-argument',
      'direction',
    );
    expectError(() => query.raycastAll(along(0), []), 'invalid-argument', 'HitList');
  });

  it('bodies can be pushed and destroyed while looping over hits', () => {
    const physics = new PhysicsContext();
    const row = Array.from({ length: 40 }, (_, i) =>
      body(physics, { shape: ball(), position: at(2 * i, 0) }),
    );
    for (const [i, hit] of [...space.query(physics).raycastAll(along(0))].entries()) {
      if (i % 2) space.get(physics, hit.collider).destroy();
      else space.get(physics, hit.collider).applyImpulse(at(0, 1), hit.point);
    }
    expect(row.map((one) => one.isAlive && one.linearVelocity.y)).toEqual(
      row.map((_, i) => (i % 2 ? false : 1)),
    );
  });
});
