import { describe, expect, it } from 'vitest';
import { PhysicsContext, tessellate } from '../src/index.js';
import { box, circle, cuboid, expectNear, p, run, sphere, v } from './support.js';

function terrain(heightAt = () => 0, size = 33) {
  const physics = new PhysicsContext();
  const heights = Array.from({ length: size * size }, (_, i) => heightAt(i % size, Math.floor(i / size)));
  const field = physics.gridWorld.createHeightField({ columns: size, rows: size, heights });
  return { physics, field, ground: physics.createCollider({ shape: field.shape }) };
}
const down = (physics, x, z) => physics.query3D.raycast({ origin: v(x, 50, z), direction: v(0, -1, 0) });

describe('a height field', () => {
  it('is where rays find it, from any side', () => {
    const { physics, field } = terrain((x, z) => Math.sin(x) + Math.cos(0.7 * z));
    for (let i = 0; i < 300; i++) {
      const [x, z] = [(i * 0.731) % 32, (i * 1.377) % 32];
      expectNear(down(physics, x, z).point.y, field.heightAt(x, z));
      const { point } = physics.query3D.raycast({ origin: v(16, 9, 16), direction: v(x - 16, -20, z - 16) });
      expectNear(point.y, field.heightAt(point.x, point.z));
    }
    expect(down(physics, 32.1, 4)).toBeUndefined();
  });

  it('rolls a ball down a slope at 5/7 g sin θ, and slides a box straight over its seams', () => {
    const { physics } = terrain((x) => -0.25 * x);
    const sine = 0.25 / Math.hypot(1, 0.25);
    const ball = physics.createBody({
      shape: sphere(),
      position: v(2, -0.5 + 0.5 * Math.hypot(1, 0.25), 9.3),
    });
    run(physics, 180);
    expectNear(Math.hypot(ball.linearVelocity.x, ball.linearVelocity.y), (5 / 7) * 9.8 * sine * 3, 0.03);
    const flat = terrain().physics;
    const crate = flat.createBody({
      shape: cuboid(),
      position: v(2, 0.5, 2.2),
      linearVelocity: v(8, 0, 5),
      material: { friction: 0 },
    });
    run(flat, 180);
    expectNear(crate.position, v(26, 0.5, 17.2), 0.01);
  });

  it('opens holes, lifts what it rises under, and rewinds both', () => {
    const { physics, field } = terrain();
    const [faller, rider] = [4.5, 20].map((x) =>
      physics.createBody({ shape: sphere(0.3), position: v(x, 0.3, 4.5) }),
    );
    run(physics, 60);
    const [before, hash] = [physics.captureCheckpoint(), physics.computeStateHash()];
    field.setHoles({ column: 4, row: 4 });
    field.setHeights(Array(36).fill(3), { column: 18, row: 2, columns: 6, rows: 6 });
    run(physics, 60);
    expect(faller.position.y).toBeLessThan(-2);
    expectNear(rider.position.y, 3.3, 0.005);
    expect([down(physics, 4.1, 4.1), field.heightAt(4.5, 4.5)]).toEqual([undefined, undefined]);
    const copy = new PhysicsContext();
    copy.restoreCheckpoint(structuredClone(physics.captureCheckpoint()));
    expect(down(copy, 22, 6).point.y).toBe(3);
    physics.restoreCheckpoint(before);
    expect([physics.computeStateHash(), field.getHeight(20, 4), down(physics, 22, 6).point.y]).toEqual([
      hash,
      0,
      0,
    ]);
  });

  it('takes four bytes a sample in the kernel, is drawn, and refuses bad heights', () => {
    const { physics, field } = terrain(undefined, 513);
    expect(physics.memoryBytes - new PhysicsContext().memoryBytes).toBeLessThan(4.1 * 513 ** 2);
    expect(tessellate(physics.diagnostics.draw()).positions.length).toBe(6 * 2 * 65 * 512);
    expect(() => field.setHeight(1, 1, Number.NaN)).toThrow(/heights\[0\]/);
    expect(() => field.setHoles({ column: 512, row: 0 })).toThrow(/column/);
    expect(() => physics.createBody({ shape: field.shape })).toThrow(/cannot be dynamic/);
  });
});

describe('2D outlines', () => {
  const line = Array.from({ length: 81 }, (_, i) => p(i / 2, 0));
  // A flat top over a saw, which no convex piece can span.
  const saw = [p(40, 0), p(0, 0), ...line.map(({ x }, i) => p(x, i % 2 ? -0.3 : -2))];
  const wavy = [...line.map(({ x }, i) => p(x, (i % 2) * 1e-6)), p(40, -1), p(0, -1)];

  it.each([
    ['chain', line],
    ['polygon', saw],
    ['polygon', wavy],
  ])('let things slide over the corners of a %s', (type, points) => {
    for (const shape of [box(), circle(), { type: 'capsule', radius: 0.25, height: 1 }]) {
      const physics = new PhysicsContext();
      physics.createCollider2D({ shape: { type, points }, material: { friction: 0 } });
      const body = physics.createBody2D({
        shape,
        position: p(2, 0.497),
        linearVelocity: p(10, 0),
        frozenAxes: ['rotation'],
      });
      run(physics, 180, () => expectNear(body.position.y, 0.5, 0.004));
      expectNear(body.linearVelocity.x, 10, 0.001);
    }
  });

  it('give a concave polygon its true mass and hollow', () => {
    const physics = new PhysicsContext();
    const cup = [p(0, 0), p(0, 3), p(1, 3), p(1, 1), p(2, 1), p(2, 3), p(3, 3), p(3, 0), p(0, 0)];
    const body = physics.createBody2D({ shape: { type: 'polygon', points: cup }, density: 2 });
    expectNear(body.mass, 14);
    expectNear(body.massProperties.centerOfMass, p(1.5, (9 * 1.5 - 2 * 2) / 7));
    expectNear(physics.query2D.raycast({ origin: p(1.5, 9), direction: p(0, -1) }).point.y, 1);
    const bow = [p(0, 0), p(1, 1), p(1, 0), p(0, 1)];
    expect(() => physics.createCollider2D({ shape: { type: 'polygon', points: bow } })).toThrow(
      /crosses itself/,
    );
    expect(() => physics.createBody2D({ shape: { type: 'chain', points: cup } })).toThrow(
      /cannot be dynamic/,
    );
  });

  it('keep a ball inside a loop, and rest it in the corner', () => {
    const physics = new PhysicsContext();
    physics.createCollider2D({
      shape: { type: 'chain', isLoop: true, points: [p(0, 0), p(5, 5), p(-5, 5)] },
    });
    const ball = physics.createBody2D({ shape: circle(), position: p(1, 3), linearVelocity: p(3, 9) });
    run(physics, 600);
    expectNear(ball.position, p(0, Math.SQRT1_2), 0.005);
  });
});
