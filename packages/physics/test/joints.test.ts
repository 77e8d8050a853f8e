import { Quat, Vec3 } from '@orrery/maths';
import { describe, expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import {
  about,
  cuboid,
  dimensions,
  expectNear,
  in2D,
  in3D,
  p,
  run,
  sphere,
  v,
  WEIGHTLESS,
  withFloor,
} from './support.js';

const DEGREE = Math.PI / 180;
const refusal = (code, text) => expect.objectContaining({ code, message: expect.stringMatching(text) });

describe.each(dimensions)('joints in $name', (space) => {
  const { at, block, ball, body, joint, hinge, slider, weld } = space;

  /** A 1 kg bar, a metre long, that sticks out along x from a hinge at the origin. */
  function arm(physics, options, shape = block(1, 0.1)) {
    const bar = body(physics, { shape, position: at(0.5, 0) });
    return [bar, joint(physics, { ...hinge, bodyB: bar, anchor: at(0, 0), ...options })];
  }

  it.each([
    ['hinge', hinge, 0.2],
    ['hinge with a tiny bob', hinge, 0.005],
    ['distance joint', { type: 'distance', anchorB: at(2 * Math.sin(0.1), -2 * Math.cos(0.1)) }, 0.2],
  ])("a pendulum on a %s has theory's period within 1%%, and keeps its swing", (_, kind, radius) => {
    const physics = new PhysicsContext();
    const bob = body(physics, { shape: ball(radius), position: at(2 * Math.sin(0.1), -2 * Math.cos(0.1)) });
    joint(physics, { bodyB: bob, anchor: at(0, 0), ...kind });
    const crossings = [];
    let [before, widest] = [bob.position.x, 0];
    run(physics, 900, (tick) => {
      const { x } = bob.position;
      if (before > 0 && x <= 0) crossings.push((tick + before / (before - x)) / 60);
      if (tick > 720) widest = Math.max(widest, x);
      before = x;
    });
    const spread = kind.type === 'distance' ? 0 : (space === in3D ? 0.4 : 0.5) * radius * radius;
    const theory = 2 * Math.PI * Math.sqrt((4 + spread) / (9.8 * 2)) * (1 + 0.01 / 16);
    expectNear((crossings.at(-1) - crossings[0]) / (crossings.length - 1) / theory, 1, 0.001);
    expectNear(widest, 2 * Math.sin(0.1), 0.002);
  });

  function chain(physics, length, direction) {
    const along = (links) => at(direction.x * length * links, direction.y * length * links);
    let last;
    return Array.from({ length: 31 }, (_, i) => {
      const bodyA = last;
      last = body(physics, { shape: ball(length / 4), position: along(i + 0.5), mass: i === 30 ? 20 : 1 });
      return joint(physics, { ...hinge, bodyA, bodyB: last, anchor: along(i) });
    });
  }

  it.each([
    [0.1, p(0, -1), 0.002],
    [0.5, p(0.6, -0.8), 0.002],
    [0.5, p(1, 0), 0.02],
  ])(
    '30 links of %f m that hold 20 times their mass, let go towards %o, stretch under %f',
    (length, direction, most) => {
      const physics = new PhysicsContext();
      const joints = chain(physics, length, direction);
      let stretch = 0;
      run(physics, 300, () => {
        const gaps = joints.map(({ anchorA: a, anchorB: b }) => Math.hypot(a.x - b.x, a.y - b.y));
        stretch = Math.max(stretch, gaps.reduce((sum, gap) => sum + gap) / (30 * length));
      });
      expect(stretch).toBeLessThan(most);
    },
  );

  it('reports the load that it bears', () => {
    const physics = new PhysicsContext();
    const joints = chain(physics, 0.5, p(0, -1));
    const bar = body(physics, { shape: block(1, 0.1), position: at(5.5, 0), mass: 2 });
    const bracket = joint(physics, { ...weld, bodyB: bar, anchor: at(5, 0) });
    run(physics, 20);
    expectNear(joints[0].force, at(0, 50 * 9.8), 0.1);
    expectNear(joints[30].force, at(0, 20 * 9.8), 0.1);
    expectNear(bracket.torque, space.spin(9.8), 0.01);
    expectNear(bar.position, at(5.5, 0), 1e-4);
    expect(bracket.angleError).toBeLessThan(1e-4);
  });

  it.each([block(1, 0.1), ball(0.01)])(
    'angle limits hold within 2 degrees under blows and weight',
    (shape) => {
      const physics = new PhysicsContext();
      const [bar, pivot] = arm(physics, { limits: { min: -0.5, max: 0.3 } }, shape);
      const angles = [];
      run(physics, 240, (tick) => {
        if (tick % 40 === 0 && tick < 160) bar.applyImpulse(at(0, tick % 80 ? -30 : 30));
        angles.push(Math.atan2(bar.position.y, bar.position.x));
      });
      expectNear(Math.min(...angles), -0.5, 0.5 * DEGREE);
      expect(Math.max(...angles)).toBeLessThan(0.3 + 0.5 * DEGREE);
      expect(Math.max(...angles)).toBeGreaterThan(0.25);
      expectNear(pivot.position, -0.5, 0.1 * DEGREE);
      expect(bar.isSleeping).toBe(true);
    },
  );

  it('limits hold within 2 degrees along a loaded beam of five links', () => {
    const physics = new PhysicsContext();
    let last;
    const joints = [0, 1, 2, 3, 4].map((i) => {
      const bodyA = last;
      last = body(physics, { shape: block(1, 0.2), position: at(i + 0.5, 0), mass: i === 4 ? 5 : 1 });
      return joint(physics, {
        ...hinge,
        bodyA,
        bodyB: last,
        anchor: at(i, 0),
        limits: { min: -0.1, max: 0.1 },
      });
    });
    run(physics, 600);
    for (const each of joints) expectNear(each.position, -0.1, 2 * DEGREE);
  });

  it('a motor keeps its speed, however slow, and gives no more than its greatest force', () => {
    const physics = new PhysicsContext();
    const [bar, pivot] = arm(physics, { motor: { speed: 0.01 } });
    run(physics, 600);
    expectNear(pivot.position, 0.1, 1e-3);
    pivot.configure({ motor: { speed: -40 } });
    run(physics, 60);
    expectNear(space.spinOf(bar), -40, 0.01);
    expectNear(pivot.speed, -40, 0.01);

    const weightless = new PhysicsContext(WEIGHTLESS);
    const wheel = body(weightless, { shape: ball(1) });
    joint(weightless, { ...hinge, bodyB: wheel, motor: { speed: 100, maxForce: 2 } });
    run(weightless, 60);
    expectNear(space.spinOf(wheel), 2 / (space === in3D ? 0.4 : 0.5), 0.01);
  });

  it.each([{}, { maxForce: 8 }, { maxSpeed: 0.5 }])(
    'a motor with %o lifts an arm to its target, and sleeps',
    (more) => {
      const physics = new PhysicsContext();
      const [bar, pivot] = arm(physics, { motor: { target: 1, ...more } });
      run(physics, 300, () => expect(pivot.speed).toBeLessThan((more.maxSpeed ?? 21) + 0.01));
      expectNear(Math.atan2(bar.position.y, bar.position.x), 1, 1e-3);
      expect(bar.isSleeping).toBe(true);
      pivot.configure({ motor: { target: -2, maxSpeed: null } });
      run(physics, 60);
      expectNear(pivot.position, -2, 1e-3);
    },
  );

  it('motors hold a loaded arm of three links within a degree', () => {
    const physics = new PhysicsContext();
    let last;
    const joints = [0.4, -0.8, 0.4].map((target, i) => {
      const bodyA = last;
      last = body(physics, { shape: block(1, 0.2), position: at(i + 0.5, 0), mass: i + 1 });
      return joint(physics, { ...hinge, bodyA, bodyB: last, anchor: at(i, 0), motor: { target } });
    });
    run(physics, 300);
    for (const each of joints) expectNear(each.position, each.motor.target, DEGREE);
    expect(last.isSleeping).toBe(true);
  });

  it('a motor stops at a limit, and one that yields sags by its load over its stiffness', () => {
    const physics = new PhysicsContext();
    const [bar, pivot] = arm(physics, { motor: { speed: 5 }, limits: { max: 0.7 } });
    run(physics, 120);
    expectNear(pivot.position, 0.7, 0.1 * DEGREE);
    expect(bar.isSleeping).toBe(true);
    pivot.configure({ motor: { target: 0, stiffness: 100, damping: 10 } });
    run(physics, 120);
    expectNear(pivot.position, -0.049, 1e-3);
  });

  it('a slider runs along its axis alone, between its limits and to its target', () => {
    const physics = new PhysicsContext();
    const cart = body(physics, { shape: block(), angularVelocity: space.spin(3) });
    const rail = joint(physics, { ...slider, bodyB: cart, axis: at(3, 4), limits: { min: -2, max: 1 } });
    run(physics, 30);
    expectNear(rail.speed, -0.8 * 9.8 * 0.5, 1e-3);
    run(physics, 60);
    expectNear(cart.position, at(-1.2, -1.6), 1e-3);
    expectNear(cart.rotation, space.turn(0), 1e-4);
    rail.configure({ motor: { target: 0.5, maxForce: 30 } });
    run(physics, 180);
    expectNear(cart.position, at(0.3, 0.4), 1e-3);
  });

  it("springs have Hooke's sag and period", () => {
    const physics = new PhysicsContext({ settings: { sleep: false } });
    const [bouncing, damped] = [0, 30].map((damping, i) => {
      const weight = body(physics, { shape: ball(0.1), position: at(i, -2), mass: 2 });
      const spring = { stiffness: 8 * Math.PI ** 2, damping };
      return joint(physics, { type: 'distance', bodyB: weight, anchorA: at(i, 0), spring });
    });
    const sag = 9.8 / (4 * Math.PI ** 2);
    run(physics, 270);
    expectNear(bouncing.position, 2 + 2 * sag, 0.01);
    run(physics, 30);
    expectNear(bouncing.position, 2, 0.01);
    expectNear(damped.position, 2 + sag, 1e-3);
  });

  it('a rope is slack until it is taut', () => {
    const physics = new PhysicsContext();
    const weight = body(physics, { shape: ball(), position: at(0, -1) });
    joint(physics, { type: 'distance', bodyB: weight, anchorA: at(0, 0), limits: { max: 3 } });
    run(physics, 30);
    expectNear(weight.linearVelocity.y, -4.9, 1e-3);
    run(physics, 60, () => expect(weight.position.y).toBeGreaterThan(-3.001));
    expectNear(weight.position.y, -3, 1e-3);
  });

  it('a loop of joints, and two hinges on one axis, hold and come to rest', () => {
    const physics = new PhysicsContext();
    const corners = [at(0, 0), at(2, 0), at(1, -1.5)];
    const bars = corners.map((from, i) => {
      const to = corners[(i + 1) % 3];
      const position = at((from.x + to.x) / 2, (from.y + to.y) / 2);
      return body(physics, { shape: ball(0.3), position, linearDamping: 2 });
    });
    const joints = corners.map((anchor, i) =>
      joint(physics, { ...hinge, bodyA: bars.at(i - 1), bodyB: bars[i], anchor }),
    );
    for (const x of [0, 0.001])
      joint(physics, { ...hinge, bodyB: bars[0], anchor: at(0, 0), anchorA: at(x, 0) });
    run(physics, 600, () =>
      expect(Math.max(...joints.map((each) => each.positionError))).toBeLessThan(0.005),
    );
    expect(bars.map((bar) => bar.isSleeping)).toEqual([true, true, true]);
    expectNear(bars[0].position.x + bars[1].position.x + bars[2].position.x, 0, 0.05);
  });

  it('joined bodies that tumble keep their momentum', () => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const a = body(physics, { shape: block(), linearVelocity: at(1, 6) });
    const b = body(physics, { shape: block(), position: at(2, 0), mass: 3 });
    const link = joint(physics, { ...hinge, bodyA: a, bodyB: b, anchor: at(1, 0) });
    run(physics, 300);
    for (const [axis, total] of Object.entries(p(1, 6)))
      expectNear(a.linearVelocity[axis] + 3 * b.linearVelocity[axis], total, 1e-3);
    expect(link.positionError).toBeLessThan(1e-3);
  });

  it('breaks above its threshold, once, and can be mended', () => {
    const physics = new PhysicsContext();
    const [weak, strong, brittle] = [{ breakForce: 9 }, { breakForce: 11 }, { breakTorque: 4 }].map(
      (more, i) => {
        const bar = body(physics, { shape: block(1, 0.1), position: at(2 * i + 0.5, 0) });
        return joint(physics, { ...weld, bodyB: bar, anchor: at(2 * i, 0), ...more });
      },
    );
    const events = [];
    physics.onJointBreak((event) => events.push(event));
    run(physics, 30);
    expect(events.map((event) => event.joint)).toEqual([weak.id, brittle.id]);
    expectNear(events[0], { force: 9.8, torque: 4.9 }, 0.1);
    expect([weak.isBroken, weak.isEnabled, strong.isBroken]).toEqual([true, false, false]);
    expect(weak.anchorB.y).toBeLessThan(-1);
    weak.configure({ isEnabled: true, breakForce: null });
    run(physics, 60);
    expectNear(weak.anchorB, at(0, 0), 1e-3);
  });

  it('what breaks a joint carries on through it', () => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const pane = body(physics, { shape: block(0.2, 2), position: at(2, 0) });
    joint(physics, { ...weld, bodyB: pane, breakForce: 100 });
    const shot = body(physics, { shape: ball(), mass: 20, linearVelocity: at(10, 0) });
    run(physics, 30);
    expect(shot.linearVelocity.x).toBeGreaterThan(9.3);
  });

  it('linked bodies pass through each other unless told otherwise, and queries see both', () => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const [a, b] = [0, 0.5].map((x) => body(physics, { shape: block(), position: at(x, 0) }));
    const phases = [];
    for (const phase of ['enter', 'exit']) space.onContact(physics, phase, () => phases.push(phase));
    const rope = joint(physics, { type: 'distance', bodyA: a, bodyB: b, limits: { max: 9 } });
    run(physics, 60);
    expect([b.position.x, phases, b.isSleeping]).toEqual([0.5, [], true]);
    expect(space.query(physics).raycastAll({ origin: at(-5, 0), direction: at(1, 0) }).count).toBe(2);
    rope.configure({ collision: 'allow' });
    run(physics, 3);
    rope.configure({ collision: 'suppress' });
    run(physics, 3);
    expect(phases).toEqual(['enter', 'exit']);
    rope.destroy();
    run(physics, 60);
    expectNear(b.position.x - a.position.x, 1, 0.01);
  });

  it('sleep follows the island, through joints', () => {
    const { physics } = withFloor(space);
    const [a, b, alone] = [0, 3, 9].map((x) => body(physics, { shape: block(), position: at(x, 0.5) }));
    const rope = joint(physics, { type: 'distance', bodyA: a, bodyB: b, limits: { max: 9 } });
    const asleep = () => [a, b, alone].map((each) => each.isSleeping);
    run(physics, 60);
    expect(asleep()).toEqual([true, true, true]);
    a.configure({ canSleep: false });
    run(physics, 60);
    expect(asleep()).toEqual([false, false, true]);
    rope.configure({ isEnabled: false });
    run(physics, 60);
    expect(asleep()).toEqual([false, true, true]);
  });

  it('a sleeping load follows its hook, waits while that is pooled, and falls when it is destroyed', () => {
    const physics = new PhysicsContext();
    const hook = body(physics, { shape: ball(0.1), motionType: 'kinematic' });
    const load = body(physics, { shape: block(), position: at(0, -2) });
    const rod = joint(physics, { type: 'distance', bodyA: hook, bodyB: load });
    run(physics, 60);
    expect(load.isSleeping).toBe(true);
    run(physics, 100, (tick) => hook.moveTo({ position: at(0, 0.0002 * (tick + 1)) }));
    run(physics, 60);
    expectNear(load.position.y, -1.98, 1e-4);
    hook.deactivate();
    run(physics, 30);
    expect(load.position.y).toBeLessThan(-3);
    hook.activate({ position: at(0, 1) });
    run(physics, 90);
    expectNear(load.position.y, -1, 1e-3);
    hook.destroy();
    run(physics, 30);
    expect([rod.isAlive, physics.getJointIds(), load.position.y < -2]).toEqual([false, [], true]);
    expect(() => rod.position).toThrow(refusal('stale-handle', /joint/));
  });

  it('frames and anchors say the same thing, and properties read back as they are given', () => {
    const physics = new PhysicsContext();
    const a = body(physics, { shape: block(), rotation: space.turn(Math.PI / 2) });
    const b = body(physics, { shape: block(), position: at(0, 2) });
    const rail = joint(physics, { ...slider, bodyA: a, bodyB: b, frameA: { position: at(1, 0) } });
    expectNear(rail.anchorB, at(0, 1));
    expectNear(rail.frameB.position, at(0, -1));
    expectNear(rail.frameB.rotation, space.turn(Math.PI / 2));
    const properties = {
      limits: { min: -1, max: 2 },
      motor: { target: 1, maxSpeed: 2, maxForce: 3 },
      spring: { stiffness: 4, damping: 0.5, rest: 0.25 },
      breakForce: 7,
      breakTorque: null,
      collision: 'allow',
    };
    rail.configure(properties);
    expect(rail).toMatchObject({ ...properties, ...slider, bodyAId: a.id, bodyBId: b.id });
  });

  it('a restore brings joints back, and takes later ones away', () => {
    const physics = new PhysicsContext();
    const [bar, first] = arm(physics, {});
    const checkpoint = physics.captureCheckpoint();
    const second = joint(physics, { ...weld, bodyB: bar });
    physics.restoreCheckpoint(checkpoint);
    expect([first.isAlive, second.isAlive]).toEqual([true, false]);
    bar.destroy();
    physics.restoreCheckpoint(checkpoint);
    expect(joint(physics, { ...weld, bodyB: space.get(physics, bar.id) }).id).toBe(second.id);
    expect([second.isAlive, physics.getJointIds()]).toEqual([true, [first.id, second.id]]);
    physics.reset();
    expect(physics.computeStateHash()).toBe(new PhysicsContext().computeStateHash());
  });
});

describe('joints that turn freely', () => {
  function limb(options, contextOptions) {
    const physics = new PhysicsContext(contextOptions);
    const bar = physics.createBody({ shape: cuboid(0.2, 0.2, 1), position: v(0, 0, 0.5) });
    return [physics, bar, physics.createJoint({ bodyB: bar, anchor: v(), ...options })];
  }

  it('a cone-twist joint holds its swing and its twist within 2 degrees', () => {
    const [physics, bar, cone] = limb({ type: 'cone-twist', limits: { swing: 0.6, twist: 0.3 } });
    bar.configure({ angularDamping: 1, linearDamping: 1 });
    let [swing, twist] = [0, 0];
    run(physics, 400, (tick) => {
      if (tick % 25 === 0)
        bar.applyImpulse(
          v(3 * Math.cos(tick / 10), 3 * Math.sin(tick / 10)),
          bar.getWorldPoint(v(0.05, 0, 0.4)),
        );
      swing = Math.max(swing, Math.acos(Quat.rotate(bar.rotation, v(0, 0, 1)).z));
      twist = Math.max(twist, Math.abs(2 * Math.atan(bar.rotation.z / bar.rotation.w)));
    });
    expectNear(swing, 0.6, 2 * DEGREE);
    expectNear(twist, 0.3, 2 * DEGREE);
    expectNear(cone.swing, Math.acos(Quat.rotate(bar.rotation, v(0, 0, 1)).z));
  });

  it.each([{}, { maxForce: 10 }])('a motor with %o reaches its target orientation under load', (more) => {
    const target = about(Vec3.normalize(v(1, 2, 3)), 2);
    const [physics, bar] = limb({ type: 'ball-socket', motor: { target, ...more } });
    run(physics, 240);
    expect(Quat.angleBetween(bar.rotation, target)).toBeLessThan(0.1 * DEGREE);
  });

  it('a spring returns it to rest', () => {
    const rest = about(v(0, 1), 1);
    const [physics, bar] = limb(
      { type: 'ball-socket', spring: { stiffness: 20, damping: 4, rest } },
      WEIGHTLESS,
    );
    run(physics, 240);
    expect(Quat.angleBetween(bar.rotation, rest)).toBeLessThan(0.5 * DEGREE);
  });

  it('a hinge on a skew axis keeps that axis and its speed', () => {
    const axis = Vec3.normalize(v(1, 1, 1));
    const [physics, bar, hinge] = limb({ type: 'hinge', axis }, WEIGHTLESS);
    bar.applyAngularImpulse(v(3, 0, 0));
    physics.tick();
    const { speed } = hinge;
    run(physics, 300);
    expectNear(Quat.rotate(bar.rotation, axis), axis, 1e-3);
    expect(speed).toBeGreaterThan(5);
    expectNear(hinge.speed / speed, 1, 0.1);
  });

  it('holds a body whose other axes are frozen', () => {
    const [physics, bar, socket] = limb({ type: 'ball-socket' });
    bar.configure({ frozenAxes: ['x', 'rotation-y', 'rotation-z'] });
    run(physics, 40);
    expect(bar.position.y).toBeLessThan(-0.2);
    expect([bar.position.x, socket.positionError < 1e-3]).toEqual([0, true]);
  });
});

it('refuses a bad joint by name, and changes nothing', () => {
  const physics = new PhysicsContext();
  const bodyB = physics.createBody({ shape: sphere() });
  const wall = physics.createCollider({ shape: sphere() });
  const flat = in2D.body(physics, { shape: in2D.ball() });
  const foreign = new PhysicsContext().createBody({ shape: sphere() });
  const hash = physics.computeStateHash();
  for (const [options, text, code = 'invalid-argument'] of [
    [{ type: 'pin' }, /type must be one of/],
    [{ bodyA: bodyB }, /both collider/],
    [{ bodyA: flat }, /no joint crosses dimensions/],
    [{ bodyA: foreign }, /another context/, 'foreign-handle'],
    [{ bodyA: 'door' }, /bodyA must be a collider/],
    [{ bodyB: wall }, /must be a body/],
    [{ axis: v() }, /axis must not be zero/],
    [{ anchor: v(), frameA: {} }, /not both/],
    [{ limits: { min: 1, max: 0 } }, /above limits.max/],
    [{ limits: { max: 9e6 } }, /limits.max must be a number from -1048576/],
    [{ limits: { swing: 1 } }, /no option "swing"/],
    [{ motor: { target: 1, speed: 1 } }, /maxSpeed/],
    [{ motor: { stiffness: 1 } }, /both a target and a stiffness/],
    [{ spring: {} }, /spring.stiffness/],
    [{ length: 1 }, /only a distance joint/],
    [{ breakForce: 0 }, /breakForce/],
    [{ type: 'fixed', motor: {} }, /cannot move/],
    [{ type: 'ball-socket', limits: {} }, /cone-twist/],
    [{ type: 'distance' }, /needs anchorA/],
  ])
    expect(() => physics.createJoint({ type: 'hinge', bodyB, ...options })).toThrow(refusal(code, text));
  expect(physics.computeStateHash()).toBe(hash);
});

it.each([
  ['a', 99],
  ['b', -1],
  ['kind', 7],
  ['flags', 0],
  ['id', 5],
])('refuses a checkpoint in which a joint has %s = %i', (field, value) => {
  const physics = new PhysicsContext();
  physics.createJoint({ type: 'hinge', bodyB: physics.createBody({ shape: sphere() }) });
  const checkpoint = structuredClone(physics.captureCheckpoint());
  checkpoint.blocks.find(({ key }) => key === 'joints/0').fields[field][0] = value;
  expect(() => physics.restoreCheckpoint(checkpoint)).toThrow(refusal('invalid-checkpoint', /joint 0/));
});
