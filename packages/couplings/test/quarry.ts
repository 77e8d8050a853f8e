import { PhysicsContext } from '@orrery/physics';
import { Stack } from '@orrery/runtime';
import { SandWorld } from '@orrery/sand';
import { defineGridTransform } from '../src/index.js';
import { definePixelBodies } from '../src/physics-sand.js';

const transform = defineGridTransform({ cellSize: 0.1, axes: ['+x', '-z', '+y'] });
export const bounds = { x: -70, y: -90, width: 140, height: 100 };

/** A box with a stone floor at height 0, in cells of 10 cm. */
export function createQuarry({ world = {}, tickRate = 60, ...options } = {}) {
  const sand = new SandWorld({ bounds, gravity: 98, tickRate, ...world });
  sand.fillRect({ ...bounds, y: 0, height: 10, material: 'stone' });
  const physics = new PhysicsContext({ tickRate });
  const pixels = definePixelBodies({ transform, ...options });
  const stack = new Stack({
    members: [{ name: 'sand', simulation: sand }, pixels, { name: 'physics', simulation: physics }],
  });
  return {
    stack,
    sand,
    physics,
    pixels,
    run(seconds) {
      for (let tick = 0; tick < seconds * tickRate; tick++) stack.tick();
    },
    count: (rect = bounds) => sand.countMaterials({ ...rect, particles: true }),
    bodyOf: (piece) => physics.getBody2D(pixels.bodyOf(stack, piece)),
  };
}

export function spriteOf(material, width, height, isFilled = (_x, _y) => true) {
  const cells = Array.from({ length: width * height }, (_, i) =>
    Number(isFilled(i % width, Math.floor(i / width))),
  );
  return { width, height, materials: ['empty', material], cells };
}
