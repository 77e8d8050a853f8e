import { Random } from '@orrery/maths';
import {
  OrreryError,
  requireBoolean,
  requireInteger,
  requireNumber,
  requireOptions,
} from '@orrery/runtime/engine';
import type { SandBlast } from '../blasts/blasts.js';
import { findExposed } from '../blasts/cover.js';
import { BOUNDARY, MATERIAL_MASK } from '../cells/bits.js';
import {
  contains,
  forEachPoint,
  intersect,
  RECT_KEYS,
  requireRect,
  type SandPoint,
  type SandRect,
} from '../cells/rect.js';
import type { Config } from '../config.js';
import { heatOf } from '../heat/units.js';
import { requireTemperature } from '../materials/material.js';
import { MAX_SPEED, type Particles } from '../particles/particles.js';
import type { Grid } from '../storage/grid.js';
import { resolveBlueprint, type SandBlueprint } from './blueprint.js';
import { BRUSH_KEYS, Brush, type SandBrush } from './brush.js';
import { Reader, type SandReader } from './reader.js';
import { requirePoint, type SandCircle, type SandLine, traceCircle, traceLine } from './shapes.js';
import type { Writer } from './writer.js';

export interface SandFloodFill extends SandPoint, Omit<SandBrush, 'replace'> {
  /** The fill goes no further than this from its start, along either axis. Default 256. */
  readonly reach?: number | undefined;
}

export interface SandExplosion extends SandCircle {
  /** Materials whose `hardness` is greater stay, and shield what is behind them. Default 10. */
  readonly power?: number | undefined;
  /** The share of the solids that it breaks which leave their `debris`. The rest is the cavity. Default 0.35. */
  readonly rubble?: number | undefined;
  /** Of what it throws and pushes, in cells/s. Default 200. */
  readonly speed?: number | undefined;
  /** A material, such as fire, for half of the cells that it clears. */
  readonly fill?: string | undefined;
}

export interface SandHeating extends SandCircle {
  /** °C. */
  readonly temperature: number;
}

export interface SandPaste extends SandPoint {
  readonly blueprint: SandBlueprint;
  /** Whether the blueprint's empty cells erase. Default false. */
  readonly clears?: boolean | undefined;
  readonly flipX?: boolean | undefined;
}

export interface SandNewParticle extends SandPoint {
  readonly material: string;
  /** Cells/s. */
  readonly velocity?: SandPoint | undefined;
}

export interface SandThrow extends SandRect {
  /** Cells/s. */
  readonly velocity: SandPoint;
  /** Each particle gets up to this much more, at random along both axes. Default 0. */
  readonly scatter?: number | undefined;
  /** Materials or `#tags`. Default: powders and liquids. */
  readonly only?: string | readonly string[] | undefined;
  /** In reading order. Only cells where it is not 0 are thrown. */
  readonly mask?: ArrayLike<number> | undefined;
}

/** The built-in edits. Each returns the number of cells that it changed. What lies out of bounds is left out. */
export interface SandPainter {
  setCell(options: SandPoint & SandBrush): number;
  fillRect(options: SandRect & SandBrush): number;
  fillCircle(options: SandCircle & SandBrush): number;
  /** Even the thinnest line holds water. */
  drawLine(options: SandLine & SandBrush): number;
  /** Fills the cells of one material that are joined by their sides. */
  floodFill(options: SandFloodFill): number;
  /** Clears a circle. Powders, liquids and debris fly out as particles, and bodies within twice the radius are pushed. */
  explode(options: SandExplosion): number;
  /** Heats or cools a circle, which then fades back to the ambient temperature. */
  setTemperature(options: SandHeating): number;
  paste(options: SandPaste): number;
  /**
   * A new cell in free flight. On its way up it passes through liquids and powders, so that a splash gets out. It
   * rejoins the grid in the nearest empty cell when it comes down on anything but gas. With no room nearby it works
   * its way up, and from a sealed, full room it goes to the nearest empty cell outside.
   */
  addParticle(options: SandNewParticle): number;
  /** Lifts cells out of the grid as particles. None is created or lost. */
  throwCells(options: SandThrow): number;
}

/** What an edit of your own works with. It is valid only while that edit runs. */
export interface SandEditor extends SandReader, SandPainter {
  /** The grid's own random numbers, for `Random` from `@orrery/maths`. They are part of the state. */
  readonly random: Random;
  readonly tickCount: number;
}

export const PAINTER_METHODS: readonly (keyof SandPainter)[] = [
  'setCell',
  'fillRect',
  'fillCircle',
  'drawLine',
  'floodFill',
  'explode',
  'setTemperature',
  'paste',
  'addParticle',
  'throwCells',
];

export function requireVelocity(operation: string, velocity: SandPoint): SandPoint {
  return {
    x: requireNumber(operation, 'velocity.x', velocity?.x, -MAX_SPEED, MAX_SPEED),
    y: requireNumber(operation, 'velocity.y', velocity.y, -MAX_SPEED, MAX_SPEED),
  };
}

interface EditorOptions {
  readonly config: Config;
  /** Cells outside it are left out. */
  readonly clip: SandRect;
  readonly random: Random;
  /** A scheduled edit has no caller to refuse, so without room for a particle it leaves that cell alone. */
  readonly isScheduled: boolean;
}

export class Editor extends Reader implements SandEditor {
  readonly random: Random;
  /** They push bodies once the edit has succeeded. */
  readonly blasts: Omit<SandBlast, 'serial' | 'tick'>[] = [];
  readonly #grid: Grid;
  readonly #particles: Particles;
  readonly #openWriter: Writer;
  readonly #options: EditorOptions;
  #isClosed = false;

  constructor(grid: Grid, particles: Particles, writer: Writer, options: EditorOptions) {
    super(grid, particles);
    this.#grid = grid;
    this.#particles = particles;
    this.#openWriter = writer;
    this.#options = options;
    this.random = options.random;
  }

  get tickCount(): number {
    return this.#grid.tickCount;
  }

  close(): void {
    this.#isClosed = true;
  }

  setCell(options: SandPoint & SandBrush): number {
    const { x, y } = requirePoint(
      'setCell',
      '',
      requireOptions('setCell', options, ['x', 'y', ...BRUSH_KEYS]),
    );
    return this.#paint('setCell', options, (clip, visit) => contains(clip, x, y) && visit(x, y));
  }

  fillRect(options: SandRect & SandBrush): number {
    const rect = requireRect('fillRect', requireOptions('fillRect', options, [...RECT_KEYS, ...BRUSH_KEYS]));
    return this.#paint('fillRect', options, (clip, visit) => forEachPoint(intersect(rect, clip), visit));
  }

  fillCircle(options: SandCircle & SandBrush): number {
    requireOptions('fillCircle', options, ['x', 'y', 'radius', ...BRUSH_KEYS]);
    return this.#paint('fillCircle', options, (clip, visit) =>
      traceCircle('fillCircle', options, clip, visit),
    );
  }

  drawLine(options: SandLine & SandBrush): number {
    requireOptions('drawLine', options, ['from', 'to', 'radius', ...BRUSH_KEYS]);
    return this.#paint('drawLine', options, (clip, visit) => traceLine('drawLine', options, clip, visit));
  }

  floodFill(options: SandFloodFill): number {
    requireOptions('floodFill', options, ['x', 'y', 'reach', 'material', 'color', 'layer']);
    const start = requirePoint('floodFill', '', options);
    const reach = requireInteger('floodFill', 'reach', options.reach ?? 256, 0, 2047);
    const side = 2 * reach + 1;
    return this.#paint('floodFill', options, (clip, visit) => {
      const window = intersect({ x: start.x - reach, y: start.y - reach, width: side, height: side }, clip);
      if (!contains(window, start.x, start.y)) return;
      const target = this.getCell(start.x, start.y, options.layer) & MATERIAL_MASK;
      const seen = new Uint8Array(window.width * window.height);
      const pending = [start.x, start.y];
      while (pending.length > 0) {
        const y = pending.pop()!;
        const x = pending.pop()!;
        const index = (y - window.y) * window.width + x - window.x;
        if (!contains(window, x, y) || seen[index]) continue;
        seen[index] = 1;
        if ((this.getCell(x, y, options.layer) & MATERIAL_MASK) !== target) continue;
        visit(x, y);
        pending.push(x, y - 1, x, y + 1, x - 1, y, x + 1, y);
      }
    });
  }

  explode(options: SandExplosion): number {
    const operation = 'explode';
    requireOptions(operation, options, ['x', 'y', 'radius', 'power', 'rubble', 'speed', 'fill']);
    const power = requireNumber(operation, 'power', options.power ?? 10, 0);
    const rubble = requireNumber(operation, 'rubble', options.rubble ?? 0.35, 0, 1);
    const speed = requireNumber(operation, 'speed', options.speed ?? 200, 0, MAX_SPEED / 2);
    const writer = this.#writer(operation);
    const { catalog } = this.#options.config;
    const fill = catalog.placeable(operation, options.fill ?? 'empty');
    let changed = 0;
    let isExposed: ((x: number, y: number) => boolean) | undefined;
    traceCircle(operation, options, this.#options.clip, (x, y) => {
      isExposed ??= findExposed(this.#grid, options, power);
      if (!isExposed(x, y)) return;
      const cell = this.#grid.cellAt(x, y);
      const { kind, debris } = catalog.materials[cell & MATERIAL_MASK]!;
      let thrown = kind === 'powder' || kind === 'liquid' ? cell : 0;
      if (debris !== undefined && (kind !== 'solid' || Random.chance(this.random, rubble)))
        thrown = this.#createCell(catalog.find(debris)!.id, x, y);
      if (thrown) {
        if (this.#cannotThrow) return;
        // Outwards, and upwards too, or the lower half would only be driven into the ground.
        const dx = x - options.x + Random.float(this.random, -0.5, 0.5);
        const dy = y - options.y + Random.float(this.random, -0.5, 0.5);
        const distance = Math.sqrt(dx * dx + dy * dy) || 1;
        const own = speed * Random.float(this.random, 0.4, 1);
        this.#particles.add(
          operation,
          x + 0.5,
          y + 0.5,
          (own * dx) / distance,
          own * ((0.6 * dy) / distance - 0.8),
          thrown,
        );
      }
      const isFilled = fill !== 0 && Random.chance(this.random, 0.5);
      changed += Number(writer.write(x, y, isFilled ? this.#createCell(fill, x, y) : 0));
    });
    this.blasts.push({ x: options.x, y: options.y, radius: options.radius, speed });
    return changed;
  }

  setTemperature(options: SandHeating): number {
    const operation = 'setTemperature';
    requireOptions(operation, options, ['x', 'y', 'radius', 'temperature']);
    const degrees = requireTemperature(operation, 'temperature', options.temperature);
    const heat = heatOf(degrees, this.#options.config.ambientTemperature);
    const writer = this.#writer(operation);
    let changed = 0;
    traceCircle(operation, options, this.#options.clip, (x, y) => {
      changed += Number(writer.writeHeat(x, y, heat));
    });
    return changed;
  }

  paste(options: SandPaste): number {
    requireOptions('paste', options, ['x', 'y', 'blueprint', 'clears', 'flipX']);
    const corner = requirePoint('paste', '', options);
    const clears = requireBoolean('paste', 'clears', options.clears ?? false);
    const flipX = requireBoolean('paste', 'flipX', options.flipX ?? false);
    const { width, height, cells, background } = resolveBlueprint(
      'paste',
      options.blueprint,
      this.#options.config.catalog,
    );
    const writer = this.#writer('paste');
    let changed = 0;
    forEachPoint({ x: 0, y: 0, width, height }, (column, row) => {
      const index = row * width + (flipX ? width - 1 - column : column);
      const [x, y, front, back] = [
        corner.x + column,
        corner.y + row,
        cells[index]!,
        background?.[index] ?? 0,
      ];
      if (!contains(this.#options.clip, x, y)) return;
      if (front || clears) changed += Number(writer.write(x, y, front));
      if (back || clears) changed += Number(writer.write(x, y, back, 'background'));
    });
    return changed;
  }

  addParticle(options: SandNewParticle): number {
    const operation = 'addParticle';
    requireOptions(operation, options, ['x', 'y', 'material', 'velocity']);
    this.#writer(operation);
    const { catalog } = this.#options.config;
    const x = requireNumber(operation, 'x', options.x);
    const y = requireNumber(operation, 'y', options.y);
    const velocity = requireVelocity(operation, options.velocity ?? { x: 0, y: 0 });
    const material = catalog.placeable(operation, options.material);
    if (material === 0 || !contains(this.#options.clip, x, y) || this.#cannotThrow) return 0;
    const cell = this.#createCell(material, Math.floor(x) + this.#particles.count, Math.floor(y));
    this.#particles.add(operation, x, y, velocity.x, velocity.y, cell);
    return 1;
  }

  throwCells(options: SandThrow): number {
    const operation = 'throwCells';
    requireOptions(operation, options, [...RECT_KEYS, 'velocity', 'scatter', 'only', 'mask']);
    const rect = requireRect(operation, options);
    const velocity = requireVelocity(operation, options.velocity);
    const scatter = requireNumber(operation, 'scatter', options.scatter ?? 0, 0, MAX_SPEED);
    const { mask } = options;
    const area = rect.width * rect.height;
    if (mask !== undefined) requireInteger(operation, 'mask.length', mask?.length, area);
    const { catalog } = this.#options.config;
    const isChosen = catalog.maskOf(operation, options.only ?? ['#powder', '#liquid']);
    const writer = this.#writer(operation);
    let thrown = 0;
    forEachPoint(intersect(rect, this.#options.clip), (x, y) => {
      if (mask && !mask[(y - rect.y) * rect.width + x - rect.x]) return;
      const cell = this.#grid.cellAt(x, y);
      if ((cell & MATERIAL_MASK) <= BOUNDARY || !isChosen[cell & MATERIAL_MASK] || this.#cannotThrow) return;
      const velocityX = velocity.x + (scatter && Random.float(this.random, -scatter, scatter));
      const velocityY = velocity.y + (scatter && Random.float(this.random, -scatter, scatter));
      this.#particles.add(operation, x + 0.5, y + 0.5, velocityX, velocityY, cell);
      writer.write(x, y, 0);
      thrown++;
    });
    return thrown;
  }

  get #cannotThrow(): boolean {
    return this.#options.isScheduled && this.#particles.isFull;
  }

  #writer(operation: string): Writer {
    if (!this.#isClosed) return this.#openWriter;
    throw new OrreryError(
      'stale-handle',
      operation,
      'the edit that was given this editor has ended. Use the world.',
    );
  }

  #createCell(material: number, x: number, y: number): number {
    const { machine, config, tickCount } = this.#grid;
    return machine.createCell(material, x, y, config.seedAt(tickCount));
  }

  #paint(
    operation: string,
    options: SandBrush,
    trace: (clip: SandRect, visit: (x: number, y: number) => void) => unknown,
  ): number {
    const { machine, tickCount } = this.#grid;
    const { config, clip } = this.#options;
    const writer = this.#writer(operation);
    const brush = new Brush(operation, options, machine, config.catalog, config.seedAt(tickCount));
    let changed = 0;
    trace(clip, (x, y) => {
      if (writer.write(x, y, brush.paint(writer.read(x, y, brush.layer), x, y), brush.layer)) changed++;
    });
    return changed;
  }
}
