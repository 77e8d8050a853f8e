import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import { sphere, v } from './support.js';

const material = {
  staticFriction: 0.75,
  dynamicFriction: 0.5,
  restitution: 0.25,
  frictionCombine: 'minimum',
  restitutionCombine: 'maximum',
  rollingResistance: 0.125,
  spinningResistance: 0.0625,
};

it.each([
  [{ restitution: 1 }, { restitution: 1 }],
  [{ frictionCombine: 'average', restitution: undefined }, { frictionCombine: 'average' }],
  [{ friction: 0.125 }, { staticFriction: 0.125, dynamicFriction: 0.125 }],
  [{ staticFriction: 1 }, { staticFriction: 1 }],
  [{ dynamicFriction: 0.25 }, { dynamicFriction: 0.25 }],
  [{ staticFriction: 0.25 }, { staticFriction: 0.25, dynamicFriction: 0.25 }],
  [{ dynamicFriction: 1 }, { staticFriction: 1, dynamicFriction: 1 }],
])('a material that is given %j keeps the rest', (changes, expected) => {
  const physics = new PhysicsContext();
  for (const collider of [
    physics.createBody({ shape: { ...sphere(), material } }),
    physics.createCharacter({ material }),
  ]) {
    collider.configure({ material: changes });
    expect(collider.material).toEqual({ ...material, ...expected });
  }
});

function createJoint(type, properties) {
  const physics = new PhysicsContext();
  return physics.createJoint({ type, bodyB: physics.createBody({ shape: sphere() }), ...properties });
}

const soft = { target: 1, speed: 0, stiffness: 8, damping: 2, maxForce: 5 };

it.each([
  ['limits', { min: -1, max: 1 }, { max: 2 }, { min: -1, max: 2 }],
  ['limits', { min: -1, max: 1 }, { max: null }, { min: -1, max: 2 ** 20 }],
  ['spring', { stiffness: 9, damping: 1, rest: 2 }, { damping: 3 }, { stiffness: 9, damping: 3, rest: 2 }],
  ['motor', { speed: 1, maxForce: 5 }, { speed: 2 }, { speed: 2, maxForce: 5 }],
  ['motor', { speed: 1, maxForce: 5 }, { maxForce: null }, { speed: 1 }],
  ['motor', { speed: 1, maxForce: 5 }, { target: 2 }, { target: 2, maxForce: 5 }],
  ['motor', { target: 1, maxSpeed: 3, maxForce: 5 }, { target: 2 }, { target: 2, maxSpeed: 3, maxForce: 5 }],
  ['motor', { target: 1, maxSpeed: 3, maxForce: 5 }, { speed: 2 }, { speed: 2, maxForce: 5 }],
  ['motor', { target: 1, maxSpeed: 3 }, { stiffness: 8 }, { target: 1, speed: 0, stiffness: 8, damping: 0 }],
  ['motor', soft, { target: 2 }, { ...soft, target: 2 }],
  ['motor', soft, { maxSpeed: 2 }, { target: 1, maxSpeed: 2, maxForce: 5 }],
  ['motor', { maxForce: 0.125 }, { target: 2 }, { target: 2 }],
  ['motor', { speed: 5 }, { target: 1, stiffness: 8 }, { target: 1, speed: 0, stiffness: 8, damping: 0 }],
  ['motor', soft, null, null],
])('%s of %j, given %j, is %j', (name, before, changes, after) => {
  const joint = createJoint('slider', { [name]: before });
  joint.configure({ [name]: changes });
  expect(joint[name]).toEqual(after);
});

it('a cone keeps its swing and the other end of its twist, and a wrong change is refused', () => {
  const joint = createJoint('cone-twist', {
    limits: { swing: 1, twist: 0.5 },
    motor: { speed: v(1), maxForce: 2 },
  });
  joint.configure({ limits: { twist: { max: 0.25 } }, motor: { maxForce: 3 } });
  for (const changes of [
    { limits: { twist: { min: 1 } } },
    { motor: { sped: null } },
    { spring: { damping: 1 } },
  ])
    expectError(() => joint.configure(changes), 'invalid-argument');
  expect([joint.limits, joint.motor]).toEqual([
    { swing: 1, twist: { min: -0.5, max: 0.25 } },
    { speed: v(1), maxForce: 3 },
  ]);
});
