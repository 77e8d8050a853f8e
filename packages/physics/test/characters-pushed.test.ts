import { Quat } from '@orrery/maths';
import { describe, expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import { about, cuboid, dimensions, expectNear, in3D, run, v, withFloor } from './support.js';

describe.each(dimensions.flatMap((space) => ['capsule', 'box'].map((shape) => ({ ...space, space, shape }))))(
  'a $shape character in $name',
  ({ space, shape }) => {
    const { at, block } = space;
    const create = (physics, options) =>
      physics[space === in3D ? 'createCharacter' : 'createCharacter2D']({ shape, ...options });

    function standing(floorOptions = {}) {
      const { physics, floor } = withFloor(space, floorOptions);
      const hero = create(physics, { position: at(0, 0.902) });
      run(physics, 2);
      return { physics, floor, hero };
    }
    const truck = (physics, mass, speed) =>
      space.body(physics, {
        shape: block(2, 1.6),
        position: at(-4, 0.8),
        mass,
        linearVelocity: at(speed, 0),
        frozenAxes: ['rotation'],
        material: { friction: 0 },
      });

    it.each([20, 90])('shares the momentum of a truck at %i m/s', (speed) => {
      const { physics, hero } = standing();
      hero.configure({ traction: 0 });
      const body = truck(physics, 2000, speed);
      let impulse = 0;
      run(physics, 20, () => (impulse += hero.contacts.reduce((sum, contact) => sum + contact.impulse, 0)));
      const shared = (speed * 2000) / 2080;
      expectNear([hero.velocity.x, body.linearVelocity.x, impulse / 80], [shared, shared, shared], 0.1);
      expect(hero.isCrushed).toBe(false);
    });

    function shoot(physics, mass, speed, x) {
      const shot = space.body(physics, {
        shape: space.ball(0.1),
        position: at(x, 1),
        linearVelocity: at(speed, 0),
        mass,
        gravityScale: 0,
        continuousCollision: 'continuous',
      });
      const events = [];
      space.onContact(
        physics,
        'enter',
        (event) => [event.colliderA, event.colliderB].includes(shot.id) && events.push(event),
      );
      return { shot, events };
    }

    it.each([
      [1, 20],
      [0.05, 300],
      [500, 40],
    ])('is reached by %f kg at %i m/s, and the event says where and how hard', (mass, speed) => {
      for (let x = -6; x > -6.4; x -= 0.07) {
        const { physics, hero } = standing();
        hero.configure({ traction: 0 });
        const { shot, events } = shoot(physics, mass, speed, x);
        for (let tick = 0; tick < 30 && events.length === 0; tick++) physics.tick();
        expectNear(hero.position.x - shot.position.x, 0.5, 0.005);
        // The two go on together from the moment of the impact.
        const late = physics.tickCount / 60 - 2 / 60 - (-0.5 - x) / speed;
        expectNear(hero.position.x, (late * speed * mass) / (mass + 80), 0.005);
        run(physics, 5);
        expect(events).toMatchObject([{ colliderA: hero.id, colliderB: shot.id }]);
        const impulse = (speed * mass * 80) / (mass + 80);
        expectNear(events[0], { point: at(-0.4, 1), normal: at(-1, 0), approachSpeed: speed, impulse }, 0.01);
      }
    });

    it.each([5, -5])('reports a rocket that meets it while it walks at %i m/s', (walk) => {
      for (let x = -6; x > -6.4; x -= 0.03) {
        const { physics, hero } = standing();
        hero.setWalkVelocity(at(walk, 0));
        const { events } = shoot(physics, 1, 20, x);
        run(physics, 30);
        expect(events[0]?.approachSpeed).toBeGreaterThan(10);
      }
    });

    it.each(['collider', 'body'])('is not hit through a thin %s that it stands behind', (kind) => {
      const { physics, hero } = standing();
      const weight = kind === 'body' ? { mass: 5000 } : {};
      const wall = space[kind](physics, { shape: block(0.1, 2), position: at(-1, 1), ...weight });
      const { shot, events } = shoot(physics, 0.05, 300, -8);
      run(physics, 5, () => expect(hero.contacts.map(({ collider }) => collider)).not.toContain(shot.id));
      expect(events).toMatchObject([{ colliderA: wall.id }]);
      expectNear(shot.position.x, -1.15, 0.01);
    });

    it('stands firm against a light crate', () => {
      const { physics, hero } = standing();
      truck(physics, 1, 5);
      run(physics, 60);
      expectNear(hero.position.x, 0);
    });

    it('slides v²/2a after an impulse, and flies from an upward one', () => {
      const { physics, hero } = standing();
      hero.applyImpulse(at(80 * 5, 0));
      run(physics, 60);
      expectNear(hero.position.x, 25 / 20, 0.05);
      hero.applyImpulse(at(-80, 80 * 4.9));
      run(physics, 30);
      expectNear(hero.position, at(1.21 - 0.5, 0.902 + 1.225), 0.01);
    });

    it('reports the scenery that it meets, and is crushed against it', () => {
      const { physics, floor, hero } = standing();
      const wall = space.collider(physics, { shape: block(2, 4), position: at(3, 2) });
      hero.setWalkVelocity(at(4, 0));
      run(physics, 40);
      expect(hero.contacts.map(({ collider }) => collider)).toEqual([floor.id, wall.id]);
      expectNear(hero.contacts[1].normal, at(-1, 0), 1e-4);
      hero.setWalkVelocity(at(0, 0));
      const body = truck(physics, 2000, 10);
      const crushes = [];
      physics.onCrush((event) => crushes.push(event));
      run(physics, 60);
      expect(crushes[0]).toEqual({ character: hero.id, other: body.id });
      expectNear([hero.position.x, body.position.x], [1.6, 0.2], 0.03);
    });

    it('is crushed by a ceiling that comes down, and not before', () => {
      const { physics, hero } = standing();
      const press = space.body(physics, {
        shape: block(6, 1),
        position: at(0, 2.8),
        motionType: 'kinematic',
        linearVelocity: at(0, -1),
      });
      run(physics, 28, () => expect(hero.isCrushed).toBe(false));
      run(physics, 12);
      expect(physics.events.crushes).toEqual([{ character: hero.id, other: press.id }]);
    });

    it('jumps up through a one-way platform, and drops down through it', () => {
      const { physics, floor, hero } = standing();
      const ledge = space.collider(physics, { shape: block(6, 0.2), position: at(0, 2.4), isOneWay: true });
      hero.jump(8);
      run(physics, 100);
      expect(hero.ground.collider).toBe(ledge.id);
      expectNear(hero.position.y, 3.402, 0.002);
      hero.dropThrough();
      run(physics, 60);
      hero.dropThrough();
      run(physics, 1);
      expect(hero.ground.collider).toBe(floor.id);
    });

    it('rides a conveyor', () => {
      const { physics, hero } = standing({ surfaceVelocity: at(2, 0) });
      hero.setWalkVelocity(at(1, 0));
      run(physics, 10);
      expectNear(hero.velocity.x, 3, 1e-4);
    });

    it('climbs a slope and a step', () => {
      const { physics, hero } = standing();
      space.collider(physics, { shape: block(4, 0.25), position: at(3, 0.125) });
      space.collider(physics, { shape: block(12, 1), position: at(10, 1), rotation: space.turn(0.4) });
      hero.setWalkVelocity(at(3, 0));
      run(physics, 240, () => expect(hero.isGrounded).toBe(true));
      expectNear(hero.position.x, 12, 0.2);
    });

    it('enters and leaves a trigger that it crosses in one tick', () => {
      const { physics, hero } = standing();
      space.collider(physics, { shape: block(0.1, 4), position: at(3, 2), isTrigger: true });
      hero.setWalkVelocity(at(120, 0));
      const heard = [];
      run(physics, 5, () => heard.push(...physics.events.triggers.map(({ phase }) => phase)));
      expect(heard).toEqual(['enter', 'exit']);
    });

    it('is deactivated at the edge of the domain', () => {
      const physics = new PhysicsContext();
      const hero = create(physics, { position: at(0, 3 - 2 ** 20) });
      const heard = [];
      physics.onLimit((event) => heard.push(event));
      run(physics, 90);
      expect([heard, hero.isActive]).toEqual([[{ collider: hero.id, limit: 'domain' }], false]);
    });
  },
);

it.each([0.35, -0.35].flatMap((slope) => [0.4, 0, -0.4].map((lean) => [slope, lean])))(
  'a character on a slope of %f follows the foot of a wall that leans by %f',
  (slope, lean) => {
    const physics = new PhysicsContext();
    const tilt = about(v(0, 0, 1), slope);
    const rotation = Quat.mul(tilt, about(v(1, 0, 0), lean));
    physics.createCollider({
      shape: cuboid(40, 1, 20),
      rotation: tilt,
      position: Quat.rotate(tilt, v(0, -0.5, 0)),
    });
    physics.createCollider({
      shape: cuboid(40, 10, 1),
      rotation,
      position: Quat.rotate(rotation, v(0, 0, 2)),
    });
    const hero = physics.createCharacter({ position: v(0, 1, 0) });
    run(physics, 20);
    hero.setWalkVelocity(v(3, 0, 2));
    run(physics, 120, () => expect(hero.isGrounded).toBe(true));
    expectNear(hero.position.x, 6, 0.5);
  },
);
