import { Quat, Random, Vec3 } from '@orrery/maths';
import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { defineShape, defineShape2D, materials, PhysicsContext } from '../src/index.js';
import {
  about,
  box,
  circle,
  cornersOf,
  cuboid,
  cuboidMesh,
  dimensions,
  expectNear,
  in2D,
  in3D,
  p,
  run,
  sheetMesh,
  sphere,
  v,
  WEIGHTLESS,
  withFloor,
} from './support.js';

// Each reaches from y = -0.5 to y = 0.5, and has its top and bottom on the y axis.
const shapes3D = {
  sphere: sphere(),
  capsule: { type: 'capsule', radius: 0.3, height: 1 },
  cuboid: cuboid(),
  cylinder: { type: 'cylinder', radius: 0.5, height: 1 },
  cone: { type: 'cone', radius: 0.5, height: 1 },
  hull: { type: 'convex-hull', points: [...cornersOf(0.8, 1, 0.8), v(0.7), v(0, 0, 0.1)] },
  mesh: cuboidMesh(),
  compound: {
    type: 'compound',
    parts: [
      { shape: cuboid(1, 0.5, 1), position: v(0, -0.25) },
      { shape: sphere(0.3), position: v(0, 0.2) },
    ],
  },
};
const shapes2D = {
  circle: circle(),
  capsule: shapes3D.capsule,
  box: box(),
  polygon: { type: 'convex-polygon', points: [p(-0.5, -0.5), p(0, 0.5), p(0.5, -0.5)] },
  compound: {
    type: 'compound',
    parts: [
      { shape: box(1, 0.5), position: p(0, -0.25) },
      { shape: circle(0.3), position: p(0, 0.2) },
    ],
  },
};
const catalogue = [
  { ...in3D, shapes: shapes3D },
  { ...in2D, shapes: shapes2D },
];

describe.each(catalogue)('in $name', (space) => {
  const { at, body, collider, block, ball, shapes } = space;
  const names = Object.keys(shapes);

  it.each(names)('a %s rests on every other shape, fixed or dynamic', (name) => {
    const { physics } = withFloor(space);
    const frozenAxes = space.name === '3D' ? ['rotation', 'x', 'z'] : ['rotation', 'x'];
    const riders = names.flatMap((under, i) =>
      ['static', 'dynamic'].map((motionType, k) => {
        const x = 6 * i + 3 * k;
        body(physics, { shape: shapes[under], position: at(x, 0.5), motionType, frozenAxes });
        return [
          `on a ${motionType} ${under}`,
          body(physics, { shape: shapes[name], position: at(x, 2.2), frozenAxes }),
        ];
      }),
    );
    run(physics, 150);
    for (const [where, rider] of riders) {
      expect(Math.abs(rider.position.y - 1.5), where).toBeLessThan(0.006);
      expect(rider.isSleeping, where).toBe(true);
    }
  });

  const grounds = {
    'a box': () => withFloor(space).physics,
    'a grid': () => {
      const physics = new PhysicsContext();
      const { fill, collider } = space.name === '3D' ? wideGrid(physics) : space.grid(physics, 200, 2);
      fill(0, 0, 199, 1, 1);
      collider.setPosition({ ...collider.position, x: -100, y: -2 });
      return physics;
    },
    ...(space.name === '3D' && {
      'a mesh': () => {
        const physics = new PhysicsContext();
        physics.createCollider({ shape: sheetMesh(90, 30), position: v(-15, 0, -15) });
        return physics;
      },
    }),
  };

  function wideGrid(physics) {
    const grid = physics.gridWorld.createVoxelGrid({ size: v(200, 2, 40) });
    const placed = physics.createCollider({ shape: grid.shape, position: v(0, 0, -20) });
    return { collider: placed, fill: () => grid.fillCells(v(), v(199, 1, 39), 1) };
  }

  it.each(Object.keys(grounds))('every shape, dropped at any angle, comes to rest on %s', (ground) => {
    const physics = grounds[ground]();
    const random = Random.create(5);
    const any = () => Random.float(random, -1, 1);
    const dropped = [...names, ...names, ...names].map((name, i) => {
      const rotation = space.name === '3D' ? Quat.create(any(), any(), any(), any()) : 3 * any();
      // Nothing else would stop what rolls.
      const options = { rotation, angularDamping: 2, position: at(2.7 * i, 2 + any()) };
      return [name, body(physics, { shape: shapes[name], ...options })];
    });
    run(physics, 600);
    const [floor] = physics.getColliderIds();
    for (const [name, { position, rotation, isSleeping, id }] of dropped) {
      const raised = { ...position, y: position.y + 0.1 };
      const hits = space
        .query(physics)
        .sweepAll({ shape: shapes[name], position: raised, rotation, direction: at(0, -1), exclude: id });
      expect(Math.abs([...hits].find((hit) => hit.collider === floor).distance - 0.1), name).toBeLessThan(
        0.005,
      );
      expect(isSleeping, name).toBe(true);
    }
  });

  it('convex shapes that start inside one another part, without being flung', () => {
    for (const name of names.filter((other) => other !== 'mesh' && other !== 'compound')) {
      const physics = new PhysicsContext(WEIGHTLESS);
      const fixed = collider(physics, { shape: shapes[name] });
      const inside = body(physics, { shape: block(0.8) });
      const twin = [0, 1].map(() => body(physics, { shape: shapes[name], position: at(9, 0) }));
      run(physics, 90);
      for (const parted of [inside, ...twin])
        expect(Math.hypot(...Object.values(parted.linearVelocity)), name).toBeLessThan(1);
      const core = {
        shape: block(0.78),
        position: inside.position,
        rotation: inside.rotation,
        exclude: inside.id,
      };
      expect(space.query(physics).overlap(core)?.collider, name).not.toBe(fixed.id);
      expect(Vec3.distance(...twin.map((b) => ({ z: 0, ...b.position }))), name).toBeGreaterThan(0.49);
    }
  });

  const tracks = {
    'grid cells': (physics) => space.grid(physics, 210, 1).fill(0, 0, 209, 0, 1),
    'separate colliders': (physics) => {
      for (let i = 0; i < 210; i++) collider(physics, { shape: block(), position: at(i + 0.5, 0.5) });
    },
    'compound parts': (physics) => {
      const parts = Array.from({ length: 210 }, (_, i) => ({ shape: block(), position: at(i + 0.5, 0.5) }));
      collider(physics, { shape: { type: 'compound', parts } });
    },
    ...(space.name === '3D' && {
      'mesh squares': (physics) =>
        physics.createCollider({ shape: sheetMesh(210, 4), position: v(0, 1, -2.2) }),
    }),
  };

  it.each(Object.keys(tracks))('frictionless bodies cross 200 %s without a hop', (track) => {
    for (const [shape, speed, ticks, rotation] of [
      [block(), 7, 1720],
      [block(), 40, 302],
      [block(), 0.3, 500],
      [ball(), 7, 1720],
      [{ type: 'capsule', radius: 0.5, height: 2 }, 7, 400, space.turn(Math.PI / 2)],
    ]) {
      const physics = new PhysicsContext();
      tracks[track](physics);
      const slider = body(physics, {
        shape,
        rotation,
        position: at(0.7, 1.5),
        linearVelocity: at(speed, 0),
        material: materials.frictionless,
      });
      let hop = 0;
      run(physics, ticks, () => {
        hop = Math.max(hop, Math.abs(slider.position.y - 1.5));
      });
      expect(hop, `${shape.type} at ${speed}`).toBeLessThan(0.002);
      expect(slider.linearVelocity.x / speed, `${shape.type} at ${speed}`).toBeGreaterThan(0.999);
    }
  });

  it('a real step still stops a sliding box', () => {
    const { physics } = withFloor(space);
    collider(physics, { shape: block(2, 0.04), position: at(3, 0) });
    const options = {
      position: at(0, 0.5),
      linearVelocity: at(1, 0),
      frozenAxes: ['rotation'],
      material: materials.frictionless,
    };
    const slider = body(physics, { shape: block(), ...options });
    run(physics, 180);
    expectNear(slider.position, at(1.5, 0.5), 0.01);
  });

  it("a compound's parts have their own materials, or the collider's", () => {
    const physics = new PhysicsContext();
    const parts = [
      { shape: block(4, 1), position: at(-3, 0), material: { restitution: 0 } },
      { shape: block(4, 1), position: at(3, 0) },
    ];
    collider(physics, { shape: { type: 'compound', parts, material: materials.bouncy } });
    const [dull, lively] = [-3, 3].map((x) => body(physics, { shape: ball(), position: at(x, 3) }));
    run(physics, 60);
    expect([dull.position.y < 1.01, lively.position.y > 2]).toEqual([true, true]);
  });
});

it('a dynamic concave mesh holds what is put in it', () => {
  const { physics } = withFloor(in3D);
  const { points, indices } = cuboidMesh(4, 2, 4);
  const cup = { type: 'triangle-mesh', points, indices: indices.toSpliced(18, 6) };
  const holder = physics.createBody({ shape: cup, position: v(0, 1.2), mass: 10 });
  const held = [cuboid(), sphere(), cuboidMesh()].map((shape, i) =>
    physics.createBody({ shape, position: v(1.2 * i - 1.2, 3) }),
  );
  run(physics, 90);
  for (let tick = 0; tick < 180; tick++) {
    holder.setLinearVelocity(v(0, 0, 3));
    physics.tick();
  }
  expect(holder.position.z).toBeGreaterThan(7);
  for (const { position } of held) {
    expectNear(position.y, 0.5, 0.02);
    expectNear(position.z, holder.position.z, 1.52);
  }
});

describe('mass properties', () => {
  const physics = new PhysicsContext();
  const of = (shape, options) => physics.createBody({ shape, density: 1, ...options }).massProperties;
  const of2D = (shape) => physics.createBody2D({ shape, density: 1 }).massProperties;
  const diagonal = (mass, x, y, z) => [x, 0, 0, 0, y, 0, 0, 0, z].map((entry) => entry * mass);
  const brick = { mass: 6, centerOfMass: v(), inertia: diagonal(6 / 12, 13, 10, 5) };

  it('match closed forms', () => {
    expectNear(of(sphere(2)), {
      mass: (32 * Math.PI) / 3,
      inertia: diagonal((32 * Math.PI) / 3, 1.6, 1.6, 1.6),
    });
    expectNear(
      of({ type: 'cylinder', radius: 1, height: 2 }).inertia,
      diagonal(2 * Math.PI, 7 / 12, 0.5, 7 / 12),
    );
    const cone = of({ type: 'cone', radius: 1, height: 4 });
    expectNear(cone, { centerOfMass: v(0, -1), inertia: diagonal((4 * Math.PI) / 3, 0.75, 0.3, 0.75) });
    const across = (2 * 7) / 12 + (4 / 3) * (0.4 + 1 + 0.75);
    expectNear(
      of({ type: 'capsule', radius: 1, height: 4 }).inertia,
      diagonal(Math.PI, across, 1 + 8 / 15, across),
    );
    expectNear(of2D(circle(2)), { mass: 4 * Math.PI, inertia: 8 * Math.PI });
    expectNear(of2D(box(2, 3)), { mass: 6, inertia: 6.5 });
    expectNear(of2D({ type: 'capsule', radius: 1, height: 4 }), {
      mass: 4 + Math.PI,
      inertia: 16 / 3 + 1.5 * Math.PI,
    });
    expectNear(of2D({ type: 'convex-polygon', points: [0, 0, 3, 0, 0, 3] }), {
      mass: 4.5,
      centerOfMass: p(1, 1),
      inertia: 4.5,
    });
  });

  it('agree however one brick is described', () => {
    const { points, indices } = cuboidMesh(1, 2, 3);
    const halves = [-1, 1].map((side) => ({
      shape: cuboid(1.5, 2, 1),
      position: v(0, 0, 0.75 * side),
      rotation: about(v(0, 1), Math.PI / 2),
    }));
    const descriptions = [
      cuboid(1, 2, 3),
      { type: 'convex-hull', points },
      {
        type: 'triangle-mesh',
        points: Float32Array.from(points.flatMap(Object.values)),
        indices: Uint16Array.from(indices),
      },
      { type: 'triangle-mesh', points: indices.toReversed().map((index) => points[index]) },
      { type: 'compound', parts: halves },
    ];
    for (const shape of descriptions) expectNear(of(shape), brick);
    expectNear(of(cuboid(), { scale: v(1, 2, 3) }), brick);
    expectNear(of({ type: 'compound', parts: halves }, { scale: v(2, 1, 1) }), of(cuboid(2, 2, 3)));
  });

  it('put a shell on its surface', () => {
    expectNear(of({ ...cuboidMesh(), inertia: 'shell' }), {
      mass: 6,
      inertia: diagonal(6, 5 / 18, 5 / 18, 5 / 18),
    });
  });

  it('of a hull survive repeated, inner and coplanar points', () => {
    const random = Random.create(2);
    const lattice = Array.from({ length: 125 }, (_, i) =>
      v(((i % 5) - 2) / 4, ((Math.floor(i / 5) % 5) - 2) / 2, 0.75 * (Math.floor(i / 25) - 2)),
    );
    for (let round = 0; round < 10; round++) {
      const turn = about(v(1, round, 2), round);
      const points = Random.shuffle(random, [...lattice, ...lattice]).map((point) =>
        Quat.rotate(turn, point),
      );
      expectNear(of({ type: 'convex-hull', points }), { mass: 6, centerOfMass: v() });
    }
  });

  it('of a tetrahedron are the same however it is turned', () => {
    const random = Random.create(3);
    const any = () => v(...[0, 0, 0].map(() => Random.float(random, -1, 1)));
    for (let round = 0; round < 200; round++) {
      const turn = about(any(), round);
      const points = [v(), v(1), v(0, 2), v(0, 0, 3)].map((point) => Quat.rotate(turn, point));
      const centerOfMass = Quat.rotate(turn, v(0.25, 0.5, 0.75));
      expectNear(of({ type: 'convex-hull', points }), { mass: 1, centerOfMass });
    }
  });

  it('form a length from both scales in one rounding', () => {
    const parts = [{ shape: sphere(2 ** 19), scale: v(2 ** 19, 1, 1) }];
    expectNear(
      of({ type: 'compound', parts }, { scale: v(2 ** -32, 2 ** -32, 2 ** -32) }).mass,
      (4 / 3) * Math.PI * 64 ** 3,
      1e-3,
    );
  });
});

describe('definitions', () => {
  it('are frozen snapshots, and plain data', () => {
    const points = cornersOf(1);
    const shape = defineShape({ type: 'convex-hull', points });
    points[0].x = -9;
    expect([Object.isFrozen(shape), Object.isFrozen(shape.points), shape.points[0]]).toEqual([
      true,
      true,
      -0.5,
    ]);
    expect(defineShape(JSON.parse(JSON.stringify(shape)))).toEqual(shape);
  });

  it.each([
    [{ type: 'torus' }, '"sphere", "capsule"'],
    [{ type: 'box', size: v(1, 1, 1) }, 'cuboid'],
    [{ type: 'sphere', radius: 0 }, 'radius'],
    [{ type: 'sphere', radius: 1, height: 1 }, 'height'],
    [{ type: 'capsule', radius: 1, height: 1 }, 'includes its caps'],
    [cuboid(1, -1, 1), 'size.y'],
    [{ type: 'convex-hull', points: cornersOf(1, 0, 1) }, 'one plane'],
    [{ type: 'convex-hull', points: [v(), v(), v(), v()] }, 'one plane'],
    [{ type: 'convex-hull', points: [...cornersOf(1), v(Number.NaN)] }, 'points[8].x'],
    [{ ...cuboidMesh(), indices: [0, 1, 8] }, 'indices[2]'],
    [{ ...cuboidMesh(), indices: [0, 1, 1] }, 'any area'],
    [{ ...sheetMesh(1, 1), inertia: 'solid' }, 'closed mesh'],
    [{ type: 'compound', parts: [] }, 'parts'],
    [{ type: 'compound', parts: [{ shape: cuboidMesh() }] }, "a part's shape.type"],
    [{ ...sphere(), material: { staticFriction: 0.1, dynamicFriction: 0.2 } }, 'must not exceed'],
  ])('refuse mistake %#, and name it', (shape, words) =>
    expectError(() => defineShape(shape), 'invalid-argument', words),
  );

  it('refuse polygons that are concave or flat', () => {
    const polygon = (...points) => defineShape2D({ type: 'convex-polygon', points });
    expectError(() => polygon(0, 0, 2, 0, 2, 2, 1, 0.5, 0, 2), 'invalid-argument', 'concave at point 3');
    expectError(() => polygon(0, 0, 1, 1, 2, 2), 'invalid-argument', 'one line');
  });

  it.each(dimensions)('refuse a dynamic grid in $name', (space) => {
    const physics = new PhysicsContext();
    const { shape } = space.grid(physics, 2, 2).grid;
    expectError(() => space.body(physics, { shape }), 'unsupported-shape');
    expectError(
      () => space.body(physics, { shape, motionType: 'kinematic' }).setMotionType('dynamic'),
      'unsupported-shape',
    );
  });
});
