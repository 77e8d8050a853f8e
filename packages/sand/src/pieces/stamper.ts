import { BOUNDARY, HELD, LOOK_MASK, MATERIAL_MASK, MODE_MASK } from '../cells/bits.js';
import { MAX_PARTICLES, type Particles } from '../particles/particles.js';
import type { Grid } from '../storage/grid.js';
import { Window } from '../storage/window.js';
import { type Displaced, Displacer } from './displacer.js';
import { GROUND_DEPTH, isGround } from './ground.js';
import { type Piece, pickCells } from './piece.js';
import type { Pose } from './raster.js';

/** Puts pieces into the grid, takes them out, and finds what has become of their cells there. */
export class Stamper {
  readonly #grid: Grid;
  readonly #particles: Particles;
  readonly #window: Window;
  readonly #displacer: Displacer;
  /** Where the cells of the piece that is moving were. */
  #lastX = new Int32Array(0);
  #lastY = new Int32Array(0);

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
    const { header, raster, own } = piece;
    const { cells, isHidden } = own;
    const { x: xs, y: ys } = raster;
    const { x, y } = header.pose;
    const { isSolid } = this.#grid.config.catalog;
    window.open(piece.boxWith(0));
    const { words } = window;
    let [isChanged, hasLost] = [false, false];
    for (let i = 0; i < cells.length; i++) {
      if (isHidden[i]) continue;
      const at = window.indexOf(x + xs[i]!, y + ys[i]!);
      const found = words[at]!;
      if (found === (cells[i]! | HELD)) continue;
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
    const window = this.#window;
    const { cells, isHidden } = piece.own;
    const { x: xs, y: ys } = piece.raster;
    const { x, y } = piece.header.pose;
    const box = piece.boxWith(0);
    window.open(box);
    const { words } = window;
    for (let i = 0; i < cells.length; i++) {
      if (!isHidden[i]) words[window.indexOf(x + xs[i]!, y + ys[i]!)] = stays ? cells[i]! : 0;
    }
    window.commit(box);
  }

  /** For a piece that has just been read back. `rate` is moves a second, for the speed of splashes. */
  move(piece: Piece, pose: Pose, rate: number): void {
    const { header, raster, count } = piece;
    this.release(piece, false);
    piece.own.isHidden.fill(1);
    piece.slot.markChanged();
    if (this.#lastX.length < count)
      [this.#lastX, this.#lastY] = [new Int32Array(count), new Int32Array(count)];
    this.#lastX.set(raster.x);
    this.#lastY.set(raster.y);
    const last = header.pose;
    if (pose.angle !== last.angle) raster.turnTo(pose.angle);
    header.pose = pose;
    piece.immersion = undefined;
    const displaced = this.#stamp(piece);
    const wake = { origin: last, x: this.#lastX, y: this.#lastY };
    if (displaced.length > 0) this.#displacer.place(piece, displaced, wake, rate);
  }

  /** Gives its hidden cells their places, where those have come free. */
  reveal(piece: Piece): void {
    if (!piece.own.isHidden.includes(1)) return;
    const displaced = this.#stamp(piece);
    const wake = { origin: piece.header.pose, x: piece.raster.x, y: piece.raster.y };
    if (displaced.length > 0) this.#displacer.place(piece, displaced, wake, 0);
  }

  #stamp(piece: Piece): Displaced[] {
    const [grid, window] = [this.#grid, this.#window];
    const { cells, isHidden } = piece.own;
    const { x: xs, y: ys } = piece.raster;
    const { x, y } = piece.header.pose;
    const { isSolid, isPowder } = grid.config.catalog;
    const box = piece.boxWith(0);
    // With the rows that `isGround` reads, so that it loads nothing.
    window.open({ ...box, height: box.height + GROUND_DEPTH });
    const { words } = window;
    const displaced: Displaced[] = [];
    // Whatever finds no room becomes a particle.
    const room = MAX_PARTICLES - this.#particles.count;
    let isChanged = false;
    for (let index = 0; index < cells.length; index++) {
      if (!isHidden[index]) continue;
      const at = window.indexOf(x + xs[index]!, y + ys[index]!);
      const cell = words[at]! | 0;
      if (cell !== 0) {
        if (isSolid[cell & MATERIAL_MASK] || displaced.length === room) continue;
        const isResting = isPowder[cell & MATERIAL_MASK] && !(cell & MODE_MASK);
        if (isResting && isGround(grid, x + xs[index]!, y + ys[index]!)) continue;
        displaced.push({ index, cell });
      }
      words[at] = cells[index]! | HELD;
      isHidden[index] = 0;
      isChanged = true;
    }
    if (!isChanged) return displaced;
    window.commit(box);
    piece.slot.markChanged();
    return displaced;
  }
}
