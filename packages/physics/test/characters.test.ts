import { Random, Vec3 } from '@orrery/maths';
import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import {
  about,
  cuboid,
  dimensions,
  expectNear,
  in2D,
  in3D,
  p,
  run,
  sheetMesh,
  v,
  WEIGHTLESS,
  withFloor,
} from './support.js';

const DEGREE = Math.PI / 180;

function stand(space, physics, options = {}) {
  const create = space === in2D ? 'createCharacter2D' : 'createCharacter';
  const hero = physics[create]({ position: space.at(0, 1), ...options });
  run(physics, 20);
  return hero;
}

const feetOf = (hero) => hero.position.y - hero.shape.height / 2;

describe.each(dimensions)('in $name', (space) => {
  const { at } = space;
  const block = (physics, left, width, top, options) =>
    space.collider(physics, {
      shape: space.block(width, top),
      position: at(left + width / 2, top / 2),
      ...options,
    });

  it('lands, stands quite still, walks at its speed and stops at a wall', () => {
    const { physics, floor } = withFloor(space);
    block(physics, 5, 3, 3);
    const hero = stand(space, physics);
    const rest = hero.position;
    run(physics, 30);
    expect([hero.position, hero.ground.collider]).toEqual([rest, floor.id]);
    expectNear(feetOf(hero), 0, 0.003);
    hero.setWalkVelocity(at(3, 0));
    run(physics, 60, () => expect(hero.isGrounded).toBe(true));
    expectNear(hero.position.x, 3);
    run(physics, 60);
    expectNear(hero.position.x, 4.6, 0.003);
    expect(hero.velocity).toEqual(at(0, 0));
  });

  it.each([
    [{}, 0.29, 3, true],
    [{}, 0.31, 3, false],
    [{}, 0.29, 0.2, true],
    [{}, 0.31, 12, false],
    [{ stepHeight: 0.05 }, 0.045, 3, true],
    [{ stepHeight: 0.05 }, 0.06, 3, false],
    [{ stepHeight: 0.5, radius: 0.2 }, 0.49, 2, true],
    [{ stepHeight: 0.5, radius: 0.2 }, 0.51, 2, false],
  ])('with %j, meets a step of %d m at %d m/s, and climbs it: %s', (options, top, speed, climbs) => {
    const { physics } = withFloor(space);
    block(physics, 0.6, 60, top);
    const hero = stand(space, physics, options);
    hero.setWalkVelocity(at(speed, 0));
    run(physics, 240, () => expect(hero.isGrounded).toBe(true));
    expectNear(feetOf(hero), climbs ? top : 0, 0.004);
  });

  it.each([
    [30, 29, true],
    [30, 31, false],
    [60, 59, true],
    [60, 61, false],
  ])('with a limit of %d°, meets a slope of %d°, and climbs it: %s', (limit, degrees, climbs) => {
    const { physics } = withFloor(space);
    const angle = degrees * DEGREE;
    const position = at(2 + 0.5 * Math.sin(angle), -0.5 * Math.cos(angle));
    space.collider(physics, { shape: space.block(60, 1), position, rotation: space.turn(angle) });
    const hero = stand(space, physics, { maxSlope: limit * DEGREE });
    hero.setWalkVelocity(at(3, 0));
    run(physics, 120, () => expect(hero.isGrounded).toBe(true));
    if (!climbs) return expectNear(feetOf(hero), 0, 0.004);
    expectNear(hero.position.x, 6, 0.05);
    hero.setWalkVelocity(at(0, 0));
    const held = hero.position;
    run(physics, 30);
    expectNear(hero.position, held, 1e-4);
    hero.setWalkVelocity(at(-8, 0));
    run(physics, 60, () => expect(hero.isGrounded).toBe(true));
    expectNear(feetOf(hero), 0, 0.004);
  });

  it('slips down what is too steep, and cannot jump its way up', () => {
    const { physics } = withFloor(space);
    space.collider(physics, {
      shape: space.block(60, 1),
      position: at(2, 0),
      rotation: space.turn(60 * DEGREE),
    });
    const hero = stand(space, physics, { position: at(3, 6) });
    run(physics, 100);
    expectNear(feetOf(hero), 0, 0.004);
    hero.setWalkVelocity(at(4, 0));
    run(physics, 300, () => {
      if (hero.isGrounded) hero.jump(4);
      expect(feetOf(hero)).toBeLessThan(1);
    });
  });

  it('takes stairs up and down without leaving them, but falls from a ledge', () => {
    const { physics } = withFloor(space);
    for (let step = 1; step <= 8; step++) block(physics, 0.7 + 0.3 * step, 6 - 0.3 * step, 0.2 * step);
    const hero = stand(space, physics);
    for (const [speed, height] of [
      [3, 1.6],
      [-3, 0],
      [3, 1.6],
    ]) {
      hero.setWalkVelocity(at(speed, 0));
      run(physics, 100, () => expect(hero.isGrounded).toBe(true));
      expectNear(feetOf(hero), height, 0.004);
    }
    let airborne = 0;
    run(physics, 120, () => {
      airborne += Number(!hero.isGrounded);
    });
    expect([airborne > 20, feetOf(hero) < 0.004]).toEqual([true, true]);
  });

  it('jumps as high as theory says, unless a ceiling stops it', () => {
    const { physics } = withFloor(space);
    const hero = stand(space, physics);
    const peak = () => {
      let highest = 0;
      hero.jump(5);
      run(physics, 70, () => {
        highest = Math.max(highest, feetOf(hero));
      });
      expect(hero.isGrounded).toBe(true);
      return highest;
    };
    expectNear(peak(), 25 / (2 * 9.8), 0.005);
    space.collider(physics, { shape: space.block(9, 1), position: at(0, 2.8) });
    expectNear(peak(), 0.5, 0.005);
  });

  it('stays grounded on a lift in every tick of 100 cycles', () => {
    const physics = new PhysicsContext();
    const lift = space.body(physics, {
      shape: space.block(3, 0.2),
      position: at(0, -0.1),
      motionType: 'kinematic',
    });
    const hero = stand(space, physics);
    let lapses = 0;
    run(physics, 100 * 30, (tick) => {
      // 12 m/s each way, and no easing at the turns.
      lift.setLinearVelocity(at(tick % 30 < 15 ? 1 : -1, tick % 30 < 15 ? 12 : -12));
      if (!hero.isGrounded || Math.abs(feetOf(hero) - lift.position.y - 0.1) > 0.003) lapses++;
    });
    expect(lapses).toBe(0);
    expectNear(hero.position.x, lift.position.x, 1e-4);
  });

  it.each(['velocity', 'target', 'tilt'])('does not block a lift that sweeps, moved by a %s', (drive) => {
    const physics = new PhysicsContext({ settings: { continuousCollision: 'continuous' } });
    const lift = space.body(physics, {
      shape: space.block(6, 0.2),
      position: at(-2, -0.1),
      motionType: 'kinematic',
    });
    const hero = stand(space, physics);
    let lapses = 0;
    physics.onBlocked(() => lapses++);
    if (drive === 'velocity') lift.setLinearVelocity(at(0, 3));
    for (let tick = 1; tick <= 20; tick++) {
      if (drive === 'target') lift.moveTo({ position: at(-2, tick / 20 - 0.1) });
      if (drive === 'tilt') lift.moveTo({ rotation: space.turn((tick * Math.PI) / 120) });
      physics.tick();
      if (!hero.isGrounded) lapses++;
    }
    expect(lapses).toBe(0);
    expectNear(feetOf(hero), drive === 'tilt' ? 0.8 : 1, 0.01);
  });

  it('loses its jump in a pool', () => {
    const { physics } = withFloor(space);
    const hero = stand(space, physics);
    hero.jump(8);
    run(physics, 5);
    hero.deactivate();
    expect(hero.velocity).toEqual(at(0, 0));
    hero.activate();
    physics.tick();
    expect(hero.velocity.y).toBeLessThan(0);
  });

  it.each(['destroy', 'deactivate'])('has no ground as soon as that is gone by %s', (removal) => {
    const { physics, floor } = withFloor(space);
    const hero = stand(space, physics);
    expect(hero.ground.collider).toBe(floor.id);
    floor[removal]();
    expect(hero.ground).toBeUndefined();
  });

  it('finds ground as any body does while it is dynamic', () => {
    const { physics, floor } = withFloor(space);
    const hero = stand(space, physics);
    space.get(physics, hero.id).setMotionType('dynamic');
    run(physics, 20);
    expect(hero.ground?.collider).toBe(floor.id);
  });

  it('ends when a restore gives its id to an ordinary body', () => {
    const [{ physics }, { physics: other }] = [withFloor(space), withFloor(space)];
    const hero = stand(space, physics, { key: 'hero' });
    space.body(other, { shape: space.ball(), key: 'hero' });
    physics.restoreCheckpoint(other.captureCheckpoint());
    expect(hero.isAlive).toBe(false);
    expectError(() => hero.velocity, 'stale-handle', 'not a character');
  });

  it("keeps a platform's speed in a jump, and is shoved by a moving wall", () => {
    const { physics } = withFloor(space);
    const raft = space.body(physics, {
      shape: space.block(2, 0.2),
      position: at(0, 1),
      motionType: 'kinematic',
    });
    const hero = stand(space, physics, { position: at(0, 2.1) });
    raft.setLinearVelocity(at(5, 0));
    run(physics, 5);
    hero.jump(4);
    run(physics, 60);
    expect(hero.ground.collider).toBe(raft.id);

    hero.setPosition(at(-50, 0.91));
    const ram = space.body(physics, {
      shape: space.block(2, 4),
      position: at(-53, 2),
      motionType: 'kinematic',
    });
    ram.setLinearVelocity(at(3, 0));
    run(physics, 120);
    expectNear(hero.position.x, ram.position.x + 1.4, 0.01);
  });

  it('pushes a light crate along, and not a heavy one', () => {
    const travel = (mass) => {
      const { physics } = withFloor(space);
      const crate = space.body(physics, { shape: space.block(1), position: at(1.5, 0.5), mass });
      const hero = stand(space, physics);
      hero.setWalkVelocity(at(2, 0));
      run(physics, 120);
      expect(crate.position.x - hero.position.x).toBeGreaterThan(0.88);
      return crate.position.x - 1.5;
    };
    expect(travel(20)).toBeGreaterThan(3);
    expect(travel(500)).toBeLessThan(0.01);
  });

  it('tips a seesaw, and stays on it', () => {
    const { physics } = withFloor(space);
    const plank = space.body(physics, {
      shape: space.block(6, 0.2),
      position: at(0, 0.6),
      mass: 40,
      frozenAxes: ['position'],
    });
    const hero = stand(space, physics, { position: at(2, 1.61) });
    run(physics, 120, () => expect(hero.ground.collider).toBe(plank.id));
    expectNear(plank.getWorldPoint(at(3, -0.1)).y, 0, 0.02);
    hero.setWalkVelocity(at(-2, 0));
    run(physics, 120, () => expect(hero.ground.collider).toBe(plank.id));
    hero.setWalkVelocity(at(0, 0));
    run(physics, 120);
    expectNear(plank.getWorldPoint(at(-3, -0.1)).y, 0, 0.02);
  });

  it('crosses the joins of a grid, under a lintel that just clears its head', () => {
    const physics = new PhysicsContext();
    const { fill } = space.grid(physics, 20, 5);
    fill(0, 0, 19, 0, 1);
    fill(6, 3, 9, 4, 1);
    fill(15, 1, 15, 3, 1);
    const hero = stand(space, physics, { position: at(1.5, 2), height: 1.99 });
    hero.setWalkVelocity(at(6, 0));
    run(physics, 120, () => expectNear(hero.velocity.x, 6, 1e-4));
    run(physics, 30);
    expectNear(hero.position, at(14.6, 1.995), 0.004);
  });

  it('obeys layers, enters triggers, and climbs where the host holds it up', () => {
    const { physics } = withFloor(space);
    block(physics, 1, 3, 3, { layer: 2 });
    const trigger = block(physics, 5, 3, 9, { isTrigger: true });
    const hero = stand(space, physics, { ignoredLayerMask: 1 << 2 });
    const body = space.get(physics, hero.id);
    physics.onTrigger('enter', () => {
      body.setManualGrounding({ collider: trigger.id, point: hero.position, normal: at(-1, 0) });
      hero.setWalkVelocity(at(0, 2));
    });
    hero.setWalkVelocity(at(5, 0));
    run(physics, 120);
    expect([feetOf(hero) > 1.9, hero.ground.collider]).toEqual([true, trigger.id]);
    body.useAutomaticGrounding();
    run(physics, 60);
    expectNear(feetOf(hero), 0, 0.004);
  });

  it('is interpolated between ticks, and refuses what it cannot be', () => {
    const { physics, floor } = withFloor(space);
    const hero = stand(space, physics);
    hero.setWalkVelocity(at(6, 0));
    physics.tick();
    const pose = new Float64Array(7);
    physics[space === in2D ? 'readPoses2D' : 'readPoses']([hero.id], pose, 0.5);
    expectNear(pose[0], 0.05);
    const hash = physics.computeStateHash();
    expectError(() => hero.configure({ stepHeight: 1, layer: 99 }), 'invalid-argument', 'layer');
    expectError(() => hero.configure({ stepHieght: 1 }), 'invalid-argument', 'stepHieght');
    expectError(() => hero.setShape(space.ball(1)), 'invalid-argument', 'capsule');
    expectError(() => stand(space, physics, { height: 0.1 }), 'invalid-argument', 'height');
    expect([physics.computeStateHash(), physics.getCharacter(floor.id)]).toEqual([hash, undefined]);
    hero.destroy();
    expect(physics.getCharacterIds()).toEqual([]);
  });
});

it('slides along a wall, and rests in a sharp corner', () => {
  const { physics } = withFloor(in3D);
  for (const side of [-1, 1])
    physics.createCollider({
      shape: cuboid(30, 4, 0.2),
      position: v(10, 2, 0),
      rotation: about(v(0, 1, 0), side * 0.3),
    });
  const hero = stand(in3D, physics, { position: v(0, 1, 1.5) });
  hero.setWalkVelocity(v(4, 0, 0));
  run(physics, 200);
  const corner = hero.position;
  expectNear(corner, v(10 - 0.502 / Math.sin(0.3), 0.902, 0), 0.02);
  run(physics, 30, () => expectNear(hero.position, corner, 1e-4));
});

it('rides round on a turntable', () => {
  const physics = new PhysicsContext();
  const table = physics.createBody({
    shape: { type: 'cylinder', radius: 4, height: 0.2 },
    motionType: 'kinematic',
  });
  const hero = stand(in3D, physics, { position: v(3, 1.1, 0) });
  table.setAngularVelocity(v(0, Math.PI / 2, 0));
  run(physics, 60);
  expectNear(hero.position, v(0, 1.002, -3), 0.005);
});

it('walks in any direction of a 2D world without gravity', () => {
  const physics = new PhysicsContext(WEIGHTLESS);
  physics.createCollider2D({ shape: in2D.block(40, 1), position: p(0, 2.5) });
  const hero = physics.createCharacter2D({ radius: 0.5, height: 1 });
  hero.setWalkVelocity(p(1, 3));
  run(physics, 120);
  expectNear(hero.position, p(2, 1.5), 0.003);
});

it.each([1, 2, 3])('never enters or falls through rough ground as it runs about, with seed %d', (seed) => {
  const random = Random.create(seed);
  const between = (low, high) => Random.float(random, low, high);
  const physics = new PhysicsContext();
  const heightAt = (x, z) =>
    Math.min(x, z) === 0 || Math.max(x, z) === 14 ? 30 : Random.floatAt(seed, x, z);
  physics.createCollider({ shape: sheetMesh(14, 14, heightAt) });
  for (let rock = 0; rock < 14; rock++) {
    const rotation = about(Vec3.normalize(v(between(-1, 1), 1, between(-1, 1))), between(0, 3));
    physics.createCollider({
      shape: cuboid(between(0.3, 2)),
      position: v(between(2, 12), between(0, 2), between(2, 12)),
      rotation,
    });
  }
  const hero = stand(in3D, physics, { position: v(7, 6, 7) });
  let grounded = 0;
  run(physics, 900, (tick) => {
    if (tick % 20 === 0) hero.setWalkVelocity(v(between(-9, 9), 0, between(-9, 9)));
    if (tick % 300 === 0 && hero.isGrounded) hero.jump(5);
    const core = {
      shape: { type: 'capsule', radius: 0.39, height: 1.78 },
      position: hero.position,
      exclude: hero.id,
    };
    expect(physics.query3D.overlap(core), `tick ${tick}`).toBeUndefined();
    grounded += Number(hero.isGrounded);
  });
  expect([hero.position.y > 0.9, grounded > 450]).toEqual([true, true]);
});

it('refuses bad options in its own name', () => {
  const physics = new PhysicsContext();
  for (const options of [5, { dimension: '2d' }, { height: 0.5 }, { position: p(1, 1) }])
    expectError(() => physics.createCharacter(options), expect.any(String), 'createCharacter');
  expect(physics.colliderCount).toBe(0);
});
