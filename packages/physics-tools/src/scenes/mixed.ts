import { Quat, Random } from '@orrery/maths';
import type { Shape } from '@orrery/physics';
import type { Scene } from '@orrery/toolkit';
import { bodyScene } from './body-scene.js';

/** Metres from the middle of the table to the middle of each cushion. */
const HALF_WIDTH = 9;

export const mixed: Scene = /* @__PURE__ */ bodyScene(
  'mixed',
  '3D bodies rain on a table, where a 2D paddle sweeps them into 2D pucks between 2D cushions.',
  (physics, seed) => {
    physics.applySettings({ mode: 'mixed' });
    physics.applyEnvironment({ gravity2D: { x: 0, y: 0 } });
    physics.createCollider({
      shape: { type: 'cuboid', size: { x: 60, y: 1, z: 60 } },
      position: { x: 0, y: -0.5, z: 0 },
    });
    const [long, short] = [2 * HALF_WIDTH + 1, 1];
    for (const at of [-HALF_WIDTH, HALF_WIDTH]) {
      const cushion = { elevation: 1, halfThickness: 1, material: { restitution: 0.8 } };
      physics.createCollider2D({
        ...cushion,
        shape: { type: 'box', size: { x: long, y: short } },
        position: { x: 0, y: at },
      });
      physics.createCollider2D({
        ...cushion,
        shape: { type: 'box', size: { x: short, y: long } },
        position: { x: at, y: 0 },
      });
    }
    physics.createBody2D({
      shape: { type: 'capsule', radius: 0.4, height: 10 },
      motionType: 'kinematic',
      angularVelocity: 1,
      elevation: 0.5,
    });
    const random = Random.create(seed);
    const spread = (size: number): number => Random.float(random, -size, size);
    const pucks: Shape<'2d'>[] = [
      { type: 'circle', radius: 0.8 },
      { type: 'box', size: { x: 1.6, y: 1.6 } },
      { type: 'convex-polygon', points: [-0.9, -0.6, 0.9, -0.6, 0, 1] },
    ];
    for (let index = 0; index < 12; index++) {
      physics.createBody2D({
        shape: pucks[index % pucks.length]!,
        position: { x: [-6, -3, 3, 6][index % 4]!, y: 4 * (Math.floor(index / 4) - 1) },
        linearVelocity: { x: spread(3), y: spread(3) },
        mass: 4,
        linearDamping: 0.2,
        angularDamping: 0.2,
        elevation: 0.3,
        halfThickness: 0.3,
      });
    }
    const solids: Shape[] = [
      { type: 'sphere', radius: 0.4 },
      { type: 'cuboid', size: { x: 0.7, y: 0.7, z: 0.7 } },
      { type: 'capsule', radius: 0.3, height: 1.1 },
    ];
    for (let index = 0; index < 75; index++) {
      const [x, z, y] = [index % 5, Math.floor(index / 5) % 5, Math.floor(index / 25)];
      physics.createBody({
        shape: solids[index % solids.length]!,
        position: { x: 2.6 * (x - 2) + spread(0.5), y: 2 + 3 * y, z: 2.6 * (z - 2) + spread(0.5) },
        rotation: Quat.create(spread(1), spread(1), spread(1), spread(1)),
      });
    }
  },
);
