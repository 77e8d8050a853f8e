import { defineCoroutine, PhysicsContext } from '@orrery/physics';

const v = (x = 0, y = 0, z = 0) => ({ x, y, z });
const count = defineCoroutine({
  key: 'count',
  step(state) {
    state.ticks++;
    return 'next';
  },
});

/** The set-up code of the game that saved `state-1.replay.orrery`. */
export function createGame(jointKey) {
  const physics = new PhysicsContext();
  physics.registerCoroutine(count);
  const level = physics.gridWorld.createVoxelGrid({ size: v(12, 1, 4), cells: Array(48).fill(1) });
  const floor = physics.createCollider({ shape: level.shape, position: v(-2, -1, -2) });
  const [thigh, shin, bob] = [0, 1, 3].map((x) =>
    physics.createBody({ shape: { type: 'sphere', radius: 0.4 }, position: v(x, 1) }),
  );
  const hero = physics.createCharacter({ position: v(6, 1), key: 'hero' });
  const rope = physics.createJoint({
    type: 'distance',
    bodyB: bob,
    anchorA: v(3, 3),
    ...(jointKey && { key: jointKey }),
  });
  const leg = physics.createRagdoll({
    links: [thigh, shin],
    joints: [{ type: 'hinge', bodyA: thigh, bodyB: shin }],
  });
  const clock = physics.startCoroutine(count, { ticks: 0 });
  return { physics, clock, handles: { level, floor, thigh, bob, hero, rope, leg } };
}

/** What it recorded. */
export function play({ physics, handles: { hero, bob, level } }) {
  hero.setWalkVelocity(v(1));
  bob.setShape({ type: 'sphere', radius: 0.25 });
  level.setCell(v(), 0);
  for (let tick = 0; tick < 60; tick++) {
    if (tick === 30) physics.createBody({ shape: { type: 'cuboid', size: v(1, 1, 1) }, position: v(9, 0.5) });
    physics.tick();
  }
}
