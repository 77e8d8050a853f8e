import { Fixed64, FixedQuat, FixedTransform, FixedVec2, FixedVec3 } from '@orrery/fixed-point';
import { Quat } from '@orrery/maths';
import { replay, startRecording } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import { about, box, cuboid, expectNear, p, run, sphere, v, WEIGHTLESS } from './support.js';

const fixed = (x, y, z) => FixedVec3.fromNumbers(v(x, y, z));
const agentAt = (options) => ({ transform: new FixedTransform(options) });
const placeOf = ({ transform }) => FixedVec3.toNumbers(transform.worldPosition);
const heightAt = (physics, x) => physics.query3D.raycast({ origin: v(x, 50), direction: v(0, -1) })?.point.y;

it('a dynamic body starts at its agent, and is published only by visualize, interpolated', () => {
  const physics = new PhysicsContext(WEIGHTLESS);
  const parent = new FixedTransform({
    position: fixed(10),
    scale: fixed(2, 2, 2),
    rotation: FixedQuat.fromAngleXZ(Fixed64.HALF),
  });
  const agent = agentAt({ position: fixed(0, 1), parent });
  const body = physics.createBody({
    shape: sphere(),
    agent,
    linearVelocity: v(60),
    angularVelocity: v(0, 6),
  });
  expect([body.position, body.scale, body.agent]).toEqual([v(10, 2), v(2, 2, 2), agent]);
  physics.tick();
  const hash = physics.computeStateHash();
  expect(placeOf(agent)).toEqual(v(10, 2));
  physics.visualize(0.25);
  expectNear(placeOf(agent), v(10.25, 2));
  expectNear(
    Quat.angleBetween(FixedQuat.toNumbers(agent.transform.worldRotation), about(v(0, 1), -0.475)),
    0,
    1e-4,
  );
  expect([physics.computeStateHash(), body.position]).toEqual([hash, v(11, 2)]);
  body.setPosition(v(-5));
  physics.visualize(0.5);
  expectNear(placeOf(agent), v(-5));
});

it('a 2D body lives in X/Z, and leaves its host its height', () => {
  const physics = new PhysicsContext(WEIGHTLESS);
  const agent = agentAt({ position: fixed(1, 7, 2), scale: fixed(2, 0, 3) });
  const body = physics.createBody2D({ shape: box(), agent, linearVelocity: p(0, 1), angularVelocity: 1 });
  expect([body.position, body.scale]).toEqual([p(1, 2), p(2, 3)]);
  run(physics, 60, () => physics.visualize());
  expectNear(placeOf(agent), v(1, 7, 3));
  expectNear(FixedQuat.toNumbers(agent.transform.worldRotation), about(v(0, 1), -1));
  expectNear(
    FixedVec2.toNumbers(agent.transform.transformPointXZ(FixedVec2.fromNumbers(p(1, 1)))),
    body.getWorldPoint(p(1, 1)),
  );
});

it('kinematic and bodyless colliders follow their agents, and static ones do not', () => {
  const physics = new PhysicsContext();
  const agents = [0, 5, 10].map((x) => agentAt({ position: fixed(x) }));
  const kinematic = physics.createBody({ shape: cuboid(), agent: agents[0], motionType: 'kinematic' });
  const bodyless = physics.createCollider({ shape: cuboid(), agent: agents[1] });
  const still = physics.createBody({ shape: cuboid(), agent: agents[2], motionType: 'static' });
  const heights = () => [0, 5, 10].map((x) => heightAt(physics, x));
  const raise = () => {
    for (const { transform } of agents)
      transform.localPosition = FixedVec3.add(transform.localPosition, fixed(0, 1));
  };
  raise();
  expect(heights()).toEqual([0.5, 0.5, 0.5]);
  bodyless.refresh();
  expect(heights()).toEqual([0.5, 1.5, 0.5]);
  physics.tick();
  physics.visualize(0.5);
  raise();
  physics.simulate();
  raise();
  physics.lateSimulate();
  expect([heights(), kinematic.linearVelocity]).toEqual([[3.5, 3.5, 0.5], v(0, 120)]);
  agents[2].transform.localScale = fixed(1, 4, 1);
  still.setPosition(v(10, -1));
  expect([heightAt(physics, 10), placeOf(agents[2])]).toEqual([1, v(10, -1)]);
});

it('body points use the committed scale until a tick reads the new one', () => {
  const physics = new PhysicsContext(WEIGHTLESS);
  const agent = agentAt();
  const body = physics.createBody({ shape: cuboid(), agent, density: 1 });
  agent.transform.localScale = fixed(2, 2, 2);
  expect([body.getWorldPoint(v(1)), body.mass]).toEqual([v(1), 1]);
  physics.tick();
  expect([body.getWorldPoint(v(1)), body.mass]).toEqual([v(2), 8]);
});

it('a transform that physics cannot take is refused, and both sides stay as they were', () => {
  const physics = new PhysicsContext();
  const under = (scale, options) => agentAt({ parent: new FixedTransform({ scale }), ...options });
  const tilt = FixedQuat.fromNumbers(about(v(0, 0, 1), 0.5));
  const stretched = under(fixed(2, 1, 1));
  const wall = physics.createCollider({ shape: cuboid(), agent: stretched });
  const hash = physics.computeStateHash();
  const refused = [
    agentAt({ scale: fixed(1, 0, 1) }),
    under(fixed(-1, 1, 1), { scale: fixed(-1, 1, 1) }),
    under(fixed(2, 1, 1), { rotation: tilt }),
  ];
  for (const agent of refused) {
    expectError(() => physics.createBody({ shape: cuboid(), agent, position: v(3) }), 'invalid-scale');
    expect(agent.transform.localPosition).toEqual(fixed());
  }
  expectError(
    () => physics.createBody2D({ shape: box(), agent: agentAt({ rotation: tilt }) }),
    'invalid-scale',
    'X/Z plane',
  );
  expectError(() => wall.setPose({ position: v(4), rotation: FixedQuat.toNumbers(tilt) }), 'invalid-scale');
  expect([stretched.transform.localPosition, stretched.transform.localRotation]).toEqual([
    fixed(),
    FixedQuat.create(),
  ]);
  stretched.transform.localScale = fixed(1, -1, 1);
  expectError(() => physics.tick(), 'invalid-scale');
  expect([physics.computeStateHash(), stretched.transform.localScale]).toEqual([hash, fixed(1, -1, 1)]);
  stretched.transform.localScale = fixed(1, 3, 1);
  physics.tick();
  expect(wall.scale).toEqual(v(2, 3, 1));
});

it('a parent without an inverse is reported, and the other agents are still published', () => {
  const physics = new PhysicsContext();
  const [broken, sound] = [agentAt({ parent: new FixedTransform() }), agentAt({ position: fixed(5) })];
  for (const agent of [broken, sound]) physics.createBody({ shape: sphere(), agent });
  run(physics, 60);
  broken.transform.parent.localScale = fixed();
  expectError(() => physics.visualize(), 'singular-transform');
  expectNear([FixedVec3.toNumbers(broken.transform.localPosition), placeOf(sound)], [v(), v(5, -4.9)]);
});

it('a pooled body comes back where its agent is', () => {
  const physics = new PhysicsContext();
  const agent = agentAt();
  const body = physics.createBody({ shape: sphere(), agent });
  body.deactivate();
  agent.transform.localPosition = fixed(4, 2);
  physics.update(0.1);
  body.activate();
  expect([body.position, placeOf(agent)]).toEqual([v(4, 2), v(4, 2)]);
});

it('colliders that share an agent pass through each other', () => {
  const physics = new PhysicsContext(WEIGHTLESS);
  const agent = agentAt();
  const body = physics.createBody({ shape: cuboid(), agent });
  const shell = physics.createCollider({ shape: sphere(0.6), agent });
  run(physics, 10);
  expect([body.position, shell.parentId]).toEqual([v(), body.id]);
});

it('what rides on a body does not depend on how often it is drawn', () => {
  const hashes = [undefined, 0.1, 0.9].map((alpha) => {
    const physics = new PhysicsContext();
    const carrier = agentAt();
    const body = physics.createBody({ shape: sphere(), agent: carrier, angularVelocity: v(1, 2, 3) });
    const sensor = physics.createCollider({
      shape: sphere(),
      isTrigger: true,
      agent: agentAt({ position: fixed(2), parent: carrier.transform }),
    });
    run(physics, 20, () => alpha && physics.visualize(alpha));
    const expected = body.getWorldPoint(v(2));
    physics.tick();
    expectNear(sensor.position, expected);
    return physics.computeStateHash();
  });
  expect(new Set(hashes).size).toBe(1);
});

it('samples are recorded, so a replay needs no agents, and a restore rewinds them', () => {
  const physics = new PhysicsContext();
  const agent = agentAt();
  const start = physics.captureCheckpoint();
  const recorder = startRecording(physics, { audit: true });
  const lift = physics.createBody({ shape: cuboid(4, 1, 4), agent, motionType: 'kinematic' });
  const rider = physics.createBody({ shape: cuboid(), position: v(0, 1) });
  let middle;
  run(physics, 64, (tick) => {
    if (tick === 32) middle = physics.captureCheckpoint();
    agent.transform.localPosition = fixed(0, (tick + 1) / 64);
  });
  const recording = recorder.stop();
  expectNear(rider.position.y, 2, 0.03);
  const copy = new PhysicsContext();
  replay(copy, recording);
  expect(copy.computeStateHash()).toBe(physics.computeStateHash());

  physics.restoreCheckpoint(middle);
  expect(placeOf(agent)).toEqual(v(0, 0.5));
  physics.restoreCheckpoint(start);
  physics.restoreCheckpoint(middle);
  const heir = agentAt();
  physics.getBody(lift.id).setAgent(heir);
  expect([lift.isAlive, placeOf(heir)]).toEqual([true, v(0, 0.5)]);
});

it("poses are read into the caller's array, the short way round", () => {
  const physics = new PhysicsContext(WEIGHTLESS);
  const ball = physics.createBody({ shape: sphere(), linearVelocity: v(0, 0, 60), angularVelocity: v(6) });
  const wall = physics.createCollider({ shape: cuboid(), position: v(9) });
  const wheel = physics.createBody2D({
    shape: box(),
    rotation: 3,
    linearVelocity: p(0, 60),
    angularVelocity: 30,
  });
  physics.tick();
  const out = new Float32Array(14);
  physics.readPoses([ball.id, wall.id], out, 0.5);
  expectNear(out, [0, 0, 0.5, Math.sin(0.025), 0, 0, Math.cos(0.025), 9, 0, 0, 0, 0, 0, 1]);
  physics.visualize(0.5);
  physics.readPoses2D([wheel.id], out);
  expectNear(out, [0, 0.5, 3.25 - 2 * Math.PI]);
  expectError(() => physics.readPoses([wheel.id], out), 'invalid-argument', '2d');
  expectError(() => physics.readPoses([ball.id + 2 ** 25], out), 'unknown-collider');
  expectError(() => physics.readPoses([ball.id], []), 'invalid-argument', 'room for 7');
});

const childOf = ({ transform }) => agentAt({ parent: transform, position: fixed(5) });

it.each(
  Object.entries({
    'a body from the pool': ({ body }) => {
      body.deactivate();
      body.activate();
      return body;
    },
    'a body made anew on its agent': ({ physics, body, agent }) => {
      body.destroy();
      return physics.createBody({ shape: sphere(), agent });
    },
    'a second body on its agent': ({ physics, agent }) =>
      physics.createBody({ shape: sphere(), agent, motionType: 'static' }),
    'a body spawned under it': ({ physics, agent }) =>
      physics.createBody({ shape: sphere(), agent: childOf(agent) }),
    'a rider that is moved': ({ body, rider }) => {
      rider.setPosition(body.getWorldPoint(v(5)));
      return rider;
    },
    'a child that turns kinematic': ({ child }) => {
      child.setMotionType('kinematic');
      return child;
    },
  }),
)('%s starts from the true pose, however it was drawn', (_, act) => {
  const hashes = [undefined, 0.3, 1].map((alpha) => {
    const physics = new PhysicsContext();
    const agent = agentAt();
    const body = physics.createBody({ shape: sphere(), agent, linearVelocity: v(-1) });
    const rider = physics.createCollider({ shape: sphere(), isTrigger: true, agent: childOf(agent) });
    const child = physics.createBody({ shape: sphere(), agent: childOf(agent), position: v(9) });
    run(physics, 30, () => alpha && physics.visualize(alpha));
    const result = act({ physics, agent, body, rider, child });
    physics.tick();
    expectNear(result.position.y, -4.9 / 4, 0.002);
    return physics.computeStateHash();
  });
  expect(new Set(hashes).size).toBe(1);
});

it('what a host has written to a transform survives pooling, and a spawn in mid-tick', () => {
  const physics = new PhysicsContext();
  const [pooled, player] = [agentAt({ position: fixed(20) }), agentAt()];
  const body = physics.createBody({ shape: sphere(), agent: pooled });
  physics.createBody({ shape: sphere(), agent: player, motionType: 'kinematic' });
  run(physics, 5);
  pooled.transform.localPosition = fixed(30);
  body.deactivate();
  body.activate();
  expect(body.position).toEqual(v(30));
  let bullet;
  physics.onSimulate(() => {
    bullet = physics.createBody({ shape: sphere(), agent: childOf(player) });
  });
  player.transform.localPosition = fixed(1);
  physics.tick();
  expect([bullet.position.x, placeOf(player)]).toEqual([6, v(1)]);
});

it('a body that was pooled at a checkpoint comes back in the same place after a restore', () => {
  const physics = new PhysicsContext();
  const body = physics.createBody({ shape: cuboid(), agent: agentAt(), angularVelocity: v(1, 2, 3) });
  run(physics, 30);
  body.deactivate();
  const pooled = physics.captureCheckpoint();
  const [first, second] = [0, 1].map(() => {
    body.activate();
    expectNear(body.position.y, -4.9 / 4);
    run(physics, 30, () => physics.visualize());
    const hash = physics.computeStateHash();
    physics.restoreCheckpoint(pooled);
    return hash;
  });
  expect(second).toBe(first);
});

it("a refusal is not taken for a host's write to the transform", () => {
  const physics = new PhysicsContext();
  const agent = agentAt();
  const bodies = [agent, childOf(agentAt({ parent: agent.transform }))].map((host) =>
    physics.createBody({ shape: sphere(), agent: host, motionType: 'kinematic' }),
  );
  for (const body of bodies.reverse()) {
    body.setLinearVelocity(v(60));
    physics.tick();
    expectError(
      () => physics.createCollider({ shape: sphere(-1), agent, position: v(9) }),
      'invalid-argument',
    );
    physics.tick();
    expect(body.linearVelocity).toEqual(v(60));
  }
});

it('an agent may name its context, head a family, and keep its body awake', () => {
  const physics = new PhysicsContext({ environment: { gravity: v() } });
  const agent = { context: physics, transform: new FixedTransform(), isParent: true, isInteracting: true };
  const shape = { type: 'sphere', radius: 1 };
  expect(() => new PhysicsContext().createBody({ shape, agent })).toThrow(/another context/);
  const body = physics.createBody({ shape, agent });
  run(physics, 60);
  expect([body.isTopParent, body.isSleeping]).toEqual([true, false]);
  agent.isInteracting = false;
  run(physics, 60);
  expect(body.isSleeping).toBe(true);
});
