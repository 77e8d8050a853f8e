import { PhysicsContext } from '@orrery/physics';
import { defineCommand, defineSystem, Stack } from '@orrery/runtime';
import { describe, expect, it } from 'vitest';

const newton = { x: 1, y: 0, z: 0 };

describe.each([30, 50, 64, 120])('physics at %i Hz beside a system at 60', (tickRate) => {
  it.each(['the host', 'a command'])(
    '1 N from %s before each tick gives 1 kg 1 m/s in a second',
    (source) => {
      const physics = new PhysicsContext({ tickRate, environment: { gravity: { x: 0, y: 0, z: 0 } } });
      const ball = physics.createBody({ shape: { type: 'sphere', radius: 1 }, mass: 1, linearDamping: 0 });
      const push = defineCommand({ key: 'push', apply: () => ball.applyForce(newton) });
      const logic = defineSystem({ key: 'logic', version: 1, state: {}, tickRate: 60, tick() {} });
      const stack = new Stack({
        members: [logic, { name: 'physics', simulation: physics }],
        commands: [push],
      });
      while (stack.tickCount < stack.info.tickRate) {
        if (source === 'the host') ball.applyForce(newton);
        else stack.apply(push.create());
        stack.tick();
      }
      expect(ball.linearVelocity.x).toBeCloseTo(1, 6);
      stack.dispose();
    },
  );
});
