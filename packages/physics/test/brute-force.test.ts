import { Quat, Random, Vec3 } from '@orrery/maths';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { HitList, PhysicsContext } from '../src/index.js';
import { about, cornersOf, cuboidMesh, dimensions, expectNear, v, WEIGHTLESS } from './support.js';

// The oracle knows each shape only as an exact distance from a point, and finds the rest by marching and searching.

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const toBox = (q, size) =>
  Math.hypot(...['x', 'y', 'z'].map((axis) => Math.max(0, Math.abs(q[axis]) - size[axis] / 2)));

function toPolygon(x, y, corners) {
  let [nearest, isInside] = [Infinity, true];
  for (const [i, [ax, ay]] of corners.entries()) {
    const [bx, by] = corners[(i + 1) % corners.length];
    const [dx, dy] = [bx - ax, by - ay];
    const t = clamp(((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy), 0, 1);
    nearest = Math.min(nearest, Math.hypot(x - ax - t * dx, y - ay - t * dy));
    isInside &&= dx * (y - ay) - dy * (x - ax) >= 0;
  }
  return isInside ? 0 : nearest;
}

/** A random shape, and the distance to each of its convex pieces. A 2D one lies in z = 0. */
function anyShape(random, is3D, isConvex = false) {
  const size = () => Random.float(random, 0.3, 1.2);
  const [r, h, extent] = [size() / 2, size(), v(size(), size(), size())];
  const triangle = [
    [-r, -h / 2],
    [r, -h / 2],
    [0, h / 2],
  ];
  const ball = [{ type: is3D ? 'sphere' : 'circle', radius: r }, [(q) => Math.max(0, Vec3.length(q) - r)]];
  const block = [
    is3D ? { type: 'cuboid', size: extent } : { type: 'box', size: { x: extent.x, y: extent.y } },
    [(q) => toBox(q, extent)],
  ];
  const choices = [
    ball,
    block,
    [{ type: 'capsule', radius: r, height: h + 2 * r }, [(q) => Math.max(0, toBox(q, v(0, h)) - r)]],
    ...(is3D
      ? [
          [
            { type: 'cylinder', radius: r, height: h },
            [(q) => toBox(v(Math.hypot(q.x, q.z), q.y), v(2 * r, h))],
          ],
          [{ type: 'cone', radius: r, height: h }, [(q) => toPolygon(Math.hypot(q.x, q.z), q.y, triangle)]],
          [{ type: 'convex-hull', points: cornersOf(extent.x, extent.y, extent.z) }, block[1]],
        ]
      : [[{ type: 'convex-polygon', points: triangle.flat() }, [(q) => toPolygon(q.x, q.y, triangle)]]]),
  ];
  if (!isConvex) {
    const parts = [{ shape: ball[0], position: v(0.5) }, { shape: block[0] }];
    choices.push([{ type: 'compound', parts }, [(q) => ball[1][0](Vec3.sub(q, v(0.5))), block[1][0]]]);
    const faces = ['x', 'y', 'z'].flatMap((axis) =>
      [-0.5, 0.5].map(
        (side) => (q) => toBox({ ...q, [axis]: q[axis] - side * extent[axis] }, { ...extent, [axis]: 0 }),
      ),
    );
    if (is3D) choices.push([cuboidMesh(extent.x, extent.y, extent.z), faces]);
  }
  const [shape, pieces] = choices[Random.int(random, 0, choices.length)];
  return { shape, pieces };
}

function anyPoint(random, is3D, reach) {
  return v(...[1, 1, Number(is3D)].map((share) => share * Random.float(random, -reach, reach) + 0));
}

function place(random, is3D, reach, { shape, pieces }) {
  const [position, angle] = [anyPoint(random, is3D, reach), Random.float(random, -3, 3)];
  const turn = about(is3D ? anyPoint(random, true, 1) : v(0, 0, 1), angle);
  const local = (point) => Quat.rotate(Quat.conjugate(turn), Vec3.sub(point, position));
  const placed = pieces.map((piece) => (point) => piece(local(point)));
  const distance = (point) => placed.reduce((least, piece) => Math.min(least, piece(point)), Infinity);
  return { options: { shape, position, rotation: is3D ? turn : angle }, pieces: placed, distance };
}

function anyGrid(physics, random, is3D) {
  const size = v(4, 3, is3D ? 3 : 1);
  const cells = Array.from({ length: 12 * size.z }, () => Number(Random.chance(random, 0.3)));
  const options = { size, cells, cellSize: 0.5 };
  const grid = is3D ? physics.gridWorld.createVoxelGrid(options) : physics.gridWorld.createTileGrid(options);
  const centreOf = (i) =>
    v(0.25 + (i % 4) / 2, 0.25 + (Math.floor(i / 4) % 3) / 2, is3D ? 0.25 + Math.floor(i / 12) / 2 : 0);
  const pieces = cells.flatMap((cell, i) =>
    cell ? [(q) => toBox(Vec3.sub(q, centreOf(i)), v(0.5, 0.5, 0.5))] : [],
  );
  return { shape: grid.shape, pieces };
}

/** How far a ball goes before it is within `slack` of a shape. */
function march(distance, origin, direction, radius, limit) {
  for (let travelled = 0; travelled <= limit; ) {
    const gap = distance(Vec3.add(origin, Vec3.scale(direction, travelled))) - radius;
    if (gap < 1e-8) return travelled;
    travelled += Math.max(gap, 1e-5);
  }
  return undefined;
}

/** The distance between two convex pieces, by stepping from each to its nearest point on the other. */
function gapBetween(a, b, start) {
  const project = (piece, point) => {
    const distance = piece(point);
    const step = Math.min(1e-6, distance / 4);
    if (distance < 1e-9) return point;
    const slope = (axis) =>
      piece({ ...point, [axis]: point[axis] + step }) - piece({ ...point, [axis]: point[axis] - step });
    return Vec3.sub(point, Vec3.scale(Vec3.normalize(v(slope('x'), slope('y'), slope('z'))), distance));
  };
  let [point, gap] = [project(a, start), Infinity];
  for (let round = 0; round < 3000 && gap - b(point) > 1e-8; round++)
    [gap, point] = [b(point), project(a, project(b, point))];
  return b(point);
}

const gapOf = (a, b) =>
  Math.min(...a.pieces.flatMap((x) => b.pieces.map((y) => gapBetween(x, y, b.options.position))));
const seeded = (numRuns, check) =>
  fc.assert(
    fc.property(fc.nat(), (seed) => check(Random.create(seed))),
    { seed: 11, numRuns, endOnFailure: true },
  );

describe.each(dimensions)('in $name', (space) => {
  const is3D = space.name === '3D';
  const lift = (vector) => ({ z: 0, ...vector });

  /** Colliders that have been moved, removed and added since the tree was built. */
  function anyWorld(random) {
    const physics = new PhysicsContext();
    const all = new Map();
    const add = (described) => {
      const item = place(random, is3D, is3D ? 2.5 : 5, described);
      const layer = Random.int(random, 0, 3);
      const handle = space.collider(physics, { ...item.options, position: v(), layer });
      space.query(physics).raycast({ origin: v(), direction: v(1) });
      handle.setPosition(item.options.position);
      all.set(handle.id, { ...item, layer, handle });
    };
    add(anyGrid(physics, random, is3D));
    for (let i = 0; i < 45; i++) add(anyShape(random, is3D));
    for (const [id, { handle }] of [...all].slice(1))
      if (Random.chance(random, 0.3) && all.delete(id)) handle.destroy();
    return { query: space.query(physics), all };
  }

  it('rays and ball sweeps hit what marching hits, where it does', () => {
    let hitCount = 0;
    seeded(12, (random) => {
      const { query, all } = anyWorld(random);
      for (let round = 0; round < 40; round++) {
        const radius = round % 2 ? Random.float(random, 0.05, 0.5) : 0;
        const origin = anyPoint(random, is3D, 4);
        const direction =
          round % 10 < 2 ? v(0, -1) : Vec3.normalize(Vec3.sub(anyPoint(random, is3D, 2), origin));
        // A sweep is lifted off what it only touches.
        const touches = ({ distance }) => Math.abs(distance(origin) - radius + 0.0025) <= 0.0025;
        if (radius && [...all.values()].some(touches)) continue;
        const shared = { direction, maxDistance: 6, layerMask: round % 3 ? -1 : 0b101 };
        const [kind, request] = radius
          ? ['sweep', { ...shared, position: origin, shape: space.ball(radius) }]
          : ['raycast', { ...shared, origin }];
        const hits = [...query[`${kind}All`](request)];
        const expected = [...all]
          .map(([id, item]) => [
            id,
            shared.layerMask & (1 << item.layer)
              ? march(item.distance, origin, direction, radius + 5e-6, 6)
              : undefined,
          ])
          .filter(([, distance]) => distance !== undefined);
        expect(hits.map((hit) => hit.collider).sort()).toEqual(expected.map(([id]) => id).sort());
        expect(hits.map((hit) => hit.distance)).toEqual(
          hits.map((hit) => hit.distance).sort((a, b) => a - b),
        );
        expect(query[kind](request)).toEqual(hits[0]);
        for (const { collider, distance, point, normal } of hits) {
          expectNear(distance, new Map(expected).get(collider), 1e-3);
          if (distance === 0) continue;
          const surface = all.get(collider).distance;
          expectNear(
            [surface(lift(point)), surface(Vec3.add(lift(point), Vec3.scale(lift(normal), 1e-4)))],
            [0, 1e-4],
            2e-6,
          );
        }
        hitCount += hits.length;
      }
    });
    expect(hitCount).toBeGreaterThan(400);
  });

  it('ball overlaps find what is in range, by distance', () => {
    seeded(12, (random) => {
      const { query, all } = anyWorld(random);
      const requests = Array.from({ length: 30 }, () => ({
        shape: space.ball(1),
        position: anyPoint(random, is3D, 3),
      }));
      const hits = query.overlapBatch(requests, new HitList(), { all: true });
      expect(hits.count).toBeGreaterThan(10);
      for (const [i, { position }] of requests.entries()) {
        const found = Array.from({ length: hits.countOf(i) }, (_, k) => hits.at(hits.startOf(i) + k));
        const expected = [...all].filter(([, item]) => item.distance(position) <= 1).map(([id]) => id);
        expect(found.map((hit) => hit.collider).sort()).toEqual(expected.sort());
        for (const hit of found) expectNear(hit.distance, all.get(hit.collider).distance(position));
      }
    });
  });

  it('any shape swept at any other stops as they touch', () => {
    seeded(120, (random) => {
      const physics = new PhysicsContext();
      const target = place(random, is3D, 0.1, anyShape(random, is3D));
      const mover = place(random, is3D, 0.1, anyShape(random, is3D));
      space.collider(physics, target.options);
      const direction = Vec3.normalize(anyPoint(random, is3D, 1));
      const position = Vec3.sub(mover.options.position, Vec3.scale(direction, 5));
      const hit = space.query(physics).sweep({ ...mover.options, position, direction });
      const after = (distance) => {
        const back = Vec3.scale(direction, 5 - distance);
        return { ...mover, pieces: mover.pieces.map((piece) => (point) => piece(Vec3.add(point, back))) };
      };
      expect(gapOf(after(hit.distance - 0.01), target)).toBeGreaterThan(1e-4);
      expect(target.distance(lift(hit.point))).toBeLessThan(1e-5);
      expect(Math.min(...after(hit.distance).pieces.map((piece) => piece(lift(hit.point))))).toBeLessThan(
        1e-5,
      );
    });
  });

  it('contacts and triggers are reported for the pairs that overlap, and for no others', () => {
    let touching = 0;
    seeded(25, (random) => {
      const physics = new PhysicsContext(WEIGHTLESS);
      const items = Array.from({ length: 12 }, (_, i) =>
        place(random, is3D, is3D ? 1.3 : 2.2, anyShape(random, is3D, i > 3)),
      );
      const isTrigger = (i) => i === 0 || i === 11;
      const ids = items.map(({ options }, i) =>
        isTrigger(i)
          ? space.collider(physics, { ...options, isTrigger: true }).id
          : space.body(physics, { ...options, frozenAxes: ['position', 'rotation'] }).id,
      );
      const reported = new Map();
      const note = (a, b, event) => reported.set([a, b].sort().join(), event);
      space.onContact(physics, 'enter', (event) => note(event.colliderA, event.colliderB, event));
      physics.onTrigger('enter', (event) => note(event.trigger, event.other, event));
      physics.tick();
      for (const [i, a] of items.entries()) {
        for (const [k, b] of items.slice(0, i).entries()) {
          const isFar =
            Vec3.distance(a.options.position, b.options.position) > 2.5 || (isTrigger(i) && isTrigger(k));
          const gap = isFar ? 1 : gapOf(a, b);
          const event = reported.get([ids[i], ids[k]].sort().join());
          if (gap > 1e-6 && gap < 0.006) continue;
          expect(
            event !== undefined,
            `${a.options.shape.type} and ${b.options.shape.type}, ${gap} apart`,
          ).toBe(gap <= 1e-6);
          touching += Number(event !== undefined);
        }
      }
    });
    expect(touching).toBeGreaterThan(100);
  });

  it('a contact has the normal and point of the nearest approach', () => {
    seeded(200, (random) => {
      const physics = new PhysicsContext(WEIGHTLESS);
      const [a, b] = [0, 1].map(() => place(random, is3D, 0.05, anyShape(random, is3D, true)));
      const frozenAxes = ['position', 'rotation'];
      const fixed = space.body(physics, { ...a.options, frozenAxes });
      const direction = Vec3.normalize(anyPoint(random, is3D, 1));
      const start = Vec3.sub(b.options.position, Vec3.scale(direction, 4));
      const hit = space.query(physics).sweep({ ...b.options, position: start, direction });
      const position = Vec3.sub(
        Vec3.add(start, Vec3.scale(direction, hit.distance)),
        Vec3.scale(lift(hit.normal), 6e-4),
      );
      space.body(physics, { ...b.options, position, frozenAxes });
      const events = [];
      space.onContact(physics, 'enter', (event) => events.push(event));
      physics.tick();
      const names = `${a.options.shape.type} and ${b.options.shape.type}`;
      expect(events, names).toHaveLength(1);
      const [{ normal, point, colliderA }] = events;
      expect(
        Vec3.dot(lift(normal), lift(hit.normal)) * (colliderA === fixed.id ? 1 : -1),
        names,
      ).toBeGreaterThan(0.995);
      expect(a.distance(lift(point)), names).toBeLessThan(0.006);
    });
  });
});
