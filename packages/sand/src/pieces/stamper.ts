import { BOUNDARY, GROUND_DEPTH, HELD, LOOK_MASK, MATERIAL_MASK, MODE_MASK } from '../cells/bits.js';
import type { SandRect } from '../cells/rect.js';
import { MAX_PARTICLES, type Particles } from '../particles/particles.js';
import type { Grid } from '../storage/grid.js';
import { Window } from '../storage/window.js';
import { Displaced, Displacer } from './displacer.js';
import { isGround } from './ground.js';
import { type Piece, pickCells } from './piece.js';
import type { Pose } from './raster.js';

/** Puts pieces into the grid, takes them out, and finds what has become of their cells there. */
export class Stamper {
  readonly #grid: Grid;
  readonly #particles: Particles;
  readonly #window: Window;
  readonly #displacer: Displacer;
  readonly #displaced = new Displaced();
  /** Where the cells of the piece that is moving were. */
  #lastX = new Int16Array(0);
  #lastY = new Int16Array(0);

  constructor(grid: Grid, particles: Particles) {
    this.#grid = grid;
    this.#particles = particles;
    this.#window = new Window(grid);
    this.#displacer = new Displacer(grid, particles);
  }

  /**
   * A solid in the place of one of its cells is that cell now, as when wood has turned to ember. Anything else means
   * that the cell has gone. Returns whether any has.
   */
  readBack(piece: Piece): boolean {
    const window = this.#window;
    const { header, own, places } = piece;
    const { cells, isHidden } = own;
    const { isSolid } = this.#grid.config.catalog;
    const words = this.#open(piece, piece.boxWith(0));
    const held = HELD;
    let isChanged = false;
    let hasLost = false;
    for (let i = 0; i < cells.length; i++) {
      const at = places[i]!;
      const found = words[at]!;
      if (found === (cells[i]! | held) || isHidden[i]) continue;
      isChanged = true;
      if (header.isObstacle) isHidden[i] = 1;
      else if (isSolid[found & MATERIAL_MASK] && (found & MATERIAL_MASK) !== BOUNDARY) {
        cells[i] = found & LOOK_MASK;
        words[at] = cells[i]! | HELD;
      } else {
        cells[i] = 0;
        hasLost = true;
      }
    }
    if (!isChanged) return false;
    window.commit(piece.boxWith(0));
    if (hasLost) piece.setCells(pickCells(own, (i) => cells[i] !== 0));
    else if (!header.isObstacle) header.version++;
    piece.slot.markChanged();
    return hasLost;
  }

  /** Empties the places of a piece that has just been read back, or with `stays` leaves its cells there for good. */
  release(piece: Piece, stays: boolean): void {
    const { places } = piece;
    const { cells, isHidden } = piece.own;
    const box = piece.boxWith(0);
    const words = this.#open(piece, box);
    for (let i = 0; i < cells.length; i++) if (isHidden[i] === 0) words[places[i]!] = stays ? cells[i]! : 0;
    this.#window.commit(box);
  }

  /** For a piece that has just been read back. `rate` is moves a second, for the speed of splashes. */
  move(piece: Piece, pose: Pose, rate: number): void {
    const { header, raster, count } = piece;
    this.release(piece, false);
    piece.own.isHidden.fill(1);
    piece.slot.markChanged();
    if (this.#lastX.length < count)
      [this.#lastX, this.#lastY] = [new Int16Array(count), new Int16Array(count)];
    this.#lastX.set(raster.x);
    this.#lastY.set(raster.y);
    const last = header.pose;
    if (pose.angle !== last.angle) raster.turnTo(pose.angle);
    header.pose = pose;
    piece.immersion = undefined;
    piece.placesAt = -1;
    this.#stamp(piece);
    this.#displacer.place(piece, this.#displaced, { origin: last, x: this.#lastX, y: this.#lastY }, rate);
  }

  /** Gives its hidden cells their places, where those have come free. */
  reveal(piece: Piece): void {
    if (!piece.own.isHidden.includes(1)) return;
    this.#stamp(piece);
    this.#displacer.place(
      piece,
      this.#displaced,
      { origin: piece.header.pose, x: piece.raster.x, y: piece.raster.y },
      0,
    );
  }

  /** Loads the cells of a rectangle that holds the piece, and brings its `places` up to date. */
  #open(piece: Piece, rect: SandRect): Int32Array {
    const { raster, header } = piece;
    this.#window.open(rect);
    if (piece.placesAt !== this.#grid.releases)
      this.#window.locateAll(header.pose.x, header.pose.y, raster.x, raster.y, piece.places);
    piece.placesAt = this.#grid.releases;
    return this.#window.words;
  }

  #stamp(piece: Piece): void {
    const grid = this.#grid;
    const { places, raster, header } = piece;
    const { cells, isHidden } = piece.own;
    const { isSolid, isPowder } = grid.config.catalog;
    const box = piece.boxWith(0);
    // With the rows that `isGround` reads, so that it loads nothing.
    const words = this.#open(piece, {
      x: box.x,
      y: box.y,
      width: box.width,
      height: box.height + GROUND_DEPTH,
    });
    const displaced = this.#displaced;
    displaced.clear(cells.length);
    // Whatever finds no room becomes a particle.
    const room = MAX_PARTICLES - this.#particles.count;
    const held = HELD;
    let shown = 0;
    for (let index = 0; index < cells.length; index++) {
      if (isHidden[index] === 0) continue;
      const at = places[index]!;
      const cell = words[at]!;
      if (cell !== 0) {
        if (isSolid[cell & MATERIAL_MASK] || displaced.count === room) continue;
        const isResting = !(cell & MODE_MASK) && isPowder[cell & MATERIAL_MASK];
        if (isResting && isGround(grid, header.pose.x + raster.x[index]!, header.pose.y + raster.y[index]!))
          continue;
        displaced.indexes[displaced.count] = index;
        displaced.cells[displaced.count++] = cell;
      }
      words[at] = cells[index]! | held;
      isHidden[index] = 0;
      shown++;
    }
    if (shown === 0) return;
    this.#window.commit(box);
    piece.slot.markChanged();
  }
}
