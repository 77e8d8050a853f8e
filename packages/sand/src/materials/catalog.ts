import {
  frozenCopy,
  invalidArgument,
  OrreryError,
  requireArray,
  show,
  showChoices,
} from '@orrery/runtime/engine';
import { BOUNDARY, NO_MATERIAL } from '../cells/bits.js';
import {
  checkMaterial,
  createBuiltInMaterials,
  invalidConfig,
  type SandMaterial,
  type SandMaterialOptions,
} from './material.js';
import { checkReaction, type SandReaction } from './reaction.js';
import { standardMaterials, standardReactions } from './standard.js';

const MAX_REACTIONS = 1024;
/** Tags multiply: without this, a small configuration could take gigabytes to compile. */
const MAX_PAIRS = 1_048_576;

/** A world's checked materials and reactions, and the ways to name them. */
export class Catalog {
  readonly materials: readonly SandMaterial[];
  readonly reactions: readonly SandReaction[];
  // By id: 1 or 0.
  readonly isSolid: Uint8Array;
  readonly isPowder: Uint8Array;
  readonly isLiquid: Uint8Array;
  /** By name, and by `#tag`. */
  readonly #groups = new Map<string, number[]>();

  constructor(
    operation: string,
    materials: readonly SandMaterialOptions[],
    reactions: readonly SandReaction[] | undefined,
  ) {
    const all = createBuiltInMaterials();
    for (const options of requireArray(operation, 'materials', materials, 0, NO_MATERIAL - all.length)) {
      all.push(checkMaterial(operation, options, all.length));
    }
    for (const { id, name, kind, tags } of all) {
      if (this.#groups.has(name)) {
        const remedy = this.#groups.get(name)![0]! <= BOUNDARY ? 'is built in' : 'is listed twice';
        throw invalidConfig(operation, `the material ${show(name)} ${remedy}. Rename it.`);
      }
      // Nothing may change the boundary, so nothing can name it.
      if (id === BOUNDARY) this.#groups.set(name, [id]);
      else for (const key of new Set([name, ...[kind, ...tags].map((tag) => `#${tag}`)])) this.#add(key, id);
    }
    this.materials = frozenCopy(operation, 'materials', all);
    this.isSolid = Uint8Array.from(all, ({ kind }) => Number(kind === 'solid'));
    this.isPowder = Uint8Array.from(all, ({ kind }) => Number(kind === 'powder'));
    this.isLiquid = Uint8Array.from(all, ({ kind }) => Number(kind === 'liquid'));
    const listed = reactions ?? this.#findStandardReactions();
    const checked = requireArray(operation, 'reactions', listed, 0, MAX_REACTIONS).map((reaction, index) =>
      checkReaction(operation, reaction, index),
    );
    this.reactions = frozenCopy(operation, 'reactions', checked);
    for (const { debris } of all) if (debris !== undefined) this.placeable(operation, debris);
    let pairs = 0;
    for (const { material, touching, becomes, partnerBecomes } of checked) {
      const actors = this.select(operation, material).length;
      pairs += actors * (touching === undefined ? 1 : this.select(operation, touching).length);
      for (const name of [becomes, partnerBecomes]) if (name !== undefined) this.placeable(operation, name);
    }
    if (pairs > MAX_PAIRS) {
      const problem = `the reactions cover ${pairs} pairs of materials, over the limit of ${MAX_PAIRS}. Use narrower tags.`;
      throw new OrreryError('limit-exceeded', operation, problem);
    }
  }

  /** The materials as options, without the built-in ones. */
  get definitions(): SandMaterialOptions[] {
    return this.materials.slice(BOUNDARY + 1).map(({ id: _, ...options }) => options as SandMaterialOptions);
  }

  find(name: string): SandMaterial | undefined {
    const material = this.materials[this.#groups.get(name)?.[0] ?? -1];
    return material?.name === name ? material : undefined;
  }

  /** Whether it knows a name or `#tag`. A kind is a tag even where no material is of it. */
  has(selector: string): boolean {
    return this.#groups.has(selector) || /^#(solid|powder|liquid|gas)$/.test(selector);
  }

  named(operation: string, name: string): SandMaterial {
    const material = this.find(name);
    if (material) return material;
    const problem = `there is no material ${show(name)}. The materials are ${showChoices(this.materials.map(({ name }) => name))}.`;
    throw new OrreryError('unknown-material', operation, problem);
  }

  /** The id of a material that may be written. */
  placeable(operation: string, name: string): number {
    const { id } = this.named(operation, name);
    if (id !== BOUNDARY) return id;
    const problem =
      'the boundary exists only outside the bounds, and never changes. Use a solid of your own.';
    throw invalidArgument(operation, problem);
  }

  /** The ids that a name or `#tag` stands for. */
  select(operation: string, selector: string): readonly number[] {
    if (typeof selector !== 'string' || !selector.startsWith('#'))
      return [this.placeable(operation, selector)];
    if (this.has(selector)) return this.#groups.get(selector) ?? [];
    const tags = [...this.#groups.keys()].filter((key) => key.startsWith('#'));
    throw new OrreryError(
      'unknown-tag',
      operation,
      `no material has the tag ${show(selector)}. The tags are ${showChoices(tags)}.`,
    );
  }

  /** 1 at each id that any of the selectors stands for. */
  maskOf(operation: string, selectors: string | readonly string[]): Uint8Array {
    const mask = new Uint8Array(this.materials.length);
    for (const selector of Array.isArray(selectors) ? selectors : [selectors]) {
      for (const id of this.select(operation, selector)) mask[id] = 1;
    }
    return mask;
  }

  /** A standard material is known by its name with its colours or tags, so a recoloured one counts and a game's own `smoke` does not. */
  #findStandardReactions(): SandReaction[] {
    const isPresent = ({ name, palette, tags }: SandMaterialOptions): boolean => {
      const own = this.find(name);
      return (
        own?.palette.join() === palette.join() || (tags?.every((tag) => own?.tags.includes(tag)) ?? false)
      );
    };
    if (!standardMaterials.some(isPresent)) return [];
    return standardReactions.filter(({ material, touching, becomes, partnerBecomes }) =>
      [material, touching, becomes, partnerBecomes].every((name) => name === undefined || this.has(name)),
    );
  }

  #add(key: string, id: number): void {
    this.#groups.set(key, [...(this.#groups.get(key) ?? []), id]);
  }
}
