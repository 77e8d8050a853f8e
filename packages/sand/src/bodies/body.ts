import { requireNumber, requireOptions } from '@orrery/runtime/engine';
import type { SandPoint } from '../cells/rect.js';
import { SandHandle } from '../handles.js';
import { type BodyState, CHANGE_KEYS, type SandBodyChanges } from './body-state.js';

/**
 * An upright box that walks on cells. It is part of the state, and displaces nothing.
 *
 * It is swept cell by cell, sideways and then vertically. Cells whose `collision` is `solid` block it unless they
 * are falling. Gravity stops speeding it up at 480 cells/s. With its middle in a liquid it has a quarter of its
 * weight, 60% of its pace, and drag. If sand settles inside it, it climbs out by a cell a tick while there is room
 * overhead.
 */
export class SandBody extends SandHandle<BodyState> {
  /** Of its top left corner, in cells. */
  get x(): number {
    return this.link.require('x').x;
  }

  get y(): number {
    return this.link.require('y').y;
  }

  /** `y` with steps smoothed out, for drawing and cameras. */
  get smoothY(): number {
    const { y, stepOffset } = this.link.require('smoothY');
    return y + stepOffset;
  }

  get width(): number {
    return this.link.require('width').width;
  }

  get height(): number {
    return this.link.require('height').height;
  }

  /** Cells/s. */
  get velocity(): SandPoint {
    const { velocityX, velocityY } = this.link.require('velocity');
    return { x: velocityX, y: velocityY };
  }

  get walkSpeed(): number {
    return this.link.require('walkSpeed').walkSpeed;
  }

  get isOnFloor(): boolean {
    return this.link.require('isOnFloor').isOnFloor;
  }

  get isOnCeiling(): boolean {
    return this.link.require('isOnCeiling').isOnCeiling;
  }

  /** -1 if a wall on its left stopped it in the last tick, 1 for one on its right, else 0. */
  get wallSide(): number {
    return this.link.require('wallSide').wallSide;
  }

  /** Judged at its middle. */
  get isInLiquid(): boolean {
    return this.link.require('isInLiquid').isInLiquid;
  }

  /**
   * It sleeps when it stands still with a `walkSpeed` of 0. It wakes when it is changed, or a chunk that it touches
   * is.
   */
  get isSleeping(): boolean {
    return this.link.require('isSleeping').isSleeping;
  }

  set(changes: SandBodyChanges): void {
    this.link.run('setBody', requireOptions('setBody', changes, CHANGE_KEYS));
  }

  /** Keeps walking at this speed, in cells/s, until told otherwise. Negative is left. */
  walk(speed: number): void {
    this.set({ walkSpeed: requireNumber('walk', 'speed', speed) });
  }

  /** Sets its upward speed, in cells/s. Check `isOnFloor` first if it may not jump in the air. */
  jump(speed: number): void {
    this.set({ velocity: { x: this.velocity.x, y: 0 - requireNumber('jump', 'speed', speed) } });
  }

  destroy(): void {
    this.link.run('destroyBody');
  }
}
