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
  return { stack, bodies, top, hash: formatHash(physics.computeStateHash()) };
}

// The hashes must be the same on every machine. If a change to the rules moves them, raise `rulesVersion`.

it('pile-3d settles within 5 cm of its ideal height, and sleeps', () => {
  const { bodies, top, hash } = play('pile-3d');
  expect(Math.abs(top - 9.5)).toBeLessThan(0.05);
  expect([bodies.length, bodies.every((body) => body.isSleeping), hash]).toEqual([
    1000,
    true,
    '5980cb2e73c3243b',
  ]);
});

it('pyramid-2d stands within 30 cm of its ideal height, and stops ringing', () => {
  const { bodies, top, hash } = play('pyramid-2d', { sleep: false });
  expect(Math.abs(top - 59.5)).toBeLessThan(0.3);
  expect(
    Math.max(...bodies.map(({ linearVelocity }) => Math.hypot(linearVelocity.x, linearVelocity.y))),
  ).toBeLessThan(0.1);
  expect([bodies.length, hash]).toEqual([1830, '94f7efba71462e75']);
});

it('tumble-3d leaves every body in the bowl, where the heap goes to sleep', () => {
  const { stack, bodies, top, hash } = play('tumble-3d');
  const isInBowl = ({ position: { x, y, z } }) => y > (12 * (x * x + z * z)) / 14 ** 2;
  expect(top).toBeLessThan(9);
  expect([bodies.filter(isInBowl).length, hash]).toEqual([1000, '22000dd6b69f4aef']);
  for (let tick = 0; tick < 900; tick++) stack.tick();
  expect(bodies.filter((body) => !body.isSleeping)).toEqual([]);
});
