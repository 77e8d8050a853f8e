import { Quat, Random, Vec3 } from '@orrery/maths';
import { describe, expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import { cuboid, dimensions, expectNear, in2D, in3D, p, run, v, withFloor } from './support.js';

const sideways = ({ position }) => Math.hypot(position.x, position.z ?? 0);

describe.each(dimensions)('in $name', (space) => {
  it.each([
    [15, 1, 1],
    [15, 0.5, 0.5],
    [15, 0.1, 0.1],
    [15, 0.02, 0.02],
    [20, 1, 0.02],
    [10, 0.5, 0.05],
  ])('a crooked column of %i blocks, %d m wide and %d m high, stands and sleeps', (count, width, height) => {
    const { physics } = withFloor(space);
    const random = Random.create(count);
    const blocks = Array.from({ length: count }, (_, i) =>
      space.body(physics, {
        shape: space.block(width, height),
        position: space.at(Random.float(random, -0.01, 0.01) * width, (i + 0.5) * height),
        canSleep: false,
      }),
    );
    run(physics, 150);
    for (const block of blocks) block.configure({ canSleep: true });
    run(physics, 45);
    const top = blocks.at(-1);
    expectNear(top.position.y / ((count - 0.5) * height), 1, 0.015);
    expect([sideways(top) < 0.1 * width, top.isSleeping]).toEqual([true, true]);
  });

  it('an island of small bodies changes nothing for one of large bodies', () => {
    const heightWith = (count) => {
      const { physics } = withFloor(space);
      const crate = space.body(physics, { shape: space.block(), position: space.at(0, 0.6) });
      for (let i = 0; i < count; i++)
        space.body(physics, { shape: space.block(0.05), position: space.at(5, 0.05 * (i + 0.5)) });
      run(physics, 60);
      return crate.position;
    };
    expect(heightWith(10)).toEqual(heightWith(0));
  });

  it.each(['block', 'ball'])('thirty %ss that are created in one place part gently', (kind) => {
    const { physics } = withFloor(space);
    const shape = kind === 'block' ? space.block() : space.ball();
    const bodies = Array.from({ length: 30 }, () =>
      space.body(physics, { shape, position: space.at(0, 0.5) }),
    );
    const lift = (vector) => ({ z: 0, ...vector });
    let fastest = 0;
    run(physics, 20, () => {
      fastest = Math.max(fastest, ...bodies.map((body) => Vec3.length(lift(body.linearVelocity))));
    });
    expect(fastest).toBeLessThan(4);
    run(physics, 280);
    const gaps = bodies.flatMap((a, i) =>
      bodies.slice(0, i).map((b) => Vec3.distance(lift(a.position), lift(b.position))),
    );
    expect(Math.min(...gaps)).toBeGreaterThan(0.95);
  });
});

describe('hulls whose faces are nearly flat', () => {
  const lattice = (side, noise, random) =>
    Array.from({ length: side ** 3 }, (_, i) =>
      v(
        ...[i, i / side, i / side ** 2].map(
          (at) => (Math.floor(at) % side) / (side - 1) - 0.5 + Random.float(random, 0, noise),
        ),
      ),
    );

  it.each([2, 3, 4].flatMap((side) => [1e-5, 1e-3].map((noise) => [side, noise])))(
    'stack and sleep, with %i points to an edge and %d m of noise',
    (side, noise) => {
      const { physics } = withFloor(in3D);
      const random = Random.create(side);
      const hulls = [0, 1, 2].map((i) =>
        physics.createBody({
          shape: { type: 'convex-hull', points: lattice(side, noise, random) },
          position: v(0, 0.51 + 1.01 * i),
          density: 1000,
        }),
      );
      run(physics, 120);
      expect([hulls[2].isSleeping, sideways(hulls[2]) < 0.01]).toEqual([true, true]);
      expectNear(hulls[2].mass, 1000, 5);
    },
  );

  it('include a turned model that was rounded to four decimals', () => {
    const { physics } = withFloor(in3D);
    const turn = Quat.fromAxisAngle(Vec3.normalize(v(1, 2, 3)), 1);
    const points = lattice(2, 0, Random.create(1)).map((corner) =>
      v(...Object.values(Quat.rotate(turn, corner)).map((value) => Number(value.toFixed(4)))),
    );
    const shape = { type: 'convex-hull', points };
    const hull = physics.createBody({ shape, position: v(0, 0.52), rotation: Quat.conjugate(turn) });
    run(physics, 60);
    expect([hull.isSleeping, sideways(hull) < 1e-3]).toEqual([true, true]);
  });

  it('include a polygon with a slight bump', () => {
    const { physics } = withFloor(in2D);
    const points = [p(-0.5, -0.5), p(0, -0.501), p(0.5, -0.5), p(0.5, 0.5), p(-0.5, 0.5)];
    const body = physics.createBody2D({ shape: { type: 'convex-polygon', points }, position: p(0, 0.52) });
    run(physics, 60);
    expect([body.isSleeping, Math.abs(body.rotation) < 1e-4]).toEqual([true, true]);
  });

  it('do not include a finely cut barrel, or a needle', () => {
    const physics = new PhysicsContext();
    const ring = Array.from({ length: 128 }, (_, i) => [
      Math.cos((i * Math.PI) / 32),
      Math.sin((i * Math.PI) / 32),
    ]);
    const barrel = ring.map(([x, z], i) => v(x, i < 64 ? 0 : 1, z));
    const volumeOf = (points) =>
      physics.createBody({ shape: { type: 'convex-hull', points }, density: 1 }).mass;
    expectNear(volumeOf(barrel), 32 * Math.sin(Math.PI / 32), 1e-6);
    expectNear(
      volumeOf([v(), v(0.02), v(0, 0, 0.02), v(0.02, 1e-4, 0.02), v(0, 10)]),
      0.0004 * (10 / 3),
      1e-5,
    );
  });
});

it.each(['moveTo', 'velocity'])('two crates stay on their spot of a turntable that goes by %s', (how) => {
  const physics = new PhysicsContext();
  const spin = v(0, 1);
  const table = physics.createBody({
    shape: cuboid(12, 0.5, 12),
    position: v(0, -0.25),
    motionType: 'kinematic',
    ...(how === 'velocity' && { angularVelocity: spin }),
  });
  const crates = [0.2, 0.6].map((y) =>
    physics.createBody({
      shape: cuboid(1, 0.4, 1),
      position: v(3, y),
      linearVelocity: v(0, 0, -3),
      angularVelocity: spin,
    }),
  );
  for (let tick = 1; tick <= 1200; tick++) {
    if (how === 'moveTo') table.moveTo({ rotation: Quat.fromAxisAngle(spin, tick / 60) });
    physics.tick();
  }
  for (const crate of crates) expectNear(table.getLocalPoint(crate.position), { x: 3, z: 0 }, 0.03);
});
