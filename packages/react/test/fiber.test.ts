// biome-ignore-all lint/correctness/noComponentHookFactories: each test defines its own components, once.

import { createRef, createElement as h } from 'react';
import { Matrix4, Vector3 } from 'three';
import { expect, test } from 'vitest';
import {
  BallCollider,
  CapsuleCollider,
  CuboidCollider,
  InstancedRigidBodies,
  Physics,
  RigidBody,
  useJoint,
  usePhysics,
} from '../src/fiber.js';
import { createStage } from './stage.js';

const box = (args = [1, 1, 1], props = {}) => h('mesh', props, h('boxGeometry', { args }));
const floor = h(RigidBody, { type: 'fixed', name: 'floor', position: [0, -0.5, 0] }, box([20, 1, 20]));
const near = (...values) => values.map((value) => expect.closeTo(value, 1));

async function createWorld(props) {
  const stage = await createStage();
  const found = {};
  const Find = () => {
    found.physics = usePhysics();
    return null;
  };
  const placeOf = (name) => [...stage.scene.getObjectByName(name).getWorldPosition(new Vector3())];
  return {
    ...stage,
    found,
    placeOf,
    show: (...children) => stage.show(h(Physics, props, h(Find), ...children)),
  };
}

test('a body inside a moved, turned and scaled group falls, reports its landing, and is made and destroyed once', async () => {
  const { show, play, found, placeOf } = await createWorld({ debug: true });
  const [ref, events] = [createRef(), []];
  const onCollisionEnter = ({ other, contact }) => events.push([other.object.name, contact.impulse > 0]);
  const crate = h(RigidBody, { ref, name: 'crate', position: [1, 0, 0], onCollisionEnter }, box());
  await show(floor, h('group', { position: [0, 3, 0], rotation: [0, Math.PI / 2, 0], scale: 2 }, crate));
  expect([found.physics.colliderCount, ref.current.mass]).toEqual([2, expect.closeTo(8, 4)]);
  await play(90);
  expect([placeOf('crate'), events, found.physics.tickCount]).toEqual([
    near(0, 1, -2),
    [['floor', true]],
    90,
  ]);
  await show(floor);
  expect([found.physics.colliderCount, ref.current]).toEqual([1, null]);
});

test('props change a body in place, and rendering again with the same ones changes nothing', async () => {
  const { show, play, placeOf } = await createWorld({ gravity: [0, 0, 0] });
  const ref = createRef();
  const crate = (props) =>
    h(RigidBody, { ref, name: 'crate', position: [0, 0, 0], linearVelocity: [6, 0, 0], ...props }, box());
  await show(crate());
  const body = ref.current;
  await play(11);
  await show(crate());
  await play(10);
  expect(placeOf('crate')).toEqual(near(2, 0, 0));
  await show(crate({ position: [0, 5, 0], type: 'fixed', scale: [1, -3, 1], friction: 2 }));
  await play(5);
  expect([ref.current, placeOf('crate'), body.motionType, body.material.staticFriction]).toEqual([
    body,
    near(0, 5, 0),
    'static',
    2,
  ]);
  await show(crate({ position: [0, 5, 0], scale: [1, -3, 1], lockRotations: true }));
  await play(1);
  expect([body.mass, body.frozenAxes.length]).toEqual([expect.closeTo(3, 4), 3]);
});

test('colliders join into one body, and may come and go', async () => {
  const { show, play, placeOf } = await createWorld();
  const ref = createRef();
  const leg = h(CapsuleCollider, { args: [0.5, 0.25], position: [0, -1, 0] });
  const lamp = (...parts) =>
    h(
      RigidBody,
      { ref, name: 'lamp', colliders: false, lockRotations: true, position: [0, 2, 0] },
      box(),
      h(BallCollider, { args: [0.5] }),
      ...parts,
    );
  const ground = h(CuboidCollider, { args: [5, 0.5, 5], position: [0, -0.5, 0] });
  await show(ground, lamp(leg));
  await play(40);
  expect(placeOf('lamp')).toEqual(near(0, 1.75, 0));
  await show(ground, lamp());
  await play(60);
  expect([placeOf('lamp'), ref.current.shape]).toEqual([near(0, 0.5, 0), { type: 'sphere', radius: 0.5 }]);
});

test('a sensor stops nothing, and both sides hear of it, but the floor is no visitor', async () => {
  const { show, play, placeOf } = await createWorld({ colliders: 'trimesh' });
  const log = [];
  const hear =
    (word) =>
    ({ other }) =>
      log.push(`${word} ${other.object.name}`.trim());
  await show(
    floor,
    h(CuboidCollider, {
      args: [1, 0.1, 1],
      position: [0, 2, 0],
      sensor: true,
      onIntersectionEnter: hear('in'),
      onIntersectionExit: hear('out'),
    }),
    h(CuboidCollider, {
      args: [1, 1, 1],
      position: [5, 0, 0],
      sensor: true,
      onIntersectionEnter: hear('wrong'),
    }),
    h(
      RigidBody,
      { name: 'ball', colliders: 'ball', position: [0, 3, 0], onIntersectionEnter: hear('met') },
      h('mesh', null, h('sphereGeometry', { args: [0.25] })),
    ),
  );
  await play(80);
  expect([log, placeOf('ball')]).toEqual([['in ball', 'met', 'out ball'], near(0, 0.25, 0)]);
});

test('a joint hangs a body from one that has no collider', async () => {
  const { show, play, found, placeOf } = await createWorld();
  const [hook, bob] = [createRef(), createRef()];
  const Rope = () => useJoint(hook, bob, { type: 'distance' }) && null;
  const bodies = [
    h(RigidBody, { key: 'hook', ref: hook, type: 'fixed' }),
    h(RigidBody, { key: 'bob', ref: bob, name: 'bob', position: [2, 0, 0] }, box([0.2, 0.2, 0.2])),
  ];
  await show(h(Rope), bodies);
  await play(40);
  const [x, y] = placeOf('bob');
  expect([Math.hypot(x, y), y < -1.5, found.physics.getJointIds().length]).toEqual([
    expect.closeTo(2, 1),
    true,
    1,
  ]);
  await show(null, bodies);
  expect(found.physics.getJointIds()).toEqual([]);
});

test('each instance of a mesh gets a body, and follows it when another goes', async () => {
  const { show, play, scene } = await createWorld();
  const ref = createRef();
  const mesh = h('instancedMesh', { name: 'boxes', args: [undefined, undefined, 5] }, h('boxGeometry'));
  const boxes = (...keys) => {
    const instances = keys.map((key) => ({ key, position: [3 * key, 2, 0], scale: key }));
    return h(InstancedRigidBodies, { ref, instances, density: 2 }, mesh);
  };
  await show(floor, boxes(1, 2));
  expect(ref.current.map(({ mass }) => mass)).toEqual(near(2, 16));
  await play(50);
  await show(floor, boxes(2));
  await play(1);
  const drawn = scene.getObjectByName('boxes');
  const { elements } = drawn.getMatrixAt(0, new Matrix4());
  expect([drawn.count, ref.current.length, elements[0], ...elements.slice(12, 15)]).toEqual(
    near(1, 1, 2, 6, 1, 0),
  );
});
