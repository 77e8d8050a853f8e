import { describe, expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import { cuboidMesh, dimensions, expectNear, run, sphere, v, WEIGHTLESS, withFloor } from './support.js';

describe.each(dimensions)('in $name', (space) => {
  const { at, block, ball } = space;

  it.each(['discrete', 'continuous'])(
    'a one-way platform is passed from below, holds, and lets drop (%s)',
    (continuousCollision) => {
      const { physics } = withFloor(space, {}, { settings: { continuousCollision } });
      const platform = space.collider(physics, { shape: block(4, 0.2), position: at(0, 2), isOneWay: true });
      const body = space.body(physics, { shape: block(0.5), position: at(0, 0.3), linearVelocity: at(0, 9) });
      let top = 0;
      run(physics, 150, () => {
        top = Math.max(top, body.position.y);
        if (body.linearVelocity.y > 1) expect(physics.events.contacts).toEqual([]);
      });
      expectNear(top, 0.3 + 81 / 19.6, 0.02);
      expectNear(body.position.y, 2.35, 0.005);
      body.dropThrough();
      run(physics, 90);
      expectNear(body.position.y, 0.25, 0.005);
      body.setLinearVelocity(at(0, 9));
      run(physics, 150);
      expectNear(body.position.y, 2.35, 0.005);
      expect(platform.isOneWay).toBe(true);
    },
  );

  it('a conveyor speeds a crate up at μg, to its own speed', () => {
    const { physics, floor } = withFloor(space, { surfaceVelocity: at(3, 0) });
    const crate = space.body(physics, { shape: block(), position: at(0, 0.5) });
    run(physics, 18);
    expectNear(crate.linearVelocity.x, 0.5 * 9.8 * 0.3, 0.03);
    run(physics, 60);
    expectNear(crate.linearVelocity.x, 3, 1e-3);
    floor.configure({ surfaceVelocity: at(0, 0) });
    run(physics, 60);
    expectNear(crate.linearVelocity.x, 0, 1e-3);
  });

  it('a slow conveyor keeps its load awake, until that jams', () => {
    const { physics } = withFloor(space, { surfaceVelocity: at(0.03, 0) });
    space.collider(physics, { shape: block(), position: at(1.4, 0.5) });
    const crate = space.body(physics, { shape: block(), position: at(0, 0.5) });
    run(physics, 600);
    expectNear(crate.position.x, 0.3, 0.005);
    run(physics, 400);
    expectNear(crate.position.x, 0.4, 0.005);
    expect(crate.isSleeping).toBe(true);
  });

  it('a hook filters and changes contacts, and may change nothing else', () => {
    const { physics } = withFloor(space, { preSolve: true });
    const [ghost, slider] = [-5, 5].map((x) =>
      space.body(physics, { shape: block(), position: at(x, 0.5), linearVelocity: at(2, 0) }),
    );
    physics.onPreSolve((contact) => {
      expect(Math.abs(contact.normal.y)).toBeGreaterThan(0.99);
      expect(() => slider.wake()).toThrow(/onPreSolve/);
      contact.isEnabled = ![contact.colliderA, contact.colliderB].includes(ghost.id);
      contact.friction = 0.1;
    });
    run(physics, 30);
    expectNear(ghost.position.y, 0.5 - 9.8 / 8, 1e-3);
    expectNear(slider.linearVelocity.x, 2 - 0.49, 0.01);
  });

  it('an attachment bears its body, sleeps and goes with it, and has its own events', () => {
    const { physics, floor } = withFloor(space);
    const body = space.body(physics, { shape: block(0.5), position: at(0, 3), mass: 10 });
    const skid = body.attach({ shape: block(3, 0.2), position: at(0, -1), layer: 3 });
    const sensor = body.attach({ shape: ball(0.2), position: at(0, -1.1), isTrigger: true });
    const heard = [];
    run(physics, 150, () => {
      for (const { phase, colliderB } of physics.events.contacts) heard.push([phase, colliderB]);
      for (const { phase, trigger, other } of physics.events.triggers) heard.push([phase, trigger, other]);
    });
    expect(heard).toEqual([
      ['enter', sensor.id, floor.id],
      ['enter', skid.id],
    ]);
    expectNear(body.position.y, 1.1, 0.005);
    expect([body.isSleeping, skid.carrierId, space.get(physics, skid.id)]).toEqual([
      true,
      body.id,
      undefined,
    ]);

    const copy = new PhysicsContext();
    copy.restoreCheckpoint(structuredClone(physics.captureCheckpoint()));
    for (const world of [physics, copy]) {
      space.body(world, { shape: ball(0.3), position: at(-3, 0.3), linearVelocity: at(8, 0), mass: 30 });
      run(world, 60);
    }
    expect(copy.computeStateHash()).toBe(physics.computeStateHash());
    expect(body.position.x).toBeGreaterThan(0.3);

    body.setPose({ position: at(50, 5), rotation: space.turn(0) });
    const ray = { origin: at(51, 9), direction: at(0, -1), layerMask: 1 << 3 };
    expectNear(space.query(physics).raycast(ray).point.y, 4.1);
    expect(() => skid.setPosition(at(0, 0))).toThrow(/attachment/);
    body.deactivate();
    expect(space.query(physics).raycast(ray)).toBeUndefined();
    body.activate();
    expect(space.query(physics).raycast(ray).collider).toBe(skid.id);
    body.destroy();
    run(physics, 1);
    expect([skid.isAlive, sensor.isAlive]).toEqual([false, false]);
  });

  it('a blow on an attachment turns its body as one on a compound would', () => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const body = space.body(physics, { shape: block(), mass: 6 });
    body.attach({ shape: block(0.2), position: at(0, 1) });
    const shot = space.body(physics, {
      shape: ball(0.05),
      position: at(-0.5, 1),
      linearVelocity: at(2, 0),
      material: { friction: 0 },
    });
    run(physics, 14);
    // The impulse is v / (1/m + 1/M + r²/I), with I = 1.
    const impulse = 2 / (1 + 1 / 6 + 1);
    expectNear(shot.linearVelocity.x, 2 - impulse, 0.02);
    expectNear(space.spinOf(body), -impulse, 0.02);
  });

  it("a kinematic body's attachment pushes", () => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const arm = space.body(physics, { shape: block(), motionType: 'kinematic' });
    arm.attach({ shape: block(), position: at(0, 3) });
    const crate = space.body(physics, { shape: block(), position: at(1.2, 3) });
    run(physics, 60, (tick) => arm.moveTo({ position: at(tick / 60, 0) }));
    expectNear(crate.linearVelocity.x, 1, 0.01);
  });

  it("the last tick's events are state", () => {
    const { physics, floor } = withFloor(space);
    const body = space.body(physics, { shape: block(), position: at(0, 1) });
    const heard = [];
    physics.onSleep(({ collider }) => heard.push(['sleep', collider]));
    physics.onWake(({ collider }) => heard.push(['wake', collider]));
    while (physics.events.contacts.length === 0) physics.tick();
    const [landing, events] = [structuredClone(physics.captureCheckpoint()), physics.events];
    expect(events.contacts).toMatchObject([{ phase: 'enter', colliderA: floor.id, colliderB: body.id }]);
    expectNear(events.contacts[0].approachSpeed, Math.sqrt(9.8), 0.2);
    while (!body.isSleeping) physics.tick();
    expect(physics.events).toMatchObject({ contacts: [], sleeps: [{ collider: body.id }] });
    body.applyImpulse(at(1, 0));
    physics.tick();
    expect(physics.events.wakes).toEqual([{ collider: body.id }]);
    expect(heard).toEqual([
      ['sleep', body.id],
      ['wake', body.id],
    ]);
    physics.restoreCheckpoint(landing);
    expect(physics.events).toEqual(events);
  });
});

it('a trigger made of a closed mesh is solid', () => {
  const physics = new PhysicsContext(WEIGHTLESS);
  physics.createCollider({ shape: cuboidMesh(6), isTrigger: true });
  const ball = physics.createBody({ shape: sphere(), position: v(-5, 0, 0), linearVelocity: v(6, 0, 0) });
  const heard = [];
  run(physics, 120, () =>
    heard.push(...physics.events.triggers.map(({ phase }) => [phase, Math.round(ball.position.x)])),
  );
  expect(heard).toEqual([
    ['enter', -3],
    ['exit', 4],
  ]);
});
