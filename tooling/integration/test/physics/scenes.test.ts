import { formatHash } from '@orrery/maths';
import { defineMember } from '@orrery/runtime';
import { builtInScenes, startScene } from '@orrery/scenes';
import { expect, it } from 'vitest';

function play(name, options) {
  const scene = builtInScenes.find((candidate) => candidate.name === name);
  const stack = startScene(scene, options);
  for (let tick = 0; tick < scene.ticks; tick++) stack.tick();
  const physics = stack.get(defineMember('physics'));
  const bodies = physics.getColliderIds().flatMap((id) => physics.getBody(id) ?? physics.getBody2D(id) ?? []);
  const top = Math.max(...bodies.map((body) => body.position.y));
  return { stack, physics, bodies, top, hash: formatHash(physics.computeStateHash()) };
}

// The hashes must be the same on every machine. If a change to the rules moves them, raise `rulesVersion`.

it('pile-3d settles within 5 cm of its ideal height, and sleeps', () => {
  const { bodies, top, hash } = play('pile-3d');
  expect(Math.abs(top - 9.5)).toBeLessThan(0.05);
  expect([bodies.length, bodies.every((body) => body.isSleeping), hash]).toEqual([
    1000,
    true,
    '1687faef109bed64',
  ]);
});

it('pyramid-2d stands within 30 cm of its ideal height, and stops ringing', () => {
  const { bodies, top, hash } = play('pyramid-2d', { sleep: false });
  expect(Math.abs(top - 59.5)).toBeLessThan(0.3);
  expect(
    Math.max(...bodies.map(({ linearVelocity }) => Math.hypot(linearVelocity.x, linearVelocity.y))),
  ).toBeLessThan(0.1);
  expect([bodies.length, hash]).toEqual([1830, '68039cfea13c8247']);
});

it('tumble-3d leaves every body in the bowl, where the heap goes to sleep', () => {
  const { stack, bodies, top, hash } = play('tumble-3d');
  const isInBowl = ({ position: { x, y, z } }) => y > (12 * (x * x + z * z)) / 14 ** 2;
  expect(top).toBeLessThan(9);
  expect([bodies.filter(isInBowl).length, hash]).toEqual([1000, 'c825bf224ea36831']);
  for (let tick = 0; tick < 900; tick++) stack.tick();
  expect(bodies.filter((body) => !body.isSleeping)).toEqual([]);
});

it('100 ragdolls fall, settle with their limits held, and sleep', () => {
  const { stack, physics, bodies, top, hash } = play('ragdolls');
  for (let tick = 0; tick < 600; tick++) stack.tick();
  const joints = physics.getJointIds().map((id) => physics.getJoint(id));
  expect([physics.getRagdollIds().length, bodies.filter((body) => !body.isSleeping)]).toEqual([100, []]);
  expect(top).toBeLessThan(1.5);
  expect(Math.min(...bodies.map((body) => body.position.y))).toBeGreaterThan(0.04);
  expect(Math.max(...joints.map((joint) => joint.angleError))).toBeLessThan(Math.PI / 90);
  expect(Math.max(...joints.map((joint) => joint.positionError))).toBeLessThan(0.002);
  expect(hash).toBe('208512094045d3e5');
});

it('bridge-2d bears the car, which drives past its middle', () => {
  const { physics, bodies, hash } = play('bridge-2d');
  const car = bodies.find((body) => body.mass === 100);
  expect(car.position.x).toBeGreaterThan(3);
  expect(Math.min(...bodies.map((body) => body.position.y))).toBeGreaterThan(-1);
  expect(Math.max(...physics.getJointIds().map((id) => physics.getJoint2D(id).positionError))).toBeLessThan(
    0.01,
  );
  expect(hash).toBe('a4511021017d0a04');
});
