import { Quat, Random, Vec3 } from '@orrery/maths';
import { describe, expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import { cuboid, dimensions, expectNear, run, sheetMesh, sphere, v, WEIGHTLESS } from './support.js';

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
