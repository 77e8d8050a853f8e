import type { Vec3 } from '@orrery/maths';
import { requireArray, requireBoolean, requireOptions } from '@orrery/runtime/engine';
import { ORIGIN } from '../bodies/poses.js';
import type { ColliderId } from '../bodies/store.js';
import { type Ground, parseGround } from '../grounding/grounding.js';
import { type Dimension, parseScalar, type Space, space3D, type Vector } from '../space.js';
import { MAX_LOAD } from '../state/codes.js';
import { parseTraits, TRAIT_NAMES, type Traits } from './options.js';

/** Something that a character met in the last tick: its ground, a wall, a ceiling, or a body that hit it. */
export interface CharacterContact<D extends Dimension = '3d'> {
  readonly collider: ColliderId;
  readonly point: Vector<D>;
  /** Out of that collider. */
  readonly normal: Vector<D>;
  /** Newton seconds with which it knocked the character along; otherwise 0. */
  readonly impulse: number;
}

/** All in the engine's own axes, and in metres a second. */
export interface CharacterState {
  readonly traits: Traits;
  readonly walk: Vec3;
  /** What it keeps in the air: its fall or jump, and the velocity of what it last stood on. */
  readonly flight: Vec3;
  /** What impulses have given it beside that, until its traction has used it up. */
  readonly knockback: Vec3;
  /** Over the last tick. */
  readonly velocity: Vec3;
  readonly ground?: Ground | undefined;
  readonly contacts: readonly CharacterContact[];
  readonly isCrushed: boolean;
  /** Where the last tick left it. Anywhere else, the host has moved it, and its ground no longer holds. */
  readonly position: Vec3;
}

export const ADRIFT: Omit<CharacterState, 'traits' | 'walk' | 'position'> = {
  flight: ORIGIN,
  knockback: ORIGIN,
  velocity: ORIGIN,
  ground: undefined,
  contacts: [],
  isCrushed: false,
};

/** State version 1 lacks what a character has only once something has hit it. */
export function parseState(saved: CharacterState): CharacterState {
  const operation = 'character';
  const state = { ...ADRIFT, ...saved };
  const vector = (name: 'walk' | 'flight' | 'knockback' | 'velocity' | 'position'): Vec3 =>
    space3D.parseVector(operation, name, state[name]);
  const parseContact = ({ impulse, ...place }: CharacterContact): CharacterContact => ({
    ...(parseGround(operation, space3D as Space, place) as CharacterContact),
    impulse: parseScalar(operation, 'impulse', impulse, 0, MAX_LOAD),
  });
  return {
    traits: parseTraits(operation, requireOptions(operation, state.traits, TRAIT_NAMES)),
    walk: vector('walk'),
    flight: vector('flight'),
    knockback: vector('knockback'),
    velocity: vector('velocity'),
    position: vector('position'),
    ground: state.ground && parseGround(operation, space3D as Space, state.ground),
    contacts: requireArray(operation, 'contacts', state.contacts).map((contact) =>
      parseContact({ ...(contact as CharacterContact) }),
    ),
    isCrushed: requireBoolean(operation, 'isCrushed', state.isCrushed),
  };
}
