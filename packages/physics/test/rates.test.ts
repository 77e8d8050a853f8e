import { defineSystem, Stack } from '@orrery/runtime';
import { describe, expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import { dimensions, expectNear, in3D, run, sphere, v, WEIGHTLESS, withFloor } from './support.js';

/** Each of `systems` is a rate, and what to do with the number of earlier calls and the interval. */
function stackOf(physics, systems, isPhysicsFirst = false) {
  const members = systems.map(([tickRate, act], i) =>
    defineSystem({
      key: `system-${i}`,
      version: 1,
      tickRate,
      state: { calls: 0 },
      tick: (state) => act(state.calls++),
    }),
  );
  const engine = { name: 'physics', simulation: physics };
  return new Stack({ members: isPhysicsFirst ? [engine, ...members] : [...members, engine] });
}

const runFor = (stack, seconds, each) => run(stack, Math.round(seconds * stack.info.tickRate), each);

const RATES = [
  [60, 60],
  [60, 30],
  [240, 60],
  [10, 60],
  [50, 60],
  [60, 50],
  [60, 64],
  [7, 30],
];

describe.each(
  RATES.flatMap((rates, i) =>
    [false, true].map((isFirst) => [...rates, isFirst, dimensions[(i + isFirst) % 2]]),
  ),
)(
  'a system at %d Hz beside physics at %d Hz (physics first: %s)',
  (systemRate, tickRate, isPhysicsFirst, space) => {
    it('gives 1 kg 1 m/s with 1 N for a second, and the same for a torque', () => {
      const physics = new PhysicsContext({ ...WEIGHTLESS, tickRate });
      const body = space.body(physics, { shape: space.ball(1) });
      body.sleep();
      const inertia = space === in3D ? 0.4 : 0.5;
      const push = (calls) => {
        if (calls >= systemRate) return;
        for (const half of [0.5, 0.5]) body.applyForce(space.at(half, 0));
        body.applyTorque(space.spin(inertia));
      };
      runFor(stackOf(physics, [[systemRate, push]], isPhysicsFirst), 1.3);
      expectNear(
        { linear: body.linearVelocity.x, angular: space.spinOf(body) },
        { linear: 1, angular: 1 },
        1e-5,
      );
    });

    it('pushes steadily, and moves a platform at a steady speed', () => {
      const physics = new PhysicsContext({ ...WEIGHTLESS, tickRate });
      const body = space.body(physics, { shape: space.ball(1) });
      const lift = space.body(physics, {
        shape: space.block(),
        position: space.at(0, 9),
        motionType: 'kinematic',
      });
      const act = (calls) => {
        const seconds = (calls + 1) / systemRate;
        body.applyForce(space.at(3, 0));
        lift.moveTo({ position: space.at(2 * seconds, 9) });
        lift.moveTo({ rotation: space.turn(4 * seconds) });
      };
      const stack = stackOf(physics, [[systemRate, act]], isPhysicsFirst);
      runFor(stack, 1);
      let [speed, ticks] = [body.linearVelocity.x, 0];
      physics.onLateSimulate(() => {
        const gain = (body.linearVelocity.x - speed) * tickRate;
        expectNear(
          { gain, speed: lift.linearVelocity.x, spin: space.spinOf(lift) },
          { gain: 3, speed: 2, spin: 4 },
          1e-3,
        );
        speed = body.linearVelocity.x;
        ticks++;
      });
      runFor(stack, 1);
      expect(ticks).toBe(tickRate);
    });
  },
);

it('a slow system’s force does not beat friction or a joint that it should not', () => {
  const { physics } = withFloor(in3D);
  const crate = physics.createBody({ shape: in3D.block(), position: v(0, 0.5) });
  const bob = physics.createBody({ shape: sphere(), position: v(0, 5), gravityScale: 0 });
  const rope = physics.createJoint({ type: 'fixed', bodyB: bob, breakForce: 6 });
  const push = () => {
    for (const body of [crate, bob]) body.applyForce(v(3));
  };
  runFor(stackOf(physics, [[5, push]]), 2);
  expectNear({ slide: crate.position.x, load: rope.force.x }, { slide: 0, load: -3 }, 0.01);
  expect(rope.isBroken).toBe(false);
});

it('forces of several systems add up, and one from outside lasts a tick of the stack, and a hook’s one of physics', () => {
  const physics = new PhysicsContext({ ...WEIGHTLESS, tickRate: 30 });
  const body = physics.createBody({ shape: sphere() });
  const systems = [10, 10, 60].map((rate) => [rate, (calls) => calls < rate && body.applyForce(v(1))]);
  const stack = stackOf(physics, systems);
  physics.onSimulate(() => body.applyForce(v(0, 0, 1)));
  body.applyForce(v(0, 60));
  runFor(stack, 2);
  expectNear(body.linearVelocity, v(3, 1, 2));
});

function pushedOnce() {
  const physics = new PhysicsContext(WEIGHTLESS);
  const body = physics.createBody({ shape: sphere() });
  const lift = physics.createBody({ shape: sphere(), position: v(0, 9), motionType: 'kinematic' });
  const act = (calls) => {
    if (calls > 0) return;
    body.applyForce(v(1));
    lift.moveTo({ position: v(1, 9) });
  };
  const stack = stackOf(physics, [[1, act]], true);
  // Half of the system's second has then been spent.
  runFor(stack, 1.5);
  return { physics, stack, body, lift };
}

it('a checkpoint holds what is left of a force and a move', () => {
  const [first, second] = [pushedOnce(), pushedOnce()];
  expectNear({ speed: first.body.linearVelocity.x, way: first.lift.position.x }, { speed: 0.5, way: 0.5 });
  runFor(second.stack, 1);
  second.stack.restoreCheckpoint(structuredClone(first.stack.captureCheckpoint()));
  for (const { stack } of [first, second]) runFor(stack, 1);
  expect(second.stack.computeStateHash()).toBe(first.stack.computeStateHash());
  expectNear(second.body.linearVelocity.x, 1);
  expect([second.lift.position.x, second.lift.linearVelocity.x]).toEqual([1, 0]);
});

it.each([
  ['sleep and a new pose', ({ body, lift }) => [body.sleep(), lift.setPosition(v(0.5, 9))]],
  ['pooling', ({ body, lift }) => [body, lift].map((each) => [each.deactivate(), each.activate()])],
  [
    'a change of role',
    ({ body, lift }) => [
      body.setMotionType('static'),
      body.setMotionType('dynamic'),
      lift.setLinearVelocity(v()),
    ],
  ],
])('%s end them', (_, interrupt) => {
  const world = pushedOnce();
  interrupt(world);
  runFor(world.stack, 1);
  expectNear({ speed: world.body.linearVelocity.x, way: world.lift.position.x }, { speed: 0, way: 0.5 });
});

it('forces do not pile up while their dimension is paused', () => {
  const physics = new PhysicsContext(WEIGHTLESS);
  const body = physics.createBody({ shape: sphere() });
  physics.applySettings({ mode: '2d' });
  run(physics, 60, () => body.applyForce(v(1)));
  physics.applySettings({ mode: 'both' });
  physics.tick();
  expect(body.linearVelocity.x).toBe(0);
});

it.each([10, 60, 240])('walking, jumping and motors do not depend on a system’s %d Hz', (rate) => {
  const { physics } = withFloor(in3D);
  const hero = physics.createCharacter({ position: v(0, 0.902) });
  const wheel = physics.createBody({ shape: sphere(), position: v(0, 5, 9) });
  const axle = physics.createJoint({ type: 'hinge', bodyB: wheel });
  const act = (calls) => {
    hero.setWalkVelocity(v(2));
    axle.configure({ motor: { speed: 100, maxForce: 0.1 } });
    if (calls >= rate && hero.isGrounded) hero.jump(4.9);
  };
  const stack = stackOf(physics, [[rate, act]]);
  runFor(stack, 0.5);
  const [{ x }, { speed }] = [hero.position, axle];
  let top = 0;
  runFor(stack, 2, () => (top = Math.max(top, hero.position.y - 0.902)));
  expectNear(
    { way: hero.position.x - x, spin: axle.speed - speed, top },
    { way: 4, spin: 2, top: 1.225 },
    0.01,
  );
});
