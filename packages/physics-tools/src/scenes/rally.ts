import { atan2, cos, Quat, sin, Vec3 } from '@orrery/maths';
import { defineCoroutine, type PhysicsContext, type Shape } from '@orrery/physics';
import type { Scene } from '@orrery/toolkit';
import { bodyScene } from './body-scene.js';

/** Metres, and samples. */
const HALF_WIDTH = 27;
const SAMPLES = 2 * HALF_WIDTH + 1;
const TRACK_RADIUS = 18;
const WATER_LEVEL = -0.3;
/** Radians round the track that a driver looks ahead. */
const LOOK_AHEAD = 0.4;
const UP = { x: 0, y: 1, z: 0 };

const bump = (distance: number): number => (Math.abs(distance) < 1 ? 0.5 + 0.5 * cos(Math.PI * distance) : 0);

/** Rolling ground with a hill inside the track, and a river that runs along Z. */
function heightAt(x: number, z: number): number {
  const rolling = 0.7 + 0.4 * sin(0.3 * x + 1) * cos(0.25 * z) + 0.25 * sin(0.17 * x - 0.3 * z);
  const hills =
    3.5 * bump(Vec3.length({ x: x + 8, y: 0, z }) / 8) +
    3 * bump(Vec3.length({ x: x - 26, y: 0, z: z + 26 }) / 14);
  const valley = bump((x - 3 - 1.5 * sin(0.2 * z)) / 8);
  return (rolling + hills) * (1 - valley) - 0.7 * valley;
}

const onTrack = (angle: number, radius: number): Vec3 => {
  const [x, z] = [radius * sin(angle), radius * cos(angle)];
  return { x, y: heightAt(x, z), z };
};

/** Steers each car at a point of its lane ahead. */
const drivers = /* @__PURE__ */ defineCoroutine<{ lanes: number[] }>({
  key: 'drivers',
  step({ lanes }, physics) {
    for (const [index, id] of physics.getVehicleIds().entries()) {
      const car = physics.getVehicle(id)!;
      const { x, z } = car.position;
      const aim = car.getLocalPoint(onTrack(atan2(x, z) + LOOK_AHEAD, lanes[index % lanes.length]!));
      car.setControls({ throttle: 1, steering: aim ? -1.5 * atan2(aim.x, aim.z) : 0 });
    }
    return 'next';
  },
});

const carShape: Shape = {
  type: 'compound',
  parts: [
    { shape: { type: 'cuboid', size: { x: 1.7, y: 0.5, z: 3.8 } } },
    { shape: { type: 'cuboid', size: { x: 1.45, y: 0.5, z: 1.8 } }, position: { x: 0, y: 0.5, z: -0.35 } },
  ],
};

function addCrates(physics: PhysicsContext, angle: number): void {
  const shape = { type: 'cuboid', size: { x: 0.8, y: 0.8, z: 0.8 } } as const;
  for (let level = 0; level < 3; level++) {
    for (let place = 0; place < 7 - level; place++) {
      const foot = onTrack(angle, TRACK_RADIUS + 0.85 * (place - 3 + level / 2));
      const position = { ...foot, y: foot.y + 0.5 + 0.85 * level };
      physics.createBody({ shape, position, rotation: Quat.fromAxisAngle(UP, angle), mass: 20 });
    }
  }
}

export const rally: Scene = {
  .../* @__PURE__ */ bodyScene(
    'rally',
    'Three cars race over a height field, through crates and a ford.',
    (physics) => {
      const heights = Array.from({ length: SAMPLES * SAMPLES }, (_, at) =>
        heightAt((at % SAMPLES) - HALF_WIDTH, Math.floor(at / SAMPLES) - HALF_WIDTH),
      );
      const { shape } = physics.gridWorld.createHeightField({ columns: SAMPLES, rows: SAMPLES, heights });
      physics.createCollider({ shape, position: { x: -HALF_WIDTH, y: 0, z: -HALF_WIDTH }, key: 'terrain' });
      physics.createFluid({
        shape: { type: 'cuboid', size: { x: 11, y: 0.5, z: 2 * HALF_WIDTH } },
        position: { x: 3, y: WATER_LEVEL - 0.25, z: 0 },
        key: 'river',
      });
      for (const angle of [-0.45, 1.3, 3.7]) addCrates(physics, angle);
      const lanes = [TRACK_RADIUS, TRACK_RADIUS - 2.2, TRACK_RADIUS + 2.2];
      for (const [index, lane] of lanes.entries()) {
        const angle = -1.2 - 0.3 * index;
        const start = onTrack(angle, lane);
        const rotation = Quat.fromAxisAngle(UP, angle + Math.PI / 2);
        physics.createVehicle({
          shape: carShape,
          position: { ...start, y: start.y + 0.9 },
          rotation,
          topSpeed: 11,
          key: `car ${index + 1}`,
        });
      }
      physics.registerCoroutine(drivers);
      physics.startCoroutine(drivers, { lanes });
    },
  ),
  ticks: 720,
};
