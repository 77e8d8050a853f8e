import { cos, Quat, Random, sin, type Vec3 } from '@orrery/maths';
import { defineShape, type Shape } from '@orrery/physics';
import type { Scene } from '@orrery/toolkit';
import { bodyScene } from './body-scene.js';

// Metres.
const BOWL_RADIUS = 14;
const BOWL_DEPTH = 12;
const RINGS = 8;
const SECTORS = 24;

/** A paraboloid, open at the top, with its lowest point at the origin. */
function bowl(): Shape {
  const points: Vec3[] = [{ x: 0, y: 0, z: 0 }];
  const indices: number[] = [];
  const indexOf = (ring: number, sector: number): number =>
    ring === 0 ? 0 : 1 + (ring - 1) * SECTORS + (sector % SECTORS);
  for (let ring = 1; ring <= RINGS; ring++) {
    const share = ring / RINGS;
    for (let sector = 0; sector < SECTORS; sector++) {
      const angle = (2 * Math.PI * sector) / SECTORS;
      const radius = BOWL_RADIUS * share;
      points.push({ x: radius * cos(angle), y: BOWL_DEPTH * share * share, z: radius * sin(angle) });
      indices.push(indexOf(ring - 1, sector), indexOf(ring, sector + 1), indexOf(ring, sector));
      if (ring > 1)
        indices.push(indexOf(ring - 1, sector), indexOf(ring - 1, sector + 1), indexOf(ring, sector + 1));
    }
  }
  return { type: 'triangle-mesh', points, indices };
}

function mixedShapes(): Shape[] {
  const shapes: Shape[] = [
    { type: 'sphere', radius: 0.5 },
    { type: 'cuboid', size: { x: 1, y: 0.7, z: 0.8 } },
    { type: 'capsule', radius: 0.3, height: 1.3 },
    { type: 'cylinder', radius: 0.45, height: 0.9 },
    { type: 'cone', radius: 0.5, height: 1 },
    {
      type: 'convex-hull',
      points: [0.65, 0, 0, -0.65, 0, 0, 0, 0.55, 0, 0, -0.55, 0, 0, 0, 0.6, 0, 0, -0.6],
    },
  ];
  return shapes.map(defineShape);
}

export const tumble3D: Scene = /* @__PURE__ */ bodyScene(
  'tumble-3d',
  'A thousand spheres, boxes, capsules, cylinders, cones and hulls fall into a bowl of triangles.',
  (physics, seed) => {
    physics.createCollider({ shape: bowl() });
    const shapes = mixedShapes();
    const random = Random.create(seed);
    const jitter = (): number => Random.float(random, -1, 1);
    for (let index = 0; index < 1000; index++) {
      const [x, z, y] = [index % 10, Math.floor(index / 10) % 10, Math.floor(index / 100)];
      physics.createBody({
        shape: shapes[Random.int(random, 0, shapes.length)]!,
        position: {
          x: 1.6 * (x - 4.5) + 0.05 * jitter(),
          y: 8 + 1.6 * y,
          z: 1.6 * (z - 4.5) + 0.05 * jitter(),
        },
        rotation: Quat.create(jitter(), jitter(), jitter(), jitter()),
      });
    }
  },
);
