import { Quat, Random } from '@orrery/maths';
import { checkDeterminism, defineCommand, defineEffect, defineSystem, Stack } from '@orrery/runtime';
import { Euler, Object3D, Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';

const bang = defineEffect('bang');
const roll = defineCommand({ key: 'roll', apply: () => void Math.random() });
const stackWith = (tick) =>
  new Stack({
    members: [defineSystem({ key: 'turret', version: 1, state: { w: 0 }, tick })],
    commands: [roll],
  });

test("three.js's setFromAxisAngle in a system is caught, though both runs agree here", async () => {
  const { sin } = Math;
  const stack = stackWith(function aimTurret(state, { tickCount }) {
    if (tickCount === 2) state.w = new Quaternion().setFromAxisAngle(new Vector3(0, 1, 0), 1).w;
  });
  const { tickCount, differences, bannedCall } = await checkDeterminism(stack, { ticks: 5 });
  expect([tickCount, differences, bannedCall.name, bannedCall.member]).toEqual([3, [], 'Math.sin', 'turret']);
  expect(bannedCall.caller).toMatch(/^Quaternion\.setFromAxisAngle .*three/);
  expect(bannedCall.stack[1]).toMatch(/aimTurret .*banned-calls\.test/);
  expect(Math.sin).toBe(sin);
});

test.each([
  ['Date.now', () => Date.now()],
  ['Date', () => new Date()],
  ['performance.now', () => performance.now()],
  ['crypto.randomUUID', () => crypto.randomUUID()],
  ['Intl.Collator', () => new Intl.Collator()],
  ['String.prototype.localeCompare', () => 'a'.localeCompare('b')],
])('%s is caught unless it is allowed', async (name, call) => {
  const found = await checkDeterminism(stackWith(call), { ticks: 1 });
  expect(found.bannedCall).toMatchObject({ name, caller: expect.stringContaining('banned-calls.test') });
  expect(await checkDeterminism(stackWith(call), { ticks: 1, allow: [name] })).toBeUndefined();
});

test('a command is watched, while input code, effect listeners and exact calls are not', async () => {
  const stack = stackWith((state, { emit }) => {
    state.w = Math.sqrt(new Date(5).getTime());
    emit(bang);
  });
  stack.onEffect(bang, { play: () => Math.random() });
  expect(await checkDeterminism(stack, { ticks: 2, beforeTick: () => Math.random() })).toBeUndefined();
  const found = await checkDeterminism(stack, { ticks: 2, beforeTick: () => stack.apply(roll.create()) });
  expect(found.bannedCall).toMatchObject({ name: 'Math.random', member: '' });
  await expect(checkDeterminism(stack, { ticks: 1, allow: ['Math.sine'] })).rejects.toThrow('Math.sine');
});

test('the globals are put back when a tick throws', async () => {
  const before = [Math.cos, Date, Date.now];
  const failing = stackWith(() => JSON.parse('{'));
  await expect(checkDeterminism(failing, { ticks: 1 })).rejects.toThrow();
  [Math.cos, Date, Date.now].forEach((now, at) => void expect(now).toBe(before[at]));
  expect(Object.hasOwn(performance, 'now')).toBe(false);
});

test("the rotations of @orrery/maths are three.js's", () => {
  const random = Random.create(1);
  const point = () => new Vector3(...[0, 0, 0].map(() => 6 * Random.float(random) - 3));
  for (let i = 0; i < 50; i++) {
    const [a, b] = [point(), point()];
    for (const order of ['XYZ', 'XZY', 'YXZ', 'YZX', 'ZXY', 'ZYX']) {
      const theirs = new Quaternion().setFromEuler(new Euler().setFromVector3(a, order));
      expect(Quat.angleBetween(Quat.fromEuler(a, order), theirs)).toBeLessThan(1e-12);
      const angles = new Vector3().setFromEuler(new Euler().setFromQuaternion(theirs, order));
      expect(angles.distanceTo(Quat.toEuler(theirs, order))).toBeLessThan(1e-9);
    }
    const object = new Object3D();
    object.position.copy(a);
    object.lookAt(b);
    expect(Quat.angleBetween(Quat.lookAt(a, b), object.quaternion)).toBeLessThan(1e-9);
  }
});
