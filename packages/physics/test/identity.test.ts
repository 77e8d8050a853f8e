import { FixedTransform } from '@orrery/fixed-point';
import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { defineCoroutine, PhysicsContext } from '../src/index.js';
import { circle, cuboid, run, sphere, v } from './support.js';

function createWorld() {
  const physics = new PhysicsContext();
  const bodies = [0, 2, 4].map((x) => physics.createBody({ shape: sphere(), position: v(x) }));
  return { physics, bodies };
}

const body =
  (options) =>
  ({ physics }) =>
    physics.createBody({ shape: cuboid(), ...options });
const joint =
  (options, end = 1) =>
  ({ physics, bodies }) =>
    physics.createJoint({ type: 'hinge', bodyA: bodies[0], bodyB: bodies[end], anchor: v(), ...options });
const ragdoll =
  (options, end = 1) =>
  ({ physics, bodies }) =>
    physics.createRagdoll({ links: [bodies[0], bodies[end]], joints: [], ...options });
const grid =
  (options) =>
  ({ physics }) =>
    physics.gridWorld.createVoxelGrid({ size: v(2, 1, 1), ...options });
const character =
  (options) =>
  ({ physics }) =>
    physics.createCharacter(options);
const later = (create) => (world) => {
  world.physics.tick();
  return create(world);
};

describe.each([
  ['shape', body(), body({ shape: sphere() })],
  ['mass', body(), body({ mass: 2 })],
  ['place', body(), body({ position: v(0, 1) })],
  ['velocity', body(), body({ linearVelocity: v(1) })],
  ['material', body(), body({ material: { friction: 1 } })],
  ['role', body(), body({ motionType: 'kinematic' })],
  ['key', body({ key: 'a' }), body({ key: 'b' })],
  ['tick', body(), later(body())],
  ['traits', character(), character({ stepHeight: 1 })],
  ['type of joint', joint(), joint({ type: 'slider' })],
  ['joined body', joint(), joint({}, 2)],
  ['motor', joint(), joint({ motor: { speed: 1 } })],
  ['link', ragdoll(), ragdoll({}, 2)],
  ['cells', grid({ cells: [0, 1] }), grid({ cells: [1, 0] })],
  ['tick of a grid', grid(), later(grid())],
])('two objects that differ in %s and share an id', (_, createOne, createOther) => {
  it('never answer to each other’s handles, and each handle works on its own branch', () => {
    const world = createWorld();
    const { physics } = world;
    const start = physics.captureCheckpoint();
    const [one, other] = [createOne, createOther].map((create) => {
      physics.restoreCheckpoint(start);
      return { handle: create(world), branch: physics.captureCheckpoint() };
    });
    expect(one.handle.id).toBe(other.handle.id);
    expect(one.handle.identity).not.toBe(other.handle.identity);
    for (const [here, there] of [
      [other, one],
      [one, other],
      [other, one],
    ]) {
      physics.restoreCheckpoint(structuredClone(here.branch));
      expect([here.handle.isAlive, there.handle.isAlive]).toEqual([true, false]);
      expectError(() => there.handle.destroy(), 'stale-handle');
      expect(here.handle.isAlive).toBe(true);
    }
  });

  it('keep their identity when made again after a rollback, or on another peer', () => {
    const world = createWorld();
    const start = world.physics.captureCheckpoint();
    const first = createOther(world);
    world.physics.restoreCheckpoint(start);
    expect(first.isAlive).toBe(false);
    const again = createOther(world);
    expect([again.identity, createOther(createWorld()).identity]).toEqual([first.identity, first.identity]);
    first.destroy();
    expect(again.isAlive).toBe(false);
  });
});

it('an identity outlasts every change, and a destroyed body’s handle works again after a rewind', () => {
  const {
    physics,
    bodies: [ball],
  } = createWorld();
  const { id, identity } = ball;
  ball.setShape(cuboid());
  ball.configure({ mass: 9 });
  ball.setMotionType('kinematic');
  run(physics, 3);
  const saved = physics.captureCheckpoint();
  ball.destroy();
  expect([ball.identity, physics.identityOf(id)]).toEqual([identity, undefined]);
  physics.restoreCheckpoint(saved);
  expect([ball.mass, physics.identityOf(id)]).toEqual([9, identity]);
});

// Saves hold identities, so a release that derived others would strand the handles of every game's set-up.
it('identities are derived as they always were', () => {
  const world = createWorld();
  expect([body(), character(), joint(), ragdoll(), grid()].map((create) => create(world).identity)).toEqual([
    7446994887176103, 5211218926572086, 6696437477290070, 4521483633251427, 4916337260339177,
  ]);
});

it('an agent lets go of an id that another body has taken', () => {
  const physics = new PhysicsContext();
  const start = physics.captureCheckpoint();
  const { id } = physics.createBody({ shape: cuboid(), position: v(7) });
  const other = physics.captureCheckpoint();
  physics.restoreCheckpoint(start);
  const agent = { transform: new FixedTransform() };
  physics.createBody({ shape: sphere(), agent });
  physics.restoreCheckpoint(other);
  expect([physics.getBody(id).agent, agent.transform.worldPosition.x]).toEqual([undefined, 0n]);
});

describe('keys', () => {
  function createGame(isPatched) {
    const world = createWorld();
    if (isPatched)
      for (const create of [body(), joint(), grid(), ragdoll({ links: [world.bodies[2]] })]) create(world);
    const creators = [
      body({ key: 'it', mass: isPatched ? 2 : 1 }),
      joint({ key: 'it', limits: { max: isPatched ? 2 : 1 } }),
      ragdoll({ key: 'it' }),
      grid({ key: 'it', cells: [0, isPatched ? 2 : 1] }),
    ];
    return { ...world, handles: creators.map((create) => create(world)) };
  }
  const idsIn = (physics) => [
    physics.findId('it'),
    physics.findJointId('it'),
    physics.findRagdollId('it'),
    physics.gridWorld.findId('it'),
  ];

  it.each(['alive', 'destroyed'])(
    'tie the handles of a patched game, %s, to an older save, and back',
    (fate) => {
      const [old, { physics, handles }] = [createGame(false), createGame(true)];
      const [fresh, freshIds] = [physics.captureCheckpoint(), idsIn(physics)];
      if (fate === 'destroyed') for (const handle of handles) handle.destroy();
      physics.restoreCheckpoint(structuredClone(old.physics.captureCheckpoint()));
      expect(handles.map(({ id, identity, key }) => [id, identity, key])).toEqual(
        old.handles.map(({ id, identity }) => [id, identity, 'it']),
      );
      expect([handles[0].mass, handles[1].limits.max, handles[3].getCell(v(1))]).toEqual([1, 1, 1]);
      expect(idsIn(physics)).toEqual(idsIn(old.physics));
      physics.restoreCheckpoint(fresh);
      expect(handles.map(({ id }) => id)).toEqual(freshIds);
    },
  );

  it('do not hand a destroyed body’s handle to its successor, or any to another form', () => {
    const world = createWorld();
    const { physics } = world;
    physics.tick();
    const [first, hinge] = [body({ key: 'hero' })(world), joint({ key: 'door' })(world)];
    first.destroy();
    body({ key: 'hero' })(world);
    const saved = physics.captureCheckpoint();
    physics.reset();
    const flat = physics.createBody2D({ shape: circle(), key: 'hero' });
    const slider = physics.createJoint2D({ type: 'prismatic', bodyB: flat, key: 'door' });
    physics.restoreCheckpoint(saved);
    expect([first, flat, slider, hinge].map(({ isAlive }) => isAlive)).toEqual([false, false, false, true]);
  });

  it('are unique, and a refusal changes nothing', () => {
    const world = createGame(false);
    const links = [body()(world), body()(world)];
    const twin = { type: 'fixed', bodyA: links[0], bodyB: links[1], key: 'twin' };
    const hash = world.physics.computeStateHash();
    for (const create of [
      joint({ key: 'it' }),
      grid({ key: 'it' }),
      ragdoll({ links, key: 'it' }),
      ragdoll({ links, joints: [twin, twin] }),
    ])
      expectError(() => create(world), 'duplicate');
    expect(world.physics.computeStateHash()).toBe(hash);
  });
});

it('a coroutine’s id names no other coroutine on another branch', () => {
  const physics = new PhysicsContext();
  const wait = defineCoroutine({ key: 'wait', step: () => 'next' });
  physics.registerCoroutine(wait);
  const start = physics.captureCheckpoint();
  const [first, other, again] = [1, 2, 1].map((stage) => {
    physics.restoreCheckpoint(start);
    return physics.startCoroutine(wait, { stage });
  });
  expect([again, physics.stopCoroutine(other), physics.getCoroutineState(first)]).toEqual([
    first,
    false,
    { stage: 1 },
  ]);
});
