import { Quat, Vec2, Vec3 } from '@orrery/maths';
import { expectError } from '@orrery/vitest';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Fixed64, FixedQuat, FixedTransform, FixedVec2, FixedVec3 } from '../src/index.js';

const { fromNumber, toNumber, MAX, ONE } = Fixed64;
const vec = (x, y, z) => FixedVec3.fromNumbers({ x, y, z });
const flat = (x, y) => FixedVec2.fromNumbers({ x, y });
const about = (axis, angle) => FixedQuat.fromAxisAngle(axis, fromNumber(angle));
const holds = (...args) => fc.assert(fc.property(...args), { seed: 3, numRuns: 200 });
const number = fc.integer({ min: -8000, max: 8000 }).map((value) => value / 1024);
const point = fc.record({ x: number, y: number, z: number });
const turn = fc.tuple(point, number).map(([axis, angle]) => Quat.fromAxisAngle(axis, angle));

function expectNear(actual, expected, tolerance = 1e-8) {
  if (typeof expected === 'number') expect(Math.abs(toNumber(actual) - expected)).toBeLessThan(tolerance);
  else for (const key of Object.keys(actual)) expectNear(actual[key], expected[key], tolerance);
}

describe('vectors and quaternions', () => {
  it.each([
    ['FixedVec2', FixedVec2, Vec2],
    ['FixedVec3', FixedVec3, Vec3],
  ])('%s agrees with doubles', (_, Fixed, Double) => {
    holds(point, point, number, (a, b, t) => {
      const [p, q] = [a, b].map(Fixed.fromNumbers);
      for (const name of ['add', 'sub', 'dot', 'cross', 'distance'])
        expectNear(Fixed[name](p, q), Double[name](a, b));
      for (const name of ['length', 'normalize']) expectNear(Fixed[name](p), Double[name](a));
      expectNear(Fixed.scale(p, fromNumber(t)), Double.scale(a, t));
      expectNear(Fixed.lerp(p, q, fromNumber(t)), Double.lerp(a, b, t));
      expectNear(FixedVec2.rotate(p, fromNumber(t)), Vec2.rotate(a, t));
    });
  });

  it('FixedQuat agrees with doubles', () => {
    holds(turn, turn, point, number, (a, b, v, angle) => {
      const [p, q] = [a, b].map(FixedQuat.fromNumbers);
      expectNear(about(FixedVec3.fromNumbers(v), angle), Quat.fromAxisAngle(v, angle));
      expectNear(FixedQuat.mul(p, q), Quat.mul(a, b));
      expectNear(FixedQuat.rotate(p, FixedVec3.fromNumbers(v)), Quat.rotate(a, v));
      expectNear(FixedQuat.angleBetween(p, q), Quat.angleBetween(a, b));
      expectNear(FixedQuat.slerp(p, q, fromNumber(0.25)), Quat.slerp(a, b, 0.25), 1e-7);
    });
  });

  it('never saturates on the way to a result that fits', () => {
    expect(FixedVec3.length(vec(3e8, 4e8, 0))).toBe(fromNumber(5e8));
    expect(FixedVec2.dot(flat(1e9, 1e9), flat(1e9, -1e9))).toBe(0n);
    for (const size of [1n, MAX]) {
      expect(FixedQuat.normalize({ x: size, y: size, z: size, w: size }).w).toBe(Fixed64.HALF);
    }
    expect(FixedQuat.normalize({ x: 0n, y: 0n, z: 0n, w: 0n })).toEqual(FixedQuat.create());
  });

  it('turns X towards Z for a positive planar angle', () => {
    const quarter = FixedQuat.fromAngleXZ(Fixed64.HALF_PI);
    expectNear(FixedQuat.rotate(quarter, vec(1, 0, 0)), { x: 0, y: 0, z: 1 });
    expectNear(FixedQuat.toAngleXZ(FixedQuat.fromAngleXZ(fromNumber(7))), 7 - 2 * Math.PI);
    expect(FixedQuat.toAngleXZ({ x: 0n, y: ONE, z: 0n, w: 0n })).toBe(-Fixed64.PI);
  });
});

describe('FixedTransform', () => {
  const up = vec(0, 1, 0);

  it('composes a hierarchy, and inverts it', () => {
    holds(point, turn, point, turn, point, (a, p, b, q, v) => {
      const pose = (position, rotation) => ({
        position: FixedVec3.fromNumbers(position),
        rotation: FixedQuat.fromNumbers(rotation),
      });
      const parent = new FixedTransform({ ...pose(a, p), scale: vec(2, 2, 2) });
      const child = new FixedTransform({ ...pose(b, q), scale: vec(1, 3, 0.5), parent });
      const inParent = Vec3.add(b, Quat.rotate(q, { x: v.x, y: 3 * v.y, z: v.z / 2 }));
      const world = child.transformPoint(FixedVec3.fromNumbers(v));
      expectNear(world, Vec3.add(a, Quat.rotate(p, Vec3.scale(inParent, 2))), 1e-7);
      expectNear(child.inverseTransformPoint(world), v);
      const { position, rotation, scale } = child.decompose();
      expect([position, scale, child.worldScale]).toEqual([child.worldPosition, vec(2, 6, 1), scale]);
      expectNear(FixedQuat.angleBetween(rotation, child.worldRotation), 0);
      child.setWorldPose(FixedVec3.fromNumbers(v), FixedQuat.fromNumbers(q));
      expectNear(child.worldPosition, v);
      expectNear(child.worldRotation, q);
    });
  });

  it('has X/Z forms that keep the height', () => {
    const parent = new FixedTransform({ position: vec(1, 5, 0), scale: vec(2, 0, 2) });
    parent.localRotationXZ = Fixed64.HALF_PI;
    const child = new FixedTransform({ position: vec(0, 3, 0), parent });
    child.localPositionXZ = flat(1, 0);
    expectNear(child.worldPositionXZ, { x: 1, y: 2 });
    expectNear(child.transformPointXZ(flat(0, 1)), { x: -1, y: 2 });
    expectNear(child.inverseTransformPointXZ(flat(-1, 2)), { x: 0, y: 1 });
    child.setWorldPoseXZ(flat(4, 4), fromNumber(0.5));
    expectNear(child.worldPosition, { x: 4, y: 5, z: 4 });
    expectNear(child.decomposeXZ(), { position: { x: 4, y: 4 }, rotation: 0.5, scale: { x: 2, y: 2 } });
    expect([child.localPosition.y, child.decompose()]).toEqual([3n * ONE, undefined]);
  });

  it('does not decompose reflections, even cancelled ones, nor shear, nor what leaves the plane', () => {
    const under = (scale, options) =>
      new FixedTransform({ parent: new FixedTransform({ scale }), ...options });
    expect(under(vec(-1, 1, 1), { scale: vec(-1, 1, 1) }).decompose()).toBeUndefined();
    const sheared = under(vec(2, 1, 1), { rotation: about(up, 0.5) });
    expect([sheared.decompose(), sheared.decomposeXZ()]).toEqual([undefined, undefined]);
    expect(under(vec(2, 1, 1), { rotation: about(up, Math.PI / 2) }).decompose().scale).toEqual(vec(1, 1, 2));
    expect(under(vec(1e6, 1, 1), { scale: vec(1e6, 1, 1) }).decompose()).toBeUndefined();
    for (const angle of [0.1, Math.PI]) {
      expect(new FixedTransform({ rotation: about(vec(1, 0, 0), angle) }).decomposeXZ()).toBeUndefined();
    }
  });

  it('lets scales pass beyond the range and come back', () => {
    const scaled = (size, parent) => new FixedTransform({ scale: vec(size, size, size), parent });
    expect(scaled(2 ** -30, scaled(2 ** 20, scaled(2 ** 20))).decompose().scale).toEqual(
      vec(1024, 1024, 1024),
    );
  });

  it('raises its revision for every change above it', () => {
    const parent = new FixedTransform({ position: up, scale: up });
    const child = new FixedTransform({ parent });
    const changes = [{ localPosition: up }, { localRotation: about(up, 1) }, { localScale: up }];
    for (const [target, change] of [...changes.map((c) => [parent, c]), [child, { parent: undefined }]]) {
      const before = child.revision;
      Object.assign(target, change);
      expect(child.revision).toBeGreaterThan(before);
    }
  });

  it('refuses, and changes nothing', () => {
    const parent = new FixedTransform({ scale: vec(1e9, 0, 1) });
    const child = new FixedTransform({ parent });
    const { revision } = child;
    expectError(() => child.setWorldPose(up, about(up, 1)), 'singular-transform');
    expectError(() => child.inverseTransformPoint(up), 'singular-transform');
    expectError(() => child.transformPoint(vec(9, 0, 0)), 'out-of-range');
    expectError(() => Object.assign(parent, { parent: child }), 'cycle');
    expectError(
      () => Object.assign(child, { localPosition: { x: 1, y: 2, z: 3 } }),
      'invalid-argument',
      'fromNumbers',
    );
    expectError(() => new FixedTransform({ positon: up }), 'invalid-argument', 'positon');
    expect(child.revision).toBe(revision);
  });
});
