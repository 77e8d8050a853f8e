import { describe, expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import { cuboidMesh, dimensions, expectNear, in3D, run, v, WEIGHTLESS, withFloor } from './support.js';

describe.each(dimensions)('in $name', (space) => {
  const { at, block, ball } = space;
  const suffix = space === in3D ? '' : '2D';

  function pond(options = {}) {
    const physics = new PhysicsContext();
    return {
      physics,
      water: physics[`createFluid${suffix}`]({ shape: block(80, 10), position: at(0, -5), ...options }),
    };
  }

  it.each([1, 250, 600])(
    'a box of density %i rights itself, floats at its draught, and sleeps',
    (density) => {
      const { physics, water } = pond();
      const raft = space.body(physics, {
        shape: block(2, 0.5),
        density,
        position: at(0, 0.5),
        rotation: space.turn(0.3),
      });
      run(physics, 600);
      expectNear(raft.position.y, 0.25 - (0.5 * density) / 1000, 0.005);
      expectNear(raft.getWorldPoint(at(1, 0)).y, raft.position.y, 0.01);
      expect([raft.isSleeping, water.touchingIds]).toEqual([true, [raft.id]]);
      water.destroy();
      run(physics, 60);
      expect(raft.position.y).toBeLessThan(-4);
    },
  );

  it('round things of half its density float half sunk, and drift with its flow', () => {
    const { physics } = pond({ flow: at(1, 0) });
    const shapes = [
      ball(),
      { type: 'capsule', radius: 0.3, height: 2 },
      ...(space === in3D ? [cuboidMesh(2, 0.4, 2)] : []),
    ];
    const bodies = shapes.map((shape, i) =>
      space.body(physics, { shape, density: 500, position: at(-5 * i, 0.1), rotation: space.turn(1.5) }),
    );
    run(physics, 900);
    for (const body of bodies) expectNear([body.position.y, body.linearVelocity.x], [0, 1], 0.01);
  });

  it('a stone sinks at the speed at which drag bears what buoyancy does not', () => {
    const { physics } = pond({ linearDrag: 10 });
    const stone = space.body(physics, { shape: block(0.3), density: 2000, position: at(0, -1) });
    run(physics, 180);
    expectNear(stone.linearVelocity.y, -9.8 / 10, 0.001);
  });

  it('a radial impulse fades with distance, spares what is behind cover, and throws characters', () => {
    const physics = new PhysicsContext(WEIGHTLESS);
    space.collider(physics, { shape: block(0.2, 4), position: at(-1, 0) });
    const [open, hidden, far] = [3, -3, 20].map((x) =>
      space.body(physics, { shape: ball(), mass: 2, position: at(x, 0) }),
    );
    const hero = physics[`createCharacter${suffix}`]({ position: at(0, 5.9), mass: 10 });
    const blast = { position: at(0, 0), radius: 10, impulse: 40 };
    const hits = physics[`applyRadialImpulse${suffix}`](blast);
    expect(hits.map(({ collider }) => collider)).toEqual([open.id, hero.id]);
    expectNear(
      [open, hidden, far].map((body) => body.linearVelocity.x),
      [15, 0, 0],
    );
    physics.tick();
    expectNear(hero.velocity.y, 2 - 10 / 60);
    physics[`applyRadialImpulse${suffix}`]({ ...blast, cover: false, falloff: 'none' });
    expectNear(hidden.linearVelocity.x, -20);
  });

  it('a query passes through its exclusions, their attachments, and what its filter refuses', () => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const [a, b, c, d] = [2, 4, 6, 8].map((x) => space.body(physics, { shape: block(), position: at(x, 0) }));
    a.attach({ shape: block(0.2), position: at(-1, 0) });
    const [query, ray] = [space.query(physics), { origin: at(0, 0), direction: at(1, 0) }];
    expect(query.raycast({ ...ray, exclude: a }).collider).toBe(b.id);
    expect(query.raycast({ ...ray, exclude: [a.id, b] }).collider).toBe(c.id);
    const filter = (id) => query.raycastAll(ray).count === 5 && id !== c.id;
    expect([...query.raycastAll({ ...ray, exclude: [a], filter })].map((hit) => hit.collider)).toEqual([
      b.id,
      d.id,
    ]);
    expect(() => query.raycast({ ...ray, exclude: ['a'] })).toThrow(/exclude/);
  });

  it.each(['slab', 'grid'])(
    'a sweep from rest on a %s leaves it, and one from inside gets the way out',
    (kind) => {
      const physics = kind === 'slab' ? withFloor(space).physics : new PhysicsContext();
      if (kind === 'grid') {
        const { fill, collider } = space.grid(physics, 12, 1);
        fill(0, 0, 11, 0, 1);
        collider.setPosition({ ...collider.position, y: -1 });
      }
      space.collider(physics, { shape: block(1, 4), position: at(9, 2) });
      const query = space.query(physics);
      for (const shape of [block(), ball()]) {
        const sweep = (y, direction, more) => query.sweep({ shape, position: at(2, y), direction, ...more });
        expect(sweep(0.499, at(0, 1))).toBeUndefined();
        expectNear(sweep(0.499, at(1, 0)).distance, 6, 1e-4);
        expectNear(sweep(0.499, at(1, -1)), { distance: 0, normal: at(0, 1) }, 1e-4);
        expectNear(sweep(0.4, at(1, 0)), { distance: 0, normal: at(0, 1) }, 1e-4);
        expect(sweep(0.4, at(0, 1), { ignoreLeaving: true })).toBeUndefined();
      }
    },
  );

  it("a ray on a grid's seam gets the bare face's normal", () => {
    const physics = new PhysicsContext();
    space.grid(physics, 8, 2).fill(0, 0, 7, 1, 1);
    for (const slant of [-2, -1, 0, 1, 3]) {
      for (let x = 1; x < 8; x++) {
        const hit = space.query(physics).raycast({ origin: at(x - slant, 3), direction: at(slant, -1) });
        expectNear(hit, { point: at(x, 2), normal: at(0, 1) });
      }
    }
  });
});

it('an overlap inside a closed mesh meets it if it is a trigger', () => {
  const physics = new PhysicsContext();
  const zone = physics.createCollider({ shape: cuboidMesh(6), isTrigger: true });
  const overlap = (x) =>
    physics.query3D.overlap({ shape: in3D.ball(), position: v(x), includeTriggers: true });
  expect([overlap(1).collider, overlap(4)]).toEqual([zone.id, undefined]);
});
