import { Quat, Vec3 } from '@orrery/maths';
import { describe, expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import {
  about,
  cuboid,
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

const DISC = { type: 'cylinder', radius: 0.5, height: 0.05 };
const UP = v(0, 1);
const LEAN = 0.35;
const tilt = about(v(0, 0, 1), LEAN);
const axis = Quat.rotate(tilt, UP);
const leanOf = (body) => Math.acos(Quat.rotate(body.rotation, UP).y);

it.each([
  [[1, 0.3, 2], v(3, 0.2, 1)],
  [[1, 0.3, 2], v(30, 20, 10)],
  [[0.02, 0.02, 1], v(10, 0, 60)],
])(
  'a free brick of %j keeps its angular momentum and its energy for a minute',
  ([x, y, z], angularVelocity) => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const brick = physics.createBody({ shape: cuboid(x, y, z), angularVelocity });
    const momentum = () => {
      const spin = Quat.rotate(Quat.conjugate(brick.rotation), brick.angularVelocity);
      return Quat.rotate(
        brick.rotation,
        v(spin.x * (y * y + z * z), spin.y * (x * x + z * z), spin.z * (x * x + y * y)),
      );
    };
    const start = momentum();
    run(physics, 3600);
    expectNear(momentum(), start, 1e-6 * Vec3.length(start));
    expectNear(Vec3.dot(momentum(), brick.angularVelocity) / Vec3.dot(start, angularVelocity), 1);
  },
);

it.each([40, 100, 130].flatMap((spin) => [false, true].map((isHinged) => [spin, isHinged])))(
  'a gyroscope at %i rad/s stays up, and precesses at m·g·d / (I·ω) (on a hinged axle: %s)',
  (spin, isHinged) => {
    const physics = new PhysicsContext();
    const pose = { position: Vec3.scale(axis, 0.3), rotation: tilt };
    const disc = physics.createBody({ shape: DISC, ...pose, angularVelocity: Vec3.scale(axis, spin) });
    const axle = isHinged ? physics.createBody({ shape: sphere(0.15), mass: 0.1, ...pose }) : disc;
    physics.createJoint({ type: 'ball-socket', bodyB: axle, anchor: v() });
    if (isHinged)
      physics.createJoint({ type: 'hinge', bodyA: axle, bodyB: disc, anchor: pose.position, axis });
    const rate = ((isHinged ? 1.1 : 1) * 9.8 * 0.3) / (0.125 * spin);
    run(physics, Math.round((60 * 2) / rate), () => expectNear(leanOf(disc), LEAN, 0.04));
    expectNear(Math.atan2(disc.position.z, -disc.position.x), 2, 0.12);
  },
);

it.each([100, 130, 140, 190])('a wheel at %i rad/s stays true on a chassis that tumbles', (spin) => {
  const physics = new PhysicsContext(WEIGHTLESS);
  const chassis = physics.createBody({ shape: cuboid(2, 1, 4), mass: 1000, angularVelocity: v(0.5, 0, 0.3) });
  const wheel = physics.createBody({ shape: DISC, mass: 20, position: UP, angularVelocity: v(0, spin) });
  const hinge = physics.createJoint({ type: 'hinge', bodyA: chassis, bodyB: wheel, anchor: UP, axis: UP });
  run(physics, 600, () => expectNear(hinge.angleError, 0, 0.01));
  expectNear(Vec3.length(wheel.angularVelocity) / spin, 1, 0.02);
});

it.each([60, 100, 190])('a top at %i rad/s stands on the floor for ten seconds', (spin) => {
  const { physics } = withFloor(in3D);
  const stem = { shape: { type: 'capsule', radius: 0.01, height: 0.3 }, position: v(0, -0.15) };
  const top = physics.createBody({
    shape: { type: 'compound', parts: [{ shape: DISC }, stem] },
    position: Vec3.scale(axis, 0.3),
    rotation: tilt,
    angularVelocity: Vec3.scale(axis, spin),
  });
  run(physics, 600, () => expectNear(top.position.y, 0.29, 0.02));
  expectNear(Vec3.length(top.angularVelocity) / spin, 1, 0.03);
});

describe.each(dimensions)('in $name', (space) => {
  it('a spinning block whose corners clear the floor never touches it', () => {
    const { physics } = withFloor(space, {}, WEIGHTLESS);
    const options = { position: space.at(0, Math.SQRT1_2 + 0.005), angularVelocity: space.spin(20) };
    const block = space.body(physics, { shape: space.block(), ...options });
    run(physics, 60);
    expectNear(space.spinOf(block), 20);
  });

  /** Metres a second after ten seconds, for a ball that starts at rest on a slope of this rise over run. */
  function speedOnSlope(slope, rollingResistance) {
    const environment = { gravity: v(9.8 * slope, -9.8), gravity2D: p(9.8 * slope, -9.8) };
    const { physics } = withFloor(
      space,
      { material: { rollingResistance } },
      { environment, settings: { sleep: false } },
    );
    const ball = space.body(physics, { shape: space.ball(0.2), position: space.at(0, 0.2) });
    run(physics, 600);
    return ball.linearVelocity.x;
  }

  it('rolling resistance holds a ball on a slope that is gentler than it, and slows one on a steeper', () => {
    expectNear(speedOnSlope(0.045, 0.05), 0, 1e-4);
    expectNear(speedOnSlope(0.08, 0.05), 98 * 0.03 * (space === in3D ? 5 / 7 : 2 / 3), 0.02);
  });
});

it('spinning resistance slows a ball on the spot by c·g·r·m / I', () => {
  const { physics } = withFloor(in3D);
  const material = { spinningResistance: 0.02 };
  const ball = physics.createBody({
    shape: sphere(),
    position: v(0, 0.5),
    angularVelocity: v(0, 5),
    material,
  });
  run(physics, 120);
  expectNear(ball.angularVelocity.y, 5 - (2 * 0.02 * 9.8 * 0.5) / 0.1, 0.03);
  run(physics, 300);
  expect(ball.isSleeping).toBe(true);
});
