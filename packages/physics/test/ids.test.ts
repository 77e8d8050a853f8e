import { expectError } from '@orrery/vitest';
import { describe, expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import { dimensions, expectNear, in3D, run, WEIGHTLESS } from './support.js';

describe.each(dimensions)('an id will do for a handle in $name', (space) => {
  const { at, ball } = space;
  const balls = (physics, ...xs) => xs.map((x) => space.body(physics, { shape: ball(), position: at(x, 0) }));

  it('in joints, ragdolls and families', () => {
    const physics = new PhysicsContext();
    const [hung, a, b] = balls(physics, 0, 5, 7);
    space.joint(physics, { ...space.weld, bodyB: hung.id });
    const joints = [{ ...space.hinge, bodyA: a.id, bodyB: b }];
    expect(space.ragdoll(physics, { links: [a, b.id], joints }).linkIds).toEqual([a.id, b.id]);
    const child = space.body(physics, { shape: ball(), parent: hung.id });
    a.setParent(child.id);
    expect([child.parentId, a.parentId]).toEqual([hung.id, child.id]);
    run(physics, 60);
    expectNear([hung.position.y, child.position.y], [0, -4.9], 1e-3);
  });

  it('unless it is dead', () => {
    const physics = new PhysicsContext();
    const [gone, kept] = balls(physics, 0, 5);
    gone.destroy();
    expectError(() => space.joint(physics, { ...space.weld, bodyB: gone.id }), 'unknown-collider');
    expectError(() => kept.setParent(gone.id), 'unknown-collider');
  });

  it("and a handle for an id among a blast's exclusions, which are logged as ids", () => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const [grenade, near, far] = balls(physics, 0, 2, 4);
    grenade.destroy();
    physics.diagnostics.enable();
    const blast = { position: at(0, 0), radius: 7, impulse: 2, exclude: [grenade, near] };
    physics[space === in3D ? 'applyRadialImpulse' : 'applyRadialImpulse2D'](blast);
    expectNear([near.linearVelocity.x, far.linearVelocity.x], [0, 1]);
    const logged = physics.diagnostics.takeEvents().find(({ command }) => command === 'applyRadialImpulse');
    expect(logged.args.exclude).toEqual([grenade.id, near.id]);
  });
});
