import { getHeapStatistics } from 'node:v8';
import { PhysicsContext } from '@orrery/physics';
import { expect, it } from 'vitest';

/** The median over many calls, so that neither compiling nor a collection decides it. */
function bytesAllocatedBy(work) {
  const growths = Array.from({ length: 301 }, () => {
    const before = getHeapStatistics().used_heap_size;
    work();
    return getHeapStatistics().used_heap_size - before;
  });
  return growths.sort((a, b) => a - b)[150];
}

it('reading 10,000 poses, and ticking their bodies, allocates nothing for each body', () => {
  const physics = new PhysicsContext();
  const options = {
    shape: { type: 'sphere', radius: 0.5 },
    gravityScale: 0,
    angularVelocity: { x: 1, y: 0, z: 0 },
  };
  const bodies = Array.from({ length: 10_000 }, (_, i) =>
    physics.createBody({ ...options, position: { x: 2 * i + 0.5, y: 0, z: 0 } }),
  );
  const [ids, poses] = [bodies.map(({ id }) => id), new Float32Array(70_000)];
  expect(bytesAllocatedBy(() => physics.tick())).toBeLessThan(4000);
  expect(bytesAllocatedBy(() => physics.readPoses(ids, poses, 0.5))).toBeLessThan(4000);
  expect(poses[69_993]).toBe(19_998.5);
  // The measure does see garbage where there is some.
  expect(bytesAllocatedBy(() => bodies.slice(0, 1000).map((body) => body.position))).toBeGreaterThan(20_000);
});

it('ticking joints, sweeps and prisms allocates nothing for each of them', () => {
  const physics = new PhysicsContext({
    settings: { mode: 'mixed', continuousCollision: 'continuous', sleep: false },
  });
  physics.createCollider2D({ shape: { type: 'box', size: { x: 900, y: 9 } } });
  for (let i = 0; i < 200; i++) {
    const bodyB = physics.createBody({
      shape: { type: 'sphere', radius: 0.5 },
      position: { x: 2 * i, y: 1, z: 0 },
    });
    const anchor = { x: 2 * i, y: 1, z: 1 };
    physics.createJoint({ type: 'hinge', bodyB, anchor, axis: { x: 0, y: 1, z: 0 }, motor: { speed: 9 } });
  }
  expect(bytesAllocatedBy(() => physics.tick())).toBeLessThan(4000);
  expect(physics.diagnostics.counters.touchingPairs).toBeGreaterThan(100);
});
