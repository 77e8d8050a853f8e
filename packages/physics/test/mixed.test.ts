import { FixedTransform, FixedVec3 } from '@orrery/fixed-point';
import { describe, expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import { box, circle, cuboid, cuboidMesh, expectNear, p, run, sphere, v } from './support.js';

const open = (gravity = v(0, -9.8)) =>
  new PhysicsContext({ settings: { mode: 'mixed' }, environment: { gravity, gravity2D: p() } });
const ELASTIC = { material: { restitution: 1, friction: 0 } };

/** Each reaches from x = -1 to 1, and covers the origin. */
const flatShapes = {
  circle: () => ({ shape: circle(1) }),
  box: () => ({ shape: box(2) }),
  capsule: () => ({ shape: { type: 'capsule', radius: 0.6, height: 2 }, rotation: Math.PI / 2 }),
  polygon: () => ({
    shape: { type: 'convex-polygon', points: [p(-1, -1), p(1, -1), p(1, 1), p(0, 2), p(-1, 1)] },
  }),
  compound: () => ({
    shape: {
      type: 'compound',
      parts: [
        { shape: box(1, 2), position: p(0.5) },
        { shape: { type: 'capsule', radius: 0.5, height: 2 }, position: p(-0.5) },
      ],
    },
  }),
  grid: (physics) => ({
    shape: physics.gridWorld.createTileGrid({ size: p(2, 2), cells: [1, 1, 1, 1] }).shape,
    position: p(-1, -1),
  }),
};

describe.each(Object.keys(flatShapes))('a 2D %s as a prism', (name) => {
  const place = (physics) =>
    physics.createCollider2D({ ...flatShapes[name](physics), elevation: 10, halfThickness: 2 });

  it.each([sphere(0.25), cuboid(0.5), cuboid(3, 0.5, 3), cuboidMesh(0.5)])('bears a $type', (shape) => {
    const physics = open();
    place(physics);
    const body = physics.createBody({ shape, position: v(0, 13) });
    run(physics, 120);
    expectNear(body.position, v(0, 12.25), 0.01);
    expect([body.isSleeping, body.isGrounded]).toEqual([true, true]);
  });

  it('is met by queries and bullets within its height, and by nothing beyond', () => {
    const physics = open(v());
    const prism = place(physics);
    const heights = [7.8, 8.2, 11.8, 12.2];
    const bullet = { shape: sphere(0.1), linearVelocity: v(300), continuousCollision: 'auto' };
    const sweeps = heights.map((y) =>
      physics.queryMixed.sweep({ shape: sphere(0.1), position: v(-8, y), direction: v(1) }),
    );
    expect(sweeps.map((hit) => hit?.distance)).toEqual([
      undefined,
      expect.closeTo(6.9, 4),
      expect.closeTo(6.9, 4),
      undefined,
    ]);
    const hit = physics.queryMixed.raycast({ origin: v(0.1, 0, 0.1), direction: v(0, 1) });
    expectNear(hit, { collider: prism.id, distance: 8, normal: v(0, -1) }, 1e-4);
    const shots = heights.map((y) => physics.createBody({ ...bullet, position: v(-8, y) }));
    run(physics, 3);
    expectNear(
      shots.map((shot) => shot.position.x),
      [7, -1.1, -1.1, 7],
      0.01,
    );
  });
});

it('a blow slides and yaws a 2D body, which takes none of the vertical response', () => {
  const physics = open(v());
  const puck = physics.createBody2D({ shape: circle(), ...ELASTIC });
  const ball = physics.createBody({ shape: sphere(), position: v(-3), linearVelocity: v(4), ...ELASTIC });
  const plank = physics.createBody2D({ shape: box(0.2, 4), position: p(0, 20) });
  physics.createBody({ shape: sphere(0.2), position: v(-1, 0.2, 21.5), linearVelocity: v(4) });
  const table = physics.createBody2D({ shape: box(2), position: p(0, 40), mass: 0.1, ...ELASTIC });
  const dropped = physics.createBody({
    shape: sphere(),
    position: v(0.5, 2, 40),
    linearVelocity: v(0, -4),
    ...ELASTIC,
  });
  const events = [];
  physics.onContactMixed('enter', (event) => events.push(event));
  for (const on of ['onContact', 'onContact2D']) physics[on]('enter', () => events.push('pure'));
  run(physics, 40);
  expectNear([ball.linearVelocity, puck.linearVelocity], [v(), p(4)], 1e-3);
  expect(plank.angularVelocity).toBeLessThan(-0.5);
  expectNear([dropped.linearVelocity, table.linearVelocity, table.elevation], [v(0, 4), p(), 0], 1e-3);
  expect(events.length).toBe(3);
  expectNear(
    events[1],
    { colliderA: dropped.id, colliderB: table.id, normal: v(0, -1), point: v(0.5, 0.5, 40) },
    1e-3,
  );
});

it('a 2D body carries a 3D one, glides over a 3D floor, and stops at a 3D wall, even at 300 m/s', () => {
  const physics = open();
  physics.createCollider({ shape: cuboid(50, 1, 50), position: v(0, -1) });
  physics.createCollider({ shape: cuboid(0.01, 4, 50), position: v(8) });
  const raft = physics.createBody2D({ shape: box(3), linearVelocity: p(2), mass: 3 });
  const crate = physics.createBody({ shape: cuboid(), position: v(0, 1) });
  const shot = physics.createBody2D({
    shape: circle(0.02),
    position: p(0, 9),
    linearVelocity: p(300),
    continuousCollision: 'continuous',
  });
  run(physics, 60);
  expectNear([raft.linearVelocity.x, crate.linearVelocity.x], [1.5, 1.5], 1e-3);
  expectNear(shot.position.x, 7.975, 2e-3);
  run(physics, 300);
  expectNear(raft.position.x, 6.495, 0.05);
});

it('height never parts two 2D bodies, and without mixed mode the dimensions never meet', () => {
  const physics = open();
  const [low, high] = [0, 50].map((elevation, x) =>
    physics.createBody2D({ shape: box(2), position: p(x), elevation }),
  );
  const crate = physics.createBody({ shape: cuboid(0.5), position: v(-0.5, 0.75) });
  const phases = [];
  for (const phase of ['enter', 'exit']) physics.onContactMixed(phase, () => phases.push(phase));
  run(physics, 90);
  expect(high.position.x - low.position.x).toBeGreaterThan(1.99);
  physics.applySettings({ mode: 'both' });
  run(physics, 30);
  expect([crate.position.y < 0, phases]).toEqual([true, ['enter', 'exit']]);
  expect(() => physics.queryMixed.raycast({ origin: v(), direction: v(1) })).toThrow(/needs 'mixed'/);
});

it('a sleeper follows changes of thickness and of cells', () => {
  const physics = open();
  const grid = physics.gridWorld.createTileGrid({ size: p(2, 1), cells: [1, 1] });
  const tiles = physics.createCollider2D({ shape: grid.shape, elevation: 5 });
  const ball = physics.createBody({ shape: sphere(0.25), position: v(0.5, 5.75, 0.5) });
  for (const [change, height] of [
    [() => {}, 5.75],
    [() => physics.applySettings({ halfThickness: 0.25 }), 5.5],
    [() => tiles.configure({ halfThickness: 0.1 }), 5.35],
    [() => tiles.configure({ elevation: 4, halfThickness: null }), 4.5],
  ]) {
    change();
    run(physics, 90);
    expectNear(ball.position.y, height, 0.002);
    expect(ball.isSleeping).toBe(true);
  }
  grid.setCell(p(0, 0), 0);
  run(physics, 30);
  expect(ball.position.y).toBeLessThan(3.5);
});

it('triggers of either dimension report bodies of the other, and a family spans both', () => {
  const physics = open(v());
  const flat = physics.createCollider2D({ shape: box(), position: p(3), isTrigger: true });
  const solid = physics.createCollider({ shape: cuboid(), position: v(3, 0, 9), isTrigger: true });
  const ball = physics.createBody({ shape: sphere(), linearVelocity: v(6) });
  const puck = physics.createBody2D({ shape: circle(), position: p(0, 9), linearVelocity: p(6) });
  physics.createBody({ shape: sphere(), position: v(0, 1.2), linearVelocity: v(6) });
  physics.createCollider2D({ shape: box(), position: p(1.5), parent: ball });
  const events = [];
  for (const phase of ['enter', 'exit'])
    physics.onTriggerMixed(phase, ({ trigger, other }) => events.push([phase, trigger, other]));
  physics.onTrigger('enter', () => events.push('pure'));
  run(physics, 60);
  expect(events).toEqual(
    ['enter', 'exit'].flatMap((phase) => [
      [phase, flat.id, ball.id],
      [phase, solid.id, puck.id],
    ]),
  );
  expect(ball.position.x).toBeCloseTo(6);
});

it('mixed queries meet both dimensions, or the one that is named', () => {
  const physics = open();
  const flat = physics.createCollider2D({ shape: box(), position: p(3) });
  const solid = physics.createCollider({ shape: cuboid(), position: v(6) });
  const slab = { shape: { type: 'cylinder', radius: 0.5, height: 1 }, position: v(), direction: v(1) };
  const met = (dimension) =>
    [...physics.queryMixed.sweepAll({ ...slab, dimension })].map((hit) => hit.collider);
  expect([met(), met('2d'), met('3d')]).toEqual([[flat.id, solid.id], [flat.id], [solid.id]]);
  expect(physics.query3D.sweep(slab).collider).toBe(solid.id);
  expect(physics.queryMixed.overlap({ shape: sphere(), position: v(3, 0.9) }).collider).toBe(flat.id);
  expect(physics.queryMixed.overlap({ shape: sphere(), position: v(3, 1.1) })).toBeUndefined();
  expect(() => physics.query3D.sweep({ ...slab, dimension: '2d' })).toThrow(/only queryMixed/);
  expect(() => solid.configure({ elevation: 1 })).toThrow(/for 2D colliders/);
});

it("a prism is centred at its host's height, which a restore brings back", () => {
  const physics = open();
  const transform = new FixedTransform({ position: FixedVec3.fromNumbers(v(0, 3)) });
  const deck = physics.createBody2D({ shape: box(4), agent: { transform } });
  const crate = physics.createBody({ shape: cuboid(), position: v(0, 4) });
  run(physics, 60);
  const checkpoint = physics.captureCheckpoint();
  transform.localPosition = FixedVec3.fromNumbers(v(0, 1));
  run(physics, 90);
  expectNear([deck.elevation, crate.position.y], [1, 2], 0.01);
  physics.restoreCheckpoint(checkpoint);
  run(physics, 30);
  expectNear([FixedVec3.toNumbers(transform.worldPosition).y, crate.position.y], [3, 4], 0.01);
  expect(() => deck.configure({ elevation: 0 })).toThrow(/from its agent/);
});

it('a 3D character stands on one prism, and is stopped by another', () => {
  const physics = open();
  const deck = physics.createBody2D({ shape: box(20), mass: 1000 });
  physics.createCollider2D({ shape: box(1, 20), position: p(4), halfThickness: 3, parent: deck });
  const walker = physics.createCharacter({ position: v(0, 1.5) });
  walker.setWalkVelocity(v(3));
  run(physics, 120);
  expectNear(walker.position, v(3.1, 1.4), 0.01);
  expect(walker.ground.collider).toBe(deck.id);
});
