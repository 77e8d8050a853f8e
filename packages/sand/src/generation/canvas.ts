import { OrreryError, requireInteger, requireOptions } from '@orrery/runtime/engine';
import { BOUNDARY, CHUNK_CELLS, CHUNK_SIZE, MATERIAL_MASK } from '../cells/bits.js';
import {
  contains,
  forEachPoint,
  indexOf,
  intersect,
  RECT_KEYS,
  requireRect,
  type SandLayer,
  type SandRect,
} from '../cells/rect.js';
import type { Config } from '../config.js';
import { BRUSH_KEYS, Brush, requireLayer, type SandBrush } from '../edits/brush.js';
import { type SandCircle, type SandLine, traceCircle, traceLine } from '../edits/shapes.js';
import type { Machine } from '../stepping/machine.js';

/** One chunk being generated. Coordinates are the world's, and whatever falls outside the chunk is left out. */
export interface SandCanvas extends SandRect {
  /** The world's. */
  readonly seed: number;
  /** The material that earlier passes have put in a cell of this chunk. */
  get(x: number, y: number, layer?: SandLayer): string;
  /** `color` indexes the material's palette. */
  set(x: number, y: number, material: string, layer?: SandLayer, color?: number): void;
  fillRect(options: SandRect & SandBrush): void;
  fillCircle(options: SandCircle & SandBrush): void;
  drawLine(options: SandLine & SandBrush): void;
}

/** A fraction would wrap round to the far side of a chunk. */
function requireCell(operation: string, x: number, y: number): void {
  if (Number.isInteger(x) && Number.isInteger(y)) return;
  requireInteger(operation, 'x', x);
  requireInteger(operation, 'y', y);
}

export class Canvas implements SandCanvas {
  readonly x: number;
  readonly y: number;
  readonly width: number = CHUNK_SIZE;
  readonly height: number = CHUNK_SIZE;
  readonly seed: number;
  readonly #machine: Machine;
  readonly #config: Config;
  readonly #clip: SandRect;
  readonly #cells = new Uint32Array(CHUNK_CELLS);
  #background: Uint32Array | undefined;
  #lastName = 'empty';
  #lastId = 0;

  constructor(machine: Machine, config: Config, chunkX: number, chunkY: number) {
    this.x = chunkX * CHUNK_SIZE;
    this.y = chunkY * CHUNK_SIZE;
    this.seed = config.seed;
    this.#machine = machine;
    this.#config = config;
    this.#clip = intersect(this, config.extent);
    if (this.#clip.width * this.#clip.height === CHUNK_CELLS) return;
    this.#cells.fill(BOUNDARY);
    forEachPoint(this.#clip, (x, y) => {
      this.#cells[indexOf(x, y)] = 0;
    });
  }

  get(x: number, y: number, layer?: SandLayer): string {
    requireCell('canvas.get', x, y);
    if (!contains(this, x, y)) {
      const problem = `(${x}, ${y}) is outside the chunk at (${this.x}, ${this.y}). A pass can read only its own chunk.`;
      throw new OrreryError('out-of-range', 'canvas.get', problem);
    }
    return this.#config.catalog.materials[this.#layer(layer)[indexOf(x, y)]! & MATERIAL_MASK]!.name;
  }

  set(x: number, y: number, material: string, layer?: SandLayer, color?: number): void {
    requireCell('canvas.set', x, y);
    const { catalog, seedWord } = this.#config;
    if (material !== this.#lastName) {
      this.#lastId = catalog.placeable('canvas.set', material);
      this.#lastName = material;
    }
    if (!contains(this.#clip, x, y)) return;
    let cell = this.#machine.createCell(this.#lastId, x, y, seedWord);
    if (color !== undefined) {
      const last = catalog.materials[this.#lastId]!.palette.length - 1;
      cell = Brush.recolor(cell, requireInteger('canvas.set', 'color', color, 0, last));
    }
    this.#layer(layer)[indexOf(x, y)] = cell;
  }

  fillRect(options: SandRect & SandBrush): void {
    requireOptions('fillRect', options, [...RECT_KEYS, ...BRUSH_KEYS]);
    const rect = requireRect('fillRect', options, Infinity);
    forEachPoint(intersect(rect, this.#clip), this.#painter('fillRect', options));
  }

  fillCircle(options: SandCircle & SandBrush): void {
    requireOptions('fillCircle', options, ['x', 'y', 'radius', ...BRUSH_KEYS]);
    traceCircle('fillCircle', options, this.#clip, this.#painter('fillCircle', options));
  }

  drawLine(options: SandLine & SandBrush): void {
    requireOptions('drawLine', options, ['from', 'to', 'radius', ...BRUSH_KEYS]);
    traceLine('drawLine', options, this.#clip, this.#painter('drawLine', options));
  }

  finish(): { cells: Uint32Array; background: Uint32Array | undefined } {
    const hasBackground = this.#background?.some((cell) => cell !== 0);
    return { cells: this.#cells, background: hasBackground ? this.#background : undefined };
  }

  #layer(layer: SandLayer | undefined): Uint32Array {
    if (requireLayer('canvas', layer) === 'foreground') return this.#cells;
    this.#background ??= new Uint32Array(CHUNK_CELLS);
    return this.#background;
  }

  #painter(operation: string, options: SandBrush): (x: number, y: number) => void {
    const brush = new Brush(operation, options, this.#machine, this.#config.catalog, this.#config.seedWord);
    const cells = this.#layer(brush.layer);
    return (x, y) => {
      cells[indexOf(x, y)] = brush.paint(cells[indexOf(x, y)]!, x, y);
    };
  }
}
