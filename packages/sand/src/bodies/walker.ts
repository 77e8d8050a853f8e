import { FALLING, MATERIAL_MASK } from '../cells/bits.js';
import type { SandCollision, SandMaterial } from '../materials/material.js';
import { clampSpeed } from '../particles/particles.js';
import type { SandSplash } from '../stepping/stepper.js';
import type { Grid } from '../storage/grid.js';
import { type BodyState, snap } from './body-state.js';

const AIR_CONTROL = 0.4;
/** In a liquid: the share of its weight that a body keeps, of its walking speed, and its drag a second. */
const LIQUID_WEIGHT = 0.25;
const LIQUID_PACE = 0.6;
const LIQUID_DRAG = 4;
const TERMINAL_SPEED = 480;
/** How fast `stepOffset` fades, per second. */
const STEP_FADE = 15;

/** Sweeps boxes through the cells, sideways and then vertically. Only cells that a box enters can stop it. */
export class Walker {
  readonly #grid: Grid;

  constructor(grid: Grid) {
    this.#grid = grid;
  }

  step(body: BodyState, seconds: number, splashes: SandSplash[] | undefined): void {
    const { x, y, isOnFloor, isInLiquid } = body;
    this.#accelerate(body, seconds);
    this.#riseFromRubble(body);
    this.#moveSideways(body, snap(body.velocityX * seconds));
    if (isOnFloor && body.velocityY >= 0 && body.gravityScale > 0) this.#followFloor(body);
    this.#moveVertically(body, snap(body.velocityY * seconds));
    const middle = Math.floor(body.x + body.width / 2);
    const waist = Math.floor(body.y + body.height / 2);
    body.isInLiquid = this.#collisionAt(middle, waist) === 'liquid';
    if (body.isInLiquid !== isInLiquid) {
      splashes?.push({ x: middle, y: waist, speed: Math.abs(body.velocityY), width: body.width });
    }
    body.stepOffset =
      Math.abs(body.stepOffset) < 0.05 ? 0 : body.stepOffset * Math.max(0, 1 - STEP_FADE * seconds) + 0;
    const isStill = body.x === x && body.y === y && body.velocityX === 0 && body.velocityY === 0;
    const weight = this.#grid.config.gravity * body.gravityScale;
    const isHeld = weight === 0 || (weight > 0 ? body.isOnFloor : body.isOnCeiling);
    body.isSleeping = isStill && isHeld && body.stepOffset === 0 && body.walkSpeed === 0;
  }

  #materialAt(x: number, y: number): SandMaterial {
    const cell = this.#grid.cellAt(x, y);
    const { materials } = this.#grid.config.catalog;
    const material = materials[cell & MATERIAL_MASK]!;
    return cell & FALLING ? materials[0]! : material;
  }

  #collisionAt(x: number, y: number): SandCollision {
    return this.#materialAt(x, y).collision;
  }

  /** The first cell of a row, under a box at `x`, that stops it. */
  #findInRow(body: BodyState, x: number, row: number, isFloor: boolean): SandMaterial | undefined {
    for (let column = Math.floor(x); column < x + body.width; column++) {
      const material = this.#materialAt(column, row);
      if (material.collision === 'solid') return material;
      if (material.collision === 'platform' && isFloor && !body.dropsThrough) return material;
    }
    return undefined;
  }

  #isColumnClear(column: number, top: number, height: number): boolean {
    for (let row = Math.floor(top); row < top + height; row++) {
      if (this.#collisionAt(column, row) === 'solid') return false;
    }
    return true;
  }

  #accelerate(body: BodyState, seconds: number): void {
    const floor = body.isOnFloor
      ? this.#findInRow(body, body.x, Math.ceil(body.y + body.height), true)
      : undefined;
    const grip = floor?.friction ?? (body.isInLiquid || body.gravityScale === 0 ? 1 : AIR_CONTROL);
    const most = body.acceleration * grip * seconds;
    const wanted = body.walkSpeed * (body.isInLiquid ? LIQUID_PACE : 1);
    const shortfall = wanted - body.velocityX;
    body.velocityX = Math.abs(shortfall) <= most ? wanted + 0 : body.velocityX + Math.sign(shortfall) * most;
    const gravity = this.#grid.config.gravity * body.gravityScale * (body.isInLiquid ? LIQUID_WEIGHT : 1);
    if (body.isInLiquid) body.velocityY *= Math.max(0, 1 - LIQUID_DRAG * seconds);
    if (body.velocityY * Math.sign(gravity) < TERMINAL_SPEED) body.velocityY += gravity * seconds;
    body.velocityY = clampSpeed(body.velocityY);
  }

  /** Bodies displace nothing, so sand can settle inside one. It climbs out by a cell a tick. */
  #riseFromRubble(body: BodyState): void {
    const feet = Math.ceil(body.y + body.height) - 1;
    if (!this.#findInRow(body, body.x, feet, false)) return;
    const top = feet - body.height;
    if (!this.#findInRow(body, body.x, top, false)) this.#stepTo(body, top);
  }

  #stepTo(body: BodyState, top: number): void {
    body.stepOffset += body.y - top;
    body.y = top;
  }

  #moveSideways(body: BodyState, distance: number): void {
    body.wallSide = 0;
    const side = Math.sign(distance);
    const goal = body.x + distance;
    while (body.x !== goal) {
      // Up to the edge of the cells that it is in already, and then into the next column.
      const flush = side > 0 ? Math.ceil(body.x) : Math.floor(body.x);
      if ((goal - flush) * side <= 0) break;
      body.x = flush + 0;
      const column = side > 0 ? flush + body.width : flush - 1;
      if (!this.#isColumnClear(column, body.y, body.height) && !this.#climb(body, column)) {
        body.wallSide = side;
        body.velocityX = 0;
        return;
      }
      body.x = side > 0 ? Math.min(goal, flush + 1) : Math.max(goal, flush - 1);
    }
    body.x = goal;
  }

  #climb(body: BodyState, column: number): boolean {
    if (!body.isOnFloor && !body.isInLiquid) return false;
    const base = Math.ceil(body.y);
    for (let top = base - 1; top >= base - body.stepHeight; top--) {
      if (this.#findInRow(body, body.x, top, false)) return false;
      if (!this.#isColumnClear(column, top, body.height)) continue;
      this.#stepTo(body, top);
      return true;
    }
    return false;
  }

  /** Keeps a walker on the ground down a slope or a stair. */
  #followFloor(body: BodyState): void {
    const feet = Math.ceil(body.y + body.height);
    for (let row = feet; row <= feet + body.stepHeight; row++) {
      if (!this.#findInRow(body, body.x, row, true)) continue;
      this.#stepTo(body, row - body.height);
      return;
    }
  }

  #moveVertically(body: BodyState, distance: number): void {
    let goal = body.y + distance;
    body.isOnFloor = false;
    body.isOnCeiling = false;
    if (body.velocityY >= 0) {
      for (let row = Math.ceil(body.y + body.height); row <= goal + body.height && !body.isOnFloor; row++) {
        body.isOnFloor = this.#findInRow(body, body.x, row, true) !== undefined;
        if (body.isOnFloor) goal = row - body.height;
      }
    } else {
      for (let row = Math.floor(body.y) - 1; row + 1 >= goal && !body.isOnCeiling; row--) {
        body.isOnCeiling = this.#findInRow(body, body.x, row, false) !== undefined;
        if (body.isOnCeiling) goal = row + 1;
      }
    }
    if (body.isOnFloor || body.isOnCeiling) body.velocityY = 0;
    body.y = goal + 0;
  }
}
