import { formatHash } from '@orrery/maths';
import { defineMember } from '@orrery/runtime';
import { builtInScenes, startScene } from '@orrery/scenes';
import { describe, expect, it } from 'vitest';
import { describeConformance } from '../../src/conformance.js';

const key = defineMember('physics');

function play(name, options) {
  const scene = builtInScenes.find((candidate) => candidate.name === name);
  const stack = startScene(scene, options);
  for (let tick = 0; tick < scene.ticks; tick++) stack.tick();
  const physics = stack.get(key);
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
    '3f19810d563c8c95',
  ]);
});

it('pyramid-2d stands within 30 cm of its ideal height, and stops ringing', () => {
  const { bodies, top, hash } = play('pyramid-2d', { sleep: false });
  expect(Math.abs(top - 59.5)).toBeLessThan(0.3);
  expect(
    Math.max(...bodies.map(({ linearVelocity }) => Math.hypot(linearVelocity.x, linearVelocity.y))),
  ).toBeLessThan(0.1);
  expect([bodies.length, hash]).toEqual([1830, '6d681c24ead2fc14']);
});

it('tumble-3d leaves every body in the bowl, where the heap goes to sleep', () => {
  const { stack, bodies, top, hash } = play('tumble-3d');
  const isInBowl = ({ position: { x, y, z } }) => y > (12 * (x * x + z * z)) / 14 ** 2;
  expect(top).toBeLessThan(9);
  expect([bodies.filter(isInBowl).length, hash]).toEqual([1000, '334354a934336674']);
  for (let tick = 0; tick < 900; tick++) stack.tick();
  expect(bodies.filter((body) => !body.isSleeping)).toEqual([]);
});

it.runIf(process.env.ORRERY_SEEDS).each([1, 2, 3, 4, 5, 6, 7, 8, 9, 10])(
  'tumble-3d sleeps within half a minute with seed %i',
  (seed) => {
    const { stack, bodies } = play('tumble-3d', { seed });
    for (let tick = 0; tick < 1500; tick++) stack.tick();
    expect(bodies.filter((body) => !body.isSleeping)).toEqual([]);
  },
);

it('100 ragdolls fall, settle with their limits held, and sleep', () => {
  const { stack, physics, bodies, top, hash } = play('ragdolls');
  for (let tick = 0; tick < 600; tick++) stack.tick();
  const joints = physics.getJointIds().map((id) => physics.getJoint(id));
  expect([physics.getRagdollIds().length, bodies.filter((body) => !body.isSleeping)]).toEqual([100, []]);
  expect(top).toBeLessThan(1.5);
  expect(Math.min(...bodies.map((body) => body.position.y))).toBeGreaterThan(0.04);
  expect(Math.max(...joints.map((joint) => joint.angleError))).toBeLessThan(Math.PI / 90);
  expect(Math.max(...joints.map((joint) => joint.positionError))).toBeLessThan(0.002);
  expect(hash).toBe('deb0d8c2d0a4aa9f');
});

it('bridge-2d bears the car, which drives past its middle', () => {
  const { physics, bodies, hash } = play('bridge-2d');
  const car = bodies.find((body) => body.mass === 100);
  expect(car.position.x).toBeGreaterThan(3);
  expect(Math.min(...bodies.map((body) => body.position.y))).toBeGreaterThan(-1);
  expect(Math.max(...physics.getJointIds().map((id) => physics.getJoint2D(id).positionError))).toBeLessThan(
    0.01,
  );
  expect(hash).toBe('1dd758f872e4ca91');
});

it('in bullets, nothing leaves the room, and the plates are knocked down', () => {
  const { bodies, hash } = play('bullets');
  const isInRoom = ({ position: { x, y, z } }) => Math.abs(x) < 10 && y > 0 && y < 6 && Math.abs(z) < 6;
  const plates = bodies.filter((body) => body.mass >= 1);
  expect([bodies.length, bodies.filter(isInRoom).length]).toEqual([215, 215]);
  expect(plates.filter((plate) => plate.position.y < 0.4).length).toBeGreaterThan(7);
  expect(hash).toBe('82784008d0f6acad');
});

it('in mixed, the 2D paddle sweeps 3D bodies about, and they the pucks', () => {
  const { bodies, hash } = play('mixed');
  const [flat, solid] = ['2d', '3d'].map((dimension) =>
    bodies.filter((body) => body.dimension === dimension),
  );
  expect(Math.min(...solid.map((body) => body.position.y))).toBeGreaterThan(0.2);
  expect(flat.filter((body) => body.motionType === 'dynamic' && body.rotation !== 0).length).toBe(12);
  expect(
    Math.max(...flat.map(({ position }) => Math.max(Math.abs(position.x), Math.abs(position.y)))),
  ).toBeLessThan(9);
  expect(hash).toBe('03fe5042099322d9');
});

describe.each(['ragdolls', 'bridge-2d', 'bullets', 'character', 'mixed', 'rally', 'platformer'])(
  '%s',
  (name) => {
    const scene = builtInScenes.find((candidate) => candidate.name === name);
    const last = (stack) => {
      const physics = stack.get(key);
      const bodies = physics.getColliderIds().map((id) => physics.getBody(id) ?? physics.getBody2D(id));
      return bodies.findLast((body) => body?.motionType === 'dynamic');
    };
    let start;
    describeConformance('the scene', {
      // From when things have begun to land.
      create() {
        const stack = startScene(scene);
        for (let tick = 0; !start && tick < 40; tick++) stack.tick();
        start ??= stack.captureCheckpoint();
        stack.restoreCheckpoint(start);
        return stack;
      },
      createEmpty: () => startScene(scene),
      observe: (stack) => stack.get(key).diagnostics.draw(),
      mutators: { push: (stack) => last(stack).applyImpulse({ x: 0.01, y: 0, z: 0 }) },
      refusals: { 'a bad push': (stack) => last(stack).applyImpulse({}) },
      quietTicks: 2,
    });
  },
);
