// A thousand bodies of five shapes, which fall on rolling hills and tumble into the hollows.

import { cos, Quat, Random, sin, Vec3 } from '@orrery/maths';
import { defineShape, PhysicsContext, type Shape } from '@orrery/physics';

const SAMPLES = 513;
const BODIES = 1000;
const BODIES_IN_A_ROW = 32;
/** Metres between the bodies at the start. */
const PITCH = 4;

const heightAt = (x: number, z: number): number =>
  4 * sin(x / 17) * cos(z / 23) + 0.5 * sin(x / 3.1 + z / 4.3);

export function terrain3D(): PhysicsContext {
  const physics = new PhysicsContext({ settings: { sleep: false } });
  const heights = Float64Array.from({ length: SAMPLES * SAMPLES }, (_, at) =>
    heightAt(at % SAMPLES, Math.floor(at / SAMPLES)),
  );
  const { shape } = physics.gridWorld.createHeightField({ columns: SAMPLES, rows: SAMPLES, heights });
  physics.createCollider({ shape });

  const random = Random.create(1);
  const jitter = (): number => Random.float(random, -1, 1);
  const direction = (): Vec3 => Vec3.normalize(Vec3.create(jitter(), jitter(), jitter()));
  const kinds: Shape[] = [
    { type: 'sphere', radius: 0.5 },
    { type: 'cuboid', size: Vec3.create(1, 1, 1) },
    { type: 'capsule', radius: 0.35, height: 1.5 },
    { type: 'cylinder', radius: 0.5, height: 1 },
    { type: 'convex-hull', points: Array.from({ length: 16 }, () => Vec3.scale(direction(), 0.65)) },
  ];
  const shapes = kinds.map(defineShape);
  const across = (index: number): number => SAMPLES / 2 + PITCH * (index - BODIES_IN_A_ROW / 2) + jitter();
  for (let index = 0; index < BODIES; index++) {
    const [x, z] = [across(index % BODIES_IN_A_ROW), across(Math.floor(index / BODIES_IN_A_ROW))];
    physics.createBody({
      shape: shapes[index % shapes.length]!,
      position: Vec3.create(x, heightAt(x, z) + 2, z),
      rotation: Quat.fromAxisAngle(direction(), 3 * jitter()),
    });
  }
  return physics;
}
