// Turns cells by three shears (Paeth, 1986). A shear only slides whole rows or columns, so no two cells ever get the
// same place and no hole opens between them, as happens when each is rotated and rounded.
import { cos, sin } from '@orrery/maths';
import type { SandPoint } from '../cells/rect.js';

/** The cell of the world that a piece's cell 0, 0 stands in, and the radians by which it is turned about that. */
export interface Pose extends SandPoint {
  readonly angle: number;
}

interface Offsets {
  readonly x: Int16Array;
  readonly y: Int16Array;
}

const QUARTER = Math.PI / 2;
const ONE = 65_536;
/** A piece stays where it is until it is this many cells, or steps of its angle, from there. So none flickers. */
const SLACK = 0.75;

/** Where a piece's cells lie at one angle, relative to its cell 0, 0. */
export class Raster implements Offsets {
  readonly x: Int16Array;
  readonly y: Int16Array;
  /** Steps of the angle in a quarter turn. One moves its farthest cell by under a cell. */
  readonly stepsInQuarter: number;
  // The box round it, with these edges inside.
  left: number = 0;
  top: number = 0;
  right: number = 0;
  bottom: number = 0;
  readonly #own: Offsets;

  constructor(own: Offsets, angle: number) {
    this.#own = own;
    this.x = new Int16Array(own.x.length);
    this.y = new Int16Array(own.x.length);
    let squared = 4;
    for (const [i, x] of own.x.entries()) squared = Math.max(squared, x * x + own.y[i]! * own.y[i]!);
    this.stepsInQuarter = Math.ceil(2 * Math.sqrt(squared));
    this.turnTo(angle);
  }

  turnTo(angle: number): void {
    const quarters = Math.round(angle / QUARTER);
    const rest = angle - quarters * QUARTER;
    const sine = Math.round(ONE * sin(rest)) | 0;
    const slant = Math.round((-ONE * sin(rest)) / (1 + cos(rest))) | 0;
    const [us, vs] = quarters & 1 ? [this.#own.y, this.#own.x] : [this.#own.x, this.#own.y];
    const signU = (quarters + 1) & 2 ? -1 : 1;
    const signV = quarters & 2 ? -1 : 1;
    const { x: xs, y: ys } = this;
    let left = 32_767;
    let top = 32_767;
    let right = -32_767;
    let bottom = -32_767;
    for (let i = 0; i < xs.length; i++) {
      const v = Math.imul(signV, vs[i]!);
      const u = Math.imul(signU, us[i]!) + ((Math.imul(slant, v) + 32_768) >> 16);
      const y = v + ((Math.imul(sine, u) + 32_768) >> 16);
      const x = u + ((Math.imul(slant, y) + 32_768) >> 16);
      xs[i] = x;
      ys[i] = y;
      if (x < left) left = x;
      if (x > right) right = x;
      if (y < top) top = y;
      if (y > bottom) bottom = y;
    }
    if (xs.length === 0) return;
    this.left = left;
    this.top = top;
    this.right = right;
    this.bottom = bottom;
  }

  /** The pose on the grid for a frame whose origin is at (x, y). It is `last` itself if that is still near enough. */
  snap(x: number, y: number, angle: number, last?: Pose): Pose {
    const step = QUARTER / this.stepsInQuarter;
    const nearest = (value: number, unit: number, old = Infinity): number =>
      Math.abs(value - old) < SLACK * unit ? old : Math.round(value / unit) * unit + 0;
    const offset = cornerOf(angle);
    const pose = {
      x: nearest(x - offset.x, 1, last?.x),
      y: nearest(y - offset.y, 1, last?.y),
      angle: nearest(angle, step, last?.angle),
    };
    return last && pose.x === last.x && pose.y === last.y && pose.angle === last.angle ? last : pose;
  }
}

/** The frame's origin is the top left corner of its cell 0, 0. This is how far turning that cell moves it. */
export function cornerOf(angle: number): SandPoint {
  const [sine, cosine] = [sin(angle), cos(angle)];
  return { x: 0.5 - (cosine - sine) / 2, y: 0.5 - (sine + cosine) / 2 };
}
