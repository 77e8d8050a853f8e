import { expect, it } from 'vitest';
import { clamp, damp, hypot, lerp, lerpAngle, moveTowards, Quat, Vec3, wrapAngle } from '../src/index.js';

const at = Vec3.create;
const distance = (a, b) => Vec3.distance(a, b);

it('scalars give values worked out by hand', () => {
  expect([clamp(5, 0, 1), clamp(-5, 0, 1), lerp(2, 6, 0.25), lerp(1e20, 1, 1)]).toEqual([1, 0, 3, 1]);
  expect([moveTowards(0, 5, 2), moveTowards(0, -1, 2)]).toEqual([2, -1]);
  expect(damp(damp(8, 0, Math.LN2, 1), 0, Math.LN2, 2)).toBeCloseTo(1, 12);
  expect(wrapAngle(1 - 6 * Math.PI)).toBeCloseTo(1, 12);
  expect(lerpAngle(3, -3, 0.25)).toBeCloseTo(3 + (2 * Math.PI - 6) / 4, 12);
  expect([hypot(2, 3, 6), hypot(0, 0), hypot(3e300, 4e300) / 1e300, hypot(3e-300, 4e-300) * 1e300]).toEqual(
    [7, 0, 5, 5].map((length) => expect.closeTo(length, 12)),
  );
});

it.each(['XYZ', 'XZY', 'YXZ', 'YZX', 'ZXY', 'ZYX'])(
  'Euler angles in the order %s survive gimbal lock',
  (order) => {
    for (const middle of [Math.PI / 2, -Math.PI / 2, Math.PI / 2 - 1e-7, 0.3]) {
      const turn = Quat.fromEuler({ x: 0.4, y: -1.1, z: 2, [order[1].toLowerCase()]: middle }, order);
      expect(Quat.angleBetween(Quat.fromEuler(Quat.toEuler(turn, order), order), turn)).toBeLessThan(1e-7);
    }
  },
);

it('an unknown order is refused', () => {
  expect(() => Quat.fromEuler(at(), 'XYX')).toThrow('once each');
});

it('lookAt and fromTo aim rightly, also straight up and backwards', () => {
  for (const way of [at(1, 0, 0), at(0, 1, 0), at(0, -1, 0), at(0, 0, -1), at(0, 0, 1), at(0.6, 0, -0.8)]) {
    const look = Quat.lookAt(at(1, 2, 3), Vec3.add(at(1, 2, 3), Vec3.scale(way, 4)));
    expect(distance(Quat.rotate(look, at(0, 0, 1)), way)).toBeLessThan(1e-12);
    if (way.y === 0) expect(distance(Quat.rotate(look, at(0, 1, 0)), at(0, 1, 0))).toBeLessThan(1e-12);
    const back = Vec3.scale(way, -1);
    expect(distance(Quat.rotate(Quat.fromTo(way, back), way), back)).toBeLessThan(1e-12);
  }
  expect(Quat.equals(Quat.lookAt(at(), at()), Quat.create())).toBe(true);
});

it('moving and turning towards a goal stop at it', () => {
  const goal = Quat.fromAxisAngle(at(0, 1, 0), 1);
  expect(Quat.toEuler(Quat.rotateTowards(Quat.create(), goal, 0.25)).y).toBeCloseTo(0.25, 12);
  expect(Quat.rotateTowards(Quat.create(), goal, 2)).toEqual(goal);
  expect([5, 20].map((step) => Vec3.moveTowards(at(), at(6, 8), step))).toEqual([at(3, 4), at(6, 8)]);
  expect(Vec3.reflect(at(1, -2, 3), at(0, 1, 0))).toEqual(at(1, 2, 3));
});
