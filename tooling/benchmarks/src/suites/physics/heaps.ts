// Bodies about a metre across, each turned at random, which fall from a loose lattice into a pen.

import { Quat, Random, Vec3 } from '@orrery/maths';
import {
  defineShape,
  defineShape2D,
  PhysicsContext,
  type PhysicsContextOptions,
  type Shape,
} from '@orrery/physics';

/** Metres between the bodies at the start, so that none overlaps however it is turned. */
const PITCH = 1.8;

export const BOXES: readonly Shape[] = [{ type: 'cuboid', size: Vec3.create(1, 1, 1) }];
export const ROUND_SHAPES: readonly Shape[] = [
  { type: 'sphere', radius: 0.5 },
  { type: 'capsule', radius: 0.35, height: 1.5 },
];

/** `side` bodies along each side of the pen, in `layers` layers. */
export function heap3D(
  kinds: readonly Shape[],
  side: number,
  layers: number,
  options: PhysicsContextOptions = {},
): PhysicsContext {
  const physics = new PhysicsContext({ ...options, settings: { sleep: false } });
  const width = side * PITCH;
  const addSlab = (size: Vec3, position: Vec3): void =>
    void physics.createCollider({ shape: { type: 'cuboid', size }, position });
  addSlab(Vec3.create(width + 2, 1, width + 2), Vec3.create(0, -0.5, 0));
  for (const at of [-(width + 1) / 2, (width + 1) / 2]) {
    addSlab(Vec3.create(1, 60, width + 2), Vec3.create(at, 30, 0));
    addSlab(Vec3.create(width + 2, 60, 1), Vec3.create(0, 30, at));
  }
  const shapes = kinds.map(defineShape);
  const random = Random.create(1);
  const jitter = (): number => Random.float(random, -1, 1);
  const across = (index: number): number => PITCH * ((index % side) - (side - 1) / 2) + 0.03 * jitter();
  for (let index = 0; index < side * side * layers; index++) {
    const row = Math.floor(index / side);
    physics.createBody({
      shape: shapes[Random.int(random, 0, shapes.length)]!,
      position: Vec3.create(across(index), 1 + PITCH * Math.floor(row / side), across(row)),
      rotation: Quat.create(jitter(), jitter(), jitter(), jitter()),
    });
  }
  return physics;
}

/** Two thousand boxes and circles, eighty to a row. */
export function heap2D(): PhysicsContext {
  const [columns, pitch] = [80, 1.5];
  const physics = new PhysicsContext({ settings: { sleep: false } });
  const width = columns * pitch;
  const addSlab = (x: number, y: number, size: { x: number; y: number }): void =>
    void physics.createCollider2D({ shape: { type: 'box', size }, position: { x, y } });
  addSlab(0, -0.5, { x: width + 2, y: 1 });
  for (const x of [-(width + 1) / 2, (width + 1) / 2]) addSlab(x, 30, { x: 1, y: 60 });
  const kinds: Shape<'2d'>[] = [
    { type: 'box', size: { x: 1, y: 1 } },
    { type: 'circle', radius: 0.5 },
  ];
  const shapes = kinds.map(defineShape2D);
  const random = Random.create(1);
  for (let index = 0; index < 2000; index++) {
    const x = pitch * ((index % columns) - (columns - 1) / 2) + Random.float(random, -0.04, 0.04);
    physics.createBody2D({
      shape: shapes[Random.int(random, 0, shapes.length)]!,
      position: { x, y: 1 + pitch * Math.floor(index / columns) },
      rotation: Random.float(random, -Math.PI, Math.PI),
    });
  }
  return physics;
}
