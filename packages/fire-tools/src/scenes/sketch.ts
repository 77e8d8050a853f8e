import { defaultMaterials, type FireChange, FireField, FireGrid, MaterialSchema } from '@orrery/fire-core';
import { Int3, Random } from '@orrery/maths';

export type SceneMaterial =
  'empty' | 'terrain' | 'water' | 'grass' | 'brush' | 'timber' | 'building' | 'storage';

export function sceneMaterials(): MaterialSchema {
  return MaterialSchema.extend(defaultMaterials, {
    grass: { materialClass: 'vegetation', fuel: 7, flammability: 2 },
    brush: { materialClass: 'vegetation', fuel: 9, flammability: 3 },
    timber: { materialClass: 'tree', fuel: 12, flammability: 3 },
  });
}

const BATCH = 16_384;

/** A fire scene being drawn. Whatever falls outside the grid is left out, so a layout works at any size. */
export class Sketch {
  readonly size: Int3;
  readonly #seed: number;
  readonly #grid: FireGrid;
  readonly #field: FireField;
  readonly #materials = sceneMaterials();
  #changes: FireChange[] = [];

  constructor(size: Int3, seed: number) {
    this.#grid = new FireGrid(size);
    this.#field = FireField.create(size);
    this.size = this.#grid.size;
    this.#seed = seed;
  }

  put(x: number, y: number, z: number, material: SceneMaterial, targetId: number = 0): void {
    const cell = { x, y, z };
    if (this.#grid.contains(cell)) this.#change({ cell, material, targetId });
  }

  forEachColumn(draw: (x: number, y: number) => void): void {
    for (let y = 0; y < this.size.y; y++) for (let x = 0; x < this.size.x; x++) draw(x, y);
  }

  /** Lights a cell, or the nearest one in the grid, and makes sure that it has fuel. */
  ignite(x: number, y: number, z: number, material: SceneMaterial = 'timber', targetId: number = 0): void {
    const cell = Int3.max(Int3.create(), Int3.min({ x, y, z }, Int3.sub(this.size, Int3.create(1, 1, 1))));
    this.#change({ cell, material, targetId, heat: 15 });
  }

  /** From 0 up to 1, the same for a column whatever is drawn first. */
  chance(x: number, y: number, purpose: number = 0): number {
    return Random.floatAt(this.#seed, x, y, purpose);
  }

  /** Like `chance`, but changing smoothly over about `scale` cells. */
  noise(x: number, y: number, scale: number, purpose: number): number {
    const [left, top] = [Math.floor(x / scale), Math.floor(y / scale)];
    const blend = (a: number, b: number, t: number): number => a + (b - a) * t * t * (3 - 2 * t);
    const row = (at: number): number =>
      blend(this.chance(left, at, purpose), this.chance(left + 1, at, purpose), x / scale - left);
    return blend(row(top), row(top + 1), y / scale - top);
  }

  finish(): FireField {
    FireField.edit(this.#field, this.#changes, this.#materials);
    this.#changes = [];
    return this.#field;
  }

  #change(change: FireChange): void {
    if (this.#changes.push(change) >= BATCH) this.finish();
  }
}
