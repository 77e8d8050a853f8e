import { requireBoolean, requireFunction, requireOptions } from '@orrery/runtime/engine';
import { FALLING, MATERIAL_MASK } from '../cells/bits.js';
import {
  clampTo,
  contains,
  forEachPoint,
  RECT_KEYS,
  requireCoordinate,
  requireRect,
  type SandLayer,
  type SandRect,
  WHOLE_WORLD,
} from '../cells/rect.js';
import { heatAt, readTemperatures } from '../heat/read.js';
import { degreesOf } from '../heat/units.js';
import type { SandMaterial } from '../materials/material.js';
import type { Particles } from '../particles/particles.js';
import { readGround } from '../pieces/ground.js';
import type { Grid } from '../storage/grid.js';
import { countMaterials, readMask, readRegion, requireOutput } from '../storage/regions.js';
import { copyBlueprint, type SandBlueprint } from './blueprint.js';
import { requireLayer } from './brush.js';
import { type SandCircle, type SandLine, traceCircle, traceLine } from './shapes.js';

export type SandShape = SandRect | SandCircle | SandLine;
export type SandCellVisitor = (
  x: number,
  y: number,
  foreground: SandMaterial,
  background: SandMaterial,
) => void;

/** Every way to read cells. None changes the state or the hash, wherever it looks. */
export interface SandReader {
  /** The packed cell, for `SandCell`. */
  getCell(x: number, y: number, layer?: SandLayer): number;
  materialAt(x: number, y: number, layer?: SandLayer): SandMaterial;
  /** Packed cells in reading order, into `out` if given. */
  readRegion(options: SandRect & { readonly layer?: SandLayer; readonly out?: Uint32Array }): Uint32Array;
  /** In reading order: 1 where a cell's `collision` is `solid` and it is not falling, else 0. */
  readSolids(options: SandRect & { readonly out?: Uint8Array }): Uint8Array;
  /** The same, but only what can bear a rigid body: no piece, and no powder that lies on one or is still sinking. */
  readGround(options: SandRect & { readonly out?: Uint8Array }): Uint8Array;
  /** °C. */
  temperatureAt(x: number, y: number): number;
  /** °C, in reading order, into `out` if given. */
  readTemperatures(options: SandRect & { readonly out?: Float32Array }): Float32Array;
  /** Cells of every material by name, `empty` included. With `particles`, those over the region count too, as do pieces' hidden cells. */
  countMaterials(
    options: SandRect & { readonly layer?: SandLayer; readonly particles?: boolean },
  ): Record<string, number>;
  /** Visits a rectangle, circle or line in reading order, with both layers. */
  forEachCell(shape: SandShape, visit: SandCellVisitor): void;
  /** Both layers, as plain data that `paste` and `protect` take. */
  copy(rect: SandRect): SandBlueprint;
}

export class Reader implements SandReader {
  readonly #grid: Grid;
  readonly #particles: Particles;

  constructor(grid: Grid, particles: Particles) {
    this.#grid = grid;
    this.#particles = particles;
  }

  getCell(x: number, y: number, layer?: SandLayer): number {
    requireCoordinate('getCell', 'x', x);
    requireCoordinate('getCell', 'y', y);
    const isFront = requireLayer('getCell', layer) === 'foreground';
    return isFront ? this.#grid.cellAt(x, y) : this.#grid.backgroundAt(x, y);
  }

  materialAt(x: number, y: number, layer?: SandLayer): SandMaterial {
    return this.#grid.config.catalog.materials[this.getCell(x, y, layer) & MATERIAL_MASK]!;
  }

  readRegion(options: SandRect & { readonly layer?: SandLayer; readonly out?: Uint32Array }): Uint32Array {
    const rect = requireRect(
      'readRegion',
      requireOptions('readRegion', options, [...RECT_KEYS, 'layer', 'out']),
    );
    const out = requireOutput<Uint32Array>('readRegion', options.out, Uint32Array, rect.width * rect.height);
    return readRegion(this.#grid, rect, requireLayer('readRegion', options.layer), out);
  }

  readSolids(options: SandRect & { readonly out?: Uint8Array }): Uint8Array {
    const rect = requireRect('readSolids', requireOptions('readSolids', options, [...RECT_KEYS, 'out']));
    const out = requireOutput<Uint8Array>('readSolids', options.out, Uint8Array, rect.width * rect.height);
    const blocks = this.#grid.config.catalog.materials.map(({ collision }) => collision === 'solid');
    return readMask(this.#grid, rect, (cell) => blocks[cell & MATERIAL_MASK]! && !(cell & FALLING), out);
  }

  readGround(options: SandRect & { readonly out?: Uint8Array }): Uint8Array {
    const rect = requireRect('readGround', requireOptions('readGround', options, [...RECT_KEYS, 'out']));
    const out = requireOutput<Uint8Array>('readGround', options.out, Uint8Array, rect.width * rect.height);
    return readGround(this.#grid, rect, out);
  }

  temperatureAt(x: number, y: number): number {
    requireCoordinate('temperatureAt', 'x', x);
    requireCoordinate('temperatureAt', 'y', y);
    return degreesOf(heatAt(this.#grid, x, y), this.#grid.config.ambientTemperature);
  }

  readTemperatures(options: SandRect & { readonly out?: Float32Array }): Float32Array {
    const operation = 'readTemperatures';
    const rect = requireRect(operation, requireOptions(operation, options, [...RECT_KEYS, 'out']));
    const out = requireOutput<Float32Array>(operation, options.out, Float32Array, rect.width * rect.height);
    return readTemperatures(this.#grid, rect, out);
  }

  countMaterials(
    options: SandRect & { readonly layer?: SandLayer; readonly particles?: boolean },
  ): Record<string, number> {
    const operation = 'countMaterials';
    const rect = requireRect(
      operation,
      requireOptions(operation, options, [...RECT_KEYS, 'layer', 'particles']),
    );
    const counts = countMaterials(this.#grid, rect, requireLayer(operation, options.layer));
    if (requireBoolean(operation, 'particles', options.particles ?? false)) {
      const { count, x, y, cells } = this.#particles;
      for (let i = 0; i < count; i++) if (contains(rect, x[i]!, y[i]!)) counts[cells[i]! & MATERIAL_MASK]!++;
      this.#grid.forEachHidden((column, row, cell) => {
        const place = clampTo(this.#grid.config.extent, column, row);
        if (contains(rect, place.x, place.y)) counts[cell & MATERIAL_MASK]!++;
      });
    }
    return Object.fromEntries(this.#grid.config.catalog.materials.map(({ id, name }) => [name, counts[id]!]));
  }

  forEachCell(shape: SandShape, visit: SandCellVisitor): void {
    const operation = 'forEachCell';
    requireOptions(operation, shape as SandRect & SandLine, [...RECT_KEYS, 'radius', 'from', 'to']);
    requireFunction(operation, 'visit', visit);
    const grid = this.#grid;
    const { materials } = grid.config.catalog;
    const visitCell = (x: number, y: number): void =>
      visit(
        x,
        y,
        materials[grid.cellAt(x, y) & MATERIAL_MASK]!,
        materials[grid.backgroundAt(x, y) & MATERIAL_MASK]!,
      );
    if ('from' in shape) traceLine(operation, shape, WHOLE_WORLD, visitCell);
    else if ('radius' in shape) traceCircle(operation, shape, WHOLE_WORLD, visitCell);
    else forEachPoint(requireRect(operation, shape), visitCell);
  }

  copy(rect: SandRect): SandBlueprint {
    return copyBlueprint(this.#grid, requireRect('copy', requireOptions('copy', rect, RECT_KEYS)));
  }
}
