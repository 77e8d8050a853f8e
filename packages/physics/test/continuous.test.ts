import { FixedTransform, FixedVec3 } from '@orrery/fixed-point';
import { Random } from '@orrery/maths';
import { describe, expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import {
  about,
  cuboid,
  cuboidMesh,
  dimensions,
  expectNear,
  run,
  sheetMesh,
  sphere,
  v,
  WEIGHTLESS,
  withFloor,
} from './support.js';

const SWEPT = { continuousCollision: 'continuous' };
const ELASTIC = { material: { restitution: 1, friction: 0 } };

describe.each(dimensions)('continuous collision in $name', (space) => {
  const { at, ball, block, body, collider } = space;
  const open = (settings) => new PhysicsContext({ ...WEIGHTLESS, settings });
  const wall = (physics, x, options) =>
    collider(physics, { shape: block(0.01, 4), position: at(x, 0), ...options });
  const bullet = (physics, options) =>
    body(physics, { shape: ball(0.005), linearVelocity: at(300, 0), ...options });

  it('300 m/s bullets hit a 1 cm wall from any distance, and report where and how hard', () => {
    for (let distance = 0.03; distance < 12; distance += 0.37) {
      const physics = open();
      const target = wall(physics, distance);
      const shot = bullet(physics, { ...SWEPT, mass: 0.01 });
      const events = [];
      space.onContact(physics, 'enter', (event) => events.push(event));
      run(physics, 5);
      expectNear(shot.position.x, distance - 0.01, 0.002);
      expect(events).toMatchObject([{ colliderA: target.id, colliderB: shot.id }]);
      expectNear(events[0], { point: at(distance - 0.005, 0), normal: at(-1, 0), approachSpeed: 300 }, 0.002);
      expectNear(events[0].impulse, 3, 0.01);
    }
  });

  it.each([
    ['discrete', 'inherit', undefined, false],
    ['continuous', 'inherit', undefined, true],
    ['auto', 'inherit', undefined, true],
    ['continuous', 'discrete', undefined, false],
    ['discrete', 'auto', undefined, true],
    ['discrete', 'inherit', 'continuous', true],
    ['continuous', 'inherit', 'discrete', false],
  ])(
    'with %s in the context, %s on the body and %s on its grandparent, stopping is %s',
    (context, own, above, stops) => {
      const physics = open({ continuousCollision: context });
      wall(physics, 7);
      const gun = body(physics, { shape: ball(), position: at(-9, 0), continuousCollision: above });
      const parent = body(physics, { shape: ball(), position: at(-9, 0), parent: gun });
      const shot = bullet(physics, { continuousCollision: own, parent });
      run(physics, 3);
      expect([shot.continuousCollision, shot.position.x < 7]).toEqual([own, stops]);
    },
  );

  it('auto sweeps only what travels farther than its inner radius', () => {
    const physics = open({ continuousCollision: 'auto' });
    const crate = body(physics, { shape: block(), linearVelocity: at(29, 0) });
    physics.diagnostics.enable();
    physics.tick();
    expect(physics.diagnostics.counters.sweeps).toBe(0);
    crate.setLinearVelocity(at(31, 0));
    physics.tick();
    expect(physics.diagnostics.counters.sweeps).toBeGreaterThan(0);
  });

  it('a bullet that passes a corner, however near the tick leaves it, keeps its course', () => {
    for (const x of [2, 5.05, 5.2]) {
      const physics = open();
      collider(physics, { shape: ball(0.1), position: at(x, 0.12) });
      const shot = bullet(physics, SWEPT);
      run(physics, 3);
      expect([shot.linearVelocity, shot.position.x]).toEqual([at(300, 0), 15]);
    }
  });

  it('a glancing blow keeps the speed along the wall, with one enter and one exit', () => {
    const physics = open();
    collider(physics, { shape: block(0.01, 2), position: at(1, 1), ...ELASTIC });
    const shot = bullet(physics, { ...SWEPT, ...ELASTIC, linearVelocity: at(200, 200) });
    const events = [];
    for (const phase of ['enter', 'exit'])
      space.onContact(physics, phase, ({ point }) => events.push([phase, point.y]));
    run(physics, 4);
    expectNear(shot.linearVelocity, at(-200, 200), 0.01);
    expect(events).toEqual([
      ['enter', expect.closeTo(0.99, 2)],
      ['exit', 0],
    ]);
  });

  it.each(['continuous', 'discrete'])(
    'a bullet meets a %s one, head on or across, and momentum is kept',
    (mode) => {
      const physics = open();
      const other = { ...ELASTIC, continuousCollision: mode };
      const left = bullet(physics, { ...SWEPT, ...ELASTIC });
      const right = bullet(physics, { ...other, position: at(13, 0), linearVelocity: at(-300, 0) });
      const along = bullet(physics, { ...SWEPT, position: at(0, 20) });
      const across = bullet(physics, { ...other, position: at(2, 18), linearVelocity: at(0, 300) });
      run(physics, 3);
      expectNear([left.linearVelocity.x, right.linearVelocity.x], [-300, 300], 0.01);
      expect(across.linearVelocity.x).toBeGreaterThan(100);
      for (const axis of ['x', 'y'])
        expectNear(along.linearVelocity[axis] + across.linearVelocity[axis], 300, 0.01);
    },
  );

  it('a bullet wakes a thin plate, and drives it no farther than the wall behind', () => {
    const physics = open({ continuousCollision: 'continuous' });
    const plate = body(physics, { shape: block(0.02, 0.5), position: at(2, 0), mass: 0.5 });
    wall(physics, 3);
    run(physics, 40);
    expect(plate.isSleeping).toBe(true);
    const shot = bullet(physics, { shape: ball(0.02), mass: 0.1 });
    physics.tick();
    expectNear(plate.linearVelocity.x, 50, 0.1);
    run(physics, 30);
    expect(plate.position.x).toBeGreaterThan(2.5);
    expect(Math.max(plate.position.x, shot.position.x)).toBeLessThan(3);
  });

  it('a spinning blade hits a peg that no pose of it touches', () => {
    const spinAfter = (continuousCollision) => {
      const physics = open();
      collider(physics, { shape: ball(0.02), position: at(1.5, 1.5) });
      const options = { angularVelocity: space.spin(90), frozenAxes: ['position'], continuousCollision };
      const blade = body(physics, {
        shape: space.name === '3D' ? cuboid(5, 0.02, 0.02) : block(5, 0.02),
        ...options,
      });
      physics.tick();
      return space.spinOf(blade);
    };
    expect(spinAfter('discrete')).toBeGreaterThan(20);
    expectNear(spinAfter('continuous'), 0, 1);
  });

  it('bullets stay inside a box of thin walls, and inside a grid', () => {
    const physics = open({ continuousCollision: 'auto' });
    for (const turn of [0, 1, 2, 3].map((quarter) => (quarter * Math.PI) / 2)) {
      const shape = space.name === '3D' ? cuboid(0.01, 2.1, 50) : block(0.01, 2.1);
      collider(physics, {
        shape,
        position: at(Math.cos(turn) - 9, Math.sin(turn)),
        rotation: space.turn(turn),
        ...ELASTIC,
      });
    }
    const { fill } = space.grid(physics, 6, 6);
    fill(0, 0, 5, 5, 1);
    fill(1, 1, 4, 4, 0);
    const random = Random.create(3);
    const shots = Array.from({ length: 24 }, (_, i) => {
      const angle = Random.float(random, 0, 7);
      return bullet(physics, {
        ...ELASTIC,
        shape: i % 3 ? ball(0.02) : block(0.04),
        position: at((i % 2 ? -9 : 3) + 0.06 * (i - 12), i % 2 ? 0 : 3),
        linearVelocity: at(300 * Math.cos(angle), 300 * Math.sin(angle)),
        ...(space.name === '3D' && { frozenAxes: ['z'] }),
      });
    });
    run(physics, 120, () => {
      for (const [i, { position }] of shots.entries())
        expectNear(position, i % 2 ? at(-9, 0) : at(3, 3), i % 2 ? 1 : 2);
    });
  });

  it('does not slow what slides or rolls over seams', () => {
    const physics = new PhysicsContext({ settings: { continuousCollision: 'continuous' } });
    space.grid(physics, 400, 1).fill(0, 0, 399, 0, 1);
    const material = { friction: 0 };
    const sled = body(physics, {
      shape: block(0.5),
      position: at(9, 1.25),
      linearVelocity: at(60, 0),
      material,
    });
    const spin = { linearVelocity: at(30, 0), angularVelocity: space.spin(-60) };
    const wheel = body(physics, { shape: ball(), position: at(2, 1.5), ...spin });
    run(physics, 180);
    expectNear([sled.position.x, wheel.position.x], [189, 92], 0.05);
  });

  it('a bullet sets off a thin trigger that it passes within one tick', () => {
    const physics = open();
    wall(physics, 7, { isTrigger: true });
    const shot = bullet(physics, SWEPT);
    const phases = [];
    for (const phase of ['enter', 'exit'])
      physics.onTrigger(phase, () => phases.push([phase, physics.frameCount]));
    run(physics, 4);
    expect([phases.flat(), shot.position.x]).toEqual([['enter', 2, 'exit', 3], 20]);
  });

  it('obeys filters', () => {
    const physics = open();
    wall(physics, 2, { layer: 3 });
    const shot = bullet(physics, { ...SWEPT, ignoredLayerMask: 1 << 3 });
    physics.tick();
    expect(shot.position.x).toBe(5);
  });

  it('a kinematic body stops at its first blocker, and its host is told', () => {
    const { physics } = withFloor(space, { position: at(0, -1) });
    const [near] = [3, 5].map((x) => wall(physics, x));
    const agent = { transform: new FixedTransform() };
    const mover = body(physics, { shape: block(), motionType: 'kinematic', agent, ...SWEPT });
    const events = [];
    physics.onBlocked((event) => events.push(event));
    for (const [asked, reached] of [
      [1, 1],
      [9, 2.495],
      [9, 2.495],
      [-4, -4],
    ]) {
      agent.transform.localPosition = FixedVec3.fromNumbers(v(asked));
      physics.tick();
      expectNear(mover.position, at(reached, 0), 1e-3);
      expect(FixedVec3.toNumbers(agent.transform.worldPosition).x).toBe(mover.position.x);
    }
    expect(events).toEqual(Array(2).fill({ collider: mover.id, blocker: near.id }));
  });

  it('a kinematic body that turns is stopped too, and one that creeps gets no deeper than 5 mm', () => {
    const physics = open();
    collider(physics, { shape: ball(0.05), position: at(1, 1) });
    const door = body(physics, { shape: block(4, 0.1), motionType: 'kinematic', ...SWEPT });
    door.moveTo({ rotation: space.turn(1.5) });
    wall(physics, 20);
    const snail = body(physics, { shape: ball(), position: at(19.4, 0), motionType: 'kinematic', ...SWEPT });
    run(physics, 200, () => snail.moveTo({ position: at(snail.position.x + 0.001, 0) }));
    expectNear(door.rotation, space.turn(Math.PI / 4 - Math.asin(0.1 / Math.SQRT2)), 1e-3);
    expectNear(snail.position.x, 19.495, 0.0051);
  });

  it('a fast kinematic bat hits every ball on its way', () => {
    const physics = open();
    const balls = [-1, 1].map((y) => body(physics, { shape: ball(0.05), position: at(3 + y, y) }));
    run(physics, 40);
    const bat = body(physics, { shape: block(0.02, 3), motionType: 'kinematic', ...SWEPT });
    bat.moveTo({ position: at(5, 0) });
    physics.tick();
    expect(bat.position.x).toBe(5);
    for (const each of balls) expectNear([each.position.x, each.linearVelocity.x], [5.06, 300], 0.01);
  });
});

it.each([
  sphere(0.05),
  cuboid(0.1),
  { type: 'capsule', radius: 0.02, height: 0.3 },
  { type: 'cylinder', radius: 0.1, height: 0.02 },
  { type: 'cone', radius: 0.05, height: 0.2 },
  { type: 'compound', parts: [-0.1, 0.1].map((x) => ({ shape: sphere(0.04), position: v(x) })) },
  cuboidMesh(0.2),
])('a tumbling $type at 300 m/s does not pass through a sheet of triangles', (shape) => {
  const random = Random.create(5);
  const any = (size) => v(...[0, 1, 2].map(() => Random.float(random, -size, size)));
  for (let trial = 0; trial < 8; trial++) {
    const physics = new PhysicsContext();
    physics.createCollider({ shape: sheetMesh(6, 6), position: v(-300, 0, -300), scale: v(100, 1, 100) });
    const shot = physics.createBody({
      shape,
      position: v(0, Random.float(random, 1, 9)),
      rotation: about(v(0.6, 0, 0.8), trial),
      linearVelocity: { ...any(30), y: -300 },
      angularVelocity: any(30),
      ...SWEPT,
    });
    run(physics, 20, () => expect(shot.position.y).toBeGreaterThan(0));
  }
});
