import {
  type Id,
  requireBoolean,
  requireInteger,
  requireNumber,
  requireOptions,
} from '@orrery/runtime/engine';
import type { SandPoint, SandRect } from '../cells/rect.js';
import { requireVelocity } from '../edits/editor.js';
import { MAX_SPEED } from '../particles/particles.js';

export type SandBodyId = Id<'sand-body'>;

/** What can be changed on a body. */
export interface SandBodyChanges {
  /** Its top left corner, in cells. Positions snap to 1/256 of a cell. */
  readonly x?: number | undefined;
  readonly y?: number | undefined;
  /** Cells/s. */
  readonly velocity?: SandPoint | undefined;
  /** The sideways speed that it strives for, in cells/s. Default 0. */
  readonly walkSpeed?: number | undefined;
  /**
   * How fast it reaches that speed, in cells/s². Default 1,200. It is multiplied by the floor's `friction`, or by
   * 0.4 in the air.
   */
  readonly acceleration?: number | undefined;
  /** The highest step that it climbs or follows down, in cells. Default 4. */
  readonly stepHeight?: number | undefined;
  /** Default 1. At 0 it flies. */
  readonly gravityScale?: number | undefined;
  /** Lets it fall through platforms. */
  readonly dropsThrough?: boolean | undefined;
}

export interface SandBodyOptions extends SandBodyChanges {
  readonly x: number;
  readonly y: number;
  /** Whole cells, up to 256. */
  readonly width: number;
  readonly height: number;
  /** A name of its own. Its handle goes to the body with this key in a save, whatever id that has. */
  readonly key?: string | undefined;
}

export interface BodyState {
  id: SandBodyId;
  identity: number;
  key: string | undefined;
  x: number;
  y: number;
  width: number;
  height: number;
  velocityX: number;
  velocityY: number;
  walkSpeed: number;
  acceleration: number;
  stepHeight: number;
  gravityScale: number;
  dropsThrough: boolean;
  isOnFloor: boolean;
  isOnCeiling: boolean;
  isInLiquid: boolean;
  isSleeping: boolean;
  /** -1 against a wall on its left, 1 on its right, else 0. */
  wallSide: number;
  /** What is left of recent steps, for drawing. */
  stepOffset: number;
}

export const CHANGE_KEYS = [
  'x',
  'y',
  'velocity',
  'walkSpeed',
  'acceleration',
  'stepHeight',
  'gravityScale',
  'dropsThrough',
] as const;

/** On this lattice, sums of positions and sizes are exact, so a box that touches a wall never overlaps it. */
export const snap = (value: number): number => Math.round(value * 256) / 256 + 0;

/** A checked copy with the changes made. */
export function changeBody(
  operation: string,
  body: BodyState,
  changes: SandBodyChanges,
  extent: SandRect,
): BodyState {
  const velocity = requireVelocity(operation, changes.velocity ?? { x: body.velocityX, y: body.velocityY });
  const number = (
    key: 'x' | 'y' | 'walkSpeed' | 'acceleration' | 'gravityScale',
    min: number,
    max: number,
  ): number => requireNumber(operation, key, changes[key] ?? body[key], min, max);
  return {
    ...body,
    x: snap(number('x', extent.x, extent.x + extent.width - body.width)),
    y: snap(number('y', extent.y, extent.y + extent.height - body.height)),
    velocityX: velocity.x,
    velocityY: velocity.y,
    walkSpeed: number('walkSpeed', -MAX_SPEED, MAX_SPEED),
    acceleration: number('acceleration', 0, 1e6),
    gravityScale: number('gravityScale', -100, 100),
    stepHeight: requireInteger(operation, 'stepHeight', changes.stepHeight ?? body.stepHeight, 0, 64),
    dropsThrough: requireBoolean(operation, 'dropsThrough', changes.dropsThrough ?? body.dropsThrough),
  };
}

/** Without its id, identity and key. */
export function createBodyState(operation: string, options: SandBodyOptions, extent: SandRect): BodyState {
  requireOptions(operation, options, [...CHANGE_KEYS, 'width', 'height', 'key']);
  const body: BodyState = {
    id: 0 as SandBodyId,
    identity: 0,
    key: undefined,
    x: requireNumber(operation, 'x', options.x),
    y: requireNumber(operation, 'y', options.y),
    width: requireInteger(operation, 'width', options.width, 1, 256),
    height: requireInteger(operation, 'height', options.height, 1, 256),
    velocityX: 0,
    velocityY: 0,
    walkSpeed: 0,
    acceleration: 1200,
    stepHeight: 4,
    gravityScale: 1,
    dropsThrough: false,
    isOnFloor: false,
    isOnCeiling: false,
    isInLiquid: false,
    isSleeping: false,
    wallSide: 0,
    stepOffset: 0,
  };
  return changeBody(operation, body, options, extent);
}
