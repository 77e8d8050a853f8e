import { Quat, Vec3 } from '@orrery/maths';
import { expect } from 'vitest';
import { PhysicsContext } from '../src/index.js';

export const v = (x = 0, y = 0, z = 0) => ({ x, y, z });
export const p = (x = 0, y = 0) => ({ x, y });
export const cuboid = (x = 1, y = x, z = x) => ({ type: 'cuboid', size: v(x, y, z) });
export const box = (x = 1, y = x) => ({ type: 'box', size: p(x, y) });
export const sphere = (radius = 0.5) => ({ type: 'sphere', radius });
export const circle = (radius = 0.5) => ({ type: 'circle', radius });
export const about = (axis, angle) => Quat.fromAxisAngle(axis, angle);
export const WEIGHTLESS = { environment: { gravity: v(), gravity2D: p() } };

export function run(physics, ticks, each = () => {}) {
  for (let tick = 0; tick < ticks; tick++) {
    physics.tick();
    each(tick);
  }
}

export function expectNear(actual, expected, tolerance = 1e-6) {
  if (typeof expected === 'number')
    expect(Math.abs(actual - expected), `${actual} is not ${expected}`).toBeLessThanOrEqual(tolerance);
  else for (const key of Object.keys(expected)) expectNear(actual[key], expected[key], tolerance);
}

/** Lets one test run in both dimensions. Vectors are written with x and y alone, which both have. */
export const dimensions = [
  {
    name: '3D',
    at: (x, y) => v(x, y, 0),
    block: (x = 1, y = x) => cuboid(x, y, x),
    ball: sphere,
    turn: (angle) => about(v(0, 0, 1), angle),
    spin: (rate) => v(0, 0, rate),
    spinOf: (body) => body.angularVelocity.z,
    body: (physics, options) => physics.createBody(options),
    collider: (physics, options) => physics.createCollider(options),
    get: (physics, id) => physics.getBody(id),
    onContact: (physics, ...args) => physics.onContact(...args),
    query: (physics) => physics.query3D,
    joint: (physics, options) => physics.createJoint(options),
    ragdoll: (physics, options) => physics.createRagdoll(options),
    hinge: { type: 'hinge', axis: v(0, 0, 1) },
    slider: { type: 'slider' },
    weld: { type: 'fixed' },
    /** Three cells deep, and placed so that z = 0 is its middle. */
    grid(physics, x, y) {
      const grid = physics.gridWorld.createVoxelGrid({ size: v(x, y, 3) });
      const collider = physics.createCollider({ shape: grid.shape, position: v(0, 0, -1.5) });
      return {
        grid,
        collider,
        fill: (x0, y0, x1, y1, value) => grid.fillCells(v(x0, y0, 0), v(x1, y1, 2), value),
      };
    },
  },
  {
    name: '2D',
    at: p,
    block: box,
    ball: circle,
    turn: (angle) => angle,
    spin: (rate) => rate,
    spinOf: (body) => body.angularVelocity,
    body: (physics, options) => physics.createBody2D(options),
    collider: (physics, options) => physics.createCollider2D(options),
    get: (physics, id) => physics.getBody2D(id),
    onContact: (physics, ...args) => physics.onContact2D(...args),
    query: (physics) => physics.query2D,
    joint: (physics, options) => physics.createJoint2D(options),
    ragdoll: (physics, options) => physics.createRagdoll2D(options),
    hinge: { type: 'pin' },
    slider: { type: 'prismatic' },
    weld: { type: 'weld' },
    grid(physics, x, y) {
      const grid = physics.gridWorld.createTileGrid({ size: p(x, y) });
      const collider = physics.createCollider2D({ shape: grid.shape });
      return { grid, collider, fill: (x0, y0, x1, y1, value) => grid.fillCells(p(x0, y0), p(x1, y1), value) };
    },
  },
];
export const [in3D, in2D] = dimensions;

/** A context with a wide floor whose top is at y = 0. */
export function withFloor(space, floorOptions = {}, options = {}) {
  const physics = new PhysicsContext(options);
  const floor = space.collider(physics, {
    shape: space.block(400, 1),
    position: space.at(0, -0.5),
    ...floorOptions,
  });
  return { physics, floor };
}

export function cornersOf(x, y = x, z = x) {
  return [0, 1, 2, 3, 4, 5, 6, 7].map((i) =>
    Vec3.scale(v(i & 1 ? x : -x, i & 2 ? y : -y, i & 4 ? z : -z), 0.5),
  );
}

export function cuboidMesh(x = 1, y = x, z = x) {
  const quads = [
    [0, 2, 3, 1],
    [4, 5, 7, 6],
    [0, 1, 5, 4],
    [2, 6, 7, 3],
    [0, 4, 6, 2],
    [1, 3, 7, 5],
  ];
  return {
    type: 'triangle-mesh',
    points: cornersOf(x, y, z),
    indices: quads.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]),
  };
}

/** Squares of two triangles from the origin, each with its own copy of its corners, as exporters write them. */
export function sheetMesh(columns, rows, heightAt = () => 0) {
  const points = [];
  for (let x = 0; x < columns; x++) {
    for (let z = 0; z < rows; z++) {
      for (const [i, k] of [p(0, 0), p(0, 1), p(1, 1), p(0, 0), p(1, 1), p(1, 0)].map(Object.values)) {
        points.push(v(x + i, heightAt(x + i, z + k), z + k));
      }
    }
  }
  return { type: 'triangle-mesh', points };
}
