import { Int3 } from '@orrery/maths';
import {
  invalidArgument,
  requireBoolean,
  requireInteger,
  requireObject,
  requireOptions,
} from '@orrery/runtime/engine';
import type { GridId } from '../shapes/types.js';
import { heightOf, parseHeights, samplesOf, widenRange } from './heights.js';
import type { GridCommands, GridState, GridStore } from './store.js';

export interface HeightFieldOptions {
  /** Samples along X and along Z, at least 2 each. There is one cell fewer. */
  readonly columns: number;
  readonly rows: number;
  /** Metres between samples. Default 1. */
  readonly spacing?: number | { readonly x: number; readonly z: number } | undefined;
  /** Metres, up to ±16,000, indexed `column + row·columns`. They are kept to 1/65,536 m. Default: all 0. */
  readonly heights?: ArrayLike<number> | undefined;
  /** A name that no other grid has. It is saved, and ties its handles to it as a collider's does. */
  readonly key?: string | undefined;
}

/** A rectangle of samples or of cells. */
export interface HeightRegion {
  readonly column: number;
  readonly row: number;
  /** Default 1 each. */
  readonly columns?: number | undefined;
  readonly rows?: number | undefined;
}

/** Its first and last sample. `spare` is 1 for cells, of which there is one fewer. */
export function parseRegion(
  operation: string,
  { size }: GridState,
  region: HeightRegion,
  spare: number,
): [Int3, Int3] {
  const { columns = 1, rows = 1 } = requireOptions(operation, region, ['column', 'row', 'columns', 'rows']);
  const x = requireInteger(operation, 'column', region.column, 0, size.x - spare - 1);
  const z = requireInteger(operation, 'row', region.row, 0, size.z - spare - 1);
  const width = requireInteger(operation, 'columns', columns, 1, size.x - spare - x);
  const depth = requireInteger(operation, 'rows', rows, 1, size.z - spare - z);
  return [Int3.create(x, 0, z), Int3.create(x + width - 1, 0, z + depth - 1)];
}

export function heightCommands(store: GridStore): GridCommands {
  function fieldFor(operation: string, args: { grid: GridId }, key: string): GridState {
    const grid = store.require(
      operation,
      requireOptions(operation, args, ['grid', 'region', key as 'grid'] as 'grid'[]).grid,
    );
    if (!grid.heightRange) throw invalidArgument(operation, `grid ${grid.id} is not a height field.`);
    return grid;
  }

  return {
    createHeightField(args: HeightFieldOptions): GridId {
      const operation = 'createHeightField';
      const {
        spacing = 1,
        heights,
        key,
      } = requireOptions(operation, args, ['columns', 'rows', 'spacing', 'heights', 'key']);
      const [x, z] = (['columns', 'rows'] as const).map((name) =>
        requireInteger(operation, name, args[name], 2),
      );
      const apart =
        typeof spacing === 'number'
          ? { x: spacing, z: spacing }
          : requireObject(operation, 'spacing', spacing, 'a number or { x, z }');
      const options = { size: { x, y: 1, z }, cellSize: { ...apart, y: 1 }, heightRange: [0, 0] };
      return store.create(operation, { dimension: '3d', ...options }, key, (form) => {
        if (heights === undefined) return undefined;
        const samples = parseHeights(operation, heights, x! * z!);
        form.heightRange = widenRange([Infinity, -Infinity], samples);
        return new Uint8Array(samples.buffer);
      });
    },
    setHeights(args: { grid: GridId; region: HeightRegion; heights: unknown }): void {
      const grid = fieldFor('setHeights', args, 'heights');
      const [first, last] = parseRegion('setHeights', grid, args.region, 0);
      const width = last.x - first.x + 1;
      const given = parseHeights('setHeights', args.heights, width * (last.z - first.z + 1));
      const samples = samplesOf(grid.cells);
      let rise = 0;
      store.setHeightRange(grid, widenRange(grid.heightRange!, given));
      store.edit(grid, first, last, (index) => {
        const [column, row] = [index % grid.size.x, Math.floor(index / grid.size.x)];
        const sample = given[column - first.x + (row - first.z) * width]!;
        rise = Math.max(rise, heightOf(sample) - heightOf(samples[index]!));
        return sample | (samples[index]! & 1);
      });
      if (rise > 0) store.owner?.groundRose(grid, first, last, rise);
    },
    setHoles(args: { grid: GridId; region: HeightRegion; isHole: boolean }): void {
      const grid = fieldFor('setHoles', args, 'isHole');
      const [first, last] = parseRegion('setHoles', grid, args.region, 1);
      const bit = Number(requireBoolean('setHoles', 'isHole', args.isHole));
      const samples = samplesOf(grid.cells);
      store.edit(grid, first, last, (index) => (samples[index]! & ~1) | bit);
    },
  };
}
