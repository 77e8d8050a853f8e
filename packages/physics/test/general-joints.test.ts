import { describe, expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import { cuboid, dimensions, expectNear, in3D, run, sphere, v, WEIGHTLESS, withFloor } from './support.js';

describe.each(dimensions)('in $name', (space) => {
  const { at, block, ball } = space;
  const turning = space === in3D ? 'rotation-z' : 'rotation';

  it('a hinge counts whole turns, and stops at limits beyond one', () => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const crank = space.body(physics, { shape: block() });
    const joint = space.joint(physics, { ...space.hinge, bodyB: crank, motor: { speed: 10 } });
    run(physics, 120);
    expectNear(joint.position, 20, 0.1);
    const saved = structuredClone(physics.captureCheckpoint());
    joint.configure({ limits: { min: -8, max: 23 } });
    run(physics, 60);
    expectNear(joint.position, 23, 0.01);
    joint.configure({ limits: null, motor: { target: -7 } });
    run(physics, 180);
    expectNear(joint.position, -7, 0.01);
    physics.restoreCheckpoint(saved);
    expectNear(joint.position, 20, 0.1);
  });

  it.each(['weld', 'hinge'])('an arm of light links bears 100 kg (%s)', (kind) => {
    const physics = new PhysicsContext();
    let last: unknown;
    for (let i = 0; i < 4; i++) {
      const link = space.body(physics, {
        shape: block(0.5),
        mass: i === 3 ? 100 : 1,
        position: at(i / 2, 0),
      });
      const joint = kind === 'weld' ? space.weld : { ...space.hinge, motor: { speed: 0 } };
      space.joint(physics, { ...joint, bodyA: last, bodyB: link });
      last = link;
    }
    run(physics, 120);
    expectNear(last.position.y, 0, 0.02);
  });

  it('a general joint springs, drives, limits and locks each axis by itself', () => {
    const physics = new PhysicsContext();
    const body = space.body(physics, { shape: block(), mass: 10 });
    const axes = {
      x: { limits: { min: -1, max: 0.5 }, motor: { speed: 1, maxForce: 500 } },
      y: { spring: { stiffness: 490, damping: 100 } },
      [turning]: { motor: { speed: 3, maxForce: 5 } },
    };
    const joint = space.joint(physics, { type: 'general', bodyB: body, axes });
    run(physics, 30);
    // τ / I, with I = m / 6.
    expectNear(space.spinOf(body), 1.5, 0.01);
    const copy = new PhysicsContext();
    copy.restoreCheckpoint(structuredClone(physics.captureCheckpoint()));
    for (const world of [physics, copy]) run(world, 210);
    expect(copy.computeStateHash()).toBe(physics.computeStateHash());
    expectNear(body.position, at(0.5, -0.2), 0.002);
    expectNear(joint.getPosition(turning), 1.5 + 9, 0.05);
    expectNear(joint.getPosition('y'), -0.2, 0.002);
    joint.configure({ axes: { y: 'locked' } });
    run(physics, 30);
    expectNear(body.position, at(0.5, 0), 0.002);
    expect(joint.axes).toMatchObject({ y: 'locked', x: { limits: { max: 0.5 } } });
    expect(() => joint.configure({ axes: { w: 'free' } })).toThrow(/"w"/);
    expect(() => joint.configure({ limits: {} })).toThrow(/its axes/);
  });

  it('wheel joints carry a body at mg/k, and drive it at ωr', () => {
    const { physics } = withFloor(space, { material: { friction: 1 } });
    const chassis = space.body(physics, { shape: block(2, 0.3), mass: 400, position: at(0, 0.9) });
    const places = [-1, 1].flatMap((x) => (space === in3D ? [v(x, 0.4, 1), v(x, 0.4, -1)] : [at(x, 0.4)]));
    const joints = places.map((position) =>
      space.joint(physics, {
        type: 'wheel',
        bodyA: chassis,
        bodyB: space.body(physics, { shape: ball(0.4), mass: 20, position }),
        ...(space === in3D && { axis: v(0, 0, 1) }),
        spring: { stiffness: 39200 / places.length, damping: 1500 },
        limits: { min: -0.2, max: 0.2 },
      }),
    );
    run(physics, 180);
    expectNear(chassis.position.y, 0.8, 0.005);
    expect(chassis.isSleeping).toBe(true);
    for (const joint of joints) joint.configure({ motor: { speed: -10, maxForce: 200 } });
    run(physics, 240);
    expectNear(chassis.linearVelocity.x, 4, 0.05);
    expectNear(joints[0].speed, -10, 0.01);
    if (space !== in3D) return;
    for (const joint of joints.slice(2)) joint.configure({ steering: 0.2 });
    run(physics, 120);
    expectNear(joints[2].getPosition('rotation-y'), 0.2, 0.01);
    expectNear(chassis.angularVelocity.y, (4 * Math.tan(0.2)) / 2, 0.1);
  });
});

it.each(['x', 'y', 'z'])(
  'a general joint turns freely about %s alone, and leaves a ball joint its spin',
  (axis) => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const [hinged, loose] = [cuboid(), sphere()].map((shape, x) =>
      physics.createBody({ shape, position: v(5 * x), angularVelocity: v(4, 4, 4) }),
    );
    const joint = physics.createJoint({
      type: 'general',
      bodyB: hinged,
      axes: { [`rotation-${axis}`]: 'free' },
    });
    physics.createJoint({
      type: 'general',
      bodyB: loose,
      axes: { 'rotation-x': 'free', 'rotation-y': 'free', 'rotation-z': 'free' },
    });
    run(physics, 120);
    expectNear(hinged.angularVelocity, { ...v(), [axis]: 4 }, 0.01);
    expectNear(joint.getPosition(`rotation-${axis}`), 8, 0.02);
    expectNear(loose.angularVelocity, v(4, 4, 4), 0.01);
  },
);
