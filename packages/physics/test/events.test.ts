import { Random } from '@orrery/maths';
import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import { dimensions, expectNear, in2D, in3D, run, WEIGHTLESS, withFloor } from './support.js';

const PHASES = ['enter', 'stay', 'exit'];

describe.each(dimensions)('in $name', (space) => {
  const { at, block, ball, body, collider, onContact } = space;

  function logOf(physics) {
    const log = [];
    for (const phase of PHASES) {
      onContact(physics, phase, (event) =>
        log.push({ phase, ids: [event.colliderA, event.colliderB], ...event }),
      );
      physics.onTrigger(phase, (event) =>
        log.push({ phase: `trigger ${phase}`, ids: [event.trigger, event.other] }),
      );
    }
    return log;
  }
  const phasesOf = (log) => log.map(({ phase }) => phase).filter((phase, i, all) => phase !== all[i - 1]);

  it('a contact enters, stays through sleep, and exits', () => {
    const { physics, floor } = withFloor(space);
    const box = body(physics, { shape: block(), position: at(2, 2.5), mass: 3 });
    const log = logOf(physics);
    run(physics, 120);
    const speed = Math.sqrt(2 * 9.8 * 2);
    expect(log[0]).toMatchObject({ phase: 'enter', ids: [floor.id, box.id] });
    expectNear(log[0], { point: at(2, 0), normal: at(0, 1) }, 0.01);
    expectNear(log[0].approachSpeed, speed, 0.2);
    expectNear(log[0].impulse + log[1].impulse, 3 * speed, 1.1);
    expectNear(log[10].impulse, (3 * 9.8) / 60, 0.01);
    expect([box.isSleeping, log.length]).toEqual([true, 82]);
    box.setLinearVelocity(at(0, 5));
    run(physics, 3);
    expect(phasesOf(log)).toEqual(PHASES);
  });

  it('a trigger reports bodies, stops nothing, and ignores bodyless colliders', () => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const bullet = body(physics, { shape: block(9, 0.2), position: at(-7, 0), linearVelocity: at(6, 0) });
    const zone = collider(physics, { shape: ball(), isTrigger: true });
    collider(physics, { shape: block(), position: at(0, 0.8) });
    const log = logOf(physics);
    run(physics, 150);
    expect(phasesOf(log)).toEqual(PHASES.map((phase) => `trigger ${phase}`));
    expect(new Set(log.map(({ ids }) => ids.join()))).toEqual(new Set([`${zone.id},${bullet.id}`]));
    expectNear(log.length, 101, 1);
    expect(bullet.linearVelocity).toEqual(at(6, 0));
    expectError(
      () => body(physics, { shape: ball(), isTrigger: true }),
      'invalid-argument',
      'createCollider',
    );
  });

  it('events come in order of id, whoever listens first', () => {
    const { physics } = withFloor(space);
    for (const x of [6, -4, 2, 9, -8]) body(physics, { shape: block(), position: at(x, 0.5) });
    const log = logOf(physics);
    physics.tick();
    expect(log.map(({ ids }) => ids[1])).toEqual(physics.getColliderIds().slice(1));
  });

  it('listeners may push, create and remove, and removal waits for the last event', () => {
    const { physics } = withFloor(space);
    const [doomed, pooled, pushed] = [0, 2, 4].map((x) =>
      body(physics, { shape: block(), position: at(x, 0.5) }),
    );
    const seen = [];
    const stop = onContact(physics, 'enter', () => {
      seen.push([doomed.isAlive, pooled.isActive]);
      doomed.destroy();
      pooled.deactivate();
      pushed.applyImpulse(at(0, 1));
      for (let i = 0; i < 200; i++)
        body(physics, { shape: ball(), position: at(2 * i, 50 + 2 * seen.length) });
      expectError(() => pushed.setMotionType('static'), 'busy');
    });
    physics.tick();
    stop();
    expect(seen).toEqual(Array(3).fill([true, true]));
    expect([doomed.isAlive, pooled.isActive]).toEqual([false, false]);
    expectNear(pushed.linearVelocity.y, 3, 0.02);
    const log = logOf(physics);
    physics.tick();
    expect(log.map(({ phase, ids }) => [phase, ids[1]])).toEqual(
      [doomed, pooled, pushed].map(({ id }) => ['exit', id]),
    );
  });

  it('a listener that throws faults the world until it is restored', () => {
    const { physics } = withFloor(space);
    const box = body(physics, { shape: block(), position: at(0, 0.5) });
    const saved = physics.captureCheckpoint();
    const stop = onContact(physics, 'enter', () => box.setMotionType('static'));
    expectError(() => physics.tick(), 'busy');
    expectError(() => physics.tick(), 'faulted');
    stop();
    physics.restoreCheckpoint(saved);
    physics.tick();
    box.destroy();
    expect(box.isAlive).toBe(false);
  });

  it('a change of role keeps the contact', () => {
    const { physics } = withFloor(space);
    const box = body(physics, { shape: block(), position: at(0, 0.5) });
    const log = logOf(physics);
    for (const motionType of ['dynamic', 'static', 'kinematic', 'dynamic']) {
      box.setMotionType(motionType);
      run(physics, 3);
    }
    expect([phasesOf(log), log.length]).toEqual([['enter', 'stay'], 12]);
  });

  it.each([1, 2, 3])('under random edits, every contact has one enter and one exit (seed %d)', (seed) => {
    const { physics } = withFloor(space);
    const random = Random.create(seed);
    const spot = () => at(Random.float(random, -2, 2), Random.float(random, 0.3, 3));
    const pick = (list) => list[Random.int(random, 0, list.length)];
    const terrain = space.grid(physics, 3, 2);
    const spawn = () => body(physics, { shape: pick([block(), ball()]), position: spot() });
    const all = [
      ...Array.from({ length: 14 }, spawn),
      collider(physics, { shape: ball(1), isTrigger: true }),
    ];
    const edits = [
      (one, i) => {
        one.destroy();
        all[i] =
          i === 14 ? collider(physics, { shape: ball(1), position: spot(), isTrigger: true }) : spawn();
      },
      (one) => (one.isActive ? one.deactivate() : one.activate()),
      (one) => one.activate({ position: spot() }),
      (one) => one.configure({ layer: pick([0, 1, 2]), ignoredLayerMask: pick([0, 2, 4]) }),
      (one) => one.setShape(pick([block(0.6), ball(0.7)])),
      (one) => one.isActive && one.setMotionType?.(pick(['dynamic', 'dynamic', 'static', 'kinematic'])),
      (one, i) =>
        i > 0 && one.isActive && all[0].isActive && i % 2 ? one.setParent(all[0]) : one.clearParent(),
      () => physics.setLayersCollide(1, pick([1, 2]), Random.chance(random, 0.5)),
      (_, i) => terrain.fill(i % 3, 0, i % 3, i % 2, pick([0, 1])),
    ];
    const log = logOf(physics);
    const open = new Set();
    let entered = 0;
    const audit = () => {
      const present = new Set();
      for (const { phase, ids } of log.splice(0)) {
        const key = ids.join();
        expect(open.has(key), `${phase} of ${key}`).toBe(!phase.endsWith('enter'));
        if (phase.endsWith('exit')) open.delete(key);
        else for (const set of [open, present]) set.add(key);
        entered += Number(phase.endsWith('enter'));
      }
      expect(present).toEqual(open);
    };
    run(physics, 400, () => {
      audit();
      for (const index of [0, 1].map(() => Random.int(random, 0, all.length))) pick(edits)(all[index], index);
    });
    for (const one of all) one.destroy();
    run(physics, 1, audit);
    expect([open.size, entered > 200]).toEqual([0, true]);
  });

  describe('a box passes through a shelf', () => {
    function falls(arrange) {
      const physics = new PhysicsContext();
      const shelf = collider(physics, { shape: block(), layer: 31 });
      const box = body(physics, { shape: block(), position: at(0, 1), layer: 3 });
      const [x, y] = [
        in3D.collider(physics, { shape: in3D.ball(), position: in3D.at(9, 9) }),
        in2D.collider(physics, { shape: in2D.ball(), position: in2D.at(9, 9) }),
      ];
      run(physics, 60);
      arrange({ physics, shelf, box, x, y });
      run(physics, 60);
      return box.position.y < 0;
    }
    const link = (...pairs) => {
      for (const [child, parent] of pairs) child.setParent(parent);
    };

    it("if either ignores the other's layer, or the layers are separated", () => {
      expect(falls(({ box }) => box.configure({ ignoredLayerMask: ~(1 << 31) }))).toBe(false);
      expect(falls(({ box }) => box.configure({ ignoredLayerMask: 2 ** 31 }))).toBe(true);
      expect(falls(({ shelf }) => shelf.configure({ ignoredLayerMask: 1 << 3 }))).toBe(true);
      expect(falls(({ physics }) => physics.setLayersCollide(31, 3, false))).toBe(true);
      expect(falls(({ physics }) => physics.setLayersCollide(3, 3, false))).toBe(false);
    });

    it('if they are of one family, through either dimension', () => {
      expect(falls(({ box, shelf }) => link([box, shelf]))).toBe(true);
      expect(falls(({ box, shelf, x, y }) => link([box, x], [shelf, y]))).toBe(false);
      expect(falls(({ box, shelf, x, y }) => link([box, x], [shelf, y], [x, y]))).toBe(true);
    });

    it('but not once the family is broken up', () => {
      for (const breakUp of [
        (x) => x.clearParent(),
        (x) => x.deactivate(),
        (x) => x.destroy(),
        (x) => x.configure({ isTopParent: true }),
      ]) {
        const arrange = ({ box, shelf, x, y }) => {
          link([box, x], [shelf, y], [x, y]);
          breakUp(x);
        };
        expect(falls(arrange)).toBe(false);
      }
    });
  });

  it.each([
    ['destroyed', (support) => support.destroy()],
    ['deactivated', (support) => support.deactivate()],
    ['moved', (support) => support.setPosition(at(50, 0))],
    ['shrunk', (support) => support.setScale({ ...support.scale, y: 0.1 })],
    ['reshaped', (support) => support.setShape(block(0.1))],
    ['made dynamic', (support) => support.setMotionType('dynamic')],
  ])('sleepers fall by the next tick when their support is %s', (_, change) => {
    const physics = new PhysicsContext();
    const support = body(physics, { shape: block(), motionType: 'static' });
    const top = [1, 2].map((y) => body(physics, { shape: block(), position: at(0, y) }))[1];
    run(physics, 60);
    expect(top.isSleeping).toBe(true);
    change(support);
    physics.tick();
    expect(top.linearVelocity.y).toBeLessThan(-0.1);
  });

  it('editing a grid wakes what rested there, and nothing else', () => {
    const physics = new PhysicsContext();
    const { fill } = space.grid(physics, 20, 4);
    fill(0, 0, 19, 1, 7);
    const [near, far] = [3.5, 15.5].map((x) => body(physics, { shape: block(0.8), position: at(x, 2.4) }));
    run(physics, 60);
    fill(3, 1, 3, 1, 0);
    physics.tick();
    expect([near.linearVelocity.y < -0.1, far.isSleeping]).toEqual([true, true]);
    run(physics, 120);
    expectNear(near.position, at(3.5, 1.4), 0.01);
    fill(3, 1, 3, 1, 1);
    run(physics, 120);
    expectNear(near.position.y, 2.4, 0.01);
  });
});

it.each(dimensions)('a body that becomes a grid stops touching grids in $name', (space) => {
  const physics = new PhysicsContext();
  const { grid, fill } = space.grid(physics, 4, 4);
  fill(0, 0, 3, 3, 1);
  const body = space.body(physics, {
    shape: space.block(),
    motionType: 'kinematic',
    position: space.at(1, 3.9),
  });
  const phases = [];
  for (const phase of ['enter', 'exit']) space.onContact(physics, phase, () => phases.push(phase));
  physics.tick();
  body.setShape(grid.shape);
  physics.tick();
  expect(phases).toEqual(['enter', 'exit']);
});

it('onContact hears 2D contacts too, with their x and y', () => {
  const [, in2D] = dimensions;
  const { physics } = withFloor(in2D);
  in2D.body(physics, { shape: in2D.ball(), position: in2D.at(3, 1) });
  const [any, flat] = [[], []];
  const stop = physics.onContact('stay', (event) => any.push(event));
  physics.onContact2D('stay', (event) => flat.push(event));
  run(physics, 30);
  const [{ point, normal }] = flat;
  expect(any[0]).toEqual({
    ...flat[0],
    dimension: '2d',
    point: { ...point, z: 0 },
    normal: { ...normal, z: 0 },
  });
  expect([point.x, Math.abs(normal.y), any.length]).toEqual([3, 1, flat.length]);
  stop();
  physics.tick();
  expect(any.length).toBe(flat.length - 1);
});
