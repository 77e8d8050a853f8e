import { requireOptions } from '@orrery/runtime/engine';
import { invalid, parseChoice, parseScalar } from './space.js';

/** Where two materials differ, the later of these wins. */
export type CombinePolicy = 'average' | 'minimum' | 'geometric-mean' | 'multiply' | 'maximum';

export interface Material {
  /** Holds a surface that is at rest. */
  readonly staticFriction: number;
  /** Slows one that slides. Never above `staticFriction`. */
  readonly dynamicFriction: number;
  /** The share of the speed of approach that a bounce returns, from 0 to 1. */
  readonly restitution: number;
  readonly frictionCombine: CombinePolicy;
  readonly restitutionCombine: CombinePolicy;
}

/** The defaults are a friction of 0.5 by geometric mean, and a restitution of 0 by average. */
export interface MaterialOptions extends Partial<Material> {
  /** Sets both frictions. */
  readonly friction?: number;
}

/** In the order of the kernel's codes. */
const POLICIES: readonly CombinePolicy[] = ['average', 'minimum', 'geometric-mean', 'multiply', 'maximum'];
const MAX_FRICTION = 1000;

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
  ]);
  const friction = (name: 'friction' | 'staticFriction' | 'dynamicFriction'): number | undefined =>
    options[name] === undefined ? undefined : parseScalar(operation, name, options[name], 0, MAX_FRICTION);
  const both = friction('friction');
  const [holding, sliding] = [friction('staticFriction') ?? both, friction('dynamicFriction') ?? both];
  // One friction alone stands for both in a new material. In a change, the other gives way only as far as it must.
  const staticFriction = holding ?? (base ? Math.max(base.staticFriction, sliding ?? 0) : (sliding ?? 0.5));
  const dynamicFriction = sliding ?? Math.min(base?.dynamicFriction ?? Infinity, staticFriction);
  if (dynamicFriction > staticFriction) {
    throw invalid(
      operation,
      `dynamicFriction ${dynamicFriction} must not exceed staticFriction ${staticFriction}.`,
    );
  }
  const {
    restitution = base?.restitution ?? 0,
    frictionCombine = base?.frictionCombine ?? 'geometric-mean',
    restitutionCombine = base?.restitutionCombine ?? 'average',
  } = options;
  return Object.freeze({
    staticFriction,
    dynamicFriction,
    restitution: parseScalar(operation, 'restitution', restitution, 0, 1),
    frictionCombine: parseChoice(operation, 'frictionCombine', frictionCombine, POLICIES),
    restitutionCombine: parseChoice(operation, 'restitutionCombine', restitutionCombine, POLICIES),
  });
}

/** As the kernel's `Material`. */
export function encodeMaterial(material: Material): number[] {
  const policies = [material.frictionCombine, material.restitutionCombine].map((name) =>
    POLICIES.indexOf(name),
  );
  return [material.staticFriction, material.dynamicFriction, material.restitution, ...policies];
}

export function decodeMaterial(values: ArrayLike<number>): Material {
  return {
    staticFriction: values[0]!,
    dynamicFriction: values[1]!,
    restitution: values[2]!,
    frictionCombine: POLICIES[values[3]!]!,
    restitutionCombine: POLICIES[values[4]!]!,
  };
}
