// Rapier's build with SIMD, given the same bodies as a context holds, and otherwise left at its defaults.

import Rapier3D from '@dimforge/rapier3d-simd-compat';
import { Quat, Vec3 } from '@orrery/maths';
import type { HeightField, PhysicsContext, Shape } from '@orrery/physics';
import type { Rival } from './rival.js';

await Rapier3D.init();

export const RAPIER = 'Rapier (SIMD)';

interface Rival3D extends Rival {
  readonly world: Rapier3D.World;
  /** Metres between the two anchors of each joint. */
  gaps(): number[];
}

/** Rapier's height fields are centred, and stored column by column. */
function describeTerrain(field: HeightField): Rapier3D.ColliderDesc {
  const { columns, rows, spacing } = field;
  const heights = field.getHeights();
  const turned = Float32Array.from(
    heights,
    (_, at) => heights[Math.floor(at / rows) + (at % rows) * columns]!,
  );
  const size = Vec3.create(spacing.x * (columns - 1), 1, spacing.z * (rows - 1));
  return Rapier3D.ColliderDesc.heightfield(rows - 1, columns - 1, turned, size).setTranslation(
    size.x / 2,
    0,
    size.z / 2,
  );
}

function describe(shape: Shape, physics: PhysicsContext): Rapier3D.ColliderDesc {
  const { ColliderDesc } = Rapier3D;
  switch (shape.type) {
    case 'sphere':
      return ColliderDesc.ball(shape.radius);
    case 'cuboid':
      return ColliderDesc.cuboid(shape.size.x / 2, shape.size.y / 2, shape.size.z / 2);
    case 'capsule':
      return ColliderDesc.capsule(shape.height / 2 - shape.radius, shape.radius);
    case 'cylinder':
    case 'cone':
      return ColliderDesc[shape.type](shape.height / 2, shape.radius);
    case 'convex-hull':
      return ColliderDesc.convexHull(Float32Array.from(shape.points as number[]))!;
    case 'triangle-mesh':
      return ColliderDesc.trimesh(
        Float32Array.from(shape.points as number[]),
        Uint32Array.from(shape.indices!),
      );
    case 'height-field':
      return describeTerrain(physics.gridWorld.getHeightField(shape.grid)!);
    default:
      throw new Error(`No benchmark has a ${shape.type}.`);
  }
}

export function mirror3D(physics: PhysicsContext): Rival3D {
  const world = new Rapier3D.World({ ...physics.environment.gravity });
  world.timestep = physics.deltaSeconds;
  const twins = new Map<number, Rapier3D.RigidBody>();
  const bodies = physics.getColliderIds().flatMap((id) => {
    const { shape, material, position, rotation, isStatic } = physics.getCollider(id)!;
    const collider = describe(shape, physics).setFriction(material.dynamicFriction);
    if (isStatic) {
      const { x, y, z } = Vec3.add(position, collider.translation);
      world.createCollider(collider.setTranslation(x, y, z));
      return [];
    }
    const description = Rapier3D.RigidBodyDesc.dynamic().setTranslation(position.x, position.y, position.z);
    const body = world.createRigidBody(description.setRotation(rotation).setCanSleep(physics.settings.sleep));
    world.createCollider(collider.setMass(physics.getBody(id)!.mass), body);
    twins.set(id, body);
    return body;
  });
  const joints = physics.getJointIds().map((id) => {
    const { type, bodyAId, bodyBId, frameA, frameB } = physics.getJoint(id)!;
    if (type !== 'ball-socket') throw new Error(`No benchmark has a ${type} joint.`);
    const a = twins.get(bodyAId ?? 0) ?? world.createRigidBody(Rapier3D.RigidBodyDesc.fixed());
    const data = Rapier3D.JointData.spherical(frameA.position, frameB.position);
    const joint = world.createImpulseJoint(data, a, twins.get(bodyBId!)!, true);
    joint.setContactsEnabled(false);
    return joint;
  });
  const place = (body: Rapier3D.RigidBody, point: Vec3): Vec3 =>
    Vec3.add(body.translation(), Quat.rotate(body.rotation(), point));
  const gaps = (): number[] =>
    joints.map((joint) =>
      Vec3.distance(place(joint.body1(), joint.anchor1()), place(joint.body2(), joint.anchor2())),
    );
  return {
    name: RAPIER,
    world,
    gaps,
    step: () => world.step(),
    samples: () =>
      bodies.map((body) => ({ height: body.translation().y, speed: Vec3.length(body.linvel()) })),
    free: () => world.free(),
  };
}

export const { Ray, World }: Pick<typeof Rapier3D, 'Ray' | 'World'> = Rapier3D;
