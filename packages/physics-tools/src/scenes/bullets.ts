import { Random, Vec3 } from '@orrery/maths';
import { defineShape } from '@orrery/physics';
import type { Scene } from '@orrery/toolkit';
import { bodyScene } from './body-scene.js';

/** Metres: the inside of the room, and the thickness of its walls. */
const ROOM: Vec3 = { x: 20, y: 6, z: 12 };
const WALL = 0.01;

export const bullets: Scene = /* @__PURE__ */ bodyScene(
  'bullets',
  'Two hundred bullets at 300 m/s knock down thin plates, and ricochet round a room with 1 cm walls.',
  (physics, seed) => {
    physics.applySettings({ continuousCollision: 'auto' });
    for (const axis of ['x', 'y', 'z'] as const) {
      for (const side of [-1, 1]) {
        const position = Vec3.create(0, ROOM.y / 2, 0);
        position[axis] += (side * (ROOM[axis] + WALL)) / 2;
        const size = { ...Vec3.add(ROOM, Vec3.create(2 * WALL, 2 * WALL, 2 * WALL)), [axis]: WALL };
        physics.createCollider({ shape: { type: 'cuboid', size }, position });
      }
    }
    const plate = defineShape({ type: 'cuboid', size: { x: 0.05, y: 2, z: 1 } });
    for (let index = 0; index < 15; index++) {
      const position = { x: 3 * Math.floor(index / 5), y: 1, z: 2 * ((index % 5) - 2) };
      physics.createBody({ shape: plate, position, mass: 10 });
    }
    const random = Random.create(seed);
    const spread = (size: number): number => Random.float(random, -size, size);
    const shape = defineShape({ type: 'sphere', radius: 0.06 });
    for (let index = 0; index < 200; index++) {
      physics.createBody({
        shape,
        position: { x: -9, y: 0.5 + 0.25 * Math.floor(index / 20), z: 0.5 * ((index % 20) - 9.5) },
        linearVelocity: Vec3.scale(Vec3.normalize({ x: 1, y: spread(0.1), z: spread(0.2) }), 300),
        mass: 0.01,
        material: { restitution: 0.85, restitutionCombine: 'maximum', friction: 0.05 },
      });
    }
  },
);
