import { cos, sin, type Vec2, type Vec3 } from '@orrery/maths';
import type { SandPoint } from '@orrery/sand';
import type { AnyBody, Space } from '../bodies/space.js';
import type { GridTransform } from '../grid-transform.js';

/** A body's origin in the sand's cells, and its clockwise turn there. */
export interface SandPose extends SandPoint {
  readonly angle: number;
}

/** Converts between the sand's plane and the bodies' space. Vectors are typed as 3D, and fit bodies of either dimension. */
export class SandFrame {
  /** Whether bodies turn in the sand's plane and keep their shape there, so that one outline serves at every angle. */
  readonly isPlanar: boolean;
  /** In 2D: 1 if a body that turns by a positive angle turns clockwise in the sand, else -1. */
  readonly handedness: number;
  /** Downwards in the sand, with length 1. */
  readonly down: Vec3;
  readonly #space: Space;
  readonly #transform: GridTransform;
  /** Cells along the sand's x and y for a metre along each axis of the bodies. */
  readonly #perMetre: readonly [Vec3, Vec3];
  readonly #origin: Vec3;

  constructor(space: Space, transform: GridTransform) {
    const axis = (x: number, y: number): Vec3 => ({
      z: 0,
      ...(space.lower(transform.turnToWorld({ x, y })) as Vec2),
    });
    const [right, down] = [axis(1, 0), axis(0, 1)];
    this.#space = space;
    this.#transform = transform;
    this.#perMetre = [axis(1 / transform.cellSize.x, 0), axis(0, 1 / transform.cellSize.y)];
    this.#origin = { z: 0, ...(space.lower(transform.origin) as Vec2) };
    this.isPlanar = space.dimension === '2d' && transform.cellSize.x === transform.cellSize.y;
    this.handedness = right.x * down.y - right.y * down.x;
    this.down = space.lower(transform.turnToWorld({ x: 0, y: 1 }));
  }

  /** A direction or a velocity, in cells. */
  vectorToCells({ x, y, z = 0 }: Vec2 & { readonly z?: number }): SandPoint {
    const [across, down] = this.#perMetre;
    return { x: across.x * x + across.y * y + across.z * z, y: down.x * x + down.y * y + down.z * z };
  }

  vectorToMetres({ x, y }: SandPoint): Vec3 {
    const { cellSize } = this.#transform;
    return this.#space.lower(this.#transform.turnToWorld({ x: x * cellSize.x, y: y * cellSize.y }));
  }

  /** In the middle of the sand's depth. */
  pointToMetres({ x, y }: SandPoint): Vec3 {
    return this.#space.lower(this.#transform.toWorld({ x, y, z: 0.5 }));
  }

  /** The angle is 0 unless `isPlanar`. */
  poseOf(body: AnyBody): SandPose {
    const position = body.position as Vec3;
    const origin = this.#origin;
    const { x, y } = this.vectorToCells({
      x: position.x - origin.x,
      y: position.y - origin.y,
      z: (position.z ?? 0) - origin.z,
    });
    return { x, y, angle: this.isPlanar ? this.handedness * (body.rotation as number) : 0 };
  }
}

/** Returns what takes a point of a frame to the sand's cells. */
export function placerOf({ x, y, angle }: SandPose): (u: number, v: number) => SandPoint {
  const [sine, cosine] = [sin(angle), cos(angle)];
  return (u, v) => ({ x: x + cosine * u - sine * v, y: y + sine * u + cosine * v });
}
