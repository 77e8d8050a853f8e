import { Quat, Vec3 } from '@orrery/maths';
import { describe, expect, it } from 'vitest';
import { materials, PhysicsContext } from '../src/index.js';
import {
  about,
  cuboid,
  dimensions,
  expectNear,
  in3D,
  run,
  sphere,
  v,
  WEIGHTLESS,
  withFloor,
} from './support.js';

const G = 9.8;

describe.each(dimensions)('in $name', (space) => {
  const { at, block, ball, body, turn, spin, spinOf } = space;

  it('a column of ten boxes stands for 600 steps, and sleeps', () => {
    for (const sleep of [true, false]) {
      const { physics } = withFloor(space, {}, { settings: { sleep } });
      const column = Array.from({ length: 10 }, (_, i) =>
        body(physics, { shape: block(), position: at(0, i + 0.5) }),
      );
      run(physics, 600, () => expectNear(column[9].position, at(0, 9.5), 0.03));
      expect(column.map((box) => box.isSleeping)).toEqual(Array(10).fill(sleep));
    }
  });

  it('free fall follows the parabola', () => {
    const physics = new PhysicsContext();
    const shot = body(physics, { shape: ball(), linearVelocity: at(3, 4) });
    const light = body(physics, { shape: ball(), position: at(-9, 0), gravityScale: 0.25 });
    const own = body(physics, { shape: ball(), position: at(-19, 0), gravity: at(-2, 0), gravityScale: 2 });
    run(physics, 120);
    expectNear(shot.position, at(6, 8 - 2 * G));
    expectNear(shot.linearVelocity, at(3, 4 - 2 * G));
    expectNear(light.position, at(-9, -G / 2));
    expectNear(own.position, at(-27, 0));
  });

  it.each([
    ['ball', 0.5],
    ['ball', 0.8],
    ['ball', 1],
    ['block', 0.7],
  ])('a %s with restitution %d bounces to its square', (name, restitution) => {
    const material = { restitution };
    const { physics } = withFloor(space, { material });
    const dropped = body(physics, { shape: space[name](), position: at(0, 5.5), material });
    while (dropped.linearVelocity.y <= 0) physics.tick();
    while (dropped.linearVelocity.y > 0) physics.tick();
    expectNear(dropped.position, at(0, 0.5 + 5 * restitution ** 2), 0.02);
  });

  it('impacts below the threshold do not bounce', () => {
    const { physics } = withFloor(space, {}, { settings: { restitutionThreshold: 5 } });
    const dropped = body(physics, { shape: ball(), position: at(0, 1.5), material: materials.bouncy });
    run(physics, 60, () => expect(dropped.linearVelocity.y).toBeLessThan(0.05));
  });

  function slide(angle, material, ticks = 120) {
    const { physics } = withFloor(space, { material, rotation: turn(-angle), position: at(0, 0) });
    const position = at(0.75 * Math.sin(angle), 0.75 * Math.cos(angle));
    const box = body(physics, { shape: block(1, 0.5), position, rotation: turn(-angle), material });
    run(physics, ticks);
    return Math.hypot(box.position.x - position.x, box.position.y - position.y);
  }

  it.each([0.2, 0.5, 0.9])(
    'with friction %d, sliding starts within half a degree of its arctangent',
    (friction) => {
      const halfDegree = Math.PI / 360;
      expect(slide(Math.atan(friction) - halfDegree, { friction })).toBeLessThan(0.005);
      expect(slide(Math.atan(friction) + halfDegree, { friction })).toBeGreaterThan(0.1);
    },
  );

  it('static friction holds, and dynamic friction sets the pace', () => {
    const material = { staticFriction: 0.6, dynamicFriction: 0.2 };
    expect(slide(0.5, material)).toBeLessThan(0.005);
    const expected = 2 * G * (Math.sin(0.7) - 0.2 * Math.cos(0.7));
    expectNear(slide(0.7, material), expected, 0.03 * expected);
  });

  it.each([
    ['average', 'average', 0.5],
    ['minimum', 'average', 0.2],
    ['minimum', 'geometric-mean', 0.4],
    ['multiply', 'geometric-mean', 0.16],
    ['multiply', 'maximum', 0.8],
  ])('friction by %s against %s is %d', (first, second, expected) => {
    const { physics } = withFloor(space, { material: { friction: 0.8, frictionCombine: first } });
    const material = { friction: 0.2, frictionCombine: second };
    const box = body(physics, {
      shape: block(1, 0.2),
      position: at(0, 0.1),
      linearVelocity: at(9, 0),
      material,
    });
    run(physics, 60);
    expectNear(box.linearVelocity.x, 9 - expected * G, 0.02);
  });

  it('a ball rolls down a slope at the textbook rate, and keeps its speed on the flat', () => {
    const { physics } = withFloor(
      space,
      {},
      { environment: { gravity: v(2, -G), gravity2D: { x: 2, y: -G } } },
    );
    const roller = body(physics, { shape: ball(), position: at(0, 0.5) });
    run(physics, 60);
    expectNear(roller.linearVelocity.x, 2 * (space.name === '3D' ? 5 / 7 : 2 / 3), 0.01);
    roller.configure({ gravity: at(0, -G) });
    roller.setLinearVelocity(at(0.05, 0));
    roller.setAngularVelocity(spin(-0.1));
    run(physics, 600);
    expectNear(roller.linearVelocity.x, 0.05, 0.001);
  });

  it.each([0, 0.5, 1])('a head-on collision with restitution %d keeps momentum', (restitution) => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const material = { restitution };
    const a = body(physics, { shape: ball(), mass: 2, linearVelocity: at(4, 0), material });
    const b = body(physics, {
      shape: ball(),
      mass: 3,
      position: at(3, 0),
      linearVelocity: at(-1, 0),
      material,
    });
    run(physics, 60);
    expectNear(a.linearVelocity, at(1 - 3 * restitution, 0), 1e-4);
    expectNear(b.linearVelocity, at(1 + 2 * restitution, 0), 1e-4);
  });

  it('a glancing collision keeps linear and angular momentum', () => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const a = body(physics, { shape: block(), mass: 2, linearVelocity: at(4, 0), rotation: turn(0.3) });
    const b = body(physics, { shape: block(), mass: 5, position: at(3, 0.6) });
    run(physics, 90);
    const sum = (of) => of(a) + of(b);
    expect(Math.abs(spinOf(b))).toBeGreaterThan(0.05);
    expectNear(
      [sum((x) => x.mass * x.linearVelocity.x), sum((x) => x.mass * x.linearVelocity.y)],
      [8, 0],
      1e-4,
    );
    const orbit = ({ position, linearVelocity }) =>
      position.x * linearVelocity.y - position.y * linearVelocity.x;
    expectNear(
      sum((x) => x.mass * (orbit(x) + spinOf(x) / 6)),
      0,
      0.06,
    );
  });

  it('a box 100 times heavier rests on a light one', () => {
    const { physics } = withFloor(space);
    const light = body(physics, { shape: block(), position: at(0, 0.5) });
    const heavy = body(physics, { shape: block(), position: at(0, 1.55), mass: 100 });
    run(physics, 600);
    expectNear(light.position, at(0, 0.5), 0.025);
    expectNear(heavy.position, at(0, 1.5), 0.05);
    expect(heavy.isSleeping).toBe(true);
  });

  it('a pile settles the same 100 km from the origin', () => {
    const settle = (far) => {
      const physics = new PhysicsContext();
      space.collider(physics, { shape: block(3e5, 1), position: at(0, far - 0.5) });
      const boxes = [];
      for (let row = 0; row < 6; row++) {
        for (let i = 0; i < 6 - row; i++) {
          boxes.push(
            body(physics, {
              shape: block(),
              position: at(far + 1.125 * (i + row / 2), far + 0.625 + 1.125 * row),
            }),
          );
        }
      }
      run(physics, 240);
      expect(boxes.every((box) => box.isSleeping)).toBe(true);
      return boxes.map(({ position }) => at(position.x - far, position.y - far));
    };
    const near = settle(0);
    expectNear(near.at(-1), at(2.8125, 5.5), 0.02);
    expectNear(settle(1e5), near, 0.002);
  });

  it('forces and torques last one tick, and impulses act at once', () => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const box = body(physics, { shape: block(), mass: 6 });
    box.applyForce(at(360, 0));
    box.applyTorque(spin(60));
    run(physics, 2);
    expectNear([box.linearVelocity.x, spinOf(box)], [1, 1]);
    box.applyImpulse(at(0, 6), at(box.position.x + 2, 0));
    expectNear([box.linearVelocity.y, spinOf(box)], [1, 13]);
    box.applyAngularImpulse(spin(-12));
    expectNear(box.getVelocityAt(at(box.position.x, 1)), at(0, 1));
    box.applyForce(at(0, 60), at(box.position.x - 1, 0));
    physics.tick();
    expectNear(spinOf(box), 0);
  });

  it('damping decays exponentially', () => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const options = {
      linearVelocity: at(5, 0),
      angularVelocity: spin(5),
      linearDamping: 1,
      angularDamping: 0.5,
    };
    const slowed = body(physics, { shape: ball(), ...options });
    run(physics, 60);
    expectNear([slowed.linearVelocity.x, spinOf(slowed)], [5 / Math.E, 5 / Math.sqrt(Math.E)], 0.02);
  });

  it('frozen axes hold under gravity, pushes and contacts, without changing the role', () => {
    const physics = new PhysicsContext();
    const paddle = body(physics, { shape: block(4, 0.2), frozenAxes: ['position'] });
    const upright = body(physics, { shape: block(), position: at(1.5, 2), frozenAxes: ['rotation', 'x'] });
    const fixed = body(physics, {
      shape: block(),
      position: at(20, 0),
      frozenAxes: ['position', 'rotation'],
    });
    const rider = body(physics, { shape: block(), position: at(20, 1) });
    upright.applyImpulse(at(5, 0), at(1.5, 3));
    run(physics, 60);
    expect([paddle.position, upright.position.x, upright.rotation]).toEqual([at(0, 0), 1.5, fixed.rotation]);
    expect(spinOf(paddle)).toBeLessThan(-0.5);
    expectNear(rider.position, at(20, 1), 0.002);
    expect([fixed.motionType, fixed.isStatic, fixed.position]).toEqual(['dynamic', false, at(20, 0)]);
  });

  it('a body turns about its centre of mass', () => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const top = body(physics, {
      shape: ball(),
      centerOfMassOffset: at(1, 0),
      angularVelocity: spin(Math.PI),
    });
    run(physics, 60);
    expectNear([top.position, top.worldCenterOfMass], [at(2, 0), at(1, 0)]);
  });

  it('speed caps are per context, in metres a second at any rate, and are reported', () => {
    for (const tickRate of [30, 240]) {
      const physics = new PhysicsContext({ tickRate, environment: { maxSpeed: 7, maxAngularSpeed: 3 } });
      const fast = body(physics, { shape: ball(), angularVelocity: spin(9) });
      const limits = [];
      physics.onLimit((event) => limits.push(event));
      run(physics, tickRate);
      expectNear([fast.linearVelocity.y, spinOf(fast)], [-7, 3]);
      expect([limits[0], limits.at(-1)]).toEqual(
        ['angular-speed', 'speed'].map((limit) => ({ collider: fast.id, limit })),
      );
    }
  });

  it('a body that would leave the domain is deactivated where it was', () => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const stray = body(physics, { shape: ball(), position: at(2 ** 20 - 1.5, 0), linearVelocity: at(60, 0) });
    const limits = [];
    physics.onLimit(({ limit }) => limits.push(limit));
    run(physics, 5);
    expect([limits, stray.isActive, stray.position]).toEqual([['domain'], false, at(2 ** 20 - 0.5, 0)]);
  });

  it('a kinematic platform carries its rider, and ignores its weight', () => {
    const physics = new PhysicsContext();
    const lift = body(physics, { shape: block(4, 1), motionType: 'kinematic' });
    const rider = body(physics, { shape: block(), position: at(0, 1), mass: 500 });
    run(physics, 90);
    expect(rider.isSleeping).toBe(true);
    for (let tick = 1; tick <= 128; tick++) {
      lift.moveTo({ position: at(tick / 128, tick / 64) });
      physics.tick();
    }
    expect(lift.position).toEqual(at(1, 2));
    expectNear(lift.linearVelocity, at(60 / 128, 60 / 64));
    expectNear(rider.position, at(1, 3), 0.02);
    physics.tick();
    expect([lift.position, lift.linearVelocity]).toEqual([at(1, 2), at(0, 0)]);
    run(physics, 120, () => lift.moveTo({ position: at(1, 2) }));
    expect(rider.isSleeping).toBe(true);
    lift.moveTo({ rotation: turn(0.5) });
    physics.tick();
    expectNear(spinOf(lift), 30);
  });

  it('an island sleeps and wakes as one, and leaves others alone', () => {
    const { physics } = withFloor(space);
    const [low, high, apart] = [at(0, 0.5), at(0, 1.5), at(5, 0.5)].map((position) =>
      body(physics, { shape: block(), position }),
    );
    const states = () => [low, high, apart].map((box) => box.isSleeping);
    run(physics, 60);
    expect(states()).toEqual([true, true, true]);
    high.applyImpulse(at(0.1, 0));
    expect(states()).toEqual([false, false, true]);
    high.configure({ canSleep: false });
    run(physics, 90);
    expect(states()).toEqual([false, false, true]);
    low.sleep();
    body(physics, { shape: ball(), position: at(5, 2) });
    run(physics, 30);
    expect(states()).toEqual([true, true, false]);
  });

  it('one body can hold up more contacts than there are colours', () => {
    const { physics } = withFloor(space);
    body(physics, { shape: block(60, 1), position: at(0, 0.5), mass: 50 });
    const load = Array.from({ length: 48 }, (_, i) =>
      body(physics, { shape: block(), position: at(1.2 * (i - 23.5), 1.6) }),
    );
    run(physics, 180);
    for (const box of load) expectNear(box.position.y, 1.5, 0.01);
  });
});

it('a tumbling body keeps its angular momentum', () => {
  const physics = new PhysicsContext(WEIGHTLESS);
  const book = physics.createBody({ shape: cuboid(1, 2, 0.3), angularVelocity: v(4, 0.2, 0.2) });
  const { inertia } = book.massProperties;
  const spinOf = () => Quat.rotate(Quat.conjugate(book.rotation), book.angularVelocity);
  const momentum = ({ x, y, z }) =>
    Quat.rotate(book.rotation, v(x * inertia[0], y * inertia[4], z * inertia[8]));
  const start = momentum(spinOf());
  let hasFlipped = false;
  run(physics, 300, () => {
    hasFlipped ||= spinOf().x < -3;
    expect(Vec3.distance(momentum(spinOf()), start) / Vec3.length(start)).toBeLessThan(0.05);
  });
  expect(hasFlipped).toBe(true);
  expectNear(Vec3.length(momentum(spinOf())), Vec3.length(start), 1e-4);
});

it('friction is the same in every direction, and stops a twist', () => {
  const { physics } = withFloor(in3D);
  const slider = physics.createBody({
    shape: cuboid(2, 0.2, 0.5),
    position: v(0, 0.1),
    linearVelocity: v(6, 0, 8),
  });
  const top = physics.createBody({ shape: cuboid(), position: v(-9, 0.5), angularVelocity: v(0, 10) });
  run(physics, 60);
  expectNear(slider.linearVelocity, Vec3.scale(v(0.6, 0, 0.8), 10 - G / 2), 0.03);
  expectNear(top.angularVelocity, v(), 1e-3);
});

it('every committed value lies on the Q32.32 grid', () => {
  const { physics } = withFloor(in3D);
  const options = {
    position: v(0.1, 1.3, 1 / 3),
    rotation: about(v(1, 2, 3), 1),
    angularVelocity: v(0.7, 0.1, 0.3),
  };
  const bodies = [
    physics.createBody({ shape: cuboid(), ...options }),
    physics.createBody({ shape: sphere(), position: v(0.2, 3) }),
  ];
  run(physics, 90, () => {
    const values = bodies.flatMap((b) =>
      [b.position, b.rotation, b.linearVelocity, b.angularVelocity].flatMap(Object.values),
    );
    expect(values.filter((value) => !Number.isInteger(value * 2 ** 32) || Object.is(value, -0))).toEqual([]);
  });
});

it('drag gives a falling body its terminal speed', () => {
  const physics = new PhysicsContext({ environment: { airDensity: 2 } });
  const body = physics.createBody({ shape: { type: 'sphere', radius: 1 }, mass: 5, dragArea: 1 });
  run(physics, 400);
  expectNear(body.linearVelocity.y, -7, 1e-4);
});
