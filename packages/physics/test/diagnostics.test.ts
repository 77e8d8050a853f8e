import { describe, expect, it } from 'vitest';
import { PhysicsContext, tessellate } from '../src/index.js';
import {
  about,
  box,
  circle,
  cornersOf,
  cuboid,
  cuboidMesh,
  expectNear,
  in3D,
  p,
  run,
  sphere,
  v,
  withFloor,
} from './support.js';

function verticesOf(commands) {
  const { positions, colors } = tessellate(commands);
  expect(colors.length).toBe(positions.length);
  return Array.from({ length: positions.length / 3 }, (_, i) => v(...positions.subarray(3 * i, 3 * i + 3)));
}

function extentOf(commands) {
  const vertices = verticesOf(commands);
  return [Math.min, Math.max].map((pick) =>
    v(...['x', 'y', 'z'].map((axis) => pick(...vertices.map((at) => at[axis])))),
  );
}

function play(options) {
  const { physics, floor } = withFloor(in3D);
  if (options) physics.diagnostics.enable(options);
  const ball = physics.createBody({ shape: sphere(), position: v(0, 3), continuousCollision: 'auto' });
  const joint = physics.createJoint({ type: 'fixed', bodyB: ball, breakForce: 1 });
  ball.applyImpulse(v(0, -200));
  run(physics, 3);
  physics.query3D.raycast({ origin: v(0, 5), direction: v(0, -2) });
  expect(ball.isGrounded).toBe(true);
  return { physics, floor, ball, joint };
}

describe('events and counters', () => {
  it('are off by default, and outside the hash', () => {
    const [plain, watched] = [play().physics, play({ includeStays: true }).physics];
    watched.diagnostics.draw({ bounds: true, queries: true });
    expect([
      plain.diagnostics.isEnabled,
      plain.diagnostics.takeEvents(),
      plain.diagnostics.counters.queries,
    ]).toEqual([false, [], 0]);
    expect(watched.computeStateHash()).toBe(plain.computeStateHash());
    expect(watched.diagnostics.takeEvents().filter(({ phase }) => phase === 'stay').length).toBe(2);
  });

  it('tell what happened, in order', () => {
    const { physics, floor, ball, joint } = play({});
    const events = physics.diagnostics.takeEvents();
    expect(events).toMatchObject([
      { type: 'command', command: 'createBody', result: ball.id, frameCount: 0 },
      { type: 'command', command: 'createJoint', result: joint.id },
      { type: 'command', command: 'applyImpulse', args: { id: ball.id, linear: v(0, -200) } },
      { type: 'joint-break', joint: joint.id, frameCount: 1 },
      { type: 'contact', phase: 'enter', colliderA: floor.id, impulse: expect.closeTo(200, 0) },
      { type: 'sweep-hit', collider: ball.id, other: floor.id, time: expect.closeTo(0.75, 3) },
      {
        type: 'query',
        operation: 'raycast',
        direction: v(0, -1),
        distance: expect.closeTo(4, 1),
        isHit: true,
      },
      { type: 'probe', collider: ball.id, isHit: true, frameCount: 3 },
    ]);
    expect(events.map(({ sequence }) => sequence)).toEqual([...events.keys()]);
    expect(physics.diagnostics.takeEvents()).toEqual([]);
    expect(physics.diagnostics.counters).toMatchObject({
      ...{ colliders: 2, bodies: 1, awakeBodies: 1, sleepingBodies: 0, touchingPairs: 1, contactPoints: 1 },
      ...{ joints: 1, ticks: 3, queries: 2, queryHits: 2, sweepHits: 1, droppedEvents: 0 },
    });
  });

  it('keep the newest when the buffer is full', () => {
    const { diagnostics } = play({ capacity: 3 }).physics;
    expect([
      diagnostics.takeEvents().map(({ sequence }) => sequence),
      diagnostics.counters.droppedEvents,
    ]).toEqual([[5, 6, 7], 5]);
    expect(() => diagnostics.enable({ capacity: 0 })).toThrow(/capacity/);
  });

  it('give the worst error of a joint', () => {
    const physics = new PhysicsContext();
    const body = physics.createBody({ shape: sphere() });
    physics.createJoint({ type: 'fixed', bodyB: body });
    body.setPose({ position: v(3, 4), rotation: about(v(1), 0.5) });
    expectNear(physics.diagnostics.counters, { maxJointPositionError: 5, maxJointAngleError: 0.5 });
  });
});

describe('drawing', () => {
  it.each([
    [sphere(1), v(1, 1, 1)],
    [cuboid(2, 4, 6), v(1, 2, 3)],
    [{ type: 'capsule', radius: 1, height: 6 }, v(1, 3, 1)],
    [{ type: 'cylinder', radius: 1, height: 6 }, v(1, 3, 1)],
    [{ type: 'cone', radius: 1, height: 6 }, v(1, 3, 1)],
    [{ type: 'convex-hull', points: cornersOf(2, 4, 6) }, v(1, 2, 3)],
    [cuboidMesh(2, 4, 6), v(1, 2, 3)],
    [{ type: 'compound', parts: [-2, 2].map((x) => ({ shape: sphere(1), position: v(x) })) }, v(3, 1, 1)],
  ])('a placed, turned and scaled $type fills its bounds', (shape, { x, y, z }) => {
    const physics = new PhysicsContext();
    physics.createCollider({
      shape,
      position: v(10),
      rotation: about(v(0, 0, 1), Math.PI / 2),
      scale: v(2, 2, 2),
    });
    expectNear(
      extentOf(physics.diagnostics.draw()),
      [v(10 - 2 * y, -2 * x, -2 * z), v(10 + 2 * y, 2 * x, 2 * z)],
      1e-5,
    );
  });

  it.each([
    [circle(1), p(1, 1)],
    [box(2, 4), p(1, 2)],
    [{ type: 'capsule', radius: 1, height: 6 }, p(1, 3)],
    [{ type: 'convex-polygon', points: [p(-1, -2), p(1, -2), p(0, 2)] }, p(1, 2)],
  ])('a 2D $type is flat, or in mixed mode a prism', (shape, { x, y }) => {
    const physics = new PhysicsContext();
    physics.createCollider2D({ shape, position: p(0, 10), elevation: 3 });
    expectNear(extentOf(physics.diagnostics.draw()), [v(-x, 3, 10 - y), v(x, 3, 10 + y)], 1e-5);
    physics.applySettings({ mode: 'mixed' });
    expectNear(extentOf(physics.diagnostics.draw()), [v(-x, 2.5, 10 - y), v(x, 3.5, 10 + y)], 1e-5);
    expect(physics.diagnostics.draw({ dimension: '3d' })).toEqual([]);
  });

  it('a grid is drawn as the edges of what is solid', () => {
    const physics = new PhysicsContext();
    const voxels = physics.gridWorld.createVoxelGrid({ size: v(9, 9, 9), cellSize: 0.5 });
    voxels.fillCells(v(2, 2, 2), v(5, 3, 8), 1);
    const tiles = physics.gridWorld.createTileGrid({ size: p(2, 2), cells: [1, 1, 1, 0] });
    physics.createCollider({ shape: voxels.shape });
    physics.createCollider2D({ shape: tiles.shape });
    const [solid, flat] = ['3d', '2d'].map((dimension) => physics.diagnostics.draw({ dimension }));
    expect([solid.length, extentOf(solid), flat.length, extentOf(flat)]).toEqual([
      12,
      [v(1, 1, 1), v(3, 2, 4.5)],
      6,
      [v(), v(2, 0, 2)],
    ]);
  });

  it('shows roles, contacts, joints, motion and queries where they are', () => {
    const { physics } = withFloor(in3D);
    physics.diagnostics.enable();
    physics.createBody({ shape: cuboid(), position: v(0, 0.5) });
    const bob = physics.createBody({ shape: sphere(), position: v(5, 5), linearVelocity: v(0, 0, 3) });
    physics.createJoint({ type: 'ball-socket', bodyB: bob, anchor: v(5, 7) });
    run(physics, 45);
    physics.query3D.raycast({ origin: v(-3, 2), direction: v(0, -1) });
    const commands = physics.diagnostics.draw({
      bounds: true,
      velocities: true,
      centers: true,
      queries: true,
    });
    const of = (category, type) =>
      commands.filter((each) => each.category === category && each.type === type);
    expect(
      ['static', 'sleeping', 'dynamic', 'bounds'].map((category) => of(category, 'shape').length),
    ).toEqual([1, 1, 1, 3]);
    expectNear(extentOf(of('contact', 'ray')), [v(-0.5, 0, -0.5), v(0.5, 0.25, 0.5)], 0.002);
    expectNear(of('joint', 'line')[1], { from: bob.position, to: v(5, 7) }, 0.002);
    expectNear(of('velocity', 'ray')[0].direction.z, bob.linearVelocity.z / 10);
    expectNear(extentOf(of('query', 'ray')), [v(-3), v(-3, 2)]);
    expect([of('center', 'point').length, structuredClone(commands)]).toEqual([2, commands]);
    expect(verticesOf(commands).length).toBeGreaterThan(200);
    physics.tick();
    expect(
      physics.diagnostics.draw({ shapes: false, contacts: false, joints: false, queries: true }),
    ).toEqual([]);
  });
});
