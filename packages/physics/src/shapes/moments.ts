import { Quat, Vec3 } from '@orrery/maths';

/** How a shape's matter is spread. */
export interface Moments {
  /** Its volume; for a 2D shape or a shell, its area. */
  readonly measure: number;
  readonly center: Vec3;
  /** The mean of r·rᵀ about the centre: nine numbers. */
  readonly spread: readonly number[];
}

const AXES = ['x', 'y', 'z'] as const;

function matrixOf(entry: (row: keyof Vec3, column: keyof Vec3, at: number) => number): number[] {
  return AXES.flatMap((row, i) => AXES.map((column, k) => entry(row, column, 3 * i + k)));
}

/** For a shape whose own axes are its principal ones. */
export function alignedMoments(measure: number, diagonal: Vec3, center: Vec3 = Vec3.create()): Moments {
  return { measure, center, spread: matrixOf((row, column) => (row === column ? diagonal[row] : 0)) };
}

/** Adds up pieces about a point near them, so that a shape far from its origin loses no precision. */
export class MomentSum {
  readonly #origin: Vec3;
  readonly #first = Vec3.create();
  readonly #second: number[] = Array(9).fill(0);
  #measure = 0;

  constructor(origin: Vec3) {
    this.#origin = origin;
  }

  /** A triangle, with a weight. */
  addTriangle(corners: readonly Vec3[], area: number): void {
    this.#addSimplex(corners, 3, area);
  }

  /** The tetrahedron between the origin and a triangle, which counts as negative if the triangle faces inwards. */
  addCone(corners: readonly Vec3[]): void {
    const [a, b, c] = corners.map((corner) => Vec3.sub(corner, this.#origin));
    this.#addSimplex(corners, 4, Vec3.dot(a!, Vec3.cross(b!, c!)) / 6);
  }

  addPlaced({ measure, center, spread }: Moments, position: Vec3, rotation: Quat): void {
    const offset = Vec3.sub(Vec3.add(position, Quat.rotate(rotation, center)), this.#origin);
    const axes = axesOf(rotation);
    this.#addPoint(offset, measure);
    Vec3.add(this.#first, Vec3.scale(offset, measure), this.#first);
    const turned = matrixOf((row, column) =>
      spread.reduce(
        (sum, value, at) => sum + value * axes[Math.floor(at / 3)]![row] * axes[at % 3]![column],
        0,
      ),
    );
    for (let at = 0; at < 9; at++) this.#second[at]! += measure * turned[at]!;
    this.#measure += measure;
  }

  total(): Moments {
    const mean = Vec3.scale(this.#first, 1 / this.#measure);
    return {
      measure: this.#measure,
      center: Vec3.add(this.#origin, mean),
      spread: matrixOf((row, column, at) => this.#second[at]! / this.#measure - mean[row] * mean[column]),
    };
  }

  #addPoint({ x, y, z }: Vec3, weight: number): void {
    const products = [x * x, x * y, x * z, x * y, y * y, y * z, x * z, y * z, z * z];
    for (let at = 0; at < 9; at++) this.#second[at]! += weight * products[at]!;
  }

  // Over a simplex with n corners v and their sum s, the mean of r·rᵀ is (Σ v·vᵀ + s·sᵀ) / (n·(n + 1)).
  #addSimplex(corners: readonly Vec3[], n: number, measure: number): void {
    const sum = Vec3.create();
    const weight = measure / (n * (n + 1));
    for (const corner of corners) {
      const offset = Vec3.sub(corner, this.#origin);
      this.#addPoint(offset, weight);
      Vec3.add(sum, offset, sum);
    }
    this.#addPoint(sum, weight);
    Vec3.add(this.#first, Vec3.scale(sum, measure / n), this.#first);
    this.#measure += measure;
  }
}

/** Where a rotation takes the three axes. */
export function axesOf({ x, y, z, w }: Quat): [Vec3, Vec3, Vec3] {
  const s = 2 / (x * x + y * y + z * z + w * w);
  return [
    { x: 1 - s * (y * y + z * z), y: s * (x * y + z * w), z: s * (x * z - y * w) },
    { x: s * (x * y - z * w), y: 1 - s * (x * x + z * z), z: s * (y * z + x * w) },
    { x: s * (x * z + y * w), y: s * (y * z - x * w), z: 1 - s * (x * x + y * y) },
  ];
}

/** The inertia tensor of one kilogram, about the centre. */
export function inertiaOf({ spread }: Moments): number[] {
  const diagonal = { x: spread[4]! + spread[8]!, y: spread[0]! + spread[8]!, z: spread[0]! + spread[4]! };
  return matrixOf((row, column, at) => (row === column ? diagonal[row] : 0 - spread[at]!));
}

export function isIsotropic({ spread }: Moments): boolean {
  return spread.every((value, at) => Math.abs(value - (at % 4 === 0 ? spread[0]! : 0)) <= 1e-9 * spread[0]!);
}

export function areaVectorOf([a, b, c]: readonly Vec3[]): Vec3 {
  return Vec3.scale(Vec3.cross(Vec3.sub(b!, a!), Vec3.sub(c!, a!)), 0.5);
}
