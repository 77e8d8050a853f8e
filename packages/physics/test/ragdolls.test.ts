import { describe, expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import { dimensions, expectNear, run, WEIGHTLESS, withFloor } from './support.js';

describe.each(dimensions)('ragdolls in $name', (space) => {
  const { at, ball, body, hinge } = space;

  /** Three balls in a row, `spacing` apart. */
  function worm(physics, spacing, options = {}, linkOptions = {}) {
    const links = [0, 1, 2].map((i) =>
      body(physics, { shape: ball(), position: at(spacing * i, 2), ...linkOptions }),
    );
    const joints = [0, 1].map((i) => ({ ...hinge, bodyA: links[i], bodyB: links[i + 1] }));
    return { links, joints, create: () => space.ragdoll(physics, { links, joints, ...options }) };
  }

  it.each([
    [undefined, ['02']],
    ['suppress-all', []],
    ['allow', ['01', '02', '12']],
  ])('with the policy %s, the links that touch are %j', (selfCollision, expected) => {
    const physics = new PhysicsContext(WEIGHTLESS);
    const { links, create } = worm(physics, 0.4, { selfCollision });
    const ragdoll = create();
    const pairs = [];
    const stop = space.onContact(physics, 'enter', ({ colliderA, colliderB }) =>
      pairs.push(
        [colliderA, colliderB]
          .map((id) => ragdoll.linkIds.indexOf(id))
          .sort()
          .join(''),
      ),
    );
    run(physics, 5);
    expect(pairs).toEqual(expected);
    stop();
    ragdoll.destroy();
    run(physics, 60);
    expect(physics.getJointIds()).toEqual([]);
    expect(links[2].position.x - links[0].position.x).toBeGreaterThan(1.9);
  });

  it('links that shun their own still collide with another ragdoll', () => {
    const { physics } = withFloor(space);
    const [lower, upper] = [0, 1].map(() =>
      worm(physics, 1, { selfCollision: 'suppress-all' }, { shape: space.block() }),
    );
    for (const link of upper.links) link.setPosition(at(link.position.x, 4));
    for (const each of [lower, upper]) each.create();
    run(physics, 120);
    expectNear(upper.links[1].position.y, 1.5, 0.02);
  });

  it('goes limp with the velocity that animation gave it, and freezes again', () => {
    const physics = new PhysicsContext();
    const { links, create } = worm(physics, 1, {}, { motionType: 'kinematic' });
    const ragdoll = create();
    for (const link of links) link.moveTo({ position: at(link.position.x + 0.05, 2) });
    physics.tick();
    ragdoll.activateDynamic();
    run(physics, 30);
    expect([ragdoll.isDynamic, ...links.map((link) => link.motionType)]).toEqual([
      true,
      'dynamic',
      'dynamic',
      'dynamic',
    ]);
    expectNear(links[2].linearVelocity, at(3, -4.9), 1e-3);
    ragdoll.deactivateToKinematic();
    const { position } = links[1];
    run(physics, 30);
    expect([ragdoll.isDynamic, links[1].position]).toEqual([false, position]);
  });

  it('changes role as a whole or not at all', () => {
    const physics = new PhysicsContext();
    const { links, create } = worm(physics, 1);
    const ragdoll = create();
    links[2].deactivate();
    const hash = physics.computeStateHash();
    expect(() => ragdoll.deactivateToKinematic()).toThrow(/deactivated/);
    expect(() => links[0].setMotionType('kinematic')).toThrow(/link of a ragdoll/);
    expect(physics.computeStateHash()).toBe(hash);
    links[2].destroy();
    physics.simulate();
    expect(() => ragdoll.deactivateToKinematic()).toThrow(/a step is open/);
    physics.lateSimulate();
    ragdoll.deactivateToKinematic();
    expect([ragdoll.linkIds.length, ragdoll.jointIds.length, links[1].motionType]).toEqual([
      2,
      1,
      'kinematic',
    ]);
  });

  it('is made as a whole or not at all', () => {
    const physics = new PhysicsContext();
    const { links, joints, create } = worm(physics, 1);
    const stray = body(physics, { shape: ball(), motionType: 'kinematic' });
    const hash = physics.computeStateHash();
    for (const [options, text] of [
      [{ joints: [joints[0], { ...joints[1], limits: { min: 9e6 } }] }, /joints\[1\].*limits.min/],
      [{ joints: [{ ...joints[0], bodyB: stray }] }, /among the links/],
      [{ links: [...links, stray] }, /all dynamic or all kinematic/],
      [{ links: [...links, links[0]] }, /only once/],
      [{ selfCollision: 'none' }, /suppress-adjacent/],
    ])
      expect(() => space.ragdoll(physics, { links, joints, ...options })).toThrow(text);
    expect(physics.computeStateHash()).toBe(hash);
    create();
    expect(create).toThrow(/another ragdoll/);
  });

  it('is in checkpoints, and a damaged one is refused', () => {
    const physics = new PhysicsContext();
    const { id, linkIds, jointIds } = worm(physics, 1, { selfCollision: 'allow' }).create();
    const checkpoint = structuredClone(physics.captureCheckpoint());
    const copy = new PhysicsContext();
    copy.restoreCheckpoint(checkpoint);
    expect(copy.getRagdoll(id) ?? copy.getRagdoll2D(id)).toMatchObject({
      linkIds,
      jointIds,
      selfCollision: 'allow',
    });
    const damaged = structuredClone(checkpoint);
    damaged.blocks.find(({ key }) => key === 'ragdolls').header[0].links.pop();
    expect(() => copy.restoreCheckpoint(damaged)).toThrow(/disagrees with its ragdoll/);
  });
});
