import { arrayKindOf, invalidArgument, requireArray, requireOptions } from '@orrery/runtime/engine';
import { BOUNDARY, COLOR_SHIFT, LOOK_MASK, MATERIAL_MASK, SHADE_MAX } from '../cells/bits.js';
import { requireRect, type SandRect } from '../cells/rect.js';
import type { Catalog } from '../materials/catalog.js';
import type { SandMaterial } from '../materials/material.js';
import type { Grid } from '../storage/grid.js';
import { readRegion } from '../storage/regions.js';

/** A copy of part of a world. It names its materials, so it fits any world that has them. */
export interface SandBlueprint {
  readonly width: number;
  readonly height: number;
  /** What the low byte of a cell means. The first is `empty`. */
  readonly materials: readonly string[];
  /** Packed cells in reading order. A plain array does too, so a blueprint can travel as JSON. */
  readonly cells: Uint32Array | readonly number[];
  /** Absent where it would be all empty. */
  readonly background?: Uint32Array | readonly number[] | undefined;
}

/** A blueprint in one world's material ids. */
export interface Layers {
  readonly width: number;
  readonly height: number;
  readonly cells: Uint32Array;
  readonly background: Uint32Array | undefined;
}

export function copyBlueprint(grid: Grid, rect: SandRect): SandBlueprint {
  const materials = ['empty'];
  const indexes = new Map([
    [0, 0],
    [BOUNDARY, 0],
  ]);
  const [cells, background] = (['foreground', 'background'] as const).map((layer) =>
    readRegion(grid, rect, layer, new Uint32Array(rect.width * rect.height)).map((cell) => {
      const id = cell & MATERIAL_MASK;
      if (!indexes.has(id)) indexes.set(id, materials.push(grid.config.catalog.materials[id]!.name) - 1);
      return (cell & LOOK_MASK & ~MATERIAL_MASK) | indexes.get(id)!;
    }),
  );
  const hasBackground = background!.some((cell) => cell !== 0);
  return {
    width: rect.width,
    height: rect.height,
    materials,
    cells: cells!,
    ...(hasBackground && { background }),
  };
}

/** A resting cell of another material, with as much of its shade as that material's palette allows. */
export function recast(cell: number, { id, palette }: SandMaterial): number {
  if (id === 0) return 0;
  const color = ((cell >> COLOR_SHIFT) & SHADE_MAX) % palette.length;
  return (cell & LOOK_MASK & ~MATERIAL_MASK & ~(SHADE_MAX << COLOR_SHIFT)) | (color << COLOR_SHIFT) | id;
}

export function resolveBlueprint(operation: string, blueprint: SandBlueprint, catalog: Catalog): Layers {
  requireOptions(operation, blueprint, ['width', 'height', 'materials', 'cells', 'background']);
  const { width, height } = requireRect(operation, {
    x: 0,
    y: 0,
    width: blueprint.width,
    height: blueprint.height,
  });
  const materials = requireArray(operation, 'blueprint.materials', blueprint.materials, 0, 256).map(
    (name) => catalog.materials[catalog.placeable(operation, name)]!,
  );
  const resolve = (name: string, cells: SandBlueprint['cells']): Uint32Array => {
    if (!(Array.isArray(cells) || arrayKindOf(cells) === 'Uint32Array') || cells.length !== width * height) {
      const problem = `must be a Uint32Array or an array of ${width * height} cells. Before JSON.stringify, convert it with Array.from.`;
      throw invalidArgument(operation, problem, `blueprint.${name}`);
    }
    const resolved = new Uint32Array(cells.length);
    for (let i = 0; i < cells.length; i++) {
      const material = Number.isInteger(cells[i]) && materials[cells[i]! & MATERIAL_MASK];
      if (!material) {
        const problem = `is not a cell of one of its ${materials.length} materials.`;
        throw invalidArgument(operation, problem, `blueprint.${name}[${i}]`);
      }
      resolved[i] = recast(cells[i]!, material);
    }
    return resolved;
  };
  const background =
    blueprint.background === undefined ? undefined : resolve('background', blueprint.background);
  return { width, height, cells: resolve('cells', blueprint.cells), background };
}
