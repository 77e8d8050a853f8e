import { clamp, cos, hypot, Quat, Random, sin, Vec3 } from '@orrery/maths';
import { PhysicsContext } from '@orrery/physics';

/** A collider's layer tells the rules and the renderer what it is. */
export const layers = { ground: 0, tree: 1, crate: 2, car: 3, player: 4, ball: 5 };
export const SAMPLES = 65;
export const SPACING = 2;
export const CORNER = -((SAMPLES - 1) * SPACING) / 2;

/** Metres above the sea: a flat green, a ring of hills, and then the shore. */
export function heightAt(x: number, z: number): number {
  const distance = hypot(x, z);
  const hills = 2 + 2 * sin(x / 6) * cos(z / 7) + 1.5 * sin((x + z) / 11);
  return 1.5 + hills * clamp((distance - 19) / 12, 0, 1) - 0.5 * Math.max(0, distance - 40);
}

/** A place so many metres above the ground. */
export const above = (x: number, z: number, metres: number) => Vec3.create(x, heightAt(x, z) + metres, z);
export const facing = (heading: number) => Quat.fromAxisAngle({ x: 0, y: 1, z: 0 }, heading);

export function createLevel(seed: number): PhysicsContext {
  const physics = new PhysicsContext();
  const heights = Array.from({ length: SAMPLES * SAMPLES }, (_, at) =>
    heightAt(CORNER + SPACING * (at % SAMPLES), CORNER + SPACING * Math.floor(at / SAMPLES)),
  );
  const island = { key: 'island', columns: SAMPLES, rows: SAMPLES, spacing: SPACING, heights };
  const { shape } = physics.gridWorld.createHeightField(island);
  physics.createCollider({ shape, position: { x: CORNER, y: 0, z: CORNER } });

  const random = Random.create(seed);
  const trunk = { type: 'cylinder', radius: 0.3, height: 4 } as const;
  for (let tree = 0; tree < 60; tree++) {
    const [angle, distance] = [2.4 * tree, 22 + 19 * Random.float(random)];
    const position = above(distance * sin(angle), distance * cos(angle), 1.4 - Random.float(random));
    physics.createCollider({ shape: trunk, position, rotation: facing(angle), layer: layers.tree });
  }

  const crate = {
    shape: { type: 'cuboid', size: Vec3.create(1, 1, 1) },
    mass: 10,
    layer: layers.crate,
  } as const;
  for (const [x, z] of [
    [0, 2],
    [-6, 10],
    [6, 10],
  ]) {
    for (let row = 0; row < 4; row++) {
      for (let at = row; at < 4; at++)
        physics.createBody({ ...crate, position: above(x + 1.1 * (at - row / 2 - 1.5), z, row + 0.5) });
    }
  }
  for (const x of [-6, 6])
    physics.createVehicle({ position: above(x, -6, 1), topSpeed: 18, layer: layers.car });
  return physics;
}
