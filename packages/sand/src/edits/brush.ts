import { invalidArgument, requireChoice, requireInteger } from '@orrery/runtime/engine';
import { COLOR_SHIFT, MATERIAL_MASK, SHADE_MAX } from '../cells/bits.js';
import type { SandLayer } from '../cells/rect.js';
import type { Catalog } from '../materials/catalog.js';
import type { Machine } from '../stepping/machine.js';

/** What a shape does to its cells. It needs a `material`, a `color` or both. */
export interface SandBrush {
  /** `empty` erases. */
  readonly material?: string | undefined;
  /** An index into the palette. Without `material`, it recolours the cells whose palette is that long. */
  readonly color?: number | undefined;
  /**
   * Default `foreground`. The background holds only material and shade, and takes no memory in a chunk where it is
   * empty.
   */
  readonly layer?: SandLayer | undefined;
  /** Only cells of these materials or `#tags` change. Default: all. */
  readonly replace?: string | readonly string[] | undefined;
}

export const BRUSH_KEYS = ['material', 'color', 'layer', 'replace'] as const;

export function requireLayer(operation: string, layer: SandLayer | undefined): SandLayer {
  return layer === undefined
    ? 'foreground'
    : requireChoice(operation, 'layer', layer, ['foreground', 'background']);
}

export class Brush {
  readonly layer: SandLayer;
  readonly #machine: Machine;
  readonly #catalog: Catalog;
  readonly #seed: number;
  readonly #material: number | undefined;
  readonly #color: number | undefined;
  readonly #replaces: Uint8Array | undefined;

  constructor(operation: string, options: SandBrush, machine: Machine, catalog: Catalog, seed: number) {
    const { material, color, layer, replace } = options;
    if (material === undefined && color === undefined) {
      throw invalidArgument(operation, "it needs a material or a color. To erase, use 'empty'.");
    }
    this.layer = requireLayer(operation, layer);
    this.#machine = machine;
    this.#catalog = catalog;
    this.#seed = seed;
    this.#material = material === undefined ? undefined : catalog.placeable(operation, material);
    const lastColor = (catalog.materials[this.#material ?? -1]?.palette.length ?? SHADE_MAX + 1) - 1;
    this.#color = color === undefined ? undefined : requireInteger(operation, 'color', color, 0, lastColor);
    this.#replaces = replace === undefined ? undefined : catalog.maskOf(operation, replace);
  }

  static recolor(cell: number, color: number): number {
    return ((cell & ~(SHADE_MAX << COLOR_SHIFT)) | (color << COLOR_SHIFT)) >>> 0;
  }

  /** What becomes of a cell. */
  paint(old: number, x: number, y: number): number {
    if (this.#replaces?.[old & MATERIAL_MASK] === 0) return old;
    const cell =
      this.#material === undefined ? old : this.#machine.createCell(this.#material, x, y, this.#seed);
    const color = this.#color;
    if (color === undefined || color >= this.#catalog.materials[cell & MATERIAL_MASK]!.palette.length)
      return cell;
    return Brush.recolor(cell, color);
  }
}
