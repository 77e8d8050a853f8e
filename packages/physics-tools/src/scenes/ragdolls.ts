import { Quat, Random, Vec3 } from '@orrery/maths';
import { type Body, defineShape, type JointOptions, type PhysicsContext, type Shape } from '@orrery/physics';
import type { Scene } from '@orrery/toolkit';
import { bodyScene } from './body-scene.js';

interface Bone {
  readonly shape: Shape;
  /** Kilograms. */
  readonly mass: number;
  /** In metres from the middle of the hips, for a figure that stands facing +z. */
  readonly centre: Vec3;
  /** The bone that it hangs from, and how. */
  readonly parent?: number;
  readonly joint?: Pick<JointOptions, 'type' | 'limits'> & { anchor: Vec3; axis: Vec3 };
}

function skeleton(): Bone[] {
  const v = Vec3.create;
  const capsule = (radius: number, height: number): Shape => defineShape({ type: 'capsule', radius, height });
  const slab = (size: Vec3): Shape => defineShape({ type: 'cuboid', size });
  const cone = (anchor: Vec3, up: number, swing: number, twist: number): Bone['joint'] & {} => ({
    type: 'cone-twist',
    anchor,
    axis: v(0, up, 0),
    limits: { swing, twist },
  });
  const hinge = (anchor: Vec3, min: number, max: number): Bone['joint'] & {} => ({
    type: 'hinge',
    anchor,
    axis: v(1, 0, 0),
    limits: { min, max },
  });
  const bones: Bone[] = [
    { shape: slab(v(0.32, 0.24, 0.2)), mass: 12, centre: v(0, 0, 0) },
    {
      shape: slab(v(0.36, 0.4, 0.22)),
      mass: 20,
      centre: v(0, 0.34, 0),
      parent: 0,
      joint: cone(v(0, 0.13, 0), 1, 0.5, 0.4),
    },
    {
      shape: capsule(0.11, 0.26),
      mass: 5,
      centre: v(0, 0.7, 0),
      parent: 1,
      joint: cone(v(0, 0.56, 0), 1, 0.6, 0.8),
    },
  ];
  for (const side of [-1, 1]) {
    const [arm, leg, first] = [0.25 * side, 0.1 * side, bones.length];
    bones.push(
      {
        shape: capsule(0.055, 0.32),
        mass: 2.5,
        centre: v(arm, 0.35, 0),
        parent: 1,
        joint: cone(v(arm, 0.48, 0), -1, 2, 0.8),
      },
      {
        shape: capsule(0.05, 0.38),
        mass: 2,
        centre: v(arm, 0.02, 0),
        parent: first,
        joint: hinge(v(arm, 0.2, 0), -2.3, 0),
      },
      {
        shape: capsule(0.08, 0.46),
        mass: 8,
        centre: v(leg, -0.33, 0),
        parent: 0,
        joint: cone(v(leg, -0.12, 0), -1, 1.1, 0.4),
      },
      {
        shape: capsule(0.065, 0.48),
        mass: 5,
        centre: v(leg, -0.78, 0),
        parent: first + 2,
        joint: hinge(v(leg, -0.55, 0), 0, 2.3),
      },
    );
  }
  return bones;
}

function addRagdoll(physics: PhysicsContext, bones: readonly Bone[], hips: Vec3, rotation: Quat): void {
  const place = (point: Vec3): Vec3 => Vec3.add(hips, Quat.rotate(rotation, point));
  const links: Body[] = bones.map(({ shape, mass, centre }) =>
    physics.createBody({ shape, mass, position: place(centre), rotation }),
  );
  const joints = bones.flatMap(({ parent, joint }, index): JointOptions[] =>
    joint
      ? [
          {
            ...joint,
            bodyA: links[parent!],
            bodyB: links[index],
            anchor: place(joint.anchor),
            axis: Quat.rotate(rotation, joint.axis),
          },
        ]
      : [],
  );
  physics.createRagdoll({ links, joints });
}

export const ragdolls: Scene = /* @__PURE__ */ bodyScene(
  'ragdolls',
  'A hundred ragdolls of eleven links fall four deep, settle and sleep.',
  (physics, seed) => {
    physics.createCollider({
      shape: { type: 'cuboid', size: { x: 30, y: 1, z: 30 } },
      position: { x: 0, y: -0.5, z: 0 },
    });
    const bones = skeleton();
    const random = Random.create(seed);
    const jitter = (): number => Random.float(random, -1, 1);
    for (let index = 0; index < 100; index++) {
      const [x, z, y] = [index % 5, Math.floor(index / 5) % 5, Math.floor(index / 25)];
      const hips = Vec3.create(2.8 * (x - 2) + 0.3 * jitter(), 1.5 + 2.2 * y, 2.8 * (z - 2) + 0.3 * jitter());
      addRagdoll(physics, bones, hips, Quat.normalize(Quat.create(jitter(), jitter(), jitter(), jitter())));
    }
  },
);
