import { Random } from '@orrery/maths';
import { FALLING, HELD, LOOK_MASK, MATERIAL_MASK, MOVED } from '../cells/bits.js';
import type { SandPoint } from '../cells/rect.js';
import type { Particles } from '../particles/particles.js';
import type { Grid } from '../storage/grid.js';
import { Window } from '../storage/window.js';
import type { Piece } from './piece.js';

/** Loose cells, and for each the index of the piece's cell that has taken its place. */
export class Displaced {
  count: number = 0;
  cells: Int32Array = new Int32Array(0);
  indexes: Int32Array = new Int32Array(0);

  clear(capacity: number): void {
    this.count = 0;
    if (this.cells.length < capacity)
      [this.cells, this.indexes] = [new Int32Array(capacity), new Int32Array(capacity)];
  }
}

/** Where each of a piece's cells was before it moved, relative to `origin`. */
interface Wake {
  readonly origin: SandPoint;
  readonly x: Int16Array;
  readonly y: Int16Array;
}

/** A cell is pushed at most this far beyond the piece's box. */
const MARGIN = 3;
const MAX_CLIMB = 512;
/** Cells/s. A faster piece splashes. */
const SPLASH_SPEED = 50;
const SIDES = [0, -1, 1, 0, -1, 0, 0, 1];

/** Finds room for the cells that a piece moves into. None passes through a solid, so a boat stays dry. */
export class Displacer {
  readonly #grid: Grid;
  readonly #particles: Particles;
  readonly #window: Window;

  constructor(grid: Grid, particles: Particles) {
    this.#grid = grid;
    this.#particles = particles;
    this.#window = new Window(grid);
  }

  /** `rate` is moves a second. */
  place(piece: Piece, displaced: Displaced, wake: Wake, rate: number): void {
    if (displaced.count === 0) return;
    const box = piece.boxWith(MARGIN);
    if ([1, 2, 3].every((quarter) => this.#isLiquid(box.x + ((quarter * box.width) >> 2), box.y)))
      this.#fillWake(piece, displaced, wake);
    const { raster } = piece;
    const { x, y } = piece.header.pose;
    const crowded: (SandPoint & { cell: number; speed: number })[] = [];
    this.#window.open(box);
    const exit = { x: 0, y: 0 };
    for (let i = 0; i < displaced.count; i++) {
      const index = displaced.indexes[i]!;
      const cell = displaced.cells[i]!;
      exit.x = x + raster.x[index]!;
      exit.y = y + raster.y[index]!;
      const dx = exit.x - wake.origin.x - wake.x[index]!;
      const dy = exit.y - wake.origin.y - wake.y[index]!;
      if (this.#pushAhead(piece, exit, dx, dx === 0 && dy === 0 ? -1 : dy, cell & ~MOVED)) continue;
      crowded.push({
        x: exit.x,
        y: exit.y,
        cell: cell & LOOK_MASK,
        speed: rate * Math.max(Math.abs(dx), dy),
      });
    }
    this.#window.commit(box);
    const lastOnSide: (SandPoint | undefined)[] = [];
    for (const from of crowded) {
      const { cell, speed } = from;
      const side = 2 * from.x < 2 * box.x + box.width ? -1 : 1;
      const last = lastOnSide[side + 1];
      const room = (last && this.#nextAlongSurface(last, side)) ?? this.#climb(from, side);
      if (room && speed > SPLASH_SPEED && this.#splash(room, side, speed, cell)) continue;
      if (room) this.#grid.put(room.x, room.y, cell);
      else this.#particles.drop('movePieces', from, cell);
      lastOnSide[side + 1] = room;
    }
  }

  #isLiquid(x: number, y: number): boolean {
    const cell = this.#grid.cellAt(x, y);
    return this.#grid.config.catalog.isLiquid[cell & MATERIAL_MASK] === 1 && !(cell & FALLING);
  }

  /** Under the surface, liquid goes round the piece into the places that it has left, from the outside in. */
  #fillWake(piece: Piece, displaced: Displaced, { origin, x: xs, y: ys }: Wake): void {
    const grid = this.#grid;
    for (let before = -1; displaced.count !== before; ) {
      before = displaced.count;
      for (let i = 0; i < piece.count && displaced.count > 0; i++) {
        const x = origin.x + xs[i]!;
        const y = origin.y + ys[i]!;
        if (grid.cellAt(x, y) !== 0) continue;
        if (
          this.#isLiquid(x, y - 1) ||
          this.#isLiquid(x - 1, y) ||
          this.#isLiquid(x + 1, y) ||
          this.#isLiquid(x, y + 1)
        )
          grid.put(x, y, displaced.cells[--displaced.count]! & LOOK_MASK);
      }
    }
  }

  /** Moves `at` out of the piece along (dx, dy), and puts the cell in any gap there. Returns whether it found one. */
  #pushAhead(piece: Piece, at: { x: number; y: number }, dx: number, dy: number, cell: number): boolean {
    const window = this.#window;
    const { words } = window;
    const { isSolid } = this.#grid.config.catalog;
    const { raster, header } = piece;
    const stepX = 2 * Math.abs(dx) >= Math.abs(dy) ? Math.sign(dx) : 0;
    const stepY = 2 * Math.abs(dy) >= Math.abs(dx) ? Math.sign(dy) : 0;
    for (let isOut = false; ; ) {
      const x = at.x + stepX;
      const y = at.y + stepY;
      const u = x - header.pose.x;
      const v = y - header.pose.y;
      if (Math.max(raster.left - u, u - raster.right, raster.top - v, v - raster.bottom) >= MARGIN)
        return false;
      const index = window.indexOf(x, y);
      const found = words[index]!;
      if (isSolid[found & MATERIAL_MASK] && (isOut || !(found & HELD))) return false;
      at.x = x;
      at.y = y;
      if (isSolid[found & MATERIAL_MASK]) continue;
      isOut = true;
      for (let side = -2; side < SIDES.length; side += 2) {
        const gap = side < 0 ? index : window.indexOf(x + SIDES[side]!, y + SIDES[side + 1]!);
        if (words[gap] !== 0) continue;
        words[gap] = cell;
        return true;
      }
    }
  }

  #isPassable(x: number, y: number): boolean {
    return !this.#grid.config.catalog.isSolid[this.#grid.cellAt(x, y) & MATERIAL_MASK];
  }

  /** Goes up through loose cells, and along whatever is in the way, to the first empty one. */
  #climb(from: SandPoint, firstSide: number): SandPoint | undefined {
    let { x, y } = from;
    for (let steps = 0, side = firstSide; steps < MAX_CLIMB; steps++) {
      if (this.#grid.cellAt(x, y) === 0) return { x, y };
      if (this.#isPassable(x, y - 1)) y--;
      else if (this.#isPassable(x + side, y)) x += side;
      else if (side === firstSide) side = -side;
      else break;
    }
    return undefined;
  }

  /** Lays cells out in a sheet, since a heap beside a boat would spill into it. */
  #nextAlongSurface(last: SandPoint, side: number): SandPoint | undefined {
    const x = last.x + side;
    if (!this.#isPassable(x, last.y)) return undefined;
    const y = [last.y + 1, last.y, last.y - 1].find((row) => this.#grid.cellAt(x, row) === 0);
    return y !== undefined && this.#isLiquid(x, y + 1) ? { x, y } : undefined;
  }

  /** Throws up about a third of the cells. */
  #splash({ x, y }: SandPoint, side: number, speed: number, cell: number): boolean {
    if (!this.#isLiquid(x, y + 1) || !this.#isLiquid(x, y + 2) || !this.#isLiquid(x + side, y + 2))
      return false;
    const seed = this.#grid.config.seedAt(this.#grid.tickCount);
    const [share, slant] = [0, 1].map((draw) => Random.floatAt(seed + draw, x, y + this.#particles.count));
    if (share! < 0.67) return false;
    this.#particles.add(
      'movePieces',
      x + 0.5,
      y + 0.5,
      0.4 * side * speed * slant!,
      -0.7 * speed * share!,
      cell,
    );
    return true;
  }
}
