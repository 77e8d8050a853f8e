import { expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import { about, circle, cuboid, cuboidMesh, expectNear, p, sphere, v } from './support.js';

function scatter() {
  const physics = new PhysicsContext();
  const grid = physics.gridWorld.createVoxelGrid({ size: v(2, 9, 1) });
  grid.setCell(v(1, 8, 0), 1);
  const ids = [
    { shape: cuboid(), position: v(0.2, -70) },
    { shape: sphere(1), position: v(2, 900) },
    { shape: cuboid(2), position: v(-3, -40), rotation: about(v(0, 0, 1), Math.PI / 4) },
    { shape: cuboidMesh(2), position: v(0, 5, 3) },
    { shape: grid.shape, position: v(1.5, 0, -0.5), layer: 1 },
    // Its bounds reach into the circle, and it does not.
    { shape: sphere(1), position: v(3, 0, 3) },
  ].map((options) => physics.createCollider(options).id);
  return { physics, ids };
}

it('a circle finds what is near in X and Z, at any height, nearest first', () => {
  const { physics, ids } = scatter();
  const hits = [...physics.query3D.overlapCircleAll({ position: v(), radius: 3 })];
  expect(hits.map((hit) => hit.collider)).toEqual(ids.slice(0, 5));
  expectNear(
    hits.map((hit) => hit.distance),
    [0, 1, 3 - Math.SQRT2, 2, 2.5],
  );
  expectNear(hits[1], { point: v(1, 900), normal: v(-1) });
  expect(physics.query3D.overlapCircle({ position: v(), radius: 3, layerMask: 2 }).collider).toBe(ids[4]);
});

it('with a direction, it leaves out what lies behind', () => {
  const { physics, ids } = scatter();
  const circles = [v(1, 5, -1), v(-1, 0, 1)].map((direction) => ({ position: v(), radius: 3, direction }));
  const hits = physics.query3D.overlapCircleBatch(circles, undefined, { all: true });
  expect([...hits].map((hit) => ids.indexOf(hit.collider))).toEqual([0, 1, 4, 0, 2, 3]);
  expect(() => physics.query3D.overlapCircle({ ...circles[0], direction: v(0, 1) })).toThrow(/vertical/);
  expect(() => physics.query3D.overlapCircle({ position: v() })).toThrow(/radius/);
});

it('works in 2D too', () => {
  const physics = new PhysicsContext();
  physics.createCollider2D({ shape: circle(1), position: p(0, 3) });
  const found = [p(0, 1), p(0, -1)].map((direction) =>
    physics.query2D.overlapCircle({ position: p(), radius: 2.5, direction }),
  );
  expect(found.map((hit) => hit?.distance)).toEqual([2, undefined]);
});
