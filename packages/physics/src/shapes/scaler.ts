import { Fixed64 } from '@orrery/fixed-point';
import type { Vec3 } from '@orrery/maths';
import { OrreryError } from '@orrery/runtime/engine';
import type { Space } from '../space.js';
import { DOMAIN } from '../state/codes.js';
import { MIN_SIZE } from './definition.js';

export const UNIT_SCALE: Vec3 = { x: 1, y: 1, z: 1 };

/** Forms each final length from the collider's and the part's scale in one rounding, and refuses only that result. */
export class Scaler {
  readonly operation: string;
  readonly space: Space;
  readonly owner: Vec3;
  readonly #part: Vec3;

  constructor(operation: string, space: Space, owner: Vec3, part: Vec3 = UNIT_SCALE) {
    this.operation = operation;
    this.space = space;
    this.owner = owner;
    this.#part = part;
  }

  coordinate(value: number, axis: keyof Vec3): number {
    const [owner, part] = [this.owner[axis], this.#part[axis]];
    if (owner === 1 && part === 1) return value;
    if (Math.abs(value * owner * part) > DOMAIN)
      this.refuse(`reach ${value * owner * part} m, beyond ${DOMAIN}`);
    const product = Fixed64.fromNumber(value) * Fixed64.fromNumber(owner) * Fixed64.fromNumber(part);
    return Fixed64.toNumber(Fixed64.fromFraction(product, 1n << 96n));
  }

  /** A radius follows whichever of its axes grows most. */
  length(value: number, ...axes: (keyof Vec3)[]): number {
    const length = Math.max(...axes.map((axis) => this.coordinate(value, axis)));
    return length >= MIN_SIZE - 2 ** -33 ? length : this.refuse(`measure ${length} m, below ${MIN_SIZE}`);
  }

  point({ x, y, z }: Vec3): Vec3 {
    return { x: this.coordinate(x, 'x'), y: this.coordinate(y, 'y'), z: this.coordinate(z, 'z') };
  }

  points(coordinates: ArrayLike<number>): Vec3[] {
    const width = this.space.isPlanar ? 2 : 3;
    return Array.from({ length: coordinates.length / width }, (_, i) => {
      const at = i * width;
      return this.point({
        x: coordinates[at]!,
        y: width === 2 ? 0 : coordinates[at + 1]!,
        z: coordinates[at + width - 1]!,
      });
    });
  }

  halfOf({ x, y, z }: Vec3): Vec3 {
    return {
      x: this.length(x, 'x') / 2,
      y: this.space.isPlanar ? 0 : this.length(y, 'y') / 2,
      z: this.length(z, 'z') / 2,
    };
  }

  refuse(outcome: string): never {
    throw new OrreryError('invalid-scale', this.operation, `at this scale the shape would ${outcome}.`);
  }
}
