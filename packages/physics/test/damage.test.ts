import { Random } from '@orrery/maths';
import { defineSystem, Stack } from '@orrery/runtime';
import { expect, it } from 'vitest';
import { defineCoroutine, PhysicsContext } from '../src/index.js';
import { box, cuboid, cuboidMesh, dimensions, p, run, sphere, v } from './support.js';

const SEEDS = Number(process.env.ORRERY_SEEDS ?? 200);
const idle = defineCoroutine({ key: 'idle', step: () => ({ seconds: 0.02 }) });

/** Something of every kind that is saved. */
function createWorld() {
  const physics = new PhysicsContext({ settings: { mode: 'mixed' } });
  physics.registerCoroutine(idle);
  physics.startCoroutine(idle, { stage: 1 });
  const movers = dimensions.map((space) => {
    space.grid(physics, 12, 1).fill(0, 0, 11, 0, 1);
    const add = (x, options) =>
      space.body(physics, { shape: space.block(0.8), position: space.at(x, 1.4), ...options });
    const [a, b, c, d] = [1, 2, 3, 4].map((x) => add(x));
    space.joint(physics, { ...space.hinge, bodyA: a, bodyB: b, limits: { max: 1 }, motor: { target: 0.5 } });
    space.joint(physics, { ...space.slider, bodyA: b, bodyB: c, spring: { stiffness: 9 }, breakForce: 900 });
    space.joint(physics, { type: 'distance', bodyA: a, bodyB: c, key: space.name });
    space.ragdoll(physics, { links: [c, d], joints: [{ ...space.weld, bodyA: c, bodyB: d }] });
    add(6, {
      shape: space.ball(0.4),
      continuousCollision: 'continuous',
      dragArea: 1,
    }).useAutomaticGrounding();
    return [a, add(8, { motionType: 'kinematic' }), space];
  });
  const [head, mesh] = [sphere(), cuboidMesh()].map((shape, i) =>
    physics.createBody({ shape, position: v(10 + i, 1.5) }),
  );
  physics.createJoint({ type: 'cone-twist', bodyA: head, bodyB: mesh, limits: { swing: 1 }, motor: {} });
  physics.createCollider({ shape: { type: 'compound', parts: [{ shape: cuboid(3) }] }, isTrigger: true });
  physics.createCollider2D({ shape: box(), position: p(5, 1) });
  physics.createCharacter({ position: v(5, 1.91) }).setWalkVelocity(v(1));
  const slow = defineSystem({
    key: 'slow',
    version: 1,
    tickRate: 10,
    state: {},
    tick() {
      for (const [pushed, lift, space] of movers) {
        if (pushed.isAlive && pushed.isActive) pushed.applyForce(space.at(1, 0));
        if (lift.isAlive && lift.isActive && lift.motionType === 'kinematic')
          lift.moveTo({ position: space.at(8, 2), rotation: space.turn(1) });
      }
    },
  });
  const stack = new Stack({ members: [slow, { name: 'physics', simulation: physics }] });
  run(stack, 8);
  return stack.captureCheckpoint().members[1].checkpoint;
}

/** Each list of numbers, or object that has numbers, with the keys of those. */
function* placesIn(data, path) {
  if (typeof data !== 'object' || data === null) return;
  const keys = Object.keys(data).filter((key) => typeof data[key] === 'number');
  if (keys.length > 0) yield { data, keys, path };
  if (!ArrayBuffer.isView(data))
    for (const key of Object.keys(data)) yield* placesIn(data[key], `${path}/${data[key]?.key ?? key}`);
}

function expectToGoOn(physics, label) {
  expect
    .soft(() => {
      run(physics, 4);
      physics.query3D.overlapAll({ shape: sphere(9), position: v() });
      physics.restoreCheckpoint(structuredClone(physics.captureCheckpoint()));
    }, label)
    .not.toThrow();
}

it('a checkpoint with one wrong number is refused, or else ticks and can be saved and loaded again', () => {
  const sound = createWorld();
  const physics = new PhysicsContext();
  physics.registerCoroutine(idle);
  const outcomes = { refused: 0, accepted: 0 };
  for (let seed = 0; seed < SEEDS; seed++) {
    const random = Random.create(seed);
    const pick = (list) => list[Random.int(random, 0, list.length)];
    const checkpoint = structuredClone(sound);
    const { data, keys, path } = pick([...placesIn([checkpoint.header, checkpoint.blocks], '')]);
    const [key, value] = [
      pick(keys),
      pick([Number.NaN, 1e30, -1e30, 1e15, 2 ** 31 - 1, 1e6, -1e6, 999, 3, 0.5, 0, -1]),
    ];
    data[key] = value;
    const label = `seed ${seed}: ${path}/${key} = ${value}`;
    try {
      physics.restoreCheckpoint(checkpoint);
    } catch (error) {
      expect.soft(error.code, `${label}: ${error.message}`).toMatch(/checkpoint|limit/);
      outcomes.refused++;
      continue;
    }
    // Only a coroutine may wait that long, and its state is its own.
    if (!(Math.abs(data[key]) < 1e30)) expect.soft(label).toMatch(/coroutines/);
    outcomes.accepted++;
    expectToGoOn(physics, label);
  }
  expect(Math.min(outcomes.refused, outcomes.accepted)).toBeGreaterThan(SEEDS / 10);
});

it('the most extreme values that calls accept tick, and their saves load', () => {
  for (let seed = 0; seed < SEEDS / 2; seed++) {
    const random = Random.create(seed);
    const pick = (list) => list[Random.int(random, 0, list.length)];
    const space = pick(dimensions);
    const physics = new PhysicsContext({
      tickRate: pick([1, 60, 10_000]),
      environment: { maxSpeed: pick([500, 2 ** 20]), maxAngularSpeed: pick([200, 2 ** 20]) },
    });
    const far = () => pick([0, 0, 0, 1, -(2 ** 20), 2 ** 20]);
    const vector = () => space.at(far(), far());
    const size = () => pick([0.0002, 1, 1, 2 ** 20]);
    const [bodyA, bodyB] = [0, 1, 2].map(() =>
      space.body(physics, {
        shape: pick([space.ball(size()), space.block(size(), size())]),
        position: vector(),
        linearVelocity: vector(),
        angularVelocity: space.spin(far()),
        centerOfMassOffset: vector(),
        mass: pick([1e-6, 1, 2 ** 30]),
        gravityScale: far(),
        material: { friction: pick([0, 1000]), frictionCombine: 'multiply', restitution: pick([0, 1]) },
        continuousCollision: pick(['discrete', 'continuous']),
      }),
    );
    const kind = pick([space.hinge, space.slider, { type: 'distance' }]);
    const motor = pick([null, { speed: far() }, { target: 1 }, { target: 1, stiffness: 2 ** 30 }]);
    space.joint(physics, { ...kind, bodyA, bodyB, motor, anchorA: vector() });
    bodyA.applyForce(space.at(2 ** 30, 0));
    bodyB.applyTorque(space.spin(2 ** 30));
    expectToGoOn(physics, `seed ${seed}`);
  }
});
