import { BOUNDARY, COUNT_SHIFT, FALLING, HELD, LOOK_MASK, MATERIAL_MASK, RIGHT } from '../cells/bits.js';
import type { Writer } from '../edits/writer.js';
import type { SandMaterial } from '../materials/material.js';
import type { SandSplash } from '../stepping/stepper.js';
import type { Grid } from '../storage/grid.js';
import { findFarRoom } from './far-room.js';
import { clampSpeed, type Particles } from './particles.js';

/** The speed of a full wind, in cells/s. */
const WIND_SPEED = 120;
/** The share of its speed relative to the air that a particle loses in a second. */
const AIR_DRAG = 0.6;
/** A particle that has landed in something looks this far for room. */
const SEARCH_REACH = 8;
const SEARCH_SIDE = 2 * SEARCH_REACH + 1;
/** Cells a second that trapped particles may search between them. */
const WIDE_SEARCH_RATE = 1_000_000;

/** Moves particles, and puts those that land back in the grid. None is ever lost. */
export class Flight {
  readonly #grid: Grid;
  readonly #particles: Particles;
  readonly #writer: Writer;
  readonly #seen = new Uint8Array(SEARCH_SIDE * SEARCH_SIDE);
  readonly #queue = new Uint16Array(SEARCH_SIDE * SEARCH_SIDE);

  /** Cells that wide searches may still visit in this tick. */
  #budget = 0;

  constructor(grid: Grid, particles: Particles, writer: Writer) {
    this.#grid = grid;
    this.#particles = particles;
    this.#writer = writer;
  }

  step(seconds: number, wind: number, splashes: SandSplash[] | undefined): void {
    const particles = this.#particles;
    const { count, x, y, velocityX, velocityY, cells } = particles;
    if (count === 0) return;
    const { gravity, catalog } = this.#grid.config;
    const drag = Math.min(1, AIR_DRAG * seconds);
    let kept = 0;
    this.#budget = WIDE_SEARCH_RATE * seconds;
    for (let i = 0; i < count; i++) {
      const air = wind * WIND_SPEED * catalog.materials[cells[i]! & MATERIAL_MASK]!.windage;
      velocityX[i]! += (air - velocityX[i]!) * drag;
      velocityY[i] = clampSpeed(velocityY[i]! * (1 - drag) + gravity * seconds);
      if (!this.#fly(i, seconds, splashes) && this.#land(i)) continue;
      x[kept] = x[i]!;
      y[kept] = y[i]!;
      velocityX[kept] = velocityX[i]!;
      velocityY[kept] = velocityY[i]!;
      cells[kept++] = cells[i]!;
    }
    particles.count = kept;
    particles.slot.markChanged();
    this.#writer.commit();
  }

  #materialAt(x: number, y: number): SandMaterial {
    return this.#grid.config.catalog.materials[this.#grid.cellAt(x, y) & MATERIAL_MASK]!;
  }

  /** On its way up a particle passes through liquids, powders and obstacles, so that what is thrown from below gets out. */
  #isBlocked(x: number, y: number, isRising: boolean): boolean {
    if (isRising && this.#grid.cellAt(x, y) === (BOUNDARY | HELD)) return false;
    const { kind } = this.#materialAt(x, y);
    return kind === 'solid' || (!isRising && (kind === 'powder' || kind === 'liquid'));
  }

  /** Returns false if it has come down on something. It moves along one axis at a time, so it cuts no corner. */
  #fly(index: number, seconds: number, splashes: SandSplash[] | undefined): boolean {
    const { x, y, velocityX, velocityY } = this.#particles;
    let dx = velocityX[index]! * seconds;
    let dy = velocityY[index]! * seconds;
    const steps = Math.max(1, Math.ceil(Math.max(Math.abs(dx), Math.abs(dy))));
    dx /= steps;
    dy /= steps;
    const isRising = dy < 0;
    let column = Math.floor(x[index]!);
    let row = Math.floor(y[index]!);
    if (this.#isBlocked(column, row, isRising)) return false;
    for (let step = 0; step < steps; step++) {
      const nextColumn = Math.floor(x[index]! + dx);
      if (nextColumn !== column && this.#isBlocked(nextColumn, row, isRising)) {
        dx = 0;
        velocityX[index] = 0 - 0.25 * velocityX[index]!;
      } else {
        x[index]! += dx;
        column = nextColumn;
      }
      const nextRow = Math.floor(y[index]! + dy);
      if (nextRow !== row && this.#isBlocked(column, nextRow, isRising)) {
        if (splashes && this.#materialAt(column, nextRow).kind === 'liquid') {
          splashes.push({ x: column, y: nextRow, speed: velocityY[index]!, width: 1 });
        }
        velocityY[index] = 0;
        return isRising;
      }
      y[index]! += dy;
      row = nextRow;
    }
    return true;
  }

  /** Returns false if there is no room nearby, in which case it works its way up. */
  #land(index: number): boolean {
    const { x, y, velocityX, velocityY, cells } = this.#particles;
    const column = Math.floor(x[index]!);
    const row = Math.floor(y[index]!);
    const room = this.#findRoom(column, row);
    if (room >= 0) {
      const { kind } = this.#grid.config.catalog.materials[cells[index]! & MATERIAL_MASK]!;
      const isLoose = kind === 'powder' || kind === 'liquid';
      const motion = isLoose ? FALLING | (velocityX[index]! > 0 ? RIGHT : 0) | (1 << COUNT_SHIFT) : 0;
      const roomX = column + (room % SEARCH_SIDE) - SEARCH_REACH;
      this.#writer.write(roomX, row + Math.floor(room / SEARCH_SIDE) - SEARCH_REACH, cells[index]! | motion);
      this.#writer.commitIfLarge();
      return true;
    }
    velocityX[index] = 0;
    velocityY[index] = 0;
    const isEntombed = this.#materialAt(column, row).kind === 'solid';
    let rise = 1;
    for (; rise <= SEARCH_REACH && this.#canSearch(column, row - rise, isEntombed); rise++) y[index]!--;
    // Rising gets it nowhere under a ceiling or in rock, or in a gas, through which it would fall again.
    const isTrapped =
      rise <= SEARCH_REACH || isEntombed || this.#materialAt(column, Math.floor(y[index]!)).kind === 'gas';
    return isTrapped && this.#budget > 0 && this.#escape(index);
  }

  /** For a particle that is trapped. It takes the place of a gas, which must then find room itself. */
  #escape(index: number): boolean {
    const { x, y, cells } = this.#particles;
    const isGas = this.#grid.config.catalog.materials[cells[index]! & MATERIAL_MASK]!.kind === 'gas';
    const start = { x: Math.floor(x[index]!), y: Math.floor(y[index]!) };
    const { place, isRoom, work } = findFarRoom(this.#grid, start, !isGas);
    this.#budget -= work;
    x[index] = place.x + 0.5;
    y[index] = place.y + 0.5;
    if (!isRoom) return false;
    const displaced = this.#grid.cellAt(place.x, place.y);
    this.#writer.write(place.x, place.y, cells[index]!);
    cells[index] = displaced & LOOK_MASK;
    return displaced === 0;
  }

  /** Only a particle that is already inside a solid may look through solids, so none leaks through a wall here. */
  #canSearch(x: number, y: number, isEntombed: boolean): boolean {
    return this.#materialAt(x, y).kind !== 'solid' || (isEntombed && this.#grid.cellAt(x, y) !== BOUNDARY);
  }

  /** The nearest empty cell, as an index into the window around (x, y), or -1. */
  #findRoom(x: number, y: number): number {
    const middle = SEARCH_REACH * SEARCH_SIDE + SEARCH_REACH;
    if (this.#grid.cellAt(x, y) === 0) return middle;
    const isEntombed = this.#materialAt(x, y).kind === 'solid';
    const seen = this.#seen.fill(0);
    const queue = this.#queue;
    const side = (x + y) & 1 ? 1 : -1;
    queue[0] = middle;
    seen[middle] = 1;
    for (let head = 0, tail = 1; head < tail; head++) {
      for (let turn = 0; turn < 4; turn++) {
        const column = (queue[head]! % SEARCH_SIDE) + (turn === 1 ? side : turn === 2 ? -side : 0);
        const row = Math.floor(queue[head]! / SEARCH_SIDE) + (turn === 0 ? -1 : turn === 3 ? 1 : 0);
        const next = row * SEARCH_SIDE + column;
        if (column < 0 || column >= SEARCH_SIDE || seen[next] !== 0) continue;
        seen[next] = 1;
        if (this.#grid.cellAt(x + column - SEARCH_REACH, y + row - SEARCH_REACH) === 0) return next;
        if (this.#canSearch(x + column - SEARCH_REACH, y + row - SEARCH_REACH, isEntombed))
          queue[tail++] = next;
      }
    }
    return -1;
  }
}
