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
  /** Kilograms. It weighs on them with this, and their impacts move it accordingly. At 0 they never do. Default 80. */
  readonly mass?: number | undefined;
  /** Metres a second squared at which it stops after a push, unless it is in the air. Default 10. */
  readonly traction?: number | undefined;
  /** Newtons. A heavier body that presses harder while it has no way out crushes it. Default 5,000. */
  readonly crushForce?: number | undefined;
  /** Multiplies its gravity. At 0 it floats, and walks in any direction. Default 1. */
  readonly gravityScale?: number | undefined;
}

export interface CharacterOptions<D extends Dimension = '3d'>
  extends CharacterProperties,
    ColliderProperties<D> {
  /** A box has square feet, so it stands on the very edge of a ledge. Default `'capsule'`. */
  readonly shape?: 'capsule' | 'box' | undefined;
  /** Of its middle. */
  readonly position?: Vector<D> | undefined;
  /** Metres: half its width. Default 0.4. */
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
  'traction',
  'crushForce',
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
    traction: read('traction', 10),
    crushForce: read('crushForce', 5000, MAX_LOAD),
  };
}
