import { invalidArgument, requireChoice, requireOptions } from '@orrery/runtime/engine';
import { MATERIAL } from './kernel-records.js';
import { parseScalar } from './space.js';
import { numberIn, pack } from './state/layout.js';

/** Where two materials differ, the later of these wins. */
export type CombinePolicy = 'average' | 'minimum' | 'geometric-mean' | 'multiply' | 'maximum';

export interface Material {
  /** Holds a surface that slides at less than 5 cm/s. */
  readonly staticFriction: number;
  /** Slows one that slides faster. Never above `staticFriction`. */
  readonly dynamicFriction: number;
  /** The share of the speed of approach that a bounce returns, from 0 to 1. */
  readonly restitution: number;
  readonly frictionCombine: CombinePolicy;
  readonly restitutionCombine: CombinePolicy;
  /**
   * The steepest slope, as rise over run, on which a ball stays still. Of two materials, the greater counts. Between
   * two dynamic bodies, both resistances are at least 0.01, so that heaps come to rest.
   */
  readonly rollingResistance: number;
  /** The same against spinning on the spot: the torque that resists is this times the load and the radius. */
  readonly spinningResistance: number;
}

/** The defaults are a friction of 0.5 by geometric mean, a restitution of 0 by average, and no resistance. */
export interface MaterialOptions extends Partial<Material> {
  /**
   * Sets both frictions. In a new material, so does either one alone. In `configure`, naming one moves the other only
   * as far as it must to keep `dynamicFriction` from exceeding `staticFriction`.
   */
  readonly friction?: number;
}

/** In the order of the kernel's codes. */
const POLICIES: readonly CombinePolicy[] = ['average', 'minimum', 'geometric-mean', 'multiply', 'maximum'];
const MAX_FRICTION = 1000;
const MAX_RESISTANCE = 1;

/** `frictionless` has no friction against any ordinary surface, and `bouncy` has a restitution of 0.875 on any. */
export const materials: {
  readonly default: Material;
  readonly frictionless: Material;
  readonly bouncy: Material;
} = /* @__PURE__ */ (() =>
  Object.freeze({
    default: parseMaterial('materials', {}),
    frictionless: parseMaterial('materials', { friction: 0, frictionCombine: 'multiply' }),
    bouncy: parseMaterial('materials', { restitution: 0.875, restitutionCombine: 'maximum' }),
  }))();

/** What `options` leaves out is as in `base`, or else the default. */
export function parseMaterial(operation: string, options: MaterialOptions, base?: Material): Material {
  requireOptions(operation, options, [
    'friction',
    'staticFriction',
    'dynamicFriction',
    'restitution',
    'frictionCombine',
    'restitutionCombine',
    'rollingResistance',
    'spinningResistance',
  ]);
  const friction = (name: 'friction' | 'staticFriction' | 'dynamicFriction'): number | undefined =>
    options[name] === undefined ? undefined : parseScalar(operation, name, options[name], 0, MAX_FRICTION);
  const both = friction('friction');
  const [holding, sliding] = [friction('staticFriction') ?? both, friction('dynamicFriction') ?? both];
  // One friction alone stands for both in a new material. In a change, the other gives way only as far as it must.
  const staticFriction = holding ?? (base ? Math.max(base.staticFriction, sliding ?? 0) : (sliding ?? 0.5));
  const dynamicFriction = sliding ?? Math.min(base?.dynamicFriction ?? Infinity, staticFriction);
  if (dynamicFriction > staticFriction) {
    throw invalidArgument(
      operation,
      `dynamicFriction ${dynamicFriction} must not exceed staticFriction ${staticFriction}.`,
    );
  }
  const {
    restitution = base?.restitution ?? 0,
    frictionCombine = base?.frictionCombine ?? 'geometric-mean',
    restitutionCombine = base?.restitutionCombine ?? 'average',
    rollingResistance = base?.rollingResistance ?? 0,
    spinningResistance = base?.spinningResistance ?? 0,
  } = options;
  return Object.freeze({
    staticFriction,
    dynamicFriction,
    restitution: parseScalar(operation, 'restitution', restitution, 0, 1),
    frictionCombine: requireChoice(operation, 'frictionCombine', frictionCombine, POLICIES),
    restitutionCombine: requireChoice(operation, 'restitutionCombine', restitutionCombine, POLICIES),
    rollingResistance: parseScalar(operation, 'rollingResistance', rollingResistance, 0, MAX_RESISTANCE),
    spinningResistance: parseScalar(operation, 'spinningResistance', spinningResistance, 0, MAX_RESISTANCE),
  });
}

export function encodeMaterial(material: Material): number[] {
  const frictionCombine = POLICIES.indexOf(material.frictionCombine);
  return pack(MATERIAL, {
    ...material,
    frictionCombine,
    restitutionCombine: POLICIES.indexOf(material.restitutionCombine),
  });
}

export function decodeMaterial(values: readonly number[]): Material {
  const at = (name: keyof Material): number => numberIn(values, MATERIAL[name]);
  return {
    staticFriction: at('staticFriction'),
    dynamicFriction: at('dynamicFriction'),
    restitution: at('restitution'),
    frictionCombine: POLICIES[at('frictionCombine')]!,
    restitutionCombine: POLICIES[at('restitutionCombine')]!,
    rollingResistance: at('rollingResistance'),
    spinningResistance: at('spinningResistance'),
  };
}
