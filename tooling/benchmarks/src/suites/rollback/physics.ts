import { strictEqual } from 'node:assert';
import { Vec3 } from '@orrery/maths';
import { type Body, PhysicsContext } from '@orrery/physics';
import type { Subject } from './cycle.js';

const ACTIVE_COUNT = 100;
const ROW = 150;

interface Yard {
  /** Creates one more body before each tick. */
  readonly spawns?: boolean;
  /** The awake bodies were created evenly among the others, and not together. */
  readonly isScattered?: boolean;
}

/** Boxes asleep on a floor, each with a shape of its own, and a hundred more that slide. */
export function yard(sleeperCount: number, { spawns, isScattered }: Yard = {}): Subject {
  const physics = new PhysicsContext();
  physics.createCollider({
    shape: { type: 'cuboid', size: Vec3.create(1000, 1, 1000) },
    position: Vec3.create(0, -0.5, 0),
  });
  const total = sleeperCount + ACTIVE_COUNT;
  const bodies = Array.from({ length: total }, (_, i) =>
    physics.createBody({
      shape: { type: 'cuboid', size: Vec3.create(1 + i * 1e-6, 1, 1) },
      position: Vec3.create(2 * (i % ROW), 0.5, 2 * Math.floor(i / ROW)),
    }),
  );
  const awakeCount = (): number => bodies.filter((body) => !body.isSleeping).length;
  while (awakeCount() > 0) physics.tick();
  const stride = isScattered ? total / ACTIVE_COUNT : 1;
  const active: Body[] = Array.from({ length: ACTIVE_COUNT }, (_, i) => bodies[total - 1 - i * stride]!);
  for (const body of active) body.setLinearVelocity(Vec3.create(2, 0, 0));
  physics.tick();
  return {
    world: physics,
    change() {
      if (spawns)
        physics.createBody({ shape: { type: 'sphere', radius: 0.5 }, position: Vec3.create(-5, 0.5, 0) });
    },
    check: () => strictEqual(awakeCount(), ACTIVE_COUNT),
  };
}
