import type { ColliderProperties } from '../bodies/options.js';
import { DEFAULT_SLOPE } from '../grounding/grounding.js';
import { type Dimension, parseScalar, type Vector } from '../space.js';
import { MAX_LOAD } from '../state/codes.js';

export interface CharacterProperties {
  /** Radians. It cannot climb or stand on anything steeper. Default π/4, with a hair to spare. */
  readonly maxSlope?: number | undefined;
  /** Metres. Default 0.3. */
  readonly stepHeight?: number | undefined;
  /** Metres that it drops at once to stay on the ground. Default 0.3. */
  readonly snapDistance?: number | undefined;
  /** Newtons with which it pushes dynamic bodies. Default 500. */
  readonly pushForce?: number | undefined;
  /** Kilograms with which it weighs on them. Default 80. */
  readonly mass?: number | undefined;
  /** Multiplies its gravity. At 0 it floats, and walks in any direction. Default 1. */
  readonly gravityScale?: number | undefined;
}

export interface CharacterOptions<D extends Dimension = '3d'>
  extends CharacterProperties,
    ColliderProperties {
  /** Of its middle. */
  readonly position?: Vector<D> | undefined;
  /** Metres. Default 0.4. */
  readonly radius?: number | undefined;
  /** Metres, with both caps. Default 1.8. */
  readonly height?: number | undefined;
  /** As a body's. */
  readonly key?: string | undefined;
}

export type Traits = { readonly [Key in keyof CharacterProperties]-?: number };

export const TRAIT_NAMES = [
  'maxSlope',
  'stepHeight',
  'snapDistance',
  'pushForce',
  'mass',
  'gravityScale',
] as const;

export function parseTraits(operation: string, changes: CharacterProperties, base?: Traits): Traits {
  const read = (name: keyof Traits, standard: number, max?: number): number =>
    parseScalar(operation, name, changes[name] ?? base?.[name] ?? standard, 0, max);
  return {
    maxSlope: read('maxSlope', DEFAULT_SLOPE, Math.PI / 2),
    stepHeight: read('stepHeight', 0.3),
    snapDistance: read('snapDistance', 0.3),
    pushForce: read('pushForce', 500, MAX_LOAD),
    mass: read('mass', 80),
    gravityScale: read('gravityScale', 1),
  };
}
