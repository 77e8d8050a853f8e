import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Int3, Quat, Vec2, Vec3 } from '../src/index.js';

const near = (object) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, expect.closeTo(value, 9)]));
const triple = (part) => fc.record({ x: part, y: part, z: part }).map((parts) => ({ ...parts }));
const vectors = triple(fc.integer({ min: -900, max: 900 }).map((n) => n / 100));
const rotations = fc
  .tuple(vectors, fc.integer({ min: -60, max: 60 }))
  .map(([axis, n]) => Quat.fromAxisAngle(axis, n / 10));
const holds = (...args) => fc.assert(fc.property(...args), { seed: 1 });

it('splits a grid position into chunk and place, below zero too', () => {
  holds(triple(fc.integer({ min: -99, max: 99 })), triple(fc.integer({ min: 1, max: 9 })), (at, size) => {
    const local = Int3.floorMod(at, size);
    expect(Int3.add(Int3.mul(Int3.floorDiv(at, size), size), local)).toEqual(at);
    expect(Int3.min(Int3.max(local, Int3.create()), Int3.sub(size, Int3.create(1, 1, 1)))).toEqual(local);
    expect(Int3.equals(Int3.fromIndex(Int3.toIndex(local, size), size), local)).toBe(true);
  });
  expect(Int3.toIndex(Int3.create(1, 2, 3), Int3.create(4, 5, 6))).toBe(69);
  expect(Int3.compare(Int3.create(9, 0, 0), Int3.create(0, 1, 0))).toBeLessThan(0);
});

it('does plane arithmetic', () => {
  const [a, b] = [Vec2.create(3, 4), Vec2.create(-1, 2)];
  expect([Vec2.length(a), Vec2.dot(a, b), Vec2.cross(a, b), Vec2.distance(Vec2.add(a, b), b)]).toEqual([
    5, 5, 10, 5,
  ]);
  expect(Vec2.rotate(a, Math.PI / 2)).toEqual(near({ x: -4, y: 3 }));
  expect(Vec2.lerp(a, b, 0.5)).toEqual({ x: 1, y: 3 });
  expect(Vec2.normalize(Vec2.scale(a, 2))).toEqual({ x: 0.6, y: 0.8 });
  expect(Vec2.equals(Vec2.normalize(Vec2.create()), Vec2.create())).toBe(true);
});

it('does space arithmetic, also into one of its inputs', () => {
  const [a, b] = [Vec3.create(2, 3, 6), Vec3.create(1, 0, 0)];
  expect([Vec3.length(a), Vec3.distance(Vec3.add(a, b), b)]).toEqual([7, 7]);
  expect(Vec3.lerp(a, Vec3.scale(a, 3), 0.5)).toEqual({ x: 4, y: 6, z: 12 });
  expect(Vec3.normalize(a)).toEqual({ x: 2 / 7, y: 3 / 7, z: 6 / 7 });
  const target = Vec3.copy(a);
  expect(Vec3.cross(target, b, target)).toBe(target);
  expect(target).toEqual({ x: 0, y: 6, z: -3 });
});

it('rotates right-handedly, composes and inverts', () => {
  const quarter = Quat.fromAxisAngle(Vec3.create(0, 0, 5), Math.PI / 2);
  expect(Quat.rotate(quarter, Vec3.create(1, 0, 0))).toEqual(near({ x: 0, y: 1, z: 0 }));
  holds(rotations, rotations, vectors, (a, b, v) => {
    expect(Quat.rotate(Quat.mul(a, b), v)).toEqual(near(Quat.rotate(a, Quat.rotate(b, v))));
    expect(Quat.rotate(Quat.conjugate(a), Quat.rotate(a, v))).toEqual(near(v));
  });
});

it('interpolates rotations at a steady rate, the short way', () => {
  holds(rotations, rotations, (a, b) => {
    const whole = Quat.angleBetween(a, b);
    expect(Quat.angleBetween(a, Quat.slerp(a, b, 0.25))).toBeCloseTo(whole / 4, 7);
    expect(Quat.angleBetween(Quat.slerp(a, b, 0.25), b)).toBeCloseTo((whole * 3) / 4, 7);
  });
  expect(Quat.equals(Quat.normalize(Quat.create(0, 0, 0, 0)), Quat.copy(Quat.create()))).toBe(true);
});
