import { requireChoice } from '@orrery/runtime/engine';
import type { Space } from '../space.js';
import {
  BALL_JOINT,
  CONE_JOINT,
  DISTANCE_JOINT,
  DOMAIN,
  FIXED_JOINT,
  GENERAL_JOINT,
  HINGE_JOINT,
  SLIDER_JOINT,
  WHEEL_JOINT,
} from '../state/codes.js';

/** What a type of joint leaves free. */
export interface Kind {
  readonly type: string;
  readonly code: number;
  readonly space: Space;
  readonly freedom: 'none' | 'angle' | 'length' | 'rotation';
  /** What its position can be. */
  readonly range: readonly [number, number];
}

const TYPES: Readonly<Record<'2d' | '3d', Readonly<Record<string, number>>>> = {
  '3d': {
    'ball-socket': BALL_JOINT,
    hinge: HINGE_JOINT,
    'cone-twist': CONE_JOINT,
    fixed: FIXED_JOINT,
    slider: SLIDER_JOINT,
    distance: DISTANCE_JOINT,
    wheel: WHEEL_JOINT,
    general: GENERAL_JOINT,
  },
  '2d': {
    distance: DISTANCE_JOINT,
    pin: HINGE_JOINT,
    weld: FIXED_JOINT,
    prismatic: SLIDER_JOINT,
    wheel: WHEEL_JOINT,
    general: GENERAL_JOINT,
  },
};
/** By code. */
const FREEDOMS = ['rotation', 'angle', 'rotation', 'none', 'length', 'length', 'length', 'none'] as const;
/** The first number on the grid above π, so that both `Math.PI` and what it snaps to are in range. */
export const HALF_TURN: number = 13493037705 / 2 ** 32;

export function kindOf(space: Space, code: number): Kind | undefined {
  const types = TYPES[space.dimension];
  const type = Object.keys(types).find((name) => types[name] === code);
  if (type === undefined) return undefined;
  const freedom = FREEDOMS[code]!;
  const most = freedom === 'rotation' ? HALF_TURN : DOMAIN;
  return { type, code, space, freedom, range: [code === DISTANCE_JOINT ? 0 : -most, most] };
}

export function parseKind(operation: string, space: Space, type: unknown): Kind {
  const types = TYPES[space.dimension];
  return kindOf(space, types[requireChoice(operation, 'type', type, Object.keys(types))]!)!;
}
