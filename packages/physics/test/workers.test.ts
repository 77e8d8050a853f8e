import { Quat, Random } from '@orrery/maths';
import { expectError } from '@orrery/vitest';
import { expect, it } from 'vitest';
import { PhysicsContext } from '../src/index.js';
import { box, circle, cuboid, in3D, p, run, sphere, v, withFloor } from './support.js';

/** Enough of everything for each loop to be shared: both dimensions, two sizes, bounces, a belt, a paddle and joints. */
function createWorld(workers) {
  const { physics } = withFloor(in3D, { surfaceVelocity: v(1) }, { workers });
  physics.createCollider2D({ shape: box(400, 1), position: p(0, -0.5) });
  const random = Random.create(5);
  const any = () => Random.float(random, -1, 1);
  const solids = [cuboid(), cuboid(1, 0.8, 0.7), sphere(), { type: 'capsule', radius: 0.3, height: 1.1 }];
  let last;
  for (let i = 0; i < 1200; i++) {
    const body = physics.createBody({
      shape: solids[i % 4],
      position: v(i % 20, 0.5 + 0.9 * Math.floor(i / 400), Math.floor(i / 20) % 20),
      rotation: Quat.create(0.1 * any(), any(), 0.1 * any(), 1),
      angularVelocity: v(any(), 4 * any(), any()),
      centerOfMassOffset: v(i % 7 ? 0 : 0.1),
      material: { restitution: i % 5 ? 0 : 0.6 },
    });
    if (i % 100 === 1) physics.createJoint({ type: 'ball-socket', bodyA: last, bodyB: body });
    if (i % 9 === 0) body.applyTorque(v(1, 2, 3));
    last = body;
    const position = p(0.2 * (i % 300) + 0.01 * any(), 0.1 + 0.2 * Math.floor(i / 300));
    physics.createBody2D({ shape: i % 3 ? box(0.2) : circle(0.1), position });
  }
  physics.createBody({
    shape: cuboid(6, 1, 0.2),
    position: v(5, 0.5, 5),
    motionType: 'kinematic',
    angularVelocity: v(0, 1),
  });
  return physics;
}

it('any number of workers gives the same bits, also while they start and after a restore', async () => {
  const hashes = [];
  for (const workers of [1, 3]) {
    const physics = createWorld(workers);
    run(physics, 3);
    await physics.whenWorkersStarted();
    const saved = physics.captureCheckpoint();
    run(physics, 10);
    const hash = physics.computeStateHash();
    physics.restoreCheckpoint(saved);
    run(physics, 10);
    expect([physics.workerCount, physics.computeStateHash()]).toEqual([workers, hash]);
    hashes.push(hash);
    physics.dispose();
  }
  expect(hashes[1]).toEqual(hashes[0]);
});

it.each([0, 1.5, 65])('%d workers are refused', (workers) => {
  expectError(() => new PhysicsContext({ workers }), 'invalid-argument', /workers/);
});
