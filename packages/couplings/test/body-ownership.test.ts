import { Context, component, defineRegistry, field } from '@orrery/ecs';
import { PhysicsContext } from '@orrery/physics';
import { defineCommand, defineMember, replay, Stack, startRecording } from '@orrery/runtime';
import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { bodyField, createBodyOwnership } from '../src/ecs-physics.js';

const registry = defineRegistry({ body: bodyField(), position: field('vec3'), rotation: field('quat') });
const { body, position, rotation } = registry;
const botched = defineCommand({
  key: 'botched',
  apply(entity, { get }) {
    get(defineMember('ecs')).destroyEntity(entity);
    throw new Error('botched');
  },
});

function start(options = {}) {
  const [ecs, physics] = [new Context({ registry }), new PhysicsContext()];
  const stack = new Stack({
    members: [
      { name: 'ecs', simulation: ecs },
      { name: 'physics', simulation: physics },
      createBodyOwnership({ ecs, physics, body, position, rotation, ...options }),
    ],
    commands: [botched],
  });
  const spawn = () => {
    const ball = physics.createBody({
      shape: { type: 'sphere', radius: 1 },
      angularVelocity: { x: 0, y: 1, z: 0 },
    });
    return { ball, entity: ecs.createEntity({ body: ball.id }) };
  };
  return { stack, ecs, physics, spawn };
}

it('copies poses to entities, and finds the owner of a hit', () => {
  const { stack, ecs, physics, spawn } = start();
  const { ball, entity } = spawn();
  for (let tick = 0; tick < 30; tick++) stack.tick();
  expect(ball.position.y).toBeLessThan(-1);
  expect([ecs.get(entity, position), ecs.get(entity, rotation)]).toEqual([ball.position, ball.rotation]);
  const hit = physics.query3D.raycast({ origin: { x: 0, y: 9, z: 0 }, direction: { x: 0, y: -1, z: 0 } });
  expect(ecs.tryGetEntityByKey(body, hit.collider)).toBe(entity);
});

it('destroys a body the moment that its entity dies or gives it up', () => {
  const { ecs, spawn } = start();
  const [first, second, third] = [spawn(), spawn(), spawn()];
  ecs.destroyEntity(first.entity);
  ecs.remove(second.entity, body);
  expect([first, second, third].map(({ ball }) => ball.isAlive)).toEqual([false, false, true]);
});

it('destroys a body that is replaced, and keeps one that is set again', () => {
  const { ecs, physics, spawn } = start();
  const { ball, entity } = spawn();
  ecs.set(entity, body, ball.id);
  expect(ball.isAlive).toBe(true);
  const next = physics.createBody({ shape: ball.shape });
  ecs.set(entity, body, next.id);
  expect([ball.isAlive, next.isAlive]).toEqual([false, true]);
});

it('destroys a body that is replaced through its component, also twice in a loop', () => {
  const nested = defineRegistry({ hull: component({ id: bodyField(), armour: field('f32') }) });
  const [ecs, physics] = [new Context({ registry: nested }), new PhysicsContext()];
  createBodyOwnership({ ecs, physics, body: nested.hull.id });
  const create = () => ({ id: physics.createBody({ shape: { type: 'sphere', radius: 1 } }).id });
  const ship = ecs.createEntity({ hull: create() });
  ecs.set(ship, nested.hull, create());
  for (const entity of ecs.createGroup({ include: [nested.hull] }))
    for (let i = 0; i < 2; i++) ecs.set(entity, nested.hull, create());
  expect(physics.getColliderIds()).toEqual([ecs.get(ship, nested.hull.id)]);
});

it.each([
  ['remove', true],
  ['destroy', false],
])('can %s when a body is destroyed behind its back', (whenBodyIsGone, survives) => {
  const { stack, ecs, spawn } = start({ whenBodyIsGone });
  const { ball, entity } = spawn();
  ball.destroy();
  stack.tick();
  expect([ecs.isAlive(entity), ecs.has(entity, body)]).toEqual([survives, false]);
});

it('brings both back in a rewind, and when a command fails', () => {
  const { stack, ecs, physics, spawn } = start();
  const { entity } = spawn();
  const [checkpoint, hash] = [stack.captureCheckpoint(), stack.computeStateHash()];
  expect(() => stack.apply(botched.create(entity))).toThrow('botched');
  expect(stack.computeStateHash()).toBe(hash);
  ecs.destroyEntity(entity);
  stack.restoreCheckpoint(checkpoint);
  expect(physics.getBody(ecs.get(entity, body))).toBeDefined();
});

it('records only the death of the entity, and replays that of the body', () => {
  const { stack, ecs, spawn } = start();
  const { entity } = spawn();
  const recorder = startRecording(stack, { audit: true });
  ecs.destroyEntity(entity);
  stack.tick();
  const recording = recorder.stop();
  expect(recording.commands.map(({ command }) => command.type)).toEqual(['destroyEntity']);
  const copy = start();
  replay(copy.stack, recording);
  expect(copy.physics.colliderCount).toBe(0);
});

it('names a bad option', () => {
  expectError(() => start({ body: undefined }), 'invalid-argument', 'body must be a field');
  expectError(() => start({ physics: 'physics' }), 'invalid-argument', 'PhysicsContext');
  expectError(() => start({ whenBodyIsGone: 'keep' }), 'invalid-argument', '"keep"');
});
