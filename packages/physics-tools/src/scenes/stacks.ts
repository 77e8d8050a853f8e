import { defineShape, defineShape2D } from '@orrery/physics';
import type { Scene } from '@orrery/toolkit';
import { bodyScene } from './body-scene.js';

export const pile3D: Scene = /* @__PURE__ */ bodyScene(
  'pile-3d',
  'A thousand unit boxes, ten each way with gaps of 0.1 m, settle into columns.',
  (physics) => {
    physics.createCollider({
      shape: { type: 'cuboid', size: { x: 100, y: 1, z: 100 } },
      position: { x: 0, y: -0.5, z: 0 },
    });
    const shape = defineShape({ type: 'cuboid', size: { x: 1, y: 1, z: 1 } });
    for (let y = 0; y < 10; y++) {
      for (let z = 0; z < 10; z++) {
        for (let x = 0; x < 10; x++) {
          physics.createBody({
            shape,
            position: { x: 1.1 * (x - 4.5), y: 0.6 + 1.1 * y, z: 1.1 * (z - 4.5) },
          });
        }
      }
    }
  },
);

const BASE = 60;

export const pyramid2D: Scene = /* @__PURE__ */ bodyScene(
  'pyramid-2d',
  'A flat pyramid of 1,830 unit boxes, sixty wide, bears its own weight.',
  (physics) => {
    physics.createCollider2D({ shape: { type: 'box', size: { x: 200, y: 1 } }, position: { x: 0, y: -0.5 } });
    const shape = defineShape2D({ type: 'box', size: { x: 1, y: 1 } });
    for (let row = 0; row < BASE; row++) {
      for (let column = 0; column < BASE - row; column++) {
        physics.createBody2D({ shape, position: { x: column - (BASE - row - 1) / 2, y: row + 0.5 } });
      }
    }
  },
);
