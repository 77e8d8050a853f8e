import type { EngineCore } from '@orrery/runtime/engine';
import type { SandPoint, SandRect } from '../cells/rect.js';
import type { Grid } from '../storage/grid.js';
import { latestRevision } from '../storage/regions.js';
import { Window } from '../storage/window.js';
import { IMMERSION_MARGIN, measureImmersion } from './immersion.js';
import type { SandPieceOptions } from './options.js';
import type { Piece, SandImmersion, SandPieceId } from './piece.js';
import type { Pieces } from './pieces.js';
import { cornerOf } from './raster.js';

/** A piece as it was when it was asked for. `x` and `y` are the origin of its frame. */
export interface SandPiece extends SandPoint {
  readonly id: SandPieceId;
  /** Radians, clockwise. */
  readonly angle: number;
  /** The cells of the world that it spans. */
  readonly box: SandRect;
  readonly cellCount: number;
  /** Rises whenever it loses a cell, or one changes. */
  readonly version: number;
  /** The piece that it broke from, whose frame it keeps. */
  readonly parentId: SandPieceId | undefined;
  readonly isObstacle: boolean;
  readonly rejoins: boolean;
  /** As it was created with. */
  readonly velocity: SandPoint;
  readonly spin: number;
}

export interface SandPieceMove extends SandPoint {
  readonly id: SandPieceId;
  readonly angle: number;
}

export interface SandLooseSearch {
  /** The cells that it may visit. It finishes a chunk that it has begun, and later calls go without. Default 4,096. */
  readonly budget?: number | undefined;
  /** A larger group stays where it is. Default and limit 16,384. */
  readonly maxCells?: number | undefined;
  /** It waits while the world has this many pieces. Default 1,024. */
  readonly maxPieces?: number | undefined;
}

function describe(piece: Piece): SandPiece {
  const { id, pose, version, parentId, isObstacle, rejoins, velocity, spin } = piece.header;
  const corner = cornerOf(pose.angle);
  return {
    id,
    x: pose.x + corner.x,
    y: pose.y + corner.y,
    angle: pose.angle,
    box: piece.boxWith(0),
    cellCount: piece.count,
    version,
    parentId: (parentId || undefined) as SandPieceId | undefined,
    isObstacle,
    rejoins,
    velocity: { ...velocity },
    spin,
  };
}

/**
 * Pieces are groups of solid cells that move and turn as one. Their cells stand in the grid, so they burn, dissolve and
 * can be dug like any others. The world never moves a piece itself: `@orrery/couplings/physics-sand` makes rigid bodies
 * of them. What has happened to a piece's cells shows here after the next `move`.
 */
export class SandPieces {
  readonly #core: EngineCore;
  readonly #grid: Grid;
  readonly #pieces: Pieces;
  readonly #window: Window;

  /** @internal */
  constructor(core: EngineCore, grid: Grid, pieces: Pieces) {
    this.#core = core;
    this.#grid = grid;
    this.#pieces = pieces;
    this.#window = new Window(grid);
  }

  has(id: SandPieceId): boolean {
    return this.#pieces.byId.has(id);
  }

  get(id: SandPieceId): SandPiece | undefined {
    const piece = this.#pieces.byId.get(id);
    return piece && describe(piece);
  }

  /** Oldest first. */
  list(): SandPiece[] {
    return Array.from(this.#pieces.byId.values(), describe);
  }

  /** A copy of its packed cells in reading order, with their places in its own frame. */
  readCells(id: SandPieceId): { x: Int16Array; y: Int16Array; cells: Uint32Array } {
    const { x, y, cells } = this.#pieces.require('readCells', id).own;
    return { x: x.slice(), y: y.slice(), cells: cells.slice() };
  }

  measureImmersion(id: SandPieceId): SandImmersion {
    const grid = this.#grid;
    const piece = this.#pieces.require('measureImmersion', id);
    grid.generator.requireIdle('measureImmersion');
    const known = piece.immersion;
    if (known && latestRevision(grid, piece.boxWith(IMMERSION_MARGIN)) <= known.at) return known.value;
    const immersion = Object.freeze(measureImmersion(grid, this.#window, piece));
    piece.immersion = { at: grid.revision, value: immersion };
    return immersion;
  }

  /** It pushes aside the loose cells where it appears. Its cells that meet ground stay hidden until they have room. */
  create(options: SandPieceOptions): SandPieceId {
    return this.#core.run('createPiece', options);
  }

  /**
   * Takes in what has happened to every piece's cells, splits those that are cut through, and then moves the listed
   * ones to the nearest cells. `seconds` is the time that the moves took, and sets how high they splash.
   */
  move(moves: readonly SandPieceMove[], seconds?: number): void {
    this.#core.run('movePieces', { moves, seconds });
  }

  /** Makes pieces of the solids that nothing holds up. The first call begins to keep track of where to look. */
  cutLoose(search: SandLooseSearch = {}): void {
    this.#core.run('cutLoosePieces', search);
  }

  /** Makes its cells part of the grid, if something would hold them up there. Returns whether it has. */
  rejoin(id: SandPieceId): boolean {
    return this.#core.run('rejoinPiece', { id });
  }

  /** Removes it with its cells. */
  destroy(id: SandPieceId): void {
    this.#core.run('destroyPiece', { id });
  }
}
