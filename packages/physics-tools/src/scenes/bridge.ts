import { Random } from '@orrery/maths';
import { type Body, defineShape2D, type PhysicsContext } from '@orrery/physics';
import type { Scene } from '@orrery/toolkit';
import { bodyScene } from './body-scene.js';

const PLANKS = 30;
/** Metres. */
const PLANK = 0.8;
const SPAN = PLANKS * PLANK;

function addBridge(physics: PhysicsContext): void {
  for (const side of [-1, 1]) {
    physics.createCollider2D({
      shape: { type: 'box', size: { x: 12, y: 6 } },
      position: { x: side * (SPAN / 2 + 6.1), y: -2.9 },
    });
    physics.createCollider2D({
      shape: { type: 'box', size: { x: 0.5, y: 2 } },
      position: { x: side * (SPAN / 2 + 11.85), y: 1.1 },
    });
  }
  const shape = defineShape2D({ type: 'box', size: { x: PLANK, y: 0.2 } });
  let bodyA: Body<'2d'> | undefined;
  for (let index = 0; index <= PLANKS; index++) {
    const x = index * PLANK - SPAN / 2;
    const bodyB =
      index < PLANKS
        ? physics.createBody2D({ shape, position: { x: x + PLANK / 2, y: 0 }, mass: 10, linearDamping: 0.5 })
        : undefined;
    physics.createJoint2D({ type: 'pin', bodyA, bodyB, anchor: { x, y: 0 } });
    bodyA = bodyB;
  }
}

/** Each wheel is pinned to a hub, which slides on a spring under the chassis. */
function addCar(physics: PhysicsContext, x: number): void {
  const chassis = physics.createBody2D({
    shape: { type: 'box', size: { x: 3, y: 0.5 } },
    position: { x, y: 1.3 },
    mass: 100,
  });
  const cab = physics.createBody2D({
    shape: { type: 'box', size: { x: 1.2, y: 0.5 } },
    position: { x: x - 0.3, y: 1.8 },
    mass: 10,
  });
  physics.createJoint2D({ type: 'weld', bodyA: chassis, bodyB: cab });
  for (const offset of [-1.1, 1.1]) {
    const [hub, wheel] = [0.15, 0.45].map((radius) =>
      physics.createBody2D({
        shape: { type: 'circle', radius },
        position: { x: x + offset, y: 0.55 },
        mass: 10,
        material: { friction: 2 },
        parent: chassis,
      }),
    );
    physics.createJoint2D({
      type: 'prismatic',
      bodyA: chassis,
      bodyB: hub,
      axis: { x: 0, y: 1 },
      limits: { min: -0.1, max: 0.3 },
      spring: { stiffness: 5000, damping: 500 },
    });
    physics.createJoint2D({ type: 'pin', bodyA: hub, bodyB: wheel, motor: { speed: -12, maxForce: 150 } });
  }
}

export const bridge2D: Scene = /* @__PURE__ */ bodyScene(
  'bridge-2d',
  'A car with motors and sprung wheels shoves crates across a bridge of thirty pinned planks.',
  (physics, seed) => {
    addBridge(physics);
    addCar(physics, -SPAN / 2 - 3);
    const random = Random.create(seed);
    const shape = defineShape2D({ type: 'box', size: { x: 0.6, y: 0.6 } });
    for (let index = 0; index < 12; index++) {
      const position = {
        x: 0.9 * (index % 3) + Random.float(random, -0.1, 0.1),
        y: 1 + Math.floor(index / 3),
      };
      physics.createBody2D({ shape, position, mass: 2 });
    }
    const lamp = physics.createBody2D({ shape: { type: 'circle', radius: 0.4 }, position: { x: -2, y: 6 } });
    physics.createJoint2D({ type: 'distance', bodyB: lamp, anchorA: { x: 0, y: 8 } });
  },
);
