import { Quat, Random, Vec3 } from '@orrery/maths';
import { describe, expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import {
  cornersOf,
  cuboid,
  dimensions,
  expectNear,
  run,
  sheetMesh,
  sphere,
  v,
  WEIGHTLESS,
} from './support.js';

const ELASTIC = { restitution: 1, friction: 0 };

describe.each(dimensions)('in $name', (space) => {
  const { at, ball, block } = space;
  const kinds = { ball: (size) => ball(size / 2), block };
  const pairs = Object.keys(kinds).flatMap((a) => Object.keys(kinds).map((b) => [a, b]));

  it.each(pairs)('a %s that clears a %s by 2 mm keeps its course, and reports nothing', (flyer, post) => {
    for (const create of [space.collider, space.body]) {
      const physics = new PhysicsContext(WEIGHTLESS);
      physics.onContact('enter', () => expect.unreachable());
      const flights = [1, 3, 8, 14, 30].flatMap((speed, row) =>
        [0, 1, 2].map((phase) => {
          const y = 3 * row + phase;
          create(physics, { shape: kinds[post](0.2), position: at(0, y) });
          const position = at(-0.3 - (phase * speed) / 180, y + 0.132);
          return [
            speed,
            space.body(physics, { shape: kinds[flyer](0.06), position, linearVelocity: at(speed, 0) }),
          ];
        }),
      );
      run(physics, 40);
      for (const [speed, body] of flights) expectNear(body.linearVelocity, at(speed, 0));
    }
  });

  it.each([1, 3, 8, 14])(
    'a cut shot at %d m/s sends the struck ball along the line of their centres',
    (speed) => {
      const physics = new PhysicsContext(WEIGHTLESS);
      const options = { shape: ball(0.03), material: ELASTIC };
      const struck = space.body(physics, options);
      space.body(physics, { ...options, position: at(-0.5, -0.036), linearVelocity: at(speed, 0) });
      run(physics, 40);
      expectNear(struck.linearVelocity, at(0.64 * speed, 0.48 * speed), 0.03 * speed);
      expectNear(space.spinOf(struck), 0, 0.1 * speed);
    },
  );

  it.each(Object.keys(kinds).flatMap((kind) => [0, 0.003, 0.03].map((gap) => [kind, gap])))(
    'two elastic %ss that hit a row with gaps of %d m send two off its far end',
    (kind, gap) => {
      const physics = new PhysicsContext(WEIGHTLESS);
      const row = Array.from({ length: 7 }, (_, i) =>
        space.body(physics, {
          shape: kinds[kind](0.2),
          material: ELASTIC,
          position: at(i * (0.2 + gap) - (i < 2 ? 0.11 : 0), 0),
          linearVelocity: at(i < 2 ? 2 : 0, 0),
        }),
      );
      run(physics, 40);
      expectNear(
        row.map((body) => body.linearVelocity.x),
        [0, 0, 0, 0, 0, 2, 2],
        0.04,
      );
    },
  );

  it('a ball bounces as high whenever in a tick it lands', () => {
    const physics = new PhysicsContext(WEIGHTLESS);
    space.collider(physics, { shape: block(100, 1), position: at(0, -0.5), material: ELASTIC });
    const balls = Array.from({ length: 20 }, (_, i) =>
      space.body(physics, {
        shape: ball(),
        material: ELASTIC,
        position: at(2 * i - 20, 1 + i / 200),
        linearVelocity: at(0, -6),
      }),
    );
    run(physics, 12);
    for (const body of balls) expectNear(body.linearVelocity.y, 6, 0.01);
  });

  it('by default, only scenery is swept against, and never by a kinematic body', () => {
    const passes = (motionType, wallType, settings) => {
      const physics = new PhysicsContext({ ...WEIGHTLESS, settings });
      space.body(physics, { shape: block(0.01, 4), position: at(7, 0), motionType: wallType });
      const shot = space.body(physics, { shape: ball(0.02), linearVelocity: at(200, 0), motionType });
      run(physics, 5);
      return shot.position.x > 16;
    };
    expect([passes('dynamic', 'static'), passes('dynamic', 'kinematic')]).toEqual([false, false]);
    expect([passes('dynamic', 'dynamic'), passes('kinematic', 'static')]).toEqual([true, true]);
    expect(passes('dynamic', 'static', { continuousCollision: 'discrete' })).toBe(true);
  });
});

it.each([
  sphere(0.01),
  sphere(0.5),
  cuboid(0.05),
  cuboid(0.5, 0.01, 0.5),
  { type: 'capsule', radius: 0.01, height: 0.6 },
  { type: 'cylinder', radius: 0.1, height: 0.05 },
])('a tumbling $type does not pass through a mesh floor at any speed', (shape) => {
  const physics = new PhysicsContext();
  physics.createCollider({ shape: sheetMesh(2, 2), position: v(-500, 0, -500), scale: v(500, 1, 500) });
  const random = Random.create(3);
  const any = () => Random.float(random, -1, 1);
  const bodies = [5, 11, 14, 17, 25, 40, 80, 200, 450].map((speed, i) =>
    physics.createBody({
      shape,
      position: v(10 * i + any(), 3 + any(), any()),
      rotation: Quat.create(any(), any(), any(), any()),
      linearVelocity: v(0, -speed),
      angularVelocity: Vec3.scale(v(any(), any(), any()), 10),
    }),
  );
  run(physics, 60);
  expect(bodies.filter((body) => body.position.y < 0)).toEqual([]);
});

it.each([5, 30])('a tonne that lands at %d m/s does not press a ball through a mesh floor', (speed) => {
  const physics = new PhysicsContext();
  physics.createCollider({ shape: sheetMesh(1, 1), position: v(-400, 0, -500), scale: v(1000, 1, 1000) });
  const ball = physics.createBody({ shape: sphere(0.05), position: v(0, 0.05), mass: 0.1 });
  physics.createBody({ shape: cuboid(), position: v(0, 1), mass: 1000, linearVelocity: v(0, -speed) });
  run(physics, 60, () => expect(ball.position.y).toBeGreaterThan(0.02));
});

it.each([
  [sphere(0.2), 8],
  [{ type: 'cylinder', radius: 0.2, height: 0.8 }, 8],
  [{ type: 'capsule', radius: 0.2, height: 0.8 }, 8],
  [cuboid(0.4), 2],
])('a $type crosses a mesh of slivers as it does a plain floor', (shape, speed) => {
  const sheet = sheetMesh(200, 1);
  const slivers = {
    ...sheet,
    points: sheet.points.map(({ x, z }) => v(0.1 * x + 0.7 * z - 2, 0, 6 * z - 3)),
  };
  const ends = [{ shape: slivers }, { shape: cuboid(60, 1, 6), position: v(0, -0.5) }].map((floor) => {
    const physics = new PhysicsContext();
    physics.createCollider(floor);
    const body = physics.createBody({
      shape,
      position: v(0, 0.2),
      rotation: Quat.fromAxisAngle(v(1), Math.PI / 2),
    });
    run(physics, 10);
    body.setLinearVelocity(v(speed));
    run(physics, 120, () => expectNear(body.position.y, 0.2, 0.001));
    return body.position;
  });
  expectNear(ends[0], ends[1], 0.02);
});

it('a hull that clears another by 2 mm keeps its course', () => {
  const physics = new PhysicsContext(WEIGHTLESS);
  const shape = { type: 'convex-hull', points: cornersOf(0.2) };
  physics.createBody({ shape });
  const flyer = physics.createBody({ shape, position: v(-0.7, 0.202), linearVelocity: v(14) });
  run(physics, 8);
  expect(flyer.linearVelocity).toEqual(v(14));
});
