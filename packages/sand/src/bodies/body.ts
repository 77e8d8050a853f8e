import { requireNumber, requireOptions } from '@orrery/runtime/engine';
import type { SandPoint } from '../cells/rect.js';
import type { Link } from '../handles.js';
import { type BodyState, CHANGE_KEYS, type SandBodyChanges, type SandBodyId } from './body-state.js';

/** An upright box that walks on cells. It is part of the state, and displaces nothing. */
export class SandBody {
  readonly #link: Link<BodyState>;

  /** Use `world.createBody`. */
  constructor(link: Link<BodyState>) {
    this.#link = link;
  }

  /** It changes only when a save has this key under another id. */
  get id(): SandBodyId {
    return this.#link.id as SandBodyId;
  }

  /** Tells it from any other body that takes its id after a rewind. It is saved, and the same on every peer. */
  get identity(): number {
    return this.#link.require('identity').identity;
  }

  get key(): string | undefined {
    return this.#link.require('key').key;
  }

  get isAlive(): boolean {
    return this.#link.isAlive;
  }

  /** Of its top left corner, in cells. */
  get x(): number {
    return this.#link.require('x').x;
  }

  get y(): number {
    return this.#link.require('y').y;
  }

  /** `y` with steps smoothed out, for drawing and cameras. */
  get smoothY(): number {
    const { y, stepOffset } = this.#link.require('smoothY');
    return y + stepOffset;
  }

  get width(): number {
    return this.#link.require('width').width;
  }

  get height(): number {
    return this.#link.require('height').height;
  }

  /** Cells/s. */
  get velocity(): SandPoint {
    const { velocityX, velocityY } = this.#link.require('velocity');
    return { x: velocityX, y: velocityY };
  }

  get walkSpeed(): number {
    return this.#link.require('walkSpeed').walkSpeed;
  }

  get isOnFloor(): boolean {
    return this.#link.require('isOnFloor').isOnFloor;
  }

  get isOnCeiling(): boolean {
    return this.#link.require('isOnCeiling').isOnCeiling;
  }

  /** -1 if a wall on its left stopped it in the last tick, 1 for one on its right, else 0. */
  get wallSide(): number {
    return this.#link.require('wallSide').wallSide;
  }

  /** Judged at its middle. */
  get isInLiquid(): boolean {
    return this.#link.require('isInLiquid').isInLiquid;
  }

  /** It wakes when it is changed, or a chunk that it touches is. */
  get isSleeping(): boolean {
    return this.#link.require('isSleeping').isSleeping;
  }

  set(changes: SandBodyChanges): void {
    this.#link.run('setBody', requireOptions('setBody', changes, CHANGE_KEYS));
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
    this.#link.run('destroyBody');
  }
}
